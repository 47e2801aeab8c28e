//! The comparisons that each state waits for.

use kennel_ir::{EventName, Formula, Guard, NumberId, PatternId, Trigger};

use super::{Facts, Node, Program};

/// One comparison that is a trigger of one pattern.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    /// Its place among all of the program.
    pub(crate) id: usize,
    pub(crate) pattern: PatternId,
    /// What its file is offered.
    pub(crate) event: EventName,
    /// The gauges and counters that it and the pattern's guards read.
    pub(crate) numbers: Vec<NumberId>,
    pub(super) formula: Formula,
}

impl Program {
    pub(super) fn find_watches(&self) -> Vec<Watch> {
        let mut watches = Vec::new();
        for pattern in self.tables.patterns().filter(|&pattern| self.is_live(pattern)) {
            for (event, formula) in self.triggers(pattern).filter_map(Trigger::comparison) {
                let names = self.guards(pattern).flat_map(Guard::compared);
                let numbers = names.filter_map(|name| self.vocabulary.number_id(name)).collect();
                watches.push(Watch { id: watches.len(), pattern, event, numbers, formula });
            }
        }
        watches
    }

    /// What a snapshot calls it.
    pub(crate) fn watch_text(&self, watch: &Watch) -> String {
        let pattern = self.tables.pattern(watch.pattern);
        let guards =
            pattern.condition.guards.iter().chain(pattern.arcs.iter().flat_map(|arc| &arc.guards));
        guards.fold(watch.event.to_string(), |text, guard| format!("{text}, {guard}"))
    }

    /// Those of a node from the top, and then those of `State *`.
    pub(crate) fn watches(&self, node: Node) -> impl Iterator<Item = &Watch> {
        let all = &self.all_watches;
        let first_from = |pattern| all.partition_point(|watch| watch.pattern.0 < pattern);
        let details = &self.details[node.index()];
        let [own, shared] = [&details.patterns, &details.shared]
            .map(|patterns| &all[first_from(patterns.start)..first_from(patterns.end)]);
        own.iter().chain(shared)
    }

    /// Whether a comparison holds, and with it the guards that its pattern needs to fire.
    pub(crate) fn watch_holds(&self, watch: &Watch, facts: &impl Facts) -> bool {
        let (event, word) = (watch.event.into(), self.vocabulary.event(watch.event));
        self.holds(Guard::Formula(watch.formula), &event, facts)
            && self.failing_test(watch.pattern, word, &event, facts).is_none()
    }
}
