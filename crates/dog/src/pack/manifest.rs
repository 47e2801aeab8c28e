//! The form of `pack.toml`.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kennel_ir::{Binding, EventName, Gauge, Posture, Symbol, TouchLimits, Trigger};
use kennel_learning::{LearningSettings, Teachers};
use kennel_runtime::{
    BatterySettings, BodySettings, Delay, GaugeSettings, Points, Rate, Timers, WhileOff,
};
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
    /// Whether a built-in file runs in place of one that the pack lacks.
    pub(super) stand_ins: Option<bool>,
    pub(super) modes: Vec<Symbol>,
    /// The level with which each of these modes comes and goes.
    #[serde(default)]
    pub(super) mode_while: IndexMap<Symbol, String>,
    #[serde(default)]
    pub(super) bindings: IndexMap<String, Targets>,
    pub(super) roles: IndexMap<String, Role>,
    pub(super) personalities: IndexMap<Symbol, Personality>,
    pub(super) mood: IndexMap<Name, GaugeSettings>,
    #[serde(default)]
    pub(super) events: IndexMap<EventName, EventEntry>,
    #[serde(default)]
    pub(super) counters: IndexMap<Name, CounterEntry>,
    #[serde(default)]
    pub(super) feelings: IndexMap<Trigger, MoodChanges>,
    #[serde(default)]
    pub(super) actions: IndexMap<String, ActionEntry>,
    #[serde(default)]
    pub(super) timers: Timers,
    #[serde(default)]
    pub(super) touch: TouchLimits,
    pub(super) body: BodySettings,
    pub(super) battery: BatterySettings,
    pub(super) learning: LearningSettings,
}

/// What the user's manifest and settings say themselves, without the built-in manifest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    pub(super) actions: IndexMap<String, ActionEntry>,
}

/// The name of a gauge, a counter, a field or a level, in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(from = "String")]
pub(super) struct Name(pub(super) Symbol);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EventEntry {
    #[serde(default)]
    pub(super) fields: Vec<Name>,
    pub(super) level: Option<Name>,
    pub(super) key: Option<char>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CounterEntry {
    /// Events, and actions.
    #[serde(default)]
    pub(super) on: Vec<String>,
}

/// The keys of `[learning]` that are lists, which [`LearningSettings`] has no room for.
#[derive(Debug, Deserialize)]
pub(super) struct TeacherLists {
    praise: Option<Vec<Trigger>>,
    scold: Option<Vec<Trigger>>,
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
        let delay =
            |it: &toml::Value| Delay::deserialize(it.clone()).map_err(|it| it.message().to_owned());
        let ends = match (&value, value.as_str().and_then(|text| text.split_once(".."))) {
            (toml::Value::Array(ends), _) => ends.clone(),
            (_, Some((least, most)))
                if [least, most].iter().all(|it| it.trim().parse::<u64>().is_err()) =>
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

impl Name {
    pub(super) fn new(text: &str) -> Self {
        Self(Symbol::new(&text.to_lowercase()))
    }

    /// The built-in gauge of this name.
    pub(super) fn gauge(self) -> Option<Gauge> {
        self.0.name().parse().ok()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl TeacherLists {
    pub(super) const KEYS: [&str; 2] = ["praise", "scold"];

    /// A list that is not given has its usual touches, less any that the other list takes.
    pub(super) fn teachers(self) -> Option<Teachers> {
        let given = Vec::from_iter(self.praise.as_ref().or(self.scold.as_ref())?.iter().copied());
        let mut teachers = Teachers::default();
        for (list, written) in
            [(&mut teachers.praise, self.praise), (&mut teachers.scold, self.scold)]
        {
            list.retain(|usual| {
                usual.examples().iter().all(|&it| !given.iter().any(|t| t.matches(it)))
            });
            *list = written.unwrap_or(std::mem::take(list));
        }
        Some(teachers)
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected an event such as \"DONE\", or a list of events")]
pub(super) enum Targets {
    One(Target),
    Many(Vec<Target>),
}

/// The right side of a binding, which may have guards.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Target(Trigger);

impl TryFrom<String> for Target {
    type Error = kennel_ir::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        format!("system(0)={text}").parse().map(|binding: Binding| Self(binding.to))
    }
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
    mood: BTreeMap<Name, GaugeChanges>,
    /// The files that it runs.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct GaugeChanges {
    start: Option<Points>,
    toward: Option<Points>,
    per_hour: Option<Rate>,
    while_off: Option<WhileOff>,
}

/// Points added to built-in gauges, and to the pack's own.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "BTreeMap<Name, i64>")]
pub(super) struct MoodChanges(pub(super) Vec<(Gauge, i8)>, pub(super) Vec<(Symbol, i8)>);

/// What one line of the catalogue says. Several lines can speak of one action.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ActionEntry {
    pub(super) ticks: Option<Length>,
    pub(super) body: Option<bool>,
    pub(super) posture: Option<Posture>,
    pub(super) ends: Option<Posture>,
    pub(super) mood: Option<MoodChanges>,
    pub(super) counters: Option<Vec<String>>,
    pub(super) tags: Option<Vec<Symbol>>,
    pub(super) mode: Option<Symbol>,
    pub(super) raises: Option<EventName>,
    pub(super) host_timeout: Option<Delay>,
}

impl TryFrom<BTreeMap<Name, i64>> for MoodChanges {
    type Error = String;

    fn try_from(changes: BTreeMap<Name, i64>) -> Result<Self, String> {
        let (mut built_in, mut own) = (Vec::new(), Vec::new());
        for (name, points) in changes {
            match (name.gauge(), points) {
                (Some(Gauge::Battery), _) => {
                    return Err("the battery is no mood: see [battery]".into());
                }
                (Some(gauge), -100..=100) => built_in.push((gauge, points as i8)),
                (None, -100..=100) => own.push((name.0, points as i8)),
                _ => {
                    return Err(format!(
                        "{} can move by -100 to 100 points, not by {points}",
                        name.0
                    ));
                }
            }
        }
        Ok(Self(built_in, own))
    }
}

impl MoodChanges {
    pub(super) fn names(&self) -> impl Iterator<Item = Name> {
        let own = self.1.iter().map(|&(name, _)| Name(name));
        self.0.iter().map(|(gauge, _)| Name::new(gauge.name())).chain(own)
    }
}

impl Personality {
    pub(super) fn gauges(&self) -> impl Iterator<Item = Name> {
        self.mood.keys().copied()
    }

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
        Some(targets.iter().map(|&Target(to)| Binding { condition, to }).collect())
    }

    /// The role whose key is the file's name, or else the longest start of it up to an underscore.
    pub(super) fn role(&self, file: &str) -> Role {
        let mut keys = crate::file_name::role_keys(file).rev().chain(["*"]);
        let role_of = |key: &str| self.roles.iter().rfind(|(it, _)| it.eq_ignore_ascii_case(key));
        keys.find_map(role_of).map(|(_, role)| role.clone()).unwrap_or_default()
    }

    /// How a gauge of this lower-case name moves in a personality.
    pub(super) fn temper(&self, gauge: Symbol, personality: &Personality) -> GaugeSettings {
        // Only a gauge of the AIBO's can be left out.
        let unlisted = GaugeSettings { while_off: WhileOff::Resets, ..GaugeSettings::default() };
        let mut temper = self.mood.get(&Name(gauge)).copied().unwrap_or(unlisted);
        if let Some(changes) = personality.mood.get(&Name(gauge)) {
            temper.start = changes.start.unwrap_or(temper.start);
            temper.toward = changes.toward.unwrap_or(temper.toward);
            temper.per_hour = changes.per_hour.unwrap_or(temper.per_hour);
            temper.while_off = changes.while_off.unwrap_or(temper.while_off);
        }
        temper
    }
}
