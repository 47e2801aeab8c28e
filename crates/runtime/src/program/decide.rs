//! Which pattern an event fires, and which of its arcs are open.

use std::ops::Range;

use kennel_ir::{Event, EventId, EventName, EventWord, Formula, Guard, PatternId, Weight};

use super::guards::{Test, read_operand};
use super::{Bound, CROWDED, Facts, Node, Program};

/// A pattern that has fired.
pub(crate) struct Match {
    pub(crate) pattern: PatternId,
    /// Where its arcs lie in an array by [`ArcId`](kennel_ir::ArcId).
    pub(crate) arcs: Range<usize>,
    pub(crate) has_guarded_arcs: bool,
}

impl Program {
    /// The first pattern of `node` that `event` fires. Its [open](Self::is_open) arcs are the candidates.
    pub fn decide(&self, node: Node, event: &Event, facts: &impl Facts) -> Option<PatternId> {
        let id = self.vocabulary.event_id(event.name);
        self.first_match(node, id, event, facts).map(|found| found.pattern)
    }

    /// The bit of an event's class.
    pub(crate) fn class(&self, event: EventId) -> u64 {
        self.classes[event.index()]
    }

    #[inline(always)]
    pub(crate) fn first_match(
        &self,
        node: Node,
        id: EventId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<Match> {
        let (entry, class) = (self.entry(node), self.class(id));
        if entry.listens & class == 0 {
            return None;
        }
        let rank = (entry.listens & (class - 1)).count_ones();
        let shortcut = self.shortcuts[(entry.first_shortcut + rank) as usize];
        if shortcut.certain_arcs == 0 {
            return self.search(node, shortcut.pattern, id, event, facts);
        }
        let arcs =
            shortcut.first_arc as usize..(shortcut.first_arc + shortcut.certain_arcs) as usize;
        Some(Match { pattern: shortcut.pattern, arcs, has_guarded_arcs: false })
    }

    #[inline(never)]
    fn search(
        &self,
        node: Node,
        first: PatternId,
        id: EventId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<Match> {
        let (class, word) = (self.class(id), &self.vocabulary[id]);
        let fires = |&pattern: &PatternId| {
            self.patterns[pattern.index()].listens & class != 0
                && self.takes(pattern, word, facts)
                && self.failing_test(pattern, word, event, facts).is_none()
        };
        let among = |patterns: &Range<u32>, first: u32| {
            if patterns.len() <= CROWDED {
                return (first..patterns.end).map(PatternId).find(fires);
            }
            let first_under = |trigger| {
                self.by_trigger.get(&(patterns.start, trigger))?.iter().copied().find(fires)
            };
            word.triggers().filter_map(first_under).min()
        };
        let super::Details { patterns: own, shared, .. } = &self.details[node.index()];
        let fired = if own.contains(&first.0) { among(own, first.0) } else { None };
        let pattern = fired.or_else(|| among(shared, shared.start))?;
        Some(Match {
            pattern,
            arcs: self.tables.arc_range(pattern),
            has_guarded_arcs: self.has_guarded_arcs(pattern),
        })
    }

    /// The event that held levels offer in `node`: the first of its level triggers that holds.
    pub fn held(&self, node: Node, facts: &impl Facts) -> Option<EventName> {
        let holding = facts.levels().ids().fold(0, |classes, id| classes | self.class(id));
        let patterns = self
            .patterns(node)
            .filter(|pattern| self.patterns[pattern.index()].listens & holding != 0);
        let taken_by = |pattern| {
            facts
                .levels()
                .ids()
                .map(|id| &self.vocabulary[id])
                .find(|word| self.takes(pattern, word, facts))
        };
        patterns.filter_map(taken_by).next().map(EventWord::event)
    }

    /// Whether a pattern's trigger, or one that is bound to it, matches `event`.
    pub fn waits_for(&self, pattern: PatternId, event: EventName) -> bool {
        let word = self.vocabulary.event(event);
        self.triggers(pattern).any(|trigger| word.is_matched_by(trigger))
    }

    /// Whether some pattern of `node` would take `event` if its guards held.
    pub fn awaits(&self, node: Node, event: EventName, facts: &impl Facts) -> bool {
        let word = self.vocabulary.event(event);
        self.patterns(node).any(|pattern| self.is_live(pattern) && self.takes(pattern, word, facts))
    }

    /// As [`waits_for`](Self::waits_for), but for bindings that are switched off.
    fn takes(&self, pattern: PatternId, word: &EventWord, facts: &impl Facts) -> bool {
        self.own_triggers(pattern).any(|trigger| word.is_matched_by(trigger))
            || self.applying(pattern, word, facts).next().is_some()
    }

    /// The bindings by which an event matches a pattern.
    fn applying(
        &self,
        pattern: PatternId,
        word: &EventWord,
        facts: &impl Facts,
    ) -> impl Iterator<Item = &Bound> {
        let applies = |bound: &&Bound| {
            word.is_matched_by(bound.binding.to.trigger) && facts.allows(&bound.binding)
        };
        self.bound_to(pattern).filter(applies)
    }

    /// The `system(N)` of a pattern that `event` has fired, if it took a binding to do so.
    pub fn matched_condition(&self, pattern: PatternId, event: EventName) -> Option<EventName> {
        // Most runs bind nothing, and need not fetch the pattern.
        let is_bound = !self.bindings.is_empty() && self.patterns[pattern.index()].is_bound;
        let word = is_bound.then(|| self.vocabulary.event(event))?;
        let is_own = self.own_triggers(pattern).any(|trigger| word.is_matched_by(trigger));
        let bound =
            self.bound_to(pattern).find(|bound| word.is_matched_by(bound.binding.to.trigger));
        bound.filter(|_| !is_own).map(|bound| bound.binding.condition)
    }

    /// Whether the guards of one of a pattern's arcs, counted from 0, all hold.
    pub fn is_open(
        &self,
        pattern: PatternId,
        arc: usize,
        event: &Event,
        facts: &impl Facts,
    ) -> bool {
        self.shutting_test(self.tables.arc_range(pattern).start + arc, event, facts).is_none()
    }

    /// The first guard that fails of an arc, which is given by its [`ArcId`](kennel_ir::ArcId).
    pub(crate) fn shutting_test(
        &self,
        arc: usize,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<&Test> {
        self.first_failing(self.tests_in(self.arc_tests.get(arc)?), event, facts)
    }

    /// The first guard of a pattern's condition that fails or, if no arc is open, of its first arc.
    pub(crate) fn failing_test(
        &self,
        pattern: PatternId,
        word: &EventWord,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<&Test> {
        let compiled = &self.patterns[pattern.index()];
        let is_own = || self.own_triggers(pattern).any(|trigger| word.is_matched_by(trigger));
        // One binding whose guards hold is enough, and so is one arc.
        let of_bindings = || {
            let bindings = self.applying(pattern, word, facts);
            first_if_all(bindings.map(|bound| self.first_failing(&bound.tests, event, facts)))
        };
        let of_arcs = || {
            let arcs = self.tables.arcs_of(pattern).filter(|(_, arc)| arc.weight() != Weight::ZERO);
            first_if_all(arcs.map(|(arc, _)| self.shutting_test(arc.index(), event, facts)))
        };
        (self.first_failing(self.tests_in(&compiled.tests), event, facts))
            .or_else(|| (compiled.is_bound && !is_own()).then(of_bindings)?)
            .or_else(|| compiled.has_guarded_arcs.then(of_arcs)?)
    }

    fn tests_in(&self, range: &Range<u32>) -> &[Test] {
        &self.tests[range.start as usize..range.end as usize]
    }

    fn first_failing<'a>(
        &self,
        tests: &'a [Test],
        event: &Event,
        facts: &impl Facts,
    ) -> Option<&'a Test> {
        tests.iter().find(|test| !test.holds(&self.vocabulary, event, facts))
    }

    /// What a formula gives, if that is a finite number.
    pub(crate) fn value(&self, formula: Formula, event: &Event, facts: &impl Facts) -> Option<f64> {
        formula.value(&|word| read_operand(word, &self.vocabulary, event, facts))
    }

    /// Whether a guard holds.
    pub fn holds(&self, guard: Guard, event: &Event, facts: &impl Facts) -> bool {
        Test::new(guard, &self.vocabulary).holds(&self.vocabulary, event, facts)
    }
}

/// The first failure, if every one of these is one.
fn first_if_all<'a>(mut failures: impl Iterator<Item = Option<&'a Test>>) -> Option<&'a Test> {
    failures.next()?.filter(|_| failures.all(|failure| failure.is_some()))
}
