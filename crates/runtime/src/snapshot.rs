use std::collections::BTreeMap;
use std::sync;

use indexmap::IndexMap;
use kennel_ir::{Action, EventName, FileId, Power, Standing, StateId, StateName, Symbol, Tick};
use serde::{Deserialize, Serialize};

use crate::chooser::Lent;
use crate::counters::Counters;
use crate::dice::Dice;
use crate::engine::{self, Sequence, State, Truth};
use crate::gauges::{Announced, Gauges};
use crate::machine::Machine;
use crate::ramp::Ramp;
use crate::rearm::Spent;
use crate::{Anatomy, Engine, Playing, Setup, Timer};

/// The highest count that is restored, so that counting on from it cannot overflow.
const MOST_COUNTED: u64 = i64::MAX as u64 / 2;

/// All that an [`Engine`] holds between two events, fit to be stored.
///
/// It speaks of files and states by name and number, and of deadlines by the time left, so it reads
/// well and outlives edits to the files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    tick: Tick,
    /// Text, since many formats have no room for a number of 64 bits.
    #[serde(with = "as_text")]
    seed: u64,
    rolls: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_action_id: Option<u64>,
    power: Power,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mode: Option<Symbol>,
    /// The levels that hold. A group of which none is listed is at its start.
    pub levels: Vec<EventName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    battery_announced: Vec<EventName>,
    /// What the next ranges of times are to give. It is for a [`Chooser`](crate::Chooser) to fill in and to follow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forced_lengths: Vec<Tick>,
    /// Whether the files' `spent` was not recorded. Whatever has a guard then counts as spent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    spent_unknown: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    raised: Vec<Raised>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    playing: Option<Body>,
    /// Restoring passes over a gauge that the pack lacks, and starts one that is not listed.
    pub gauges: IndexMap<Symbol, f64>,
    /// As for the gauges.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub counters: IndexMap<Symbol, u64>,
    /// As for the gauges.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<Symbol, f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sequences: Vec<Rest>,
    files: BTreeMap<Symbol, File>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    state: StateName,
    active: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ticks_left: BTreeMap<Timer, Tick>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    spent: Spent,
    /// The comparisons that hold, each by its text and that of its guards.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    comparisons: BTreeMap<String, Truth>,
}

/// What a sequence has yet to play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rest {
    file: Symbol,
    actions: Vec<Action>,
    /// Unless it waits for the action that has the body.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ticks_left: Option<Tick>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    file: Symbol,
    action: Action,
    has_begun: bool,
    ticks_left: Tick,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    drawn_ticks: Option<Tick>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Raised {
    event: EventName,
    ticks_left: Tick,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<Symbol>,
}

/// Something in a [`Snapshot`] that the files no longer have room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RestoreWarning {
    /// A file is gone.
    #[error("{0} is no longer one of its files")]
    File(Symbol),
    /// A file's state is gone.
    #[error("{0} no longer has a state {1}, and starts again in state 0")]
    State(Symbol, StateId),
    /// No action switches to the mode any more.
    #[error("there is no longer a mode `{0}`")]
    Mode(Symbol),
    /// A file's named state is gone.
    #[error("{0} no longer has a state `{1}`, and starts again")]
    NamedState(Symbol, StateName),
    /// A level is gone.
    #[error("its pack no longer has the level `{0}`")]
    Level(EventName),
}

impl Engine {
    /// Takes a snapshot, between events: one that is half way round the files is not in it.
    pub fn snapshot(&self) -> Snapshot {
        let (state, clock) = (&self.state, self.state.timer_clock());
        let name = |file| self.tables().file(file).name;
        let mut files = BTreeMap::new();
        files.extend(self.tables().files().map(|(file, table)| (table.name, self.save_file(file))));
        let raised = |&engine::Raised { due, event, only }| Raised {
            event,
            ticks_left: due - clock,
            file: only.map(name),
        };
        let rest = |Sequence { file, actions, due }: &Sequence| Rest {
            file: name(*file),
            actions: actions.clone(),
            ticks_left: (*due != Tick::NEVER).then(|| *due - clock),
        };
        let body = |Playing { file, action, has_begun, due, drawn }| {
            let (ticks_left, id) = (due - clock, self.action_id().filter(|&id| id > 0));
            Body { file: name(file), action, has_begun, ticks_left, drawn_ticks: drawn, id }
        };
        let vocabulary = self.vocabulary();
        let gauges = vocabulary.gauges().zip(&state.gauges.ramps);
        let (counters, values) = (vocabulary.counters(), vocabulary.values().iter());
        let announced = Announced::ALL.into_iter().filter(|&news| state.gauges.announced.has(news));
        // An edit can change which of a pack's own levels holds at the start.
        let changed = Vec::from_iter(state.levels.changed(vocabulary));
        let is_told = |level: &EventName| {
            vocabulary.event(*level).standing == Standing::Declared || changed.contains(level)
        };
        Snapshot {
            tick: state.now,
            seed: state.dice.seed(),
            rolls: state.dice.rolls(),
            last_action_id: Some(state.last_action_id).filter(|&id| id > 0),
            power: state.power,
            mode: state.mode,
            levels: state.levels.events(vocabulary).filter(is_told).collect(),
            forced_lengths: Vec::new(),
            spent_unknown: false,
            battery_announced: announced.filter_map(|news| vocabulary.event_that(news)).collect(),
            raised: state.raised.iter().map(raised).collect(),
            playing: self.present_action().map(body),
            gauges: gauges.map(|((_, gauge), ramp)| (gauge.name, ramp.exact(state.now))).collect(),
            counters: counters.map(|(id, counter)| (counter.name, self.number(id))).collect(),
            values: values.zip(&state.values).map(|(word, &value)| (word.name, value)).collect(),
            sequences: state.sequences.iter().map(rest).collect(),
            files,
        }
    }

    fn save_file(&self, file: FileId) -> File {
        let (mut ticks_left, mut comparisons) = (BTreeMap::new(), BTreeMap::new());
        ticks_left.extend(self.timers(file));
        for watch in self.state.watches(&self.setup, file) {
            let truth = self.state.watching.truths[watch.id];
            if truth != Truth::False {
                comparisons.insert(self.setup.program.watch_text(watch), truth);
            }
        }
        let (state, spent) = (self.state_name(file), self.state.spent(&self.setup, file));
        File { state, active: self.is_active(file), ticks_left, spent, comparisons }
    }

    /// Goes on from a snapshot. With the setup that it was taken in, no step differs; with another,
    /// whatever still has a place is kept, and the timers that a state has come to wait for start.
    pub fn restore(
        setup: sync::Arc<Setup>,
        snapshot: &Snapshot,
        chooser: Lent<'_>,
    ) -> (Self, Vec<RestoreWarning>) {
        let (mut state, now) = (State::booted(&setup, snapshot.seed), snapshot.tick.min(Tick::MAX));
        (state.now, state.power, state.power_since) = (now, snapshot.power, now);
        state.dice = Dice::new(snapshot.seed, snapshot.rolls);
        state.boot_rolls.take_if(|&mut rolls| now != Tick::ZERO || rolls != snapshot.rolls);
        let mut warnings = snapshot.restore_words(&mut state, &setup);
        state.stance = engine::Stance::of(&state.levels, &setup);
        match setup.anatomy() {
            Some(anatomy) => warnings.extend(snapshot.restore_body(&mut state, &setup, anatomy)),
            None => state.bare_action = snapshot.restore_action(now, &setup),
        }
        warnings.extend(snapshot.restore_files(&mut state, &setup, chooser));
        snapshot.restore_sequences(&mut state, &setup);
        state.steer(&setup);
        // The tick of the snapshot is over.
        state.look_again();
        state.watching.due += Tick(1);
        state.reschedule();
        (Self { setup, state, is_brief: false }, warnings)
    }
}

impl Snapshot {
    /// The tick at which it was taken.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    fn restore_words(&self, state: &mut State, setup: &Setup) -> Vec<RestoreWarning> {
        let vocabulary = setup.vocabulary();
        (state.gauges, state.counters) = (Gauges::rested(setup), Counters::new(setup));
        let number = |name: &Symbol, is_gauge| {
            vocabulary.find_number(name.name()).filter(|&id| vocabulary[id].is_gauge() == is_gauge)
        };
        for (name, &points) in &self.gauges {
            if let Some(id) = number(name, true) {
                state.gauges.ramps[id.index()] = Ramp::resting(points);
            }
        }
        for (name, &count) in &self.counters {
            if let Some(id) = number(name, false) {
                state.counters.set(id, state.now, count.min(MOST_COUNTED));
            }
        }
        for (name, &value) in self.values.iter().filter(|(_, value)| value.is_finite()) {
            vocabulary
                .find_value(name.name())
                .into_iter()
                .for_each(|id| state.set_value(id, value));
        }
        for &level in &self.levels {
            state.levels.follow(vocabulary.event(level));
        }
        let announced =
            self.battery_announced.iter().filter_map(|&event| vocabulary.event(event).does);
        announced.for_each(|news| state.gauges.announced.add(news));
        let gone =
            self.levels.iter().filter(|&&level| vocabulary.event(level).level_id().is_none());
        gone.copied().map(RestoreWarning::Level).collect()
    }

    fn restore_body(
        &self,
        state: &mut State,
        setup: &Setup,
        anatomy: &Anatomy,
    ) -> Option<RestoreWarning> {
        let raised = |&Raised { event, ticks_left, file }: &Raised| {
            let only =
                if let Some(file) = file { Some(setup.tables().find(file.name())?) } else { None };
            Some(engine::Raised { due: state.now + ticks_left, event, only })
        };
        state.raised = self.raised.iter().filter_map(raised).collect();
        state.playing = self.restore_action(state.now, setup);
        state.last_action_id = self.last_action_id.unwrap_or(0).min(MOST_COUNTED);
        state.body_action_id = self.playing.as_ref().and_then(|body| body.id).unwrap_or(0);
        state.mode = state.mode_by_levels(setup);
        let mode = self.mode.filter(|&mode| state.mode != Some(mode))?;
        let mut actions = setup.tables().arcs().flat_map(|arc| arc.actions());
        if !actions.any(|action| anatomy.catalog.get(action).mode == Some(mode)) {
            return Some(RestoreWarning::Mode(mode));
        }
        state.mode = Some(mode);
        None
    }

    fn restore_sequences(&self, state: &mut State, setup: &Setup) {
        let sequence = |rest: &Rest| {
            let file = setup.tables().find(rest.file.name())?;
            let has_body = state.playing.is_some_and(|playing| playing.file == file);
            let due =
                rest.ticks_left.map(|left| state.now + left).or(has_body.then_some(Tick::NEVER))?;
            // An edit may have taken its arc away, and with it what the host knows of those actions.
            let mut arcs = setup.tables().file(file).arcs();
            let is_written = arcs.any(|arc| arc.later_actions().ends_with(&rest.actions));
            let goes_on =
                !rest.actions.is_empty() && is_written && state.machines[file.index()].is_active;
            goes_on.then(|| Sequence { file, actions: rest.actions.clone(), due })
        };
        state.sequences = self.sequences.iter().filter_map(sequence).collect();
    }

    fn restore_action(&self, now: Tick, setup: &Setup) -> Option<Playing> {
        let &Body { file, action, has_begun, ticks_left, drawn_ticks, .. } =
            self.playing.as_ref()?;
        let file = setup.tables().find(file.name())?;
        Some(Playing { file, action, has_begun, drawn: drawn_ticks, due: now + ticks_left })
    }

    fn restore_files(
        &self,
        state: &mut State,
        setup: &Setup,
        mut chooser: Lent<'_>,
    ) -> Vec<RestoreWarning> {
        let gone = self.files.keys().filter(|name| setup.tables().find(name.name()).is_none());
        let mut warnings = Vec::from_iter(gone.copied().map(RestoreWarning::File));
        for (file, table) in setup.tables().files() {
            let (mut machine, mut resumed) = (state.fresh(setup, file), None);
            if let Some(saved) = self.files.get(&table.name) {
                match setup.program.node_named(file, saved.state) {
                    None => warnings.push(match saved.state {
                        StateName::Number(id) => RestoreWarning::State(table.name, id),
                        name => RestoreWarning::NamedState(table.name, name),
                    }),
                    Some(node) if !machine.is_active => machine.node = node,
                    Some(node) if saved.active => {
                        let left = |timer| *saved.ticks_left.get(&timer).unwrap_or(&Tick::NEVER);
                        let due = Timer::ALL.map(|timer| state.now + left(timer));
                        let listens = setup.program.entry(node).listens;
                        machine = Machine { node, is_active: true, listens, due };
                        resumed = Some(saved);
                    }
                    Some(_) => {}
                }
            }
            state.machines.set(file, machine);
            state.start_watching(setup, file, setup.program.start(file), &[]);
            let Some(saved) = resumed else {
                state.draw_timeout(setup, file, chooser.as_deref_mut());
                continue;
            };
            for watch in state.watches(setup, file) {
                let truth = saved.comparisons.get(&setup.program.watch_text(watch));
                state.watching.truths[watch.id] = truth.copied().unwrap_or_default();
            }
            state.rearm(setup, file, &saved.spent, self.spent_unknown, chooser.as_deref_mut());
        }
        warnings
    }
}

mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
