use std::collections::BTreeMap;
use std::sync;

use indexmap::IndexMap;
use kennel_ir::{
    Action, EventKind, EventKinds, EventName, Levels, Power, StateId, StateName, Symbol, Tick,
};
use serde::{Deserialize, Serialize};

use crate::dice::Dice;
use crate::engine::{self, State};
use crate::machine::Machine;
use crate::vitals::Vitals;
use crate::{Engine, Playing, RestoreWarning, Setup, Timer};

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
    power: Power,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mode: Option<Symbol>,
    levels: Levels,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    own_levels: Vec<EventName>,
    battery_announced: Vec<EventKind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    raised: Vec<Raised>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    playing: Option<Body>,
    gauges: IndexMap<Symbol, f64>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    counters: IndexMap<Symbol, u64>,
    files: BTreeMap<Symbol, File>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    state: StateName,
    active: bool,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    ticks_left: BTreeMap<Timer, Tick>,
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
#[non_exhaustive]
pub enum Misfit {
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
    /// A gauge, a counter or a level is gone.
    #[error("its pack no longer has `{0}`")]
    Word(Symbol),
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
            let ticks_left = self.timers(file).collect();
            (
                table.name,
                File { state: self.state_name(file), active: self.is_active(file), ticks_left },
            )
        });
        let raised = |&engine::Raised { due, event, only }| Raised {
            event,
            ticks_left: due - clock,
            file: only.map(name),
        };
        let exact = |&name: &Symbol| {
            let own = self.words().slot(name).map(|slot| &state.vitals.own[slot]);
            let ramp = own.or_else(|| Some(&state.vitals.ramps[name.name().parse().ok()?]))?;
            Some((name, ramp.exact(state.now)))
        };
        Snapshot {
            tick: state.now,
            seed: state.dice.seed(),
            rolls: state.dice.rolls(),
            power: state.power,
            mode: state.mode,
            levels: state.levels,
            own_levels: self.own_levels().collect(),
            battery_announced: state.vitals.announced.iter().collect(),
            raised: state.raised.iter().map(raised).collect(),
            playing: self.present_action().map(
                |Playing { file, action, has_begun, due, drawn }| Body {
                    drawn_ticks: drawn,
                    file: name(file),
                    action,
                    has_begun,
                    ticks_left: due - clock,
                },
            ),
            gauges: self.words().gauges().iter().filter_map(exact).collect(),
            counters: self.counters().collect(),
            files: files.collect(),
        }
    }

    /// Goes on from a snapshot. With the setup that it was taken in, no step differs; with another,
    /// whatever still has a place is kept, and the rest is listed.
    pub fn restore(setup: sync::Arc<Setup>, snapshot: &Snapshot) -> (Self, Vec<RestoreWarning>) {
        let (mut state, now) = (State::booted(&setup, snapshot.seed), snapshot.tick.min(Tick::MAX));
        let mut warnings = Vec::new();
        (state.now, state.power, state.power_since) = (now, snapshot.power, now);
        state.dice = Dice::new(snapshot.seed, snapshot.rolls);
        state.levels = snapshot.levels;
        if now != Tick::ZERO || state.boot_rolls != Some(snapshot.rolls) {
            (state.boot_rolls, state.drawn_ranges) = (None, Vec::new());
        }
        restore_numbers(&mut state, &setup, snapshot, &mut warnings);
        state.vitals.announced = EventKinds::of(&snapshot.battery_announced);
        if setup.anatomy.is_some() {
            restore_body(&mut state, &setup, snapshot, &mut warnings);
        } else {
            state.bare_action = restore_action(now, &setup, snapshot);
        }
        restore_files(&mut state, &setup, snapshot, &mut warnings);
        state.steer_vitals(&setup);
        state.reschedule();
        (Self { setup, state }, warnings)
    }
}

fn restore_numbers(
    state: &mut State,
    setup: &Setup,
    saved: &Snapshot,
    warnings: &mut Vec<RestoreWarning>,
) {
    let words = setup.program.words();
    state.vitals = Vitals::resting(setup, |name| saved.gauges.get(&Symbol::new(name)).copied());
    let gone = saved.gauges.keys().filter(|name| !words.gauges().contains(name));
    warnings.extend(gone.copied().map(Misfit::Word));
    for (&name, &count) in &saved.counters {
        match words.slot(name).filter(|_| words.is_counter(name)) {
            Some(slot) => state.own[slot] = count.min(i64::MAX as u64 / 2),
            None => warnings.push(Misfit::Word(name)),
        }
    }
    for &level in &saved.own_levels {
        words.follow(level, &mut state.own);
        warnings.extend(words.level_slot(level).is_none().then_some(Misfit::Word(level.symbol())));
    }
}

fn restore_body(
    state: &mut State,
    setup: &Setup,
    saved: &Snapshot,
    warnings: &mut Vec<RestoreWarning>,
) {
    let switches_to = |mode| {
        let mut actions = setup.tables().arcs().filter_map(|arc| arc.action);
        setup
            .anatomy()
            .is_some_and(|it| actions.any(|action| it.catalog.get(action).mode == Some(mode)))
    };
    state.mode = state.mode_by_levels(setup);
    match saved.mode {
        Some(mode) if state.mode == Some(mode) || switches_to(mode) => state.mode = Some(mode),
        mode => warnings.extend(mode.map(Misfit::Mode)),
    }
    let raised = |it: &Raised| {
        let only =
            it.file.map(|file| setup.tables().find(file.name()).ok_or(())).transpose().ok()?;
        Some(engine::Raised { due: state.now + it.ticks_left, event: it.event, only })
    };
    state.raised = saved.raised.iter().filter_map(raised).collect();
    state.playing = restore_action(state.now, setup, saved);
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
) {
    let gone = saved.files.keys().filter(|name| setup.tables().find(name.name()).is_none());
    warnings.extend(gone.copied().map(Misfit::File));
    for (file, table) in setup.tables().files() {
        let (mut machine, mut is_fresh) = (state.fresh(setup, file), true);
        if let Some(saved) = saved.files.get(&table.name) {
            match setup.program.node_named(file, saved.state) {
                None => warnings.push(match saved.state {
                    StateName::Number(id) => Misfit::State(table.name, id),
                    name => Misfit::NamedState(table.name, name),
                }),
                Some(node) if !machine.is_active => machine.node = node,
                Some(node) if saved.active => {
                    let left = |timer| saved.ticks_left.get(&timer).copied().unwrap_or(Tick::NEVER);
                    let due = Timer::ALL.map(|timer| state.now + left(timer));
                    (machine, is_fresh) = (Machine { node, is_active: true, due }, false);
                }
                Some(_) => {}
            }
        }
        state.machines[file.index()] = machine;
        if is_fresh {
            state.draw_timeout(setup, file);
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
