//! A short cut for the work of most long replays: a bare file, and events that each need one offer.
//!
//! It gives the steps of [`Engine::send`], but hands them over with no buffer, so that a caller's loop
//! keeps them in registers.

use kennel_ir::{Event, EventId, FileId, Origin, Outcome, StepKind, Tick, Transition, Weight};

use super::{Engine, State};
use crate::Setup;
use crate::machine::Machine;
use crate::program::Match;

const FILE: FileId = FileId(0);

/// An engine that runs one file, in which an arc does no more than play an action and enter a state.
pub struct PlainEngine<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    is_brief: bool,
}

impl Engine {
    /// Itself, if it is that plain.
    #[inline]
    pub fn as_plain(&mut self) -> Option<PlainEngine<'_>> {
        let Self { setup, state, is_brief } = self;
        setup.is_plain.then_some(PlainEngine { setup, state, is_brief: *is_brief })
    }
}

impl PlainEngine<'_> {
    /// Moves the clock on to `tick` and returns the present, unless something is due by then or `limit` is.
    #[inline(always)]
    pub fn enter(&mut self, tick: Tick, limit: Tick) -> Option<Tick> {
        let now = Some(tick.max(self.state.now)).filter(|&now| now < self.state.due.min(limit))?;
        self.state.now = now;
        Some(now)
    }

    /// Takes in an event. Returns its step, unless the engine is brief.
    #[inline(always)]
    pub fn sense(&mut self, event: &Event, id: EventId) -> Option<StepKind> {
        let is_repeat = self.state.follow_bare(self.setup, id);
        let sensed = StepKind::Sensed { event: event.name, origin: Origin::Log, is_repeat };
        (!self.is_brief).then_some(sensed)
    }

    /// Offers an event that has no fields. Without a transition, it is ignored.
    #[inline(always)]
    pub fn offer(&mut self, event: &Event, id: EventId, weights: &[Weight]) -> Option<Transition> {
        let (setup, program, state) = (self.setup, &self.setup.program, &mut *self.state);
        let node = state.machines[FILE.index()].node;
        let Match { pattern, arcs, .. } = program.first_match(node, id, event, state)?;
        let (index, draw) = state.dice.draw(&weights[arcs.range()]);
        let arc = arcs.nth(index);
        let (action, target) = (program.action(arc), program.target_from(node, arc));
        let (outcome, busy) = match action {
            Some(action) => state.begin_bare(setup, FILE, action),
            None => (Outcome::NoAction, setup.timers.no_action_ticks.ticks()),
        };
        state.machines.set(FILE, Machine::entering(setup, FILE, target, state.now, busy));
        state.due = state.machines.next_due();
        Some(Transition {
            file: FILE,
            event: event.name,
            fields: Default::default(),
            origin: Origin::Log,
            from: program.state(node),
            to: program.state(target),
            pattern,
            arc,
            action,
            draw,
            outcome,
        })
    }
}
