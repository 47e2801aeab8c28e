//! All that a dog is at one moment, as JSON.

use indexmap::IndexMap;
use kennel_ir::{NumberWord, Power, Tick, Weight};
use serde::Serialize;
use serde_json::Number;

use crate::{Dog, PresentAction, Reading, RecordValue};

pub(super) type ByName<T> = IndexMap<&'static str, T>;

/// The `where` record: a dog's present state, but for its weights.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "State"))]
pub struct DogState {
    #[cfg_attr(feature = "schema", schemars(extend("const" = "where")))]
    r#type: &'static str,
    tick: u64,
    pub(super) states: ByName<u64>,
    /// How many events it has had.
    events: u64,
    /// The ticks left on each file's timers.
    pub(super) timers: ByName<ByName<u64>>,
    pub(super) levels: Vec<&'static str>,
    #[serde(flatten)]
    pub(super) body: BodyState,
    next_deadline: Option<u64>,
    #[serde(flatten)]
    pub(super) identity: Option<Identity>,
    #[serde(flatten)]
    pub(super) life: LifeState,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct BodyState {
    /// Null for a pet without postures.
    posture: Option<&'static str>,
    gauges: ByName<u64>,
    playing: Option<&'static str>,
    action: Option<PresentAction>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Identity {
    model: &'static str,
    personality: &'static str,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct LifeState {
    #[serde(flatten)]
    mode_and_power: Option<ModeAndPower>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "ByName<u64>"))]
    counters: Option<ByName<u64>>,
    #[serde(flatten)]
    totals: Option<GrowthTotals>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "ByName<f64>"))]
    values: ByName<Number>,
    /// Of the files that are in a named state.
    #[serde(skip_serializing_if = "ByName::is_empty")]
    state_names: ByName<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct ModeAndPower {
    mode: Option<&'static str>,
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of::<Power>"))]
    power: Power,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct GrowthTotals {
    quality_ticks: Option<u64>,
    experience: Option<u64>,
    real_seconds: Option<u64>,
    days: Option<u64>,
}

impl DogState {
    /// That of this dog, now.
    pub fn of(dog: &Dog) -> Self {
        let (engine, is_whole) = (dog.engine(), dog.growth().is_some());
        let timers = dog.tables().files().map(|(file, table)| {
            let timers = engine.timers(file);
            let left = timers.map(|(timer, left)| (timer.name(), dog.seen_from_now(left).0));
            (table.name.name(), left.collect())
        });
        let has_counters = is_whole || dog.vocabulary().counters().next().is_some();
        Self {
            r#type: "where",
            tick: dog.now().0,
            states: states(dog),
            events: dog.events(),
            timers: timers.collect(),
            levels: engine.levels().events(dog.vocabulary()).map(|level| level.name()).collect(),
            body: BodyState {
                posture: dog.posture().map(|posture| posture.name()),
                gauges: numbers(dog, NumberWord::is_gauge),
                playing: dog.action().map(|playing| playing.action.name()),
                action: dog.action(),
            },
            next_deadline: (dog.next_deadline() != Tick::NEVER).then(|| dog.next_deadline().0),
            identity: dog.growth().map(|growth| Identity {
                model: growth.model().name.name(),
                personality: growth.personality().name(),
            }),
            life: LifeState {
                mode_and_power: is_whole.then(|| ModeAndPower::of(dog)),
                counters: has_counters.then(|| numbers(dog, |number| !number.is_gauge())),
                totals: is_whole.then(|| GrowthTotals {
                    quality_ticks: Reading::QualityTicks.count(dog),
                    experience: Reading::Experience.count(dog),
                    real_seconds: Reading::RealSeconds.count(dog),
                    days: Reading::Days.count(dog),
                }),
                values: values(dog),
                state_names: state_names(dog),
            },
        }
    }
}

impl ModeAndPower {
    pub(super) fn of(dog: &Dog) -> Self {
        Self { mode: dog.engine().mode().map(|mode| mode.name()), power: dog.engine().power() }
    }
}

/// One arc of a choice, with the weight that its file gives and the one that it has now.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "Weight"))]
pub struct ArcWeight {
    file: &'static str,
    state: u64,
    condition: String,
    action: Option<&'static str>,
    goto: u64,
    line: u32,
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub(super) instinct: Weight,
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub(super) weight: Weight,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    state_name: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    goto_name: Option<&'static str>,
}

impl ArcWeight {
    /// Every arc of this dog's choices, in the order of the files.
    pub fn all(dog: &Dog) -> impl Iterator<Item = Self> {
        let tables = dog.tables();
        let choices = tables.patterns().filter(|&pattern| tables.arc_range(pattern).len() > 1);
        choices.flat_map(move |pattern| {
            tables.arcs_of(pattern).map(move |(id, arc)| Self {
                file: tables.file(tables.file_of(pattern)).name.name(),
                state: tables.state_of(pattern).id.0.into(),
                condition: tables.pattern(pattern).condition.to_string(),
                action: arc.action.map(|action| action.name()),
                goto: arc.target.0.into(),
                line: arc.span.line,
                instinct: arc.instinct,
                weight: dog.weights()[id.index()],
                state_name: tables.state_of(pattern).name.word(),
                goto_name: arc.target_name.word(),
            })
        })
    }
}

pub(super) fn states(dog: &Dog) -> ByName<u64> {
    let files = dog.tables().files();
    files.map(|(file, table)| (table.name.name(), dog.engine().state(file).0.into())).collect()
}

pub(super) fn state_names(dog: &Dog) -> ByName<&'static str> {
    let (files, word) = (dog.tables().files(), |file| dog.engine().state_name(file).word());
    files.filter_map(|(file, table)| Some((table.name.name(), word(file)?))).collect()
}

pub(super) fn values(dog: &Dog) -> ByName<Number> {
    let values = dog.vocabulary().values().iter().zip(dog.engine().values());
    values.map(|(word, &value)| (word.name.name(), RecordValue::number(value))).collect()
}

/// Some of a dog's gauges or counters.
pub(super) fn numbers(dog: &Dog, is_wanted: fn(&NumberWord) -> bool) -> ByName<u64> {
    let wanted = dog.engine().numbers().filter(|(number, _)| is_wanted(number));
    wanted.map(|(number, value)| (number.name.name(), value)).collect()
}
