//! The form of `pack.toml`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kennel_ir::{
    Binding, Counter, EventName, Gauge, Gauges, Posture, Symbol, TouchLimits, Trigger,
};
use kennel_learning::LearningSettings;
use kennel_runtime::{BatterySettings, BodySettings, Delay, Points, Rate, Temper, Timers};
use serde::Deserialize;

use crate::LevelMode;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub(super) name: String,
    pub(super) version: String,
    #[serde(default)]
    pub(super) lenient: bool,
    #[serde(default)]
    pub(super) levels: LevelMode,
    pub(super) modes: Vec<Symbol>,
    #[serde(default)]
    pub(super) bindings: IndexMap<String, Targets>,
    pub(super) roles: IndexMap<String, Role>,
    pub(super) personalities: IndexMap<Symbol, Personality>,
    pub(super) mood: BTreeMap<Gauge, Temper>,
    #[serde(default)]
    pub(super) feelings: IndexMap<Trigger, MoodChanges>,
    #[serde(default)]
    pub(super) actions: IndexMap<String, ActionEntry>,
    pub(super) timers: Timers,
    pub(super) touch: TouchLimits,
    pub(super) body: BodySettings,
    pub(super) battery: BatterySettings,
    pub(super) learning: LearningSettings,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected an event such as \"DONE\", or a list of events")]
pub(super) enum Targets {
    One(Trigger),
    Many(Vec<Trigger>),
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
#[non_exhaustive]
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
    mood: BTreeMap<Gauge, TemperChanges>,
    /// The files that it runs.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TemperChanges {
    start: Option<Points>,
    toward: Option<Points>,
    per_hour: Option<Rate>,
}

/// Points added to emotions and instincts.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Gauge, i64>")]
pub(super) struct MoodChanges(pub(super) Vec<(Gauge, i8)>);

/// What one line of the catalogue says. Several lines can speak of one action.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ActionEntry {
    pub(super) ticks: Option<Delay>,
    pub(super) body: Option<bool>,
    pub(super) posture: Option<Posture>,
    pub(super) ends: Option<Posture>,
    pub(super) mood: Option<MoodChanges>,
    pub(super) counters: Option<Vec<Counter>>,
    pub(super) tags: Option<Vec<Symbol>>,
    pub(super) mode: Option<Symbol>,
    pub(super) raises: Option<EventName>,
    pub(super) host_timeout: Option<Delay>,
}

impl TryFrom<BTreeMap<Gauge, i64>> for MoodChanges {
    type Error = String;

    fn try_from(changes: BTreeMap<Gauge, i64>) -> Result<Self, String> {
        let check = |(gauge, points): (Gauge, i64)| match (gauge, points) {
            (Gauge::Battery, _) => Err("the battery is no mood: see [battery]".to_owned()),
            (_, -100..=100) => Ok((gauge, points as i8)),
            _ => Err(format!("{gauge} can move by -100 to 100 points, not by {points}")),
        };
        changes.into_iter().map(check).collect::<Result<_, _>>().map(Self)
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
        let condition = format!("{key}=DONE").parse::<Binding>().ok()?.condition;
        let targets = match self.bindings.get(key)? {
            Targets::One(target) => std::slice::from_ref(target),
            Targets::Many(targets) => targets,
        };
        Some(targets.iter().map(|&to| Binding { condition, to }).collect())
    }

    /// The role whose key is the file's name, or else the longest start of it up to an underscore.
    pub(super) fn role(&self, file: &str) -> Role {
        let starts = file.rmatch_indices('_').map(|(at, _)| &file[..at]);
        let mut keys = std::iter::once(file).chain(starts).chain(["*"]);
        let role_of = |key: &str| self.roles.iter().rfind(|(it, _)| it.eq_ignore_ascii_case(key));
        keys.find_map(role_of).map(|(_, role)| role.clone()).unwrap_or_default()
    }

    pub(super) fn tempers(&self, personality: &Personality) -> Gauges<Temper> {
        Gauges::from_fn(|gauge| {
            let mut temper = self.mood.get(&gauge).copied().unwrap_or_default();
            if let Some(changes) = personality.mood.get(&gauge) {
                temper.start = changes.start.unwrap_or(temper.start);
                temper.toward = changes.toward.unwrap_or(temper.toward);
                temper.per_hour = changes.per_hour.unwrap_or(temper.per_hour);
            }
            temper
        })
    }
}
