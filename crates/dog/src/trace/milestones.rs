//! The records of a run that are no steps: its start, its samples and its end.

use indexmap::IndexMap;
use kennel_ir::{Binding, EventName, NumberWord, Standing, Symbol, Tick};
use kennel_pack::{LevelMode, Options, PackId};
use serde::Serialize;

use super::state::{
    BodyState, ByName, Identity, LifeState, ModeAndPower, numbers, state_names, states, values,
};
use crate::{ArcWeight, Dog, DogState, Summary, UnboundWait};

/// The `start` record: all that is needed to repeat the run, and the state that the dog begins in.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "start")]
pub struct StartRecord {
    seed: u64,
    version: &'static str,
    digest: String,
    settings: IndexMap<String, toml::Value>,
    bindings: Vec<Binding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<LevelMode>,
    #[serde(flatten)]
    identity: Option<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pack: Option<PackId>,
    states: ByName<u64>,
    timers: ByName<ByName<u64>>,
    /// The levels that hold. Here, `levels` is the flag of that name.
    sensed: Vec<&'static str>,
    #[serde(flatten)]
    body: BodyState,
    #[serde(flatten)]
    life: LifeState,
    #[serde(skip_serializing_if = "Option::is_none")]
    learned: Option<Vec<ArcWeight>>,
    /// The time of tick 0, as the log has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tick_zero: Option<String>,
}

impl StartRecord {
    /// That of a dog which has yet to run.
    pub fn of(dog: &Dog, options: &Options) -> Self {
        // A saved dog's pack also has those that the dog was made with.
        let options = dog.pack().map_or(options, |pack| pack.options());
        let settings =
            options.settings.iter().map(|setting| (setting.key(), setting.value.clone()));
        let DogState { states, timers, levels, body, identity, life, .. } = DogState::of(dog);
        let learned = || ArcWeight::all(dog).filter(|arc| arc.weight != arc.instinct).collect();
        Self {
            seed: dog.engine().seed(),
            version: env!("CARGO_PKG_VERSION"),
            digest: dog.repertoire().digest(),
            settings: settings.collect(),
            bindings: options.bindings.clone(),
            levels: options.levels,
            identity,
            pack: dog.pack().map(|pack| pack.id().clone()),
            states,
            timers,
            sensed: levels,
            body,
            life,
            learned: dog.growth().is_some().then(learned),
            tick_zero: None,
        }
    }
}

/// A `sample` record: the gauges as they are now, and a pack's own counters.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "sample")]
pub struct SampleRecord {
    tick: Tick,
    gauges: ByName<u64>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    counters: ByName<u64>,
}

impl SampleRecord {
    /// That of this dog, now.
    pub fn of(dog: &Dog) -> Self {
        let gauges = numbers(dog, NumberWord::is_gauge);
        Self { tick: dog.now(), gauges, counters: numbers(dog, is_own_counter) }
    }
}

/// The `end` record.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename = "end")]
pub struct EndRecord {
    tick: Tick,
    events: u64,
    transitions: u64,
    actions: ByName<u64>,
    ignored: ByName<u64>,
    states: ByName<u64>,
    #[serde(flatten)]
    whole_dog: Option<WholeDogEnd>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unbound: Vec<UnboundWait>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counters: Option<ByName<u64>>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    values: ByName<serde_json::Number>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    state_names: ByName<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
struct WholeDogEnd {
    personality: Symbol,
    #[serde(flatten)]
    mode_and_power: ModeAndPower,
    posture: Option<EventName>,
    gauges: ByName<u64>,
}

impl EndRecord {
    /// That of a dog whose run `summary` has observed.
    pub fn of(dog: &Dog, summary: &Summary) -> Self {
        let (actions, ignored) = (summary.actions().into_iter(), summary.ignored().into_iter());
        let counters = numbers(dog, is_own_counter);
        Self {
            tick: dog.now(),
            events: dog.events(),
            transitions: summary.transitions(),
            actions: actions.map(|(action, count)| (action.name(), count)).collect(),
            ignored: ignored.map(|(event, count)| (event.name(), count)).collect(),
            states: states(dog),
            whole_dog: dog.repertoire().personality().map(|personality| WholeDogEnd {
                personality,
                mode_and_power: ModeAndPower::of(dog),
                posture: dog.posture(),
                gauges: numbers(dog, NumberWord::is_gauge),
            }),
            unbound: dog.unbound_waits().to_vec(),
            counters: (dog.pack().is_some() || !counters.is_empty()).then_some(counters),
            values: values(dog),
            state_names: state_names(dog),
        }
    }
}

fn is_own_counter(number: &NumberWord) -> bool {
    !number.is_gauge() && number.standing == Standing::Declared
}
