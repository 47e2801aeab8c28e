use serde::{Deserialize, Deserializer};
use smallvec::SmallVec;

use super::{EventId, LevelId};
use crate::{EventName, Symbol, Trigger};

/// What an event, or a family of them, means to a pet: one line of a manifest's `[events]`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EventWord {
    /// The line's key.
    #[serde(skip)]
    pub name: Trigger,
    /// What a button says.
    pub label: Option<String>,
    /// What it means, in a sentence.
    pub meaning: Option<String>,
    /// The key that sends it on the live screen.
    pub key: Option<char>,
    /// The numbers that come with it, in lower case.
    #[serde(deserialize_with = "lowercase_list")]
    pub fields: Vec<Symbol>,
    /// The group of events that exclude each other, in lower case.
    #[serde(deserialize_with = "lowercase")]
    pub level: Option<Symbol>,
    /// Who sends it.
    pub from: Sender,
    /// What it does to the body.
    pub does: Option<Effect>,
    /// The posture that docking, falling or the end of either leaves.
    pub leaves: Option<EventName>,
    /// What it teaches.
    pub teaches: Option<Feedback>,
    /// The members, if it is a family. Without any, a name that ends in `*` takes all that begin so.
    pub any_of: Vec<EventName>,
    /// An event of this family is heard as the member that its first field picks: the first member
    /// below the first limit, and so on.
    pub split_at: Vec<f64>,
    /// Other spellings.
    pub also: Vec<EventName>,
    /// How the pet came by it.
    #[serde(skip)]
    pub standing: Standing,
    /// Whether a file or the manifest names it.
    #[serde(skip)]
    pub is_used: bool,
    /// Its group of levels, and the member that it makes hold.
    #[serde(skip)]
    pub(super) member: Option<(LevelId, EventId)>,
    #[serde(skip)]
    pub(super) families: SmallVec<[Trigger; 2]>,
}

/// Who sends an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sender {
    /// A person or a sensor.
    #[default]
    Outside,
    /// The pet's body, or its battery.
    Body,
    /// An action that raises it. A log may have it too.
    Action,
    /// A file's own timers.
    #[serde(skip)]
    Timer,
    /// Nobody knows: it is a `system(N)`.
    #[serde(skip)]
    Undeciphered,
}

/// What an event does to a whole pet, before any file sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Pauses it, or resumes it.
    Pause,
    /// Switches it on afresh.
    Reboot,
    /// Switches it off.
    SwitchOff,
    /// While this level holds it charges, and can take only the posture that this leaves.
    Dock,
    /// While this level holds it can take no posture.
    Fall,
    /// This level is a posture. The body passes along them in their order.
    Posture,
    /// The battery runs low.
    BatteryLow,
    /// Charging starts.
    Charging,
    /// The battery is full.
    BatteryFull,
}

/// What an event says of the action before it. An action that answers such an event earns none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Feedback {
    /// It is praised.
    Praise,
    /// It is praised more.
    LongPraise,
    /// It is scolded.
    Scold,
    /// It is neither.
    Nothing,
}

/// How a pet came by a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// Its manifest declares it.
    #[default]
    Declared,
    /// From the language, or from the vocabulary that its own builds on.
    Inherited,
    /// A file or the manifest uses it without declaring it.
    Undeclared,
}

impl EventWord {
    /// The line of `[events]` with this key.
    pub fn named(self, name: Trigger) -> Self {
        Self { name, ..self }
    }

    /// `INTERRUPTED`. A pet without this word is not told of interruptions, and may use the name as it likes.
    pub fn interrupted() -> Self {
        let meaning = "This file's action has lost the body.";
        Self::built_in(EventName::INTERRUPTED, Sender::Timer, meaning)
    }

    /// `FAILED`. A pet without this word is told `DONE`, and may use the name as it likes.
    pub fn failed() -> Self {
        let meaning = "The host could not play this file's action.";
        Self::built_in(EventName::FAILED, Sender::Timer, meaning)
    }

    pub(super) fn of_the_language() -> [Self; 3] {
        let system = "Nobody has deciphered these. A binding can make one match an event.";
        [
            Self::built_in(EventName::DONE, Sender::Timer, "This file's action has ended."),
            Self::built_in(EventName::TIMEOVER, Sender::Timer, "This state's timeout has passed."),
            Self::built_in(EventName::SYSTEM, Sender::Undeciphered, system),
        ]
    }

    fn built_in(name: EventName, from: Sender, meaning: &str) -> Self {
        let (name, meaning) = (name.into(), Some(meaning.to_owned()));
        Self { name, from, meaning, standing: Standing::Inherited, ..Self::default() }
    }

    /// A word that means what this one does, for a name that this one stood for.
    pub(super) fn variant(&self, name: Trigger) -> Self {
        let Self { fields, from, does, leaves, teaches, member, families, .. } = self.clone();
        let from = if name.is_comparison() { Sender::Timer } else { from };
        let undeclared = Self { name, standing: Standing::Undeclared, ..Self::default() };
        Self { fields, from, does, leaves, teaches, member, families, ..undeclared }
    }

    /// Its name, for a word that is no family.
    pub fn event(&self) -> EventName {
        self.name.0
    }

    /// Whether it stands for other events.
    pub fn is_family(&self) -> bool {
        !self.any_of.is_empty() || self.name.prefix().is_some()
    }

    /// Whether an event may come by this word, and be heard by another name.
    pub fn renames(&self) -> bool {
        !self.split_at.is_empty() || !self.also.is_empty()
    }

    /// Every trigger that matches it.
    pub fn triggers(&self) -> impl Iterator<Item = Trigger> + use<> {
        let mut triggers = self.families.clone();
        for name in [self.name, self.name.base()] {
            triggers.extend((!triggers.contains(&name)).then_some(name));
        }
        triggers.into_iter()
    }

    /// Whether a trigger matches it.
    pub fn is_matched_by(&self, trigger: Trigger) -> bool {
        trigger.names(self.name.0) || self.families.contains(&trigger)
    }

    /// Its group, if it is a level.
    pub fn level_id(&self) -> Option<LevelId> {
        self.member.map(|(level, _)| level)
    }
}

fn lowercase<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Symbol>, D::Error> {
    Ok(Some(Symbol::lowercase(&String::deserialize(deserializer)?)))
}

fn lowercase_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Symbol>, D::Error> {
    let names = Vec::<String>::deserialize(deserializer)?;
    Ok(names.iter().map(|name| Symbol::lowercase(name)).collect())
}
