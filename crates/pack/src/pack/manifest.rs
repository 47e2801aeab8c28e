//! The form of `pack.toml`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kennel_ir::{
    Binding, Condition, Counting, EventName, EventWord, NumberId, NumberKind, Symbol, Trigger,
    Vocabulary,
};
use kennel_learning::LearningSettings;
use kennel_runtime::{
    BatterySettings, BodySettings, Delay, GaugeSettings, Points, Rate, Timers, WhileOff,
};
use serde::Deserialize;
use serde_json::Value;

use super::words::TouchLimits;
use crate::LevelMode;
use crate::document::Node;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) name: String,
    pub(super) version: String,
    #[serde(default)]
    pub(super) lenient: bool,
    #[serde(default)]
    pub(super) levels: LevelMode,
    /// Whether a built-in file runs in place of one that the pack lacks.
    pub(super) stand_ins: Option<bool>,
    /// What the pet looks like at rest.
    #[cfg_attr(not(feature = "lints"), expect(dead_code))]
    pub(super) picture: Option<String>,
    pub(super) modes: Vec<Symbol>,
    /// The level with which each of these modes comes and goes.
    #[serde(default)]
    pub(super) mode_while: IndexMap<Symbol, Trigger>,
    #[serde(default)]
    pub(super) bindings: IndexMap<String, Targets>,
    pub(super) roles: IndexMap<String, Role>,
    pub(super) personalities: IndexMap<Symbol, Personality>,
    pub(super) mood: IndexMap<Name, GaugeSettings>,
    #[serde(default)]
    pub(super) events: IndexMap<Trigger, EventWord>,
    #[serde(default)]
    pub(super) counters: IndexMap<Name, CounterEntry>,
    #[serde(default)]
    pub(super) values: IndexMap<Name, ValueEntry>,
    #[serde(default)]
    pub(super) feelings: IndexMap<Trigger, MoodChanges>,
    #[serde(default)]
    pub(super) actions: IndexMap<String, ActionEntry>,
    #[serde(default)]
    pub(super) timers: Timers,
    #[serde(default)]
    pub(super) touch: TouchLimits,
    pub(super) body: BodySettings,
    pub(super) battery: Option<BatterySettings>,
    pub(super) learning: LearningSettings,
}

/// The name of a gauge, a counter, a field or a level, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub(super) struct Name(pub(super) Symbol);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CounterEntry {
    /// Events, and actions.
    pub(super) on: Vec<String>,
    pub(super) counts: Counting,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ValueEntry {
    #[serde(default)]
    pub(super) start: f64,
    pub(super) from: Option<EventField>,
}

/// `SONAR.cm`
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct EventField(pub(super) Trigger, pub(super) Symbol);

impl TryFrom<String> for EventField {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = |(event, field): (&str, &str)| {
            Some(Self(event.parse().ok()?, Symbol::lowercase(field.trim())))
        };
        text.rsplit_once('.')
            .and_then(read)
            .ok_or("expected an event and its field, such as \"SONAR.cm\"")
    }
}

/// An action's `data`, as JSON.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "serde_json::Map<String, Value>")]
pub(super) struct ActionData(pub(super) std::sync::Arc<Value>);

impl TryFrom<serde_json::Map<String, Value>> for ActionData {
    type Error = &'static str;

    fn try_from(data: serde_json::Map<String, Value>) -> Result<Self, Self::Error> {
        // TOML has no null, so one stands for a number that is not finite.
        fn has_null(value: &Value) -> bool {
            match value {
                Value::Array(items) => items.iter().any(has_null),
                Value::Object(table) => table.values().any(has_null),
                value => value.is_null(),
            }
        }
        let data = Value::Object(data);
        if has_null(&data) {
            return Err("JSON has no room for `inf` or `nan`");
        }
        Ok(Self(data.into()))
    }
}

/// An action's `ticks`: one length, or a range as `[20, 60]` or `"2s..6s"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Length {
    pub(super) least: Delay,
    pub(super) most: Option<Delay>,
}

impl TryFrom<toml::Value> for Length {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let delay = |value: &toml::Value| {
            Delay::deserialize(Node::from(value)).map_err(|error| error.to_string())
        };
        let ends = match (&value, value.as_str().and_then(|text| text.split_once(".."))) {
            (toml::Value::Array(ends), _) => ends.clone(),
            (_, Some((least, most)))
                if [least, most].iter().all(|end| end.trim().parse::<u64>().is_err()) =>
            {
                vec![least.into(), most.into()]
            }
            _ => return Ok(Self { least: delay(&value)?, most: None }),
        };
        match ends.iter().map(delay).collect::<Result<Vec<_>, _>>()?[..] {
            [least, most] if least.ticks() <= most.ticks() => {
                Ok(Self { least, most: (least != most).then_some(most) })
            }
            _ => Err("a range is the shortest and then the longest, as in [20, 60]".to_owned()),
        }
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(Symbol::lowercase(&text))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected an event such as \"DONE\", or a list of events")]
pub(super) enum Targets {
    One(Condition),
    Many(Vec<Condition>),
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Role {
    #[serde(default)]
    pub(super) priority: i32,
    pub(super) modes: Option<Vec<Symbol>>,
}

/// One of the dogs that a pack can be.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Personality {
    /// Its name for people.
    pub title: String,
    /// An earlier name.
    pub old_title: Option<String>,
    /// What it is like.
    pub description: Option<String>,
    /// The end of its own files' names, such as `c2`.
    pub suffix: Option<String>,
    #[serde(default)]
    attributes: IndexMap<String, String>,
    #[serde(default)]
    pub(super) mood: BTreeMap<Name, GaugeChanges>,
    /// The files that it runs.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GaugeChanges {
    start: Option<Points>,
    toward: Option<Points>,
    per_hour: Option<Rate>,
    while_off: Option<WhileOff>,
}

/// Points added to gauges.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Name, i64>")]
pub(super) struct MoodChanges(pub(super) Vec<(Symbol, i8)>);

/// What one line of the catalogue says. Several lines can speak of one action.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ActionEntry {
    pub(super) ticks: Option<Length>,
    pub(super) body: Option<bool>,
    pub(super) posture: Option<EventName>,
    pub(super) ends: Option<EventName>,
    pub(super) mood: Option<MoodChanges>,
    pub(super) counters: Option<Vec<String>>,
    pub(super) tags: Option<Vec<Symbol>>,
    pub(super) data: Option<ActionData>,
    pub(super) mode: Option<Symbol>,
    pub(super) raises: Option<EventName>,
    pub(super) host_timeout: Option<Delay>,
}

impl TryFrom<BTreeMap<Name, i64>> for MoodChanges {
    type Error = String;

    fn try_from(changes: BTreeMap<Name, i64>) -> Result<Self, String> {
        let change = |(Name(name), points)| match points {
            -100..=100 => Ok((name, points as i8)),
            _ => Err(format!("{name} can move by -100 to 100 points, not by {points}")),
        };
        changes.into_iter().map(change).collect::<Result<_, _>>().map(Self)
    }
}

impl MoodChanges {
    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        self.0.iter().map(|&(name, _)| Name(name))
    }

    /// By id, less any name that is no gauge of the mood.
    pub(super) fn by_id(&self, vocabulary: &Vocabulary) -> Vec<(NumberId, i8)> {
        let changes =
            self.0.iter().filter_map(|&(name, points)| Some((vocabulary.number_id(name)?, points)));
        changes.filter(|&(id, _)| vocabulary[id].kind == NumberKind::Mood).collect()
    }
}

impl Personality {
    /// Its attributes, such as `getup` and `good`. They describe it, and change nothing.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl Manifest {
    /// The bindings of one key, unless it is no `system(N)`.
    pub(super) fn bindings_of(&self, key: &str) -> Option<Vec<Binding>> {
        let condition = key.parse().ok().filter(|name: &EventName| name.is_system())?;
        let targets = match self.bindings.get(key)? {
            Targets::One(target) => std::slice::from_ref(target),
            Targets::Many(targets) => targets,
        };
        let split = |to: &Condition| Vec::from_iter(Binding { condition, to: to.clone() }.split());
        Some(targets.iter().flat_map(split).collect())
    }

    /// Every binding of a key that is a `system(N)`.
    pub(super) fn all_bindings(&self) -> impl Iterator<Item = Binding> {
        self.bindings.keys().filter_map(|key| self.bindings_of(key)).flatten()
    }

    /// The role whose key is the file's name, or else the longest start of it up to an underscore.
    pub(super) fn role(&self, file: &str) -> Role {
        let mut keys = crate::file_name::role_keys(file).rev().chain(["*"]);
        let role_of =
            |key: &str| self.roles.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        keys.find_map(role_of).map(|(_, role)| role.clone()).unwrap_or_default()
    }

    /// How a gauge of this lower-case name moves in a personality.
    pub(super) fn gauge_settings(&self, gauge: Symbol, personality: &Personality) -> GaugeSettings {
        // Only a gauge of the AIBO's can be left out.
        let unlisted = GaugeSettings { while_off: WhileOff::Resets, ..GaugeSettings::default() };
        let mut settings = self.mood.get(&Name(gauge)).copied().unwrap_or(unlisted);
        if let Some(changes) = personality.mood.get(&Name(gauge)) {
            settings.start = changes.start.unwrap_or(settings.start);
            settings.toward = changes.toward.unwrap_or(settings.toward);
            settings.per_hour = changes.per_hour.unwrap_or(settings.per_hour);
            settings.while_off = changes.while_off.unwrap_or(settings.while_off);
        }
        settings
    }
}
