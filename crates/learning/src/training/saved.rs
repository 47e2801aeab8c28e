//! Training, stored by what each arc says rather than by where it stands.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use kennel_ir::{
    Action, ArcId, FileId, PatternId, Power, StateId, StateName, Symbol, Tables, Tick, Weight,
};
use serde::{Deserialize, Serialize};

use super::anchors::Anchor;
use super::credit::Played;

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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) patterns: Vec<SavedPattern>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) set_aside: Vec<SavedPattern>,
}

/// Some of the `patterns` of a [`SavedTraining`], so that a large one can be read in parts.
#[doc(hidden)]
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainedPatterns {
    patterns: Vec<SavedPattern>,
}

impl SavedTraining {
    #[doc(hidden)]
    pub fn prepend(&mut self, parts: Vec<TrainedPatterns>) {
        self.patterns.splice(..0, parts.into_iter().flat_map(|part| part.patterns));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPattern {
    #[serde(flatten)]
    pub(super) place: Place,
    pub(super) trained_at: Tick,
    pub(super) arcs: Vec<SavedArc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedArc {
    #[serde(flatten)]
    pub(super) name: ArcName,
    /// As the last lesson left it, before any drift.
    pub(super) trained: Weight,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedChoice {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    name: ArcName,
    ends: Tick,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    no_choice: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedRecent {
    #[serde(flatten)]
    pub(super) played: SavedChoice,
    pub(super) prompted: bool,
    pub(super) counts_from: Tick,
}

/// Names the patterns of one state that have one condition. There is nearly always just one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    file: Symbol,
    state: StateName,
    condition: String,
}

/// Names an arc within its [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct ArcName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    goto: StateName,
    /// How many arcs before it say the same.
    #[serde(default, skip_serializing_if = "is_zero")]
    repeat: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// A learned weight whose arc is gone from the behavior files, or has lost its instinct.
#[derive(Clone, Debug, PartialEq)]
pub struct Unplaced {
    pub(super) place: Place,
    pub(super) arc: SavedArc,
}

/// `b_at_c2, state 3, if BALL: play KICK; goto 4 (61%)`
impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, state, condition } = &self.place;
        write!(f, "{file}, state {state}, if {condition}: ")?;
        if let Some(action) = self.arc.name.action {
            write!(f, "play {action}; ")?;
        }
        match self.arc.name.goto {
            StateName::Any => write!(f, "stay ({}%)", self.arc.trained),
            goto => write!(f, "goto {goto} ({}%)", self.arc.trained),
        }
    }
}

impl Place {
    fn of(tables: &Tables, pattern: PatternId) -> Self {
        Self {
            file: tables.file(tables.file_of(pattern)).name,
            state: tables.state_of(pattern).name,
            condition: tables.pattern(pattern).condition.to_string(),
        }
    }

    pub(super) fn is_loaded(&self, tables: &Tables) -> bool {
        tables.find(self.file.name()).is_some()
    }
}

/// The names of the arcs of some tables, both ways. A state is named when it is first asked about.
pub(super) struct ArcNames<'a> {
    pub(super) tables: &'a Tables,
    /// The patterns of each state that is not named yet.
    unnamed: HashMap<(FileId, StateId), Range<u32>>,
    names: HashMap<ArcId, ArcName>,
    /// Conditions by their text. The numbers keep the keys of `arcs` small.
    conditions: HashMap<String, usize>,
    arcs: HashMap<(FileId, StateId, usize, ArcName), ArcId>,
}

impl<'a> ArcNames<'a> {
    pub(super) fn new(tables: &'a Tables) -> Self {
        let mut unnamed = HashMap::<_, Range<u32>>::new();
        for pattern in tables.patterns() {
            let state = (tables.file_of(pattern), tables.state_of(pattern).id);
            unnamed.entry(state).or_insert(pattern.0..pattern.0).end = pattern.0 + 1;
        }
        let (names, conditions, arcs) = Default::default();
        Self { tables, unnamed, names, conditions, arcs }
    }

    fn name_state(&mut self, file: FileId, state: StateId) {
        let mut seen = HashMap::new();
        for pattern in self.unnamed.remove(&(file, state)).into_iter().flatten().map(PatternId) {
            let (text, next) =
                (self.tables.pattern(pattern).condition.to_string(), self.conditions.len());
            let condition = *self.conditions.entry(text).or_insert(next);
            for (id, arc) in self.tables.arcs_of(pattern) {
                let repeat = seen
                    .entry((condition, arc.action, arc.target))
                    .and_modify(|n| *n += 1)
                    .or_insert(0);
                let name = ArcName { action: arc.action, goto: arc.target_name(), repeat: *repeat };
                self.names.insert(id, name);
                self.arcs.insert((file, state, condition, name), id);
            }
        }
    }

    fn name(&mut self, pattern: PatternId, arc: ArcId) -> ArcName {
        self.name_state(self.tables.file_of(pattern), self.tables.state_of(pattern).id);
        self.names[&arc]
    }

    pub(super) fn find(&mut self, place: &Place, name: ArcName) -> Option<ArcId> {
        let file = self.tables.find(place.file.name())?;
        // A state that was saved by its number may have been given a name since.
        let table = self.tables.file(file);
        let state = table.id_of(place.state)?;
        let name = ArcName { goto: table.name_of(table.id_of(name.goto)?), ..name };
        self.name_state(file, state);
        self.arcs.get(&(file, state, *self.conditions.get(&place.condition)?, name)).copied()
    }
}

impl SavedPattern {
    pub(super) fn of(names: &mut ArcNames<'_>, anchor: &Anchor<'_>) -> Self {
        let (tables, pattern) = (names.tables, anchor.pattern);
        let arcs = (tables.arcs_of(pattern).zip(anchor.weights))
            .filter(|((_, arc), _)| arc.instinct != Weight::ZERO)
            .map(|((id, _), &trained)| SavedArc { name: names.name(pattern, id), trained })
            .collect();
        Self { place: Place::of(tables, pattern), trained_at: anchor.trained_at, arcs }
    }
}

impl SavedChoice {
    pub(super) fn of(names: &mut ArcNames<'_>, choice: Played) -> Self {
        let (place, name) =
            (Place::of(names.tables, choice.pattern), names.name(choice.pattern, choice.arc));
        Self { place, name, ends: choice.ends, no_choice: !choice.is_choice }
    }

    pub(super) fn place_in(&self, names: &mut ArcNames<'_>) -> Option<Played> {
        let (arc, tables) = (names.find(&self.place, self.name)?, names.tables);
        let (pattern, action) = (tables.pattern_of(arc), self.name.action?);
        let (file, is_choice) = (tables.file_of(pattern), !self.no_choice);
        Some(Played { file, pattern, arc, action, ends: self.ends, is_choice })
    }
}
