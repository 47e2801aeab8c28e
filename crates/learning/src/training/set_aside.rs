//! Learned weights that the present files have no place for.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::sync::Arc;

use kennel_ir::{Action, EventName, PatternId, StateName, Symbol, Tables, Tick, Weight};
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
    pub(super) trained_at: Tick,
    /// By arc, as is `fitted`.
    pub(super) learned: Vec<Option<Weight>>,
    pub(super) fitted: Vec<Weight>,
    pub(super) unmatched: Vec<SavedArc>,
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
            Self::NoFile => "the dog no longer has its file",
            Self::Gone => "its arc is not to be found, or has no instinct",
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

impl Shelf {
    /// Keeps the weights that `keeps` wants.
    fn retain(&mut self, tables: &Tables, mut keeps: impl FnMut(SetAsideWeight) -> bool) {
        let mut sift =
            |(file, state, condition): (_, _, &str), trained_at, reason, arcs: &mut [SavedArc]| {
                for arc in arcs {
                    let weight = |learned| SetAsideWeight {
                        file,
                        state,
                        condition: condition.to_owned(),
                        word: None,
                        guards: Some(arc.guards.clone()).filter(|guards| !guards.is_empty()),
                        action: arc.action,
                        goto: if arc.goto == StateName::Any { state } else { arc.goto },
                        learned,
                        reason: arc.set_aside.unwrap_or(reason),
                        trained_at,
                    };
                    arc.trained = arc.trained.filter(|&learned| keeps(weight(learned)));
                }
            };
        for (&id, refitted) in &mut self.refitted {
            let (file, state) = (tables.file(tables.file_of(id)).name, tables.state_of(id).name);
            let condition = tables.pattern(id).condition.to_string();
            sift(
                (file, state, &condition),
                refitted.trained_at,
                SetAsideReason::Gone,
                &mut refitted.unmatched,
            );
            refitted.unmatched.retain(|arc| arc.trained.is_some());
        }
        for SavedPattern { file, state, condition, trained_at, set_aside, arcs, .. } in
            &mut self.unmatched
        {
            let reason = set_aside.unwrap_or(SetAsideReason::NoFile);
            sift((*file, *state, condition), trained_at.unwrap_or_default(), reason, arcs);
        }
        let trained = self.unmatched.iter().filter(|pattern| pattern.is_trained());
        let files = HashSet::<_>::from_iter(trained.map(|pattern| pattern.file));
        self.unmatched.retain(|pattern| {
            pattern.is_trained() || (pattern.set_aside.is_none() && files.contains(&pattern.file))
        });
    }
}

impl Trainer {
    /// The learned weights that have no place in `tables`.
    pub fn set_aside(&self, tables: &Tables) -> Vec<SetAsideWeight> {
        let mut all = Vec::new();
        let words = [None].into_iter().chain(self.words().map(|(word, _)| Some(word)));
        for (word, learned) in words.zip(self.all_learned()) {
            let Shelf { unmatched, refitted, .. } = &*learned.shelf;
            let mut copy = Shelf {
                unmatched: unmatched.clone(),
                refitted: refitted.clone(),
                dormant: Vec::new(),
            };
            copy.retain(tables, |weight| {
                all.push(SetAsideWeight { word, ..weight });
                true
            });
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
        tables: &Tables,
        mut is_unwanted: impl FnMut(&SetAsideWeight) -> bool,
    ) -> usize {
        let mut dropped = 0;
        for learned in self.all_learned_mut() {
            Arc::make_mut(&mut learned.shelf).retain(tables, |weight| {
                let goes = is_unwanted(&weight);
                dropped += usize::from(goes);
                !goes
            });
        }
        dropped
    }

    /// Drops all but the `most` that were trained last. Returns how many went.
    pub fn limit_set_aside(&mut self, tables: &Tables, most: usize) -> usize {
        let mut oldest =
            Vec::from_iter(self.set_aside(tables).iter().map(|weight| weight.trained_at).zip(0..));
        oldest.sort();
        oldest.truncate(oldest.len().saturating_sub(most));
        let (unwanted, mut places) =
            (HashSet::<usize>::from_iter(oldest.iter().map(|&(_, at)| at)), 0..);
        self.drop_set_aside(tables, |_| places.next().is_some_and(|at| unwanted.contains(&at)))
    }
}
