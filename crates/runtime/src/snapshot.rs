use std::collections::BTreeMap;
use std::sync;

use indexmap::IndexMap;
use kennel_ir::{Action, EventName, Power, Standing, StateId, StateName, Symbol, Tick};
use serde::{Deserialize, Serialize};

use crate::chooser::Lent;
use crate::counters::Counters;
use crate::dice::Dice;
use crate::engine::{self, Sequence, State, Truth};
use crate::gauges::{Announced, Gauges};
use crate::machine::Machine;
use crate::ramp::Ramp;
use crate::rearm::Spent;
use crate::{Engine, Playing, Setup, Timer};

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

impl Snapshot {
    /// The tick at which it was taken.
    pub fn tick(&self) -> Tick {
        self.tick
    }
}

impl Engine {
    /// Takes a snapshot, between events: one that is half way round the files is not in it.
    pub fn snapshot(&self) -> Snapshot {
        let (state, clock) = (&self.state, self.state.timer_clock());
        let name = |file| self.tables().file(file).name;
        let files = self.tables().files().map(|(file, table)| {
            let saved = File {
                state: self.state_name(file),
                active: self.is_active(file),
                ticks_left: self.timers(file).collect(),
                spent: state.spent(&self.setup, file),
                comparisons: state
                    .watches(&self.setup, file)
                    .map(|watch| {
                        (self.setup.program.watch_text(watch), state.watching.truths[watch.id])
                    })
                    .filter(|&(_, truth)| truth != Truth::False)
                    .collect(),
            };
            (table.name, saved)
        });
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
        let vocabulary = self.vocabulary();
        let gauges = vocabulary.gauges().zip(&state.gauges.ramps);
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
            playing: self.present_action().map(
                |Playing { file, action, has_begun, due, drawn }| Body {
                    drawn_ticks: drawn,
                    id: self.action_id().filter(|&id| id > 0),
                    file: name(file),
                    action,
                    has_begun,
                    ticks_left: due - clock,
                },
            ),
            gauges: gauges.map(|((_, gauge), ramp)| (gauge.name, ramp.exact(state.now))).collect(),
            counters: vocabulary
                .counters()
                .map(|(id, counter)| (counter.name, self.number(id)))
                .collect(),
            values: vocabulary
                .values()
                .iter()
                .map(|word| word.name)
                .zip(state.values.clone())
                .collect(),
            sequences: state.sequences.iter().map(rest).collect(),
            files: files.collect(),
        }
    }

    /// Goes on from a snapshot. With the setup that it was taken in, no step differs; with another,
    /// whatever still has a place is kept, and the timers that a state has come to wait for start.
    pub fn restore(
        setup: sync::Arc<Setup>,
        snapshot: &Snapshot,
        chooser: Lent<'_>,
    ) -> (Self, Vec<RestoreWarning>) {
        let (mut state, now) = (State::booted(&setup, snapshot.seed), snapshot.tick.min(Tick::MAX));
        let mut warnings = Vec::new();
        (state.now, state.power, state.power_since) = (now, snapshot.power, now);
        state.dice = Dice::new(snapshot.seed, snapshot.rolls);
        state.boot_rolls.take_if(|&mut rolls| now != Tick::ZERO || rolls != snapshot.rolls);
        restore_words(&mut state, &setup, snapshot, &mut warnings);
        state.stance = engine::Stance::of(&state.levels, &setup);
        if setup.anatomy.is_some() {
            restore_body(&mut state, &setup, snapshot, &mut warnings);
        } else {
            state.bare_action = restore_action(now, &setup, snapshot);
        }
        restore_files(&mut state, &setup, snapshot, &mut warnings, chooser);
        restore_sequences(&mut state, &setup, snapshot);
        state.steer(&setup);
        // The tick of the snapshot is over.
        state.look_again();
        state.watching.due += Tick(1);
        state.reschedule();
        (Self { setup, state, is_brief: false }, warnings)
    }
}

fn restore_words(
    state: &mut State,
    setup: &Setup,
    saved: &Snapshot,
    warnings: &mut Vec<RestoreWarning>,
) {
    let vocabulary = setup.vocabulary();
    state.gauges = Gauges::rested(setup);
    for (name, &points) in &saved.gauges {
        if let Some(ramp) = vocabulary
            .find_number(name.name())
            .and_then(|id| state.gauges.ramps.get_mut(id.index()))
        {
            *ramp = Ramp::resting(points);
        }
    }
    state.counters = Counters::new(setup);
    for (name, &count) in &saved.counters {
        if let Some(id) =
            vocabulary.find_number(name.name()).filter(|&id| !vocabulary[id].is_gauge())
        {
            state.counters.set(id, state.now, count.min(i64::MAX as u64 / 2));
        }
    }
    for (name, &value) in saved.values.iter().filter(|(_, value)| value.is_finite()) {
        vocabulary.find_value(name.name()).into_iter().for_each(|id| state.set_value(id, value));
    }
    for &level in &saved.levels {
        state.levels.follow(vocabulary.event(level));
        warnings.extend(
            vocabulary.event(level).level_id().is_none().then_some(RestoreWarning::Level(level)),
        );
    }
    let announced =
        saved.battery_announced.iter().filter_map(|&event| vocabulary.event(event).does);
    announced.for_each(|news| state.gauges.announced.add(news));
}

fn restore_body(
    state: &mut State,
    setup: &Setup,
    saved: &Snapshot,
    warnings: &mut Vec<RestoreWarning>,
) {
    let switches_to = |mode| {
        let mut actions = setup.tables().arcs().flat_map(|arc| arc.actions());
        setup
            .anatomy()
            .is_some_and(|it| actions.any(|action| it.catalog.get(action).mode == Some(mode)))
    };
    state.mode = state.mode_by_levels(setup);
    match saved.mode {
        Some(mode) if state.mode == Some(mode) || switches_to(mode) => state.mode = Some(mode),
        mode => warnings.extend(mode.map(RestoreWarning::Mode)),
    }
    let raised = |it: &Raised| {
        let only =
            it.file.map(|file| setup.tables().find(file.name()).ok_or(())).transpose().ok()?;
        Some(engine::Raised { due: state.now + it.ticks_left, event: it.event, only })
    };
    state.raised = saved.raised.iter().filter_map(raised).collect();
    state.playing = restore_action(state.now, setup, saved);
    state.last_action_id = saved.last_action_id.unwrap_or(0).min(i64::MAX as u64 / 2);
    state.body_action_id = saved.playing.as_ref().and_then(|body| body.id).unwrap_or(0);
}

fn restore_sequences(state: &mut State, setup: &Setup, saved: &Snapshot) {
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
    state.sequences = saved.sequences.iter().filter_map(sequence).collect();
}

fn restore_action(now: Tick, setup: &Setup, saved: &Snapshot) -> Option<Playing> {
    let body = saved.playing.as_ref()?;
    let file = setup.tables().find(body.file.name())?;
    Some(Playing {
        file,
        action: body.action,
        has_begun: body.has_begun,
        drawn: body.drawn_ticks,
        due: now + body.ticks_left,
    })
}

fn restore_files(
    state: &mut State,
    setup: &Setup,
    saved: &Snapshot,
    warnings: &mut Vec<RestoreWarning>,
    mut chooser: Lent<'_>,
) {
    let gone = saved.files.keys().filter(|name| setup.tables().find(name.name()).is_none());
    warnings.extend(gone.copied().map(RestoreWarning::File));
    for (file, table) in setup.tables().files() {
        let (mut machine, mut spent) = (state.fresh(setup, file), None);
        if let Some(saved) = saved.files.get(&table.name) {
            match setup.program.node_named(file, saved.state) {
                None => warnings.push(match saved.state {
                    StateName::Number(id) => RestoreWarning::State(table.name, id),
                    name => RestoreWarning::NamedState(table.name, name),
                }),
                Some(node) if !machine.is_active => machine.node = node,
                Some(node) if saved.active => {
                    let left = |timer| saved.ticks_left.get(&timer).copied().unwrap_or(Tick::NEVER);
                    let due = Timer::ALL.map(|timer| state.now + left(timer));
                    (machine, spent) = (
                        Machine {
                            node,
                            is_active: true,
                            listens: setup.program.entry(node).listens,
                            due,
                        },
                        Some(&saved.spent),
                    );
                }
                Some(_) => {}
            }
        }
        state.machines.set(file, machine);
        state.start_watching(setup, file, setup.program.start(file), &[]);
        if let Some(saved) = saved.files.get(&table.name).filter(|_| spent.is_some()) {
            for watch in state.watches(setup, file) {
                let truth = saved.comparisons.get(&setup.program.watch_text(watch));
                state.watching.truths[watch.id] = truth.copied().unwrap_or_default();
            }
        }
        match spent {
            None => state.draw_timeout(setup, file, chooser.as_deref_mut()),
            Some(spent) => state.rearm(setup, file, chooser.as_deref_mut(), |timer, listener| {
                match spent.get(&timer) {
                    // An earlier kennel stopped a timeout whose guards had failed.
                    _ if timer == Timer::Timeover && listener.is_guarded => true,
                    Some(conditions) => !conditions.contains(&listener.condition),
                    None => !(saved.spent_unknown && listener.is_guarded),
                }
            }),
        }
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
