use std::sync::Arc;

use kennel_ir::{
    Action, Binding, Event, EventKind, EventName, FileId, Gauge, Gauges, Level, Levels,
    NamePattern, Origin, Power, Span, Step, StepKind, Symbol, Tick, Transition, Weight,
};

use crate::dice::Dice;
use crate::machine::Machine;
use crate::vitals::Vitals;
use crate::{Facts, Node, Setup};

/// Everything in an engine that changes.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) now: Tick,
    /// The earliest of all deadlines, kept so that an idle tick costs one comparison.
    pub(crate) due: Tick,
    /// By [`FileId`].
    pub(crate) machines: Vec<Machine>,
    pub(crate) levels: Levels,
    /// By the slots of [`OwnWords`](kennel_ir::OwnWords). Those of gauges are unused: see `vitals`.
    pub(crate) own: Vec<u64>,
    pub(crate) dice: Dice,
    /// The rolls that the first timeouts took, unless the run did not begin with this generator.
    pub(crate) boot_rolls: Option<u64>,
    pub(crate) drawn_ranges: Vec<(Tick, DrawnRange)>,
    /// The weights of the last pattern with guarded arcs: it is kept for its allocation.
    pub(crate) open_weights: Vec<Weight>,
    /// The action that the next choice is to play. It becomes a forced arc once that choice is known.
    pub(crate) forced_action: Option<Arc<NamePattern>>,
    /// Bindings that are switched off.
    pub(crate) ruled_out: Option<Arc<[Binding]>>,
    pub(crate) vitals: Vitals,
    pub(crate) offer: Option<Offer>,

    pub(crate) power: Power,
    /// When the power last changed, which is when the timers of a stopped dog froze.
    pub(crate) power_since: Tick,
    pub(crate) mode: Option<Symbol>,
    pub(crate) playing: Option<Playing>,
    /// The last action of a bare file, which may be over: it has no body, and its end is no deadline.
    pub(crate) bare_action: Option<Playing>,
    /// Whether an action with a `host_timeout` waits.
    pub(crate) has_host: bool,
    /// Events of the body that the files have yet to be offered. No two are the same.
    pub(crate) raised: Vec<Raised>,
    pub(crate) battery_event: Option<(Tick, EventKind)>,

    /// By [`FileId`], if the caller wants explanations.
    pub(crate) attempts: Option<Vec<Option<Offered>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Raised {
    pub(crate) due: Tick,
    pub(crate) event: EventName,
    /// The one file that it is for, if it is `INTERRUPTED`.
    pub(crate) only: Option<FileId>,
}

/// An event on its way round the files. It is state, so that a debugger can stop between two of them.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub(crate) event: Event,
    pub(crate) origin: Origin,
    pub(crate) next_file: FileId,
    pub(crate) is_handled: bool,
}

impl State {
    pub(crate) fn booted(setup: &Setup, seed: u64) -> Self {
        let mut state = Self {
            now: Tick::ZERO,
            due: Tick::NEVER,
            machines: Vec::new(),
            levels: Levels::default(),
            own: vec![0; setup.program.words().slots()],
            dice: Dice::new(seed, 0),
            boot_rolls: None,
            drawn_ranges: Vec::new(),
            open_weights: Vec::new(),
            forced_action: None,
            ruled_out: None,
            vitals: Vitals::resting(setup, |_| None),
            offer: None,
            power: Power::Running,
            power_since: Tick::ZERO,
            mode: None,
            playing: None,
            bare_action: None,
            has_host: true,
            raised: Vec::new(),
            battery_event: None,
            attempts: None,
        };
        state.mode = state.mode_by_levels(setup);
        state.machines = setup.tables().files().map(|(file, _)| state.fresh(setup, file)).collect();
        setup.tables().files().for_each(|(file, _)| state.draw_timeout(setup, file));
        state.boot_rolls = Some(state.dice.rolls());
        state.steer_vitals(setup);
        state.reschedule();
        state
    }

    /// A file as it starts in the present mode, but for a timeout that is yet to be drawn.
    pub(crate) fn fresh(&self, setup: &Setup, file: FileId) -> Machine {
        match setup.layer(file).is_active_in(self.mode) {
            true => Machine::started(setup, file, self.timer_clock()),
            false => Machine::inactive(setup.program.start(file)),
        }
    }

    /// The mode that the levels call for, if there are modes.
    pub(crate) fn mode_by_levels(&self, setup: &Setup) -> Option<Symbol> {
        let anatomy = setup.anatomy().filter(|anatomy| anatomy.has_modes)?;
        let mut modes = anatomy.mode_while.iter();
        let holding = modes.find(|&&(_, level)| setup.program.level_holds(level, self));
        Some(holding.map_or(anatomy.first_mode, |&(mode, _)| mode))
    }

    /// The time that timers are measured against, which stands still while the dog does.
    pub(crate) fn timer_clock(&self) -> Tick {
        if self.power == Power::Running { self.now } else { self.power_since }
    }

    pub(crate) fn is_docked(&self) -> bool {
        self.levels.kinds().contains(EventKind::OnStation)
    }

    pub(crate) fn has_fallen(&self) -> bool {
        self.levels.holds(Level::FALLEN)
    }

    /// Call after any change to the power, the station or the battery.
    pub(crate) fn steer_vitals(&mut self, setup: &Setup) {
        if let Some(anatomy) = setup.anatomy() {
            self.vitals.steer(anatomy, self.now, self.power, self.is_docked());
            let news = self.vitals.next_battery_event(&anatomy.battery, self.is_docked());
            self.battery_event = news.filter(|_| anatomy.has_battery);
        }
    }

    #[inline]
    pub(crate) fn reschedule(&mut self) {
        self.due = if self.offer.is_some() {
            self.now
        } else if self.power == Power::Running {
            let timers = self.machines.iter().map(Machine::next_due);
            let raised = self.raised.iter().map(|raised| raised.due);
            let body = self.playing.map_or(Tick::NEVER, |playing| playing.due);
            let battery = self.battery_event.map_or(Tick::NEVER, |(due, _)| due);
            timers.chain(raised).fold(body.min(battery), Tick::min)
        } else {
            Tick::NEVER
        };
    }
}

impl Facts for State {
    fn is_ruled_out(&self, binding: Binding) -> bool {
        self.ruled_out.as_ref().is_some_and(|all| all.contains(&binding))
    }
    #[inline]
    fn levels(&self) -> Levels {
        self.levels
    }

    fn gauge(&self, gauge: Gauge) -> u8 {
        self.vitals.ramps[gauge].points(self.now)
    }

    fn own(&self, slot: usize) -> u64 {
        self.vitals.own.get(slot).map_or(self.own[slot], |ramp| ramp.points(self.now).into())
    }
}

/// The action that has the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playing {
    /// The file that played it.
    pub file: FileId,
    /// The action.
    pub action: Action,
    /// False while the body is still changing posture for it.
    pub has_begun: bool,
    /// When the next posture is reached or, once it has begun, when it ends.
    pub(crate) due: Tick,
    /// Its length, if that was drawn and it has yet to begin.
    pub(crate) drawn: Option<Tick>,
}

/// A range from which a length of time was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawnRange {
    /// A `timeout`, by its file and its place there.
    Timeout(kennel_ir::Symbol, Span),
    /// The `ticks` of an action.
    Action(Action),
}

/// The facts of an offer. They are cheap to note, and enough to work out the verdicts when asked.
#[derive(Clone, Debug)]
pub(crate) struct Offered {
    pub(crate) tick: Tick,
    pub(crate) event: Event,
    pub(crate) origin: Origin,
    pub(crate) node: Node,
    pub(crate) facts: (Levels, Gauges<u8>, Vec<u64>),
    pub(crate) weights: Vec<Weight>,
    pub(crate) transition: Option<Transition>,
}

impl Offered {
    #[cold]
    pub(crate) fn note(
        state: &mut State,
        setup: &Setup,
        file: FileId,
        event: &Event,
        origin: Origin,
        weights: &[Weight],
    ) {
        let own = (0..setup.program.words().slots()).map(|slot| state.own(slot)).collect();
        let offered = Self {
            tick: state.now,
            event: event.clone(),
            origin,
            node: state.machines[file.index()].node,
            facts: (state.levels, state.vitals.points(state.now), own),
            weights: weights.to_vec(),
            transition: None,
        };
        if let Some(attempts) = &mut state.attempts {
            attempts[file.index()] = Some(offered);
        }
    }

    /// Adds the transition that `steps` ends with.
    #[cold]
    pub(crate) fn complete(state: &mut State, steps: &[Step]) {
        let Some(&Step { kind: StepKind::Transition(transition), .. }) = steps.last() else {
            return;
        };
        let attempts = state.attempts.as_mut();
        if let Some(offered) = attempts.and_then(|all| all[transition.file.index()].as_mut()) {
            offered.transition = Some(transition);
        }
    }
}
