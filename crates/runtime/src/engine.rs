//! The one interpreter. This file is what callers see; its modules hold the rules.

mod body;
mod host;
mod lifecycle;
mod numbers;
mod plain;
mod ranges;
mod retiming;
mod sequences;
mod state;
mod turn;
mod values;
mod watching;

use std::sync::Arc;

use kennel_ir::{
    Event, EventName, FileId, Levels, Origin, Power, StateId, StateName, Step, Symbol, Tables,
    Tick, Vocabulary, Weight,
};

pub(crate) use self::body::Stance;
pub use self::host::Finish;
pub use self::plain::PlainEngine;
pub use self::retiming::Wait;
pub(crate) use self::sequences::Sequence;
pub use self::state::Playing;
pub(crate) use self::state::{Raised, Round, State};
use self::turn::Turn;
pub(crate) use self::watching::Truth;
use crate::machine::Machine;
use crate::{Chooser, Node, Setup, Timer};

/// Behavior files in motion. A clone is a complete, independent copy.
///
/// Most callers alternate [`advance`](Self::advance) and [`send`](Self::send). A debugger uses what
/// those are made of: [`enter`](Self::enter) a tick, [`receive`](Self::receive) an event, and
/// [`step`](Self::step) from one transition to the next.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) setup: Arc<Setup>,
    pub(crate) state: State,
    pub(crate) is_brief: bool,
}

/// What a caller lends an engine while it works.
pub struct Context<'a> {
    /// By [`ArcId`](kennel_ir::ArcId), as [`Tables::weights`] gives them. They may differ from call
    /// to call, which is how a dog learns.
    pub weights: &'a [Weight],
    /// Where the steps go.
    pub steps: &'a mut Vec<Step>,
    /// Without one, the generator settles every draw.
    pub chooser: Option<&'a mut (dyn Chooser + 'static)>,
}

/// How far an engine may go before its caller has seen the steps. It always stops after an event
/// that teaches, and when the power changes.
#[derive(Clone, Copy)]
pub struct Leeway {
    /// The last tick that it may enter.
    pub until: Tick,
    /// Whether a choice can change the weights, as it does where praise is missed.
    pub stops_at_a_choice: bool,
}

impl Engine {
    /// Starts at tick 0, as if every active file had just entered state 0.
    pub fn new(setup: Arc<Setup>, seed: u64) -> Self {
        Self { state: State::booted(&setup, seed), setup, is_brief: false }
    }

    /// Runs to the end of tick `until`, skipping the ticks in which nothing is due.
    pub fn advance(&mut self, until: Tick, context: &mut Context<'_>) {
        while self.next_deadline() <= until {
            self.enter(self.next_deadline());
            self.step(context);
        }
        self.enter(until);
    }

    /// Delivers an event in the present tick, after all that was due before it.
    pub fn send(&mut self, event: &Event, context: &mut Context<'_>) {
        self.advance(self.now(), context);
        self.receive(event, context);
        self.advance(self.now(), context);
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
    pub fn receive(&mut self, event: &Event, context: &mut Context<'_>) {
        debug_assert!(self.next_deadline() > self.now(), "the tick is not finished");
        self.state.round = self.turn(context).sense(event, Origin::Log);
        self.state.due = self.state.now;
    }

    /// Works through the present tick up to and including one transition. Returns whether there was one.
    #[inline]
    pub fn step(&mut self, context: &mut Context<'_>) -> bool {
        self.turn(context).run()
    }

    /// Takes a [`step`](Self::step), and maybe some more, in this tick or in later ones.
    #[inline]
    pub fn step_on(&mut self, leeway: Leeway, context: &mut Context<'_>) {
        Turn { leeway: Some(leeway), ..self.turn(context) }.run();
    }

    /// Swaps the files, between events. Those that stay keep their states and timers, and new ones
    /// start in state 0. Steps from this call still speak of the old files.
    pub fn swap(&mut self, setup: Arc<Setup>, context: &mut Context<'_>) {
        let stays = |file| setup.tables().find(self.tables().file(file).name.name()).is_some();
        if self.state.playing.is_some_and(|playing| !stays(playing.file)) {
            self.turn(context).interrupt();
        }
        let (mut swapped, _) =
            Self::restore(setup, &self.snapshot(), context.chooser.as_deref_mut());
        (swapped.state.has_host, swapped.is_brief) = (self.state.has_host, self.is_brief);
        *self = swapped;
    }

    /// Puts an active file into one of its states, as if by an arc with no action.
    pub fn set_state(&mut self, file: FileId, node: Node, context: &mut Context<'_>) {
        if self.is_active(file) {
            let (now, busy) = (self.state.timer_clock(), self.setup.timers.no_action_ticks.ticks());
            let left = self.node(file);
            self.state.machines.set(file, Machine::entering(&self.setup, file, node, now, busy));
            self.state.start_watching(&self.setup, file, left, &[]);
            self.state.draw_timeout(&self.setup, file, context.chooser.as_deref_mut());
            self.state.reschedule();
        }
    }

    /// Lets it leave out the steps that only tell a reader what goes on: moods, postures, sensed
    /// events, and the start and the due end of an action. It runs and learns the same, but sooner.
    pub fn set_brief(&mut self, is_brief: bool) {
        self.is_brief = is_brief;
    }

    /// The generator's seed.
    pub fn seed(&self) -> u64 {
        self.state.dice.seed()
    }

    /// What it runs.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Its words.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.setup.vocabulary()
    }

    /// The files that it runs.
    pub fn tables(&self) -> &Tables {
        self.setup.tables()
    }

    /// The present tick.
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
    pub fn state_name(&self, file: FileId) -> StateName {
        self.tables().file(file).name_of(self.state(file))
    }

    /// Whether a file is offered events in the present mode.
    pub fn is_active(&self, file: FileId) -> bool {
        self.state.machines[file.index()].is_active
    }

    /// The timers that a file's state is waiting for, and how long each has left.
    pub fn timers(&self, file: FileId) -> impl Iterator<Item = (Timer, Tick)> + use<> {
        let (due, now) = (self.state.machines[file.index()].due, self.state.timer_clock());
        let running = Timer::ALL.into_iter().zip(due).filter(|&(_, due)| due != Tick::NEVER);
        running.map(move |(timer, due)| (timer, due - now))
    }

    /// What the sensors have last reported, and the posture.
    pub fn levels(&self) -> &Levels {
        &self.state.levels
    }

    /// How the body rests, if the pet has postures.
    pub fn posture(&self) -> Option<EventName> {
        self.stance().posture
    }

    /// Whether it is on its dock.
    pub fn is_docked(&self) -> bool {
        self.stance().is_docked
    }

    /// Whether it has fallen.
    pub fn has_fallen(&self) -> bool {
        self.stance().has_fallen
    }

    /// Whether it runs, is paused or is off. A bare file always runs.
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

    fn stance(&self) -> Stance {
        Stance::of(&self.state.levels, &self.setup)
    }

    #[inline]
    fn turn<'a>(&'a mut self, context: &'a mut Context<'_>) -> Turn<'a> {
        let Context { weights, steps, chooser } = context;
        Turn {
            setup: &self.setup,
            state: &mut self.state,
            weights,
            steps,
            chooser: chooser.as_deref_mut(),
            is_brief: self.is_brief,
            leeway: None,
        }
    }
}
