//! The one interpreter. This file is what callers see; its modules hold the rules.

mod body;
mod by_hand;
mod host;
mod lifecycle;
mod own;
mod ranges;
mod retiming;
mod state;
mod turn;

use std::sync;

use kennel_ir::{
    Event, FileId, Gauge, Gauges, Levels, Origin, Power, StateId, Step, Symbol, Tables, Tick,
    Weight,
};

pub use self::retiming::Wait;
pub use self::state::{DrawnRange, Playing};
pub(crate) use self::state::{Offered, Raised, State};
use self::turn::Turn;
use crate::{Node, Points, Setup, Timer};

/// Behavior files in motion. A clone is a complete, independent copy.
///
/// Most callers alternate [`advance`](Self::advance) and [`send`](Self::send). A debugger uses what
/// those are made of: [`enter`](Self::enter) a tick, [`receive`](Self::receive) an event, and
/// [`step`](Self::step) from one transition to the next.
///
/// `weights` are by [`ArcId`](kennel_ir::ArcId), as [`Tables::weights`] gives them. They may differ from call to call,
/// which is how a dog learns.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) setup: sync::Arc<Setup>,
    pub(crate) state: State,
}

impl Engine {
    /// Starts at tick 0, as if every active file had just entered state 0.
    pub fn new(setup: sync::Arc<Setup>, seed: u64) -> Self {
        Self { state: State::booted(&setup, seed), setup }
    }

    /// Runs to the end of tick `until`, skipping the ticks in which nothing is due.
    pub fn advance(&mut self, until: Tick, weights: &[Weight], steps: &mut Vec<Step>) {
        while self.next_deadline() <= until {
            self.enter(self.next_deadline());
            self.step(weights, steps);
        }
        self.enter(until);
    }

    /// Delivers an event in the present tick, after all that was due before it.
    pub fn send(&mut self, event: &Event, weights: &[Weight], steps: &mut Vec<Step>) {
        self.finish_tick(weights, steps);
        // An event that a bare file ignores changes no deadline.
        if self.turn(steps).deliver(event, weights) || self.setup.anatomy.is_some() {
            self.state.reschedule();
            self.finish_tick(weights, steps);
        }
    }

    #[inline]
    fn finish_tick(&mut self, weights: &[Weight], steps: &mut Vec<Step>) {
        while self.state.due <= self.state.now {
            self.step(weights, steps);
        }
    }

    /// The first tick with something to do: the present one until it is finished, and
    /// [`Tick::NEVER`] if only an event can move things.
    #[inline]
    pub fn next_deadline(&self) -> Tick {
        self.state.due.max(self.state.now)
    }

    /// Moves the clock on to `tick`, but not past [`next_deadline`](Self::next_deadline).
    #[inline]
    pub fn enter(&mut self, tick: Tick) {
        self.state.now = tick.min(self.state.due).max(self.state.now);
    }

    /// Takes in an event, for [`step`](Self::step) to offer. The present tick must be finished.
    pub fn receive(&mut self, event: &Event, steps: &mut Vec<Step>) {
        debug_assert!(self.next_deadline() > self.now(), "the tick is not finished");
        self.turn(steps).sense(event, Origin::Log);
        self.state.due = self.state.now;
    }

    /// Works through the present tick up to and including one transition. Returns whether there was one.
    pub fn step(&mut self, weights: &[Weight], steps: &mut Vec<Step>) -> bool {
        let has_moved = self.turn(steps).run(weights);
        self.state.reschedule();
        has_moved
    }

    /// Swaps the files, between events. Those that stay keep their states and timers, and new ones
    /// start in state 0. Steps from this call still speak of the old files.
    pub fn swap(&mut self, setup: sync::Arc<Setup>, steps: &mut Vec<Step>) {
        let stays = |file| setup.tables().find(self.tables().file(file).name.name()).is_some();
        if self.state.playing.is_some_and(|playing| !stays(playing.file)) {
            self.turn(steps).interrupt();
        }
        let (mut swapped, _) = Self::restore(setup, &self.snapshot());
        swapped.state.dice.forced = self.state.dice.forced;
        swapped.state.forced_action = self.state.forced_action.take();
        swapped.state.has_host = self.state.has_host;
        swapped.state.drawn_ranges.append(&mut self.state.drawn_ranges);
        swapped.state.ruled_out = self.state.ruled_out.take();
        swapped.keep_attempts(self.state.attempts.is_some());
        *self = swapped;
    }

    /// Makes the next choice take this arc, counted from 0. A choice with fewer arcs draws as usual.
    pub fn force(&mut self, arc: Option<usize>) {
        (self.state.dice.forced, self.state.forced_action) = (arc, None);
    }

    /// The arc that [`force`](Self::force) named, until a choice comes.
    pub fn forced(&self) -> Option<usize> {
        self.state.dice.forced
    }

    /// Starts the generator again.
    pub fn reseed(&mut self, seed: u64) {
        self.state.reseed(&self.setup, seed);
    }

    /// The generator's seed.
    pub fn seed(&self) -> u64 {
        self.state.dice.seed()
    }

    /// Sets an emotion, an instinct or the battery, which moves on from there.
    pub fn set_gauge(&mut self, gauge: Gauge, points: Points) {
        let State { vitals, now, .. } = &mut self.state;
        match gauge {
            Gauge::Battery => vitals.set_battery(*now, points),
            _ => vitals.ramps[gauge].set(*now, points),
        }
        self.state.steer_vitals(&self.setup);
        self.state.reschedule();
    }

    /// What it runs.
    #[inline]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The files that it runs.
    #[inline]
    pub fn tables(&self) -> &Tables {
        self.setup.tables()
    }

    /// The present tick.
    #[inline]
    pub fn now(&self) -> Tick {
        self.state.now
    }

    /// The state that a file is in.
    pub fn state(&self, file: FileId) -> StateId {
        self.setup.program.state(self.node(file))
    }

    /// The same, for asking the [`Program`](crate::Program) about it.
    pub fn node(&self, file: FileId) -> Node {
        self.state.machines[file.index()].node
    }

    /// The same, as people call it.
    pub fn state_name(&self, file: FileId) -> kennel_ir::StateName {
        self.tables().file(file).name_of(self.state(file))
    }

    /// Whether a file is offered events in the present mode.
    pub fn is_active(&self, file: FileId) -> bool {
        self.state.machines[file.index()].is_active
    }

    /// The timers that a file's state is waiting for, and how long each has left.
    pub fn timers(&self, file: FileId) -> impl Iterator<Item = (Timer, Tick)> + use<> {
        self.state.machines[file.index()].timers(self.state.timer_clock())
    }

    /// What the sensors have last reported, and the posture.
    #[inline]
    pub fn levels(&self) -> Levels {
        self.state.levels
    }

    /// The emotions, the instincts and the battery.
    pub fn gauges(&self) -> Gauges<u8> {
        self.state.vitals.points(self.state.now)
    }

    /// Whether it runs, is paused or is off. A bare file always runs.
    #[inline]
    pub fn power(&self) -> Power {
        self.state.power
    }

    /// A whole dog's mode, if its pack has modes.
    pub fn mode(&self) -> Option<Symbol> {
        self.state.mode
    }

    /// The action that has a whole dog's body.
    pub fn playing(&self) -> Option<Playing> {
        self.state.playing
    }

    #[inline]
    fn turn<'a>(&'a mut self, steps: &'a mut Vec<Step>) -> Turn<'a> {
        Turn { setup: &self.setup, state: &mut self.state, steps }
    }
}
