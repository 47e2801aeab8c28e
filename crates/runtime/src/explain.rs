//! Why a file did what it did, and why it does nothing.

use kennel_ir::{
    Event, EventKind, FileId, Guard, Origin, PatternId, StateId, Tick, Transition, Trigger, Weight,
};

use crate::Engine;
use crate::engine::Offered;

/// What one file made of the last event that it was offered.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attempt {
    /// When.
    pub tick: Tick,
    /// The event.
    pub event: Event,
    /// Where it came from.
    pub origin: Origin,
    /// The state that it met.
    pub state: StateId,
    /// The patterns from the top, as far as the one that fired.
    pub tried: Vec<(PatternId, Verdict)>,
    /// The weights of that pattern's arcs at the time. That of a shut arc is 0.
    pub weights: Vec<Weight>,
    /// Its arcs that a guard kept out of the draw, counted from 0, each with a [`Verdict::GuardFailed`].
    pub shut: Vec<(usize, Verdict)>,
    /// The arc taken, the roll, and who got the body.
    pub transition: Option<Transition>,
}

/// Why a pattern fired, or did not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// It waits for another event.
    OtherEvent,
    /// It has no arc that can be drawn.
    AllWeightsZero,
    /// The trigger matched, and this guard was the first to fail: of the condition or, if every arc
    /// was shut, of the first arc.
    GuardFailed {
        /// The guard.
        guard: Guard,
        /// The number that it read; `None` for a level, or a field that the event lacks.
        found: Option<f64>,
    },
    /// It fired.
    Fired,
}

/// Why a file may be resting for want of an option, rather than of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stall {
    /// Only unbound `system(N)` patterns, such as this one, lead out of its state.
    Unbound(PatternId),
    /// This pattern waits for a level that already holds, and would fire with held levels.
    LevelHolds(PatternId),
}

impl Engine {
    /// Starts or stops noting what [`last_attempt`](Self::last_attempt) needs. It changes no step.
    pub fn keep_attempts(&mut self, keep: bool) {
        let kept = self.state.attempts.take();
        let none_yet = || vec![None; self.state.machines.len()];
        self.state.attempts = keep.then(|| kept.unwrap_or_else(none_yet));
    }

    /// Explains the last event that a file was offered while attempts were kept.
    pub fn last_attempt(&self, file: FileId) -> Option<Attempt> {
        let offered = self.state.attempts.as_ref()?[file.index()].clone()?;
        let Offered { tick, event, origin, node, facts, mut weights, transition } = offered;
        let (program, facts) = (&self.setup.program, (facts.0, facts.1, &facts.2[..]));
        let failed = |guard| match guard {
            Guard::Compare { quantity, .. } => {
                Verdict::GuardFailed { guard, found: program.read(quantity, &event, &facts) }
            }
            Guard::Level { .. } => Verdict::GuardFailed { guard, found: None },
        };
        let verdict = |pattern| match program.failing_guard(pattern, &event, &facts) {
            _ if !program.waits_for(pattern, event.name) => Verdict::OtherEvent,
            _ if !program.is_live(pattern) => Verdict::AllWeightsZero,
            guard => guard.map_or(Verdict::Fired, failed),
        };
        let mut tried = Vec::from_iter(program.patterns(node).map(|it| (it, verdict(it))));
        let mut shut = Vec::new();
        if let Some(fired) = transition {
            tried.truncate(tried.iter().take_while(|it| it.0 != fired.pattern).count() + 1);
            for (arc, weight) in weights.iter_mut().enumerate() {
                let mut guards = self.tables().pattern(fired.pattern).guards_of(arc).iter();
                if let Some(&guard) = guards.find(|&&it| !program.holds(it, &event, &facts)) {
                    *weight = Weight::ZERO;
                    shut.push((arc, failed(guard)));
                }
            }
        }
        Some(Attempt {
            tick,
            event,
            origin,
            state: program.state(node),
            tried,
            weights,
            shut,
            transition,
        })
    }

    /// The event on its way round the files, if it has yet to reach this one.
    pub fn coming_event(&self, file: FileId) -> Option<&Event> {
        let offer = self.state.offer.as_ref()?;
        (file >= offer.next_file && self.is_active(file)).then_some(&offer.event)
    }

    /// Why an active file rests where it does, if a binding or held levels would move it on.
    pub fn stall(&self, file: FileId) -> Option<Stall> {
        let (program, machine) = (&self.setup.program, &self.state.machines[file.index()]);
        if !machine.is_active {
            return None;
        }
        let leaves = |&pattern: &PatternId| {
            let mut arcs = self.tables().arcs_of(pattern);
            arcs.any(|(_, arc)| {
                arc.weight() != Weight::ZERO && !arc.stays && arc.target != self.state(file)
            })
        };
        let is_unbound = |&pattern: &PatternId| {
            let is_system =
                |it| matches!(it, Trigger::Event(name) if name.kind() == EventKind::System);
            program.triggers(pattern).all(is_system)
        };
        let mut exits: Vec<_> = program.patterns(machine.node).filter(leaves).collect();
        if exits.is_empty() {
            exits.extend(program.patterns(machine.node).filter(|&it| program.is_live(it)));
        }
        if exits.iter().all(is_unbound) && !exits.is_empty() {
            return Some(Stall::Unbound(exits[0]));
        }
        let is_resting = machine.next_due() == Tick::NEVER && !self.setup.layer(file).held_levels;
        let held = program.held(machine.node, &self.state)?;
        let pattern = program.decide(machine.node, &held.into(), &self.state)?;
        is_resting.then_some(Stall::LevelHolds(pattern))
    }
}
