//! Which pattern an event fires, and which of its arcs are open.

use std::ops::Range;

use kennel_ir::{
    ArcId, Event, EventId, EventName, EventWord, Formula, Guard, PatternId, Span, Trigger, Weight,
};

use super::guards::{Test, read_operand};
use super::{Bound, CROWDED, CompiledPattern, Facts, Node, Program};

/// A pattern that has fired.
#[derive(Clone, Copy)]
pub(crate) struct Match {
    pub(crate) pattern: PatternId,
    pub(crate) arcs: Arcs,
    pub(crate) has_guarded_arcs: bool,
}

/// Where a pattern's arcs lie in an array by [`ArcId`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arcs {
    pub(super) first: u32,
    pub(super) count: u32,
}

impl Arcs {
    pub(crate) fn range(self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }

    pub(crate) fn nth(self, index: usize) -> ArcId {
        ArcId(self.first + index as u32)
    }
}

impl Program {
    /// The first pattern of `node` that `event` fires. Its [open](Self::is_open) arcs are the candidates.
    pub fn decide(&self, node: Node, event: &Event, facts: &impl Facts) -> Option<PatternId> {
        let id = self.vocabulary.event_id(event.name);
        self.first_match(node, id, event, facts).map(|found| found.pattern)
    }

    /// The bit of an event's class.
    #[inline]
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
        let (pattern, arcs) = (shortcut.pattern, shortcut.certain_arcs);
        if arcs.count > 0 {
            return Some(Match { pattern, arcs, has_guarded_arcs: false });
        }
        let pattern = self.search(node, pattern, id, event, facts)?;
        let CompiledPattern { arcs, has_guarded_arcs, .. } = self.patterns[pattern.index()];
        Some(Match { pattern, arcs, has_guarded_arcs })
    }

    /// The first pattern that fires, of those from `first` on.
    #[inline(never)]
    fn search(
        &self,
        node: Node,
        first: PatternId,
        id: EventId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<PatternId> {
        let super::Details { patterns: own, shared, .. } = &self.details[node.index()];
        let class = self.class(id);
        for patterns in [own, shared] {
            let first = if patterns.contains(&first.0) { first.0 } else { patterns.start };
            if patterns.len() > CROWDED {
                match self.search_crowd(patterns.start, id, event, facts) {
                    None => continue,
                    fired => return fired,
                }
            }
            for pattern in (first..patterns.end).map(PatternId) {
                let compiled = &self.patterns[pattern.index()];
                if compiled.listens & class == 0 {
                    continue;
                }
                // For most patterns, the class and the guards of the condition say it all.
                let is_plain = class & self.shared_bits == 0
                    && !compiled.is_bound
                    && !compiled.has_guarded_arcs;
                if match is_plain {
                    true => {
                        self.first_failing(self.tests_in(&compiled.tests), event, facts).is_none()
                    }
                    false => self.fires(pattern, id, event, facts),
                } {
                    return Some(pattern);
                }
            }
        }
        None
    }

    /// The first pattern that fires of a crowded state, which is given by its first.
    #[cold]
    fn search_crowd(
        &self,
        state: u32,
        id: EventId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<PatternId> {
        let first_under = |trigger| {
            let mut patterns = self.by_trigger.get(&(state, trigger))?.iter().copied();
            patterns.find(|&pattern| self.fires(pattern, id, event, facts))
        };
        self.vocabulary[id].triggers().filter_map(first_under).min()
    }

    #[inline(never)]
    fn fires(&self, pattern: PatternId, id: EventId, event: &Event, facts: &impl Facts) -> bool {
        let word = &self.vocabulary[id];
        self.takes(pattern, word, facts) && self.failing_test(pattern, word, event, facts).is_none()
    }

    /// The event that held levels offer in `node`: the first of its level triggers that holds.
    pub fn held(&self, node: Node, facts: &impl Facts) -> Option<EventName> {
        let holding = facts.levels().ids().fold(0, |classes, id| classes | self.class(id));
        let listens = |pattern: &PatternId| self.patterns[pattern.index()].listens & holding != 0;
        let levels = || facts.levels().ids().map(|id| &self.vocabulary[id]);
        let taken_by = |pattern| levels().find(|word| self.takes(pattern, word, facts));
        self.patterns(node).filter(listens).find_map(taken_by).map(EventWord::event)
    }

    /// Whether a pattern's trigger, or one that is bound to it, matches `event`.
    pub fn waits_for(&self, pattern: PatternId, event: EventName) -> bool {
        let word = self.vocabulary.event(event);
        self.triggers(pattern).any(|trigger| word.is_matched_by(trigger))
    }

    /// Whether some pattern of `node` would take `event` if its guards held.
    pub fn awaits(&self, node: Node, event: EventName, facts: &impl Facts) -> bool {
        let id = self.vocabulary.event_id(event);
        let listens =
            |pattern: &PatternId| self.patterns[pattern.index()].listens & self.class(id) != 0;
        self.patterns(node)
            .filter(listens)
            .any(|pattern| self.takes(pattern, &self.vocabulary[id], facts))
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
    #[inline]
    pub fn matched_condition(&self, pattern: PatternId, event: EventName) -> Option<EventName> {
        // Most runs bind nothing, and need not fetch the pattern.
        let is_bound = !self.bindings.is_empty() && self.patterns[pattern.index()].is_bound;
        is_bound.then(|| self.bound_condition(pattern, self.vocabulary.event(event)))?
    }

    fn bound_condition(&self, pattern: PatternId, word: &EventWord) -> Option<EventName> {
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

    /// The first guard that fails of an arc, which is given by its [`ArcId`].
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

    #[inline(always)]
    fn first_failing<'a>(
        &self,
        tests: &'a [Test],
        event: &Event,
        facts: &impl Facts,
    ) -> Option<&'a Test> {
        Some(&tests[tests.iter().position(|test| !test.holds(&self.vocabulary, event, facts))?])
    }

    /// What a formula gives, if that is a finite number.
    pub(crate) fn value(&self, formula: Formula, event: &Event, facts: &impl Facts) -> Option<f64> {
        formula.value(&|word| read_operand(word, &self.vocabulary, event, facts))
    }

    /// The formulas that give no finite number as a pattern is tried on `event`, each with its line.
    pub(crate) fn not_finite(
        &self,
        id: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Vec<(Formula, u32)> {
        let (pattern, word) = (self.tables.pattern(id), self.vocabulary.event(event.name));
        let mut found = Vec::new();
        if !self.is_live(id) || !self.takes(id, word, facts) {
            return found;
        }
        let read = |word| read_operand(word, &self.vocabulary, event, facts);
        let mut passes = |guard: Guard, span: Span| {
            let formula = guard.formula().filter(|formula| !formula.is_finite(&read));
            found.extend(formula.map(|formula| (formula, span.line)));
            self.holds(guard, event, facts)
        };
        let comparison = Trigger::from(event.name).comparison();
        let comparison = comparison.map(|(_, formula)| Guard::Formula(formula));
        let mut own = comparison.iter().chain(&pattern.condition.guards);
        if own.all(|&guard| passes(guard, pattern.span)) {
            let bound = self.applying(id, word, facts);
            let bound = bound.map(|bound| (&bound.binding.to.guards, pattern.span));
            for (guards, span) in
                bound.chain(pattern.arcs.iter().map(|arc| (&arc.guards, arc.span)))
            {
                guards.iter().all(|&guard| passes(guard, span));
            }
        }
        found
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
