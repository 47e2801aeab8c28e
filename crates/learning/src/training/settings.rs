use kennel_ir::{Feedback, Tick, Weight};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::arithmetic::Nudge;

/// The section `[learning]` of a pack. Every figure in it is assumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LearningSettings {
    /// Without it, weights are frozen: there are no lessons and no drift.
    pub enabled: bool,
    /// How long after an action's end a touch still counts for it.
    pub window_ticks: u32,
    /// An action that began less than this long ago cannot have earned a touch.
    #[serde(default)]
    pub reaction_ticks: u32,
    /// Whether an action that a sensor event set off takes the credit even if it was no choice.
    #[serde(default)]
    pub credit_without_choice: bool,
    /// The share of each other arc's weight that praise moves to the arc that earned it.
    #[serde(deserialize_with = "share")]
    pub pat_percent: Weight,
    /// The same for long praise.
    #[serde(deserialize_with = "share")]
    pub long_pat_percent: Weight,
    /// The share of its own weight that an arc loses to scolding.
    #[serde(deserialize_with = "share")]
    pub hit_percent: Weight,
    /// No arc is pushed below this, or below its instinct if that is less.
    #[serde(deserialize_with = "floor")]
    pub floor_percent: Weight,
    /// Running time after a lesson in which nothing is forgotten.
    pub hold_hours: u32,
    /// Running time after that in which the weights return to those of their file.
    pub fade_hours: u32,
}

/// Who is learning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learner {
    /// One file on its own, which learns as an adult does.
    BareFile,
    /// A whole dog.
    Dog {
        /// How fast it learns at its age, where an adult has 100.
        learning_percent: u32,
    },
}

impl LearningSettings {
    /// What a touch does, if anything.
    #[inline]
    pub(super) fn nudge(&self, feedback: Feedback, learner: Learner) -> Option<Nudge> {
        let percent = match learner {
            Learner::BareFile => 100,
            Learner::Dog { learning_percent } => learning_percent,
        };
        let scaled = |rate: Weight| Weight(rate.0.saturating_mul(percent) / 100).min(Weight::FULL);
        match feedback {
            Feedback::Praise => Some(Nudge::Praise(scaled(self.pat_percent))),
            Feedback::LongPraise => Some(Nudge::Praise(scaled(self.long_pat_percent))),
            Feedback::Scold => Some(Nudge::Scold(scaled(self.hit_percent))),
            Feedback::Nothing => None,
        }
    }

    #[inline]
    pub(super) fn window(&self) -> Tick {
        Tick(self.window_ticks.into())
    }

    /// How much has been forgotten at this age of a lesson, as a numerator and a denominator.
    pub(super) fn faded(&self, age: Tick) -> (u64, u64) {
        let ticks = |hours: u32| u64::from(hours) * Tick::HOUR.0;
        let whole = ticks(self.fade_hours).max(1);
        (age.0.saturating_sub(ticks(self.hold_hours)).min(whole), whole)
    }
}

fn share<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Weight, D::Error> {
    let share = Weight::deserialize(deserializer)?;
    if share > Weight::FULL {
        return Err(de::Error::custom("expected a percentage from 0 to 100"));
    }
    Ok(share)
}

fn floor<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Weight, D::Error> {
    match share(deserializer)? {
        Weight::ZERO => Err(de::Error::custom("a floor of 0 would make training irreversible")),
        floor => Ok(floor),
    }
}
