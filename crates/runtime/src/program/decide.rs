//! Which pattern an event fires, and which of its arcs are open.

use std::ops::Range;

use kennel_ir::{
    Binding, Event, EventKind, EventName, Gauge, Guard, Level, Levels, PatternId, Quantity,
    Trigger, Weight,
};

use super::{Bound, CROWDED, Node, Program};

/// What guards read, besides the event's own fields.
pub trait Facts {
    /// What the sensors have last reported.
    fn levels(&self) -> Levels;
    /// An emotion, an instinct or the battery, from 0 to 100.
    fn gauge(&self, gauge: Gauge) -> u8;

    /// Whether a binding is switched off. See [`Engine::rule_out`](crate::Engine::rule_out).
    #[doc(hidden)]
    fn is_ruled_out(&self, _binding: Binding) -> bool {
        false
    }

    /// The value in one slot of a pack's [`OwnWords`](super::OwnWords).
    fn own(&self, _slot: usize) -> u64 {
        0
    }
}

impl Facts for (Levels, kennel_ir::Gauges<u8>, &[u64]) {
    fn levels(&self) -> Levels {
        self.0
    }

    fn gauge(&self, gauge: Gauge) -> u8 {
        self.1[gauge]
    }

    fn own(&self, slot: usize) -> u64 {
        self.2[slot]
    }
}

impl Facts for (Levels, kennel_ir::Gauges<u8>) {
    fn levels(&self) -> Levels {
        self.0
    }

    fn gauge(&self, gauge: Gauge) -> u8 {
        self.1[gauge]
    }
}

impl Program {
    /// The first pattern of `node` that `event` fires. Its [open](Self::is_open) arcs are the candidates.
    #[inline(always)]
    pub fn decide(&self, node: Node, event: &Event, facts: &impl Facts) -> Option<PatternId> {
        let (place, node, kind) = (node, &self.nodes[node.index()], event.name.kind());
        if !node.listens.contains(kind) {
            return None;
        }
        let shortcut = self.shortcuts[node.first_shortcut as usize + node.listens.rank(kind)];
        if shortcut.is_certain {
            return Some(shortcut.pattern);
        }
        self.search(place, shortcut.pattern, event, facts)
    }

    #[inline(never)]
    fn search(
        &self,
        node: Node,
        first: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<PatternId> {
        let fires = |&pattern: &PatternId| {
            self.pattern_kinds[pattern.index()].contains(event.name.kind())
                && self.waits_for(pattern, event.name)
                && (self.bindings.is_empty() || !self.is_ruled_out(pattern, event.name, facts))
                && self.failing_guard(pattern, event, facts).is_none()
        };
        let among = |patterns: &Range<u32>, first: u32| {
            if patterns.len() <= CROWDED {
                return (first..patterns.end).map(PatternId).find(fires);
            }
            let first_under =
                |name| self.by_name.get(&(patterns.start, name))?.iter().copied().find(fires);
            [event.name.name(), event.name.base(), ""].into_iter().filter_map(first_under).min()
        };
        let (own, shared) = (&self.nodes[node.index()].patterns, &self.extras[node.index()].shared);
        let fired = if own.contains(&first.0) { among(own, first.0) } else { None };
        fired.or_else(|| among(shared, shared.start))
    }

    /// The event that held levels offer in `node`: the first of its level triggers that holds.
    pub fn held_event(&self, node: Node, levels: Levels) -> Option<EventKind> {
        self.patterns(node)
            .find_map(|pattern| self.held_kind(pattern, &(levels, kennel_ir::Gauges::default())))
    }

    /// As [`held_event`](Self::held_event), with the pack's own levels.
    pub fn held(&self, node: Node, facts: &impl Facts) -> Option<EventName> {
        let own = |trigger| match trigger {
            Trigger::Event(name) if !name.has_argument() => {
                let (slot, place) = self.words.level_slot(name)?;
                (facts.own(slot) == place).then_some(name)
            }
            _ => None,
        };
        self.patterns(node).filter(|&pattern| self.is_live(pattern)).find_map(|pattern| {
            let built_in = self.held_kind(pattern, facts).map(EventName::of);
            let has_own = !self.words.groups().is_empty();
            built_in.or_else(|| has_own.then(|| self.triggers(pattern).find_map(own))?)
        })
    }

    fn held_kind(&self, pattern: PatternId, facts: &impl Facts) -> Option<EventKind> {
        let holding = self.pattern_kinds[pattern.index()].intersection(facts.levels().kinds());
        let fires =
            |event| self.waits_for(pattern, event) && !self.is_ruled_out(pattern, event, facts);
        holding.iter().find(|&kind| fires(EventName::of(kind)))
    }

    /// Whether a pattern's trigger, or one that is bound to it, matches `event`.
    #[inline(always)]
    pub(crate) fn waits_for(&self, pattern: PatternId, event: EventName) -> bool {
        let own = self.tables.pattern(pattern).condition.trigger;
        own.matches(event) || self.bound_to(own).iter().any(|bound| bound.trigger.matches(event))
    }

    /// The `system(N)` of a pattern that `event` has fired, if it took a binding to do so.
    #[inline]
    pub fn matched_condition(&self, pattern: PatternId, event: EventName) -> Option<EventName> {
        // Most runs bind nothing, and need not fetch the pattern.
        let has_bindings = !self.bindings.is_empty();
        has_bindings.then(|| self.tables.pattern(pattern).condition.trigger.bound_to(event))?
    }

    /// Whether `event` matches a pattern only by bindings that are switched off.
    fn is_ruled_out(&self, pattern: PatternId, event: EventName, facts: &impl Facts) -> bool {
        let own = self.tables.pattern(pattern).condition.trigger;
        let mut matching = self.bound_to(own).iter().filter(|bound| bound.trigger.matches(event));
        !own.matches(event) && matching.all(|bound| facts.is_ruled_out(bound.whole))
    }

    /// Whether the guards of one of a pattern's arcs, counted from 0, all hold.
    pub fn is_open(
        &self,
        pattern: PatternId,
        arc: usize,
        event: &Event,
        facts: &impl Facts,
    ) -> bool {
        let guards = self.tables.pattern(pattern).guards_of(arc);
        guards.iter().all(|&guard| self.holds(guard, event, facts))
    }

    /// The first guard of a pattern's condition that fails or, if no arc is open, of its first arc.
    pub(crate) fn failing_guard(
        &self,
        pattern: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<Guard> {
        let pattern = self.tables.pattern(pattern);
        let failing =
            |guards: &[Guard]| guards.iter().copied().find(|&it| !self.holds(it, event, facts));
        // One binding whose guards hold is enough.
        let of_bindings = || {
            let applies =
                |it: &&Bound| it.trigger.matches(event.name) && !facts.is_ruled_out(it.whole);
            let bound = self.bound_to(pattern.condition.trigger).iter().filter(applies);
            let mut failures = bound.map(|it| failing(&it.guards));
            failures.next()?.filter(|_| failures.all(|failure| failure.is_some()))
        };
        failing(&pattern.condition.guards).or_else(of_bindings).or_else(|| {
            let arcs = pattern.arc_guards.iter().zip(&pattern.arcs);
            let mut failures =
                arcs.filter(|it| it.1.weight() != Weight::ZERO).map(|it| failing(it.0));
            failures.next()?.filter(|_| failures.all(|failure| failure.is_some()))
        })
    }

    /// Whether a guard holds.
    #[inline]
    pub fn holds(&self, guard: Guard, event: &Event, facts: &impl Facts) -> bool {
        match guard {
            Guard::Level { level, negated } => self.level_holds(level, facts) != negated,
            Guard::Compare { quantity, comparison, value } => self
                .read(quantity, event, facts)
                .is_some_and(|found| comparison.holds(found, value)),
        }
    }

    pub(crate) fn level_holds(&self, level: Level, facts: &impl Facts) -> bool {
        let own = level.own_event().and_then(|event| self.words.level_slot(event));
        own.map_or_else(|| facts.levels().holds(level), |(slot, place)| facts.own(slot) == place)
    }

    /// A name that is no built-in gauge is the pack's own gauge or counter, or else a field.
    pub(crate) fn read(
        &self,
        quantity: Quantity,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<f64> {
        match quantity {
            Quantity::Gauge(gauge) => Some(facts.gauge(gauge).into()),
            Quantity::Field(name) => match self.words.slot(name) {
                Some(slot) => Some(facts.own(slot) as f64),
                None => event.field(name),
            },
        }
    }
}
