use std::num::NonZeroU8;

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
    /// What each further praise, or scolding, of one performance is worth beside the one before it.
    #[serde(deserialize_with = "share")]
    pub repeat_percent: Weight,
    /// The share of what an arc has gained that it gives back for a performance that earns nothing.
    #[serde(deserialize_with = "share")]
    pub unanswered_percent: Weight,
    /// The share of what an arc has gained that it gives back when another of its pattern is praised.
    #[serde(deserialize_with = "share")]
    pub other_praised_percent: Weight,
    /// Whether a touch leaves the other guarded arcs alone, if a guard kept any arc out of the draw.
    pub spares_guarded_arcs: bool,
    /// How long after a cue's draw praise for an action that was no choice teaches the cue's arc for it.
    pub lure_ticks: u32,
    /// How many arguments have weights of their own. The one that has learned least makes room.
    pub most_words: NonZeroU8,
    /// Whether every touch that teaches nothing says why, or only one for an action that was no choice.
    pub explains: bool,
    /// No arc is pushed below this, or below its instinct if that is less.
    #[serde(deserialize_with = "floor")]
    pub floor_percent: Weight,
    /// Running time after a lesson in which nothing is forgotten.
    pub hold_hours: u32,
    /// Running time after that in which the weights return to those of their file.
    pub fade_hours: u32,
}

impl LearningSettings {
    /// What a touch does after so many of its kind for the same performance, unless they have used it up.
    pub(super) fn nudge(
        &self,
        feedback: Feedback,
        learning_percent: u32,
        earlier: u8,
    ) -> Option<Nudge> {
        let lessened = |rate: Weight| {
            Weight(
                (0..earlier).fold(rate.0, |rate, _| rate * self.repeat_percent.0 / Weight::FULL.0),
            )
        };
        let rate = match feedback {
            Feedback::Scold => self.hit_percent,
            Feedback::LongPraise => self.long_pat_percent,
            _ => self.pat_percent,
        };
        let rate =
            lessened(Weight(rate.0.saturating_mul(learning_percent) / 100).min(Weight::FULL));
        (earlier == 0 || rate != Weight::ZERO).then(|| match feedback {
            Feedback::Scold => Nudge::Scold(rate),
            _ => Nudge::Praise { rate, others: lessened(self.other_praised_percent) },
        })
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
