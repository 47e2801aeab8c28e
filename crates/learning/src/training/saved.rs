//! Training, stored by what each arc says rather than by where it stands.

use std::ops::Not;

use kennel_ir::{Action, EventName, Power, StateName, Symbol, Tick, Weight};
use serde::{Deserialize, Serialize};

use super::set_aside::SetAsideReason;

/// All of a [`Trainer`](super::Trainer), in a form that outlives edits to the behavior files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTraining {
    pub(super) tick: Tick,
    /// The clock of every other time in here.
    pub(super) running_ticks: Tick,
    pub(super) power: Power,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) prompted_choice: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unprompted_choice: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) recent_actions: Vec<SavedRecent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) cue: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lured_cues: Vec<SavedRecent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unanswered_unprompted: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unanswered_prompted: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) heard: Option<EventName>,
    /// The one that was taught longest ago is first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) words: Vec<SavedWord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) patterns: Vec<SavedPattern>,
    /// Those of the files of personalities that the dog has been.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) dormant: Vec<SavedPattern>,
}

/// What `WORD(*)` patterns have learned for one argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedWord {
    pub(super) word: EventName,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) patterns: Vec<SavedPattern>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) dormant: Vec<SavedPattern>,
}

/// Some of the `patterns` of a [`SavedTraining`], so that a large one can be read in parts.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainedPatterns {
    patterns: Vec<SavedPattern>,
}

impl SavedTraining {
    /// Puts the patterns of these parts before its own.
    pub fn prepend(&mut self, parts: Vec<TrainedPatterns>) {
        self.patterns.splice(..0, parts.into_iter().flat_map(|part| part.patterns));
    }
}

/// A trained pattern, or a lookalike: an untrained one that could be mistaken for it after an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPattern {
    pub(super) file: Symbol,
    pub(super) state: StateName,
    pub(super) condition: String,
    /// What its state is known by under another name: digests of its outline, and of its guards and
    /// weights too. Without them, the pattern is looked for only in the state of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) state_digests: Option<[u32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trained_at: Option<Tick>,
    /// Why its file had no place for it at the last save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) set_aside: Option<SetAsideReason>,
    pub(super) arcs: Vec<SavedArc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedArc {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) guards: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) action: Option<Action>,
    /// Its `set`s, its later actions and its `continue`, which tell it from an arc that begins alike.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) extras: Vec<String>,
    /// `*` for the state that it is in.
    pub(super) goto: StateName,
    /// The outline of that state, if another arc of the pattern has the same action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) goto_digest: Option<u32>,
    /// An arc without one is known only by its action, its `goto` and its `repeat`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) instinct: Option<Weight>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) repeat: u32,
    /// As the last lesson left it, before any drift.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) trained: Option<Weight>,
    /// Why its pattern had no place for it at the last save.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) set_aside: Option<SetAsideReason>,
}

/// An action that may yet earn a touch. That is a matter of seconds, so it follows no edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedChoice {
    pub(super) file: Symbol,
    pub(super) state: StateName,
    pub(super) condition: String,
    /// Only in a pattern that has guarded arcs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) guards: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) action: Option<Action>,
    pub(super) goto: StateName,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) repeat: u32,
    pub(super) ends: Tick,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) no_choice: bool,
    /// Only if a guard had shut an arc.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) open: Option<Weight>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) word: Option<EventName>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) praises: u8,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) scoldings: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedRecent {
    #[serde(flatten)]
    pub(super) played: SavedChoice,
    pub(super) prompted: bool,
    pub(super) counts_from: Tick,
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

/// A condition up to its first joint, which a new guard or a further trigger leaves as it is.
pub(super) fn first_trigger(condition: &str) -> &str {
    let end = [" and ", " or "].into_iter().filter_map(|joint| condition.find(joint)).min();
    condition[..end.unwrap_or(condition.len())].trim_start_matches('(')
}

impl SavedPattern {
    pub(super) fn trigger(&self) -> &str {
        first_trigger(&self.condition)
    }

    pub(super) fn is_trained(&self) -> bool {
        self.trained_at.is_some() && self.arcs.iter().any(|arc| arc.trained.is_some())
    }
}
