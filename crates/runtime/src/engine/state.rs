use kennel_ir::{
    Action, Event, EventId, EventName, FileId, Levels, NumberId, Origin, Power, Symbol, Tick,
};

use super::watching::Watching;
use super::{Sequence, Stance};
use crate::counters::Counters;
use crate::dice::Dice;
use crate::gauges::Gauges;
use crate::machine::Machine;
use crate::machines::Machines;
use crate::{Anatomy, Facts, Setup};

/// Everything in an engine that changes.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) now: Tick,
    /// The earliest of all deadlines, kept so that an idle tick costs one comparison.
    pub(crate) due: Tick,
    pub(crate) machines: Machines,
    pub(crate) levels: Levels,
    pub(crate) gauges: Gauges,
    pub(crate) counters: Counters,
    /// By [`ValueId`](kennel_ir::ValueId).
    pub(crate) values: Vec<f64>,
    pub(crate) watching: Watching,
    pub(crate) dice: Dice,
    /// The rolls that the first timeouts took, unless the run did not begin with this generator.
    pub(crate) boot_rolls: Option<u64>,
    pub(crate) round: Option<Round>,

    pub(crate) power: Power,
    /// When the power last changed, which is when the timers of a stopped dog froze.
    pub(crate) power_since: Tick,
    pub(crate) mode: Option<Symbol>,
    /// What the levels say of a whole dog's body, which every action asks.
    pub(crate) stance: Stance,
    pub(crate) playing: Option<Playing>,
    /// The last action of a bare file, which may be over: it has no body, and its end is no deadline.
    pub(crate) bare_action: Option<Playing>,
    pub(crate) sequences: Vec<Sequence>,
    /// The id of the last action that began.
    pub(crate) last_action_id: u64,
    /// The id of the last action that began with the body.
    pub(crate) body_action_id: u64,
    /// Whether an action with a `host_timeout` waits.
    pub(crate) has_host: bool,
    /// Events of the body that the files have yet to be offered. No two are the same.
    pub(crate) raised: Vec<Raised>,
    pub(crate) battery_event: Option<(Tick, EventName)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Raised {
    pub(crate) due: Tick,
    pub(crate) event: EventName,
    /// The one file that it is for, if it is `INTERRUPTED` or `FAILED`.
    pub(crate) only: Option<FileId>,
}

/// An event on its way round the files. It is state, so that a debugger can stop between two of them.
#[derive(Clone, Debug)]
pub(crate) struct Round {
    pub(crate) event: Event,
    pub(crate) id: EventId,
    pub(crate) origin: Origin,
    pub(crate) next_file: FileId,
    pub(crate) is_handled: bool,
    pub(crate) switch: Option<ModeSwitch>,
}

/// An event whose level calls for another mode goes round twice, so that the files of both hear it.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum ModeSwitch {
    /// The mode that is to come, and the file whose answer has the body, which it keeps.
    Before(Symbol, Option<FileId>),
    /// The mode that was left, whose files have had their turn.
    After(Option<Symbol>),
}

/// The action that has the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl State {
    pub(crate) fn booted(setup: &Setup, seed: u64) -> Self {
        let mut state = Self {
            now: Tick::ZERO,
            due: Tick::NEVER,
            machines: Machines::new(Vec::new()),
            levels: setup.vocabulary().first_levels(),
            gauges: Gauges::rested(setup),
            counters: Counters::new(setup),
            values: setup.vocabulary().values().iter().map(|value| value.start).collect(),
            watching: Watching::new(setup),
            dice: Dice::new(seed, 0),
            boot_rolls: None,
            round: None,
            power: Power::Running,
            power_since: Tick::ZERO,
            mode: None,
            stance: Stance::of(&setup.vocabulary().first_levels(), setup),
            playing: None,
            bare_action: None,
            sequences: Vec::new(),
            last_action_id: 0,
            body_action_id: 0,
            has_host: true,
            raised: Vec::new(),
            battery_event: None,
        };
        state.mode = state.mode_by_levels(setup);
        let machines = setup.tables().files().map(|(file, _)| state.fresh(setup, file));
        state.machines = Machines::new(machines.collect());
        setup.tables().files().for_each(|(file, _)| state.draw_timeout(setup, file, None));
        state.boot_rolls = Some(state.dice.rolls());
        state.steer(setup);
        for (file, _) in setup.tables().files() {
            state.start_watching(setup, file, setup.program.start(file), &[]);
        }
        state.reschedule();
        state
    }

    /// A file as it starts in the present mode, but for a timeout that is yet to be drawn.
    pub(crate) fn fresh(&self, setup: &Setup, file: FileId) -> Machine {
        let (start, busy) = (setup.program.start(file), setup.timers.no_action_ticks.ticks());
        match setup.layer(file).is_active_in(self.mode) {
            true => Machine::entering(setup, file, start, self.timer_clock(), busy),
            false => Machine::inactive(start),
        }
    }

    /// The mode that the levels call for, if there are modes.
    pub(crate) fn mode_by_levels(&self, setup: &Setup) -> Option<Symbol> {
        let Anatomy { first_mode, mode_while, .. } = setup.anatomy()?;
        let holding =
            mode_while.iter().find(|&&(_, level)| self.levels.holds(level, setup.vocabulary()));
        first_mode.map(|first| holding.map_or(first, |&(mode, _)| mode))
    }

    /// The time that timers are measured against, which stands still while the dog does.
    pub(crate) fn timer_clock(&self) -> Tick {
        if self.power == Power::Running { self.now } else { self.power_since }
    }

    /// Sets all that moves with time on its course. Call after any change to the power, the dock or a gauge.
    pub(crate) fn steer(&mut self, setup: &Setup) {
        let is_docked = Stance::of(&self.levels, setup).is_docked;
        self.gauges.steer(setup, self.now, self.power, is_docked);
        self.steer_counters(setup);
        let news = self.gauges.next_battery_news(setup, is_docked);
        self.battery_event =
            news.and_then(|(due, news)| Some((due, setup.vocabulary().event_that(news)?)));
    }

    pub(crate) fn steer_counters(&mut self, setup: &Setup) {
        self.counters.steer(setup, &self.levels, self.now, self.power == Power::Running);
    }

    #[inline(always)]
    pub(crate) fn reschedule(&mut self) {
        self.due = if self.round.is_some() {
            self.now
        } else if self.power == Power::Running {
            let body = self.playing.map_or(Tick::NEVER, |playing| playing.due);
            let battery = self.battery_event.map_or(Tick::NEVER, |(due, _)| due);
            let raised = self.raised.iter().map(|raised| raised.due);
            let waiting = raised.chain(self.sequences.iter().map(|sequence| sequence.due));
            waiting.fold(
                self.machines.next_due().min(body).min(battery).min(self.watching.due),
                Tick::min,
            )
        } else {
            Tick::NEVER
        };
    }
}

impl Facts for State {
    fn levels(&self) -> &Levels {
        &self.levels
    }

    fn values(&self) -> &[f64] {
        &self.values
    }

    fn number(&self, id: NumberId) -> u64 {
        match self.gauges.ramps.get(id.index()) {
            Some(gauge) => gauge.points(self.now).into(),
            None => self.counters.get(id, self.now),
        }
    }
}
