//! Learned weights that the present files have no place for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::sync::Arc;

use kennel_ir::{Action, EventName, PatternId, StateName, Symbol, Tick, Weight};
use serde::{Deserialize, Serialize};

use super::Trainer;
use super::saved::{SavedArc, SavedPattern};

/// Why a learned weight is not in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SetAsideReason {
    /// The dog does not run its file.
    NoFile,
    /// Its arc is gone, or has lost its instinct.
    Gone,
    /// More than one arc could be its own.
    Unclear,
}

/// What a trainer has learned besides the weights that it draws with.
#[derive(Clone, Debug, Default)]
pub(super) struct Shelf {
    /// Patterns with no place. A file that is missing has its lookalikes here too.
    pub(super) unmatched: Vec<SavedPattern>,
    /// All that was saved of the files of personalities that the dog has been.
    pub(super) dormant: Vec<SavedPattern>,
    pub(super) refitted: BTreeMap<PatternId, Refitted>,
}

/// A pattern whose arcs have changed since its last lesson. Until the next, it is saved with what
/// it had learned, so that undoing the edit gives exactly that back.
#[derive(Clone, Debug)]
pub(super) struct Refitted {
    /// By arc, as is `fitted`.
    pub(super) learned: Vec<Option<Weight>>,
    pub(super) fitted: Vec<Weight>,
    /// The pattern by its present name, with only the arcs that have no place in it.
    pub(super) unmatched: SavedPattern,
}

/// A learned weight that waits for its arc to return.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SetAsideWeight {
    /// The file that its arc was in.
    pub file: Symbol,
    /// The state.
    pub state: StateName,
    /// The condition of its pattern.
    pub condition: String,
    /// The event whose own weight it is, in a pattern such as `if WORD(*)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<EventName>,
    /// The arc's own guards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guards: Option<String>,
    /// What the arc played.
    pub action: Option<Action>,
    /// Where it went.
    pub goto: StateName,
    /// As its last lesson left it.
    pub learned: Weight,
    /// Why it is set aside.
    pub reason: SetAsideReason,
    #[serde(skip)]
    trained_at: Tick,
}

impl fmt::Display for SetAsideReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoFile => "the dog no longer runs its file",
            Self::Gone => "its arc is in no file of that name, or has no instinct",
            Self::Unclear => "it is unclear which arc is its own",
        })
    }
}

/// `b_at_c2, state 3, if BALL: play KICK; goto 4 (61%)`
impl fmt::Display for SetAsideWeight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = self.word.map(|word| format!(", for {word}")).unwrap_or_default();
        write!(f, "{}, state {}, if {}{word}: ", self.file, self.state, self.condition)?;
        self.guards.iter().try_for_each(|guards| write!(f, "if {guards} then "))?;
        self.action.iter().try_for_each(|action| write!(f, "play {action}; "))?;
        match self.goto {
            StateName::Any => write!(f, "stay ({}%)", self.learned),
            goto => write!(f, "goto {goto} ({}%)", self.learned),
        }
    }
}

impl SavedPattern {
    /// What an arc of a pattern on the [`Shelf`] has learned, if anything.
    fn weight_of(&self, arc: &SavedArc, word: Option<EventName>) -> Option<SetAsideWeight> {
        Some(SetAsideWeight {
            learned: arc.trained?,
            file: self.file,
            state: self.state,
            condition: self.condition.clone(),
            word,
            guards: Some(arc.guards.clone()).filter(|guards| !guards.is_empty()),
            action: arc.action,
            goto: if arc.goto == StateName::Any { self.state } else { arc.goto },
            reason: arc.set_aside.or(self.set_aside).unwrap_or(SetAsideReason::NoFile),
            trained_at: self.trained_at.unwrap_or_default(),
        })
    }
}

impl Shelf {
    /// Drops the weights that `is_unwanted` picks. Returns how many they were.
    fn drop_weights(&mut self, is_unwanted: &mut dyn FnMut(&SetAsideWeight) -> bool) -> usize {
        let mut dropped = 0;
        let refitted = self.refitted.values_mut().map(|refitted| &mut refitted.unmatched);
        for pattern in refitted.chain(&mut self.unmatched) {
            for at in 0..pattern.arcs.len() {
                let weight = pattern.weight_of(&pattern.arcs[at], None);
                if weight.is_some_and(|weight| is_unwanted(&weight)) {
                    pattern.arcs[at].trained = None;
                    dropped += 1;
                }
            }
        }
        for refitted in self.refitted.values_mut() {
            // The weights in use were worked out with the dropped ones, and must outlast them.
            if refitted.unmatched.arcs.extract_if(.., |arc| arc.trained.is_none()).count() > 0 {
                refitted.learned = refitted.fitted.iter().copied().map(Some).collect();
            }
        }
        let trained = self.unmatched.iter().filter(|pattern| pattern.is_trained());
        let files = HashSet::<_>::from_iter(trained.map(|pattern| pattern.file));
        self.unmatched.retain(|pattern| {
            pattern.is_trained() || (pattern.set_aside.is_none() && files.contains(&pattern.file))
        });
        dropped
    }
}

impl Trainer {
    /// The learned weights that have no place in its tables.
    pub fn set_aside(&self) -> Vec<SetAsideWeight> {
        let mut all = Vec::new();
        let words = [None].into_iter().chain(self.words().map(|(word, _)| Some(word)));
        for (word, learned) in words.zip(self.all_learned()) {
            let refitted = learned.shelf.refitted.values().map(|refitted| &refitted.unmatched);
            for pattern in refitted.chain(&learned.shelf.unmatched) {
                all.extend(pattern.arcs.iter().filter_map(|arc| pattern.weight_of(arc, word)));
            }
        }
        all
    }

    /// The trained files of the personalities that the dog has been, in alphabetical order.
    pub fn dormant_files(&self) -> BTreeSet<&'static str> {
        let dormant = self.all_learned().flat_map(|learned| &learned.shelf.dormant);
        let trained = dormant.filter(|pattern| pattern.is_trained());
        trained.map(|pattern| pattern.file.name()).collect()
    }

    /// Drops the weights that are set aside and that `is_unwanted` picks, for good. Returns how many they were.
    pub fn drop_set_aside(
        &mut self,
        mut is_unwanted: impl FnMut(&SetAsideWeight) -> bool,
    ) -> usize {
        let shelves = self.all_learned_mut().map(|learned| Arc::make_mut(&mut learned.shelf));
        shelves.map(|shelf| shelf.drop_weights(&mut is_unwanted)).sum()
    }

    /// Drops all but the `most` that were trained last. Returns how many went.
    pub fn limit_set_aside(&mut self, most: usize) -> usize {
        let weights = self.set_aside();
        let mut oldest = Vec::from_iter(weights.iter().map(|weight| weight.trained_at).zip(0..));
        oldest.sort_unstable();
        let mut is_unwanted = vec![false; weights.len()];
        oldest.iter().rev().skip(most).for_each(|&(_, at)| is_unwanted[at] = true);
        let mut is_unwanted = is_unwanted.into_iter();
        self.drop_set_aside(|_| is_unwanted.next() == Some(true))
    }
}
