//! Training, stored by what each arc says rather than by where it stands.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use kennel_ir::{Action, ArcId, PatternId, Power, StateId, Symbol, Tables, Tick, Weight};
use serde::{Deserialize, Serialize};

use super::anchors::Anchor;
use super::credit::{Candidates, Played, Recent};
use super::{Learner, LearningSettings, Trainer};

/// All of a [`Trainer`], in a form that outlives edits to the behavior files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTraining {
    tick: Tick,
    /// The clock of every other time in here.
    running_ticks: Tick,
    power: Power,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prompted_choice: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unprompted_choice: Option<SavedChoice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    recent_actions: Vec<SavedRecent>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    patterns: Vec<SavedPattern>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    set_aside: Vec<SavedPattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPattern {
    #[serde(flatten)]
    place: Place,
    trained_at: Tick,
    arcs: Vec<SavedArc>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedArc {
    #[serde(flatten)]
    name: ArcName,
    /// As the last lesson left it, before any drift.
    trained: Weight,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedChoice {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    name: ArcName,
    ends: Tick,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    no_choice: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRecent {
    #[serde(flatten)]
    played: SavedChoice,
    prompted: bool,
    counts_from: Tick,
}

/// Names the patterns of one state that have one condition. There is nearly always just one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Place {
    file: Symbol,
    state: StateId,
    condition: String,
}

/// Names an arc within its [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct ArcName {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    goto: StateId,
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
    place: Place,
    arc: SavedArc,
}

/// `b_at_c2, state 3, if BALL: play KICK; goto 4 (61%)`
impl fmt::Display for Unplaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, state, condition } = &self.place;
        write!(f, "{file}, state {state}, if {condition}: ")?;
        if let Some(action) = self.arc.name.action {
            write!(f, "play {action}; ")?;
        }
        write!(f, "goto {} ({}%)", self.arc.name.goto, self.arc.trained)
    }
}

impl Place {
    fn of(tables: &Tables, pattern: PatternId) -> Self {
        Self {
            file: tables.file(tables.file_of(pattern)).name,
            state: tables.state_of(pattern).id,
            condition: tables.pattern(pattern).condition.to_string(),
        }
    }

    fn is_loaded(&self, tables: &Tables) -> bool {
        tables.find(self.file.name()).is_some()
    }

    /// Its arcs in these tables, in order.
    fn arcs(&self, tables: &Tables) -> Vec<(ArcName, ArcId)> {
        let mut seen = HashMap::new();
        (tables.find(self.file.name()).into_iter())
            .flat_map(|file| tables.patterns_of(file))
            .filter(|&pattern| tables.state_of(pattern).id == self.state)
            .filter(|&pattern| tables.pattern(pattern).condition.to_string() == self.condition)
            .flat_map(|pattern| tables.arcs_of(pattern))
            .map(|(id, arc)| {
                let repeat =
                    seen.entry((arc.action, arc.target)).and_modify(|n| *n += 1).or_insert(0);
                (ArcName { action: arc.action, goto: arc.target, repeat: *repeat }, id)
            })
            .collect()
    }
}

impl SavedPattern {
    fn of(tables: &Tables, anchor: &Anchor<'_>) -> Self {
        let pattern = anchor.pattern;
        let (place, range) = (Place::of(tables, pattern), tables.arc_range(pattern));
        let arcs = (place.arcs(tables).into_iter())
            .filter(|&(_, id)| {
                range.contains(&id.index()) && tables.arc(id).instinct != Weight::ZERO
            })
            .map(|(name, id)| SavedArc { name, trained: anchor.weights[id.index() - range.start] })
            .collect();
        Self { place, trained_at: anchor.trained_at, arcs }
    }
}

impl SavedChoice {
    fn of(tables: &Tables, choice: Played) -> Option<Self> {
        let place = Place::of(tables, tables.pattern_of(choice.arc));
        let (name, _) = place.arcs(tables).into_iter().find(|&(_, id)| id == choice.arc)?;
        Some(Self { place, name, ends: choice.ends, no_choice: !choice.is_choice })
    }

    fn place_in(&self, tables: &Tables) -> Option<Played> {
        let (_, arc) = self.place.arcs(tables).into_iter().find(|&(name, _)| name == self.name)?;
        let (pattern, action) = (tables.pattern_of(arc), self.name.action?);
        let (file, is_choice) = (tables.file_of(pattern), !self.no_choice);
        Some(Played { file, pattern, arc, action, ends: self.ends, is_choice })
    }
}

impl Trainer {
    /// Everything that it knows, at the end of tick `now`.
    pub fn save(&self, tables: &Tables, now: Tick) -> SavedTraining {
        let save_choice = |choice| SavedChoice::of(tables, choice);
        let save_recent = |&Recent { played, is_prompted, counts_from }| {
            Some(SavedRecent { played: save_choice(played)?, prompted: is_prompted, counts_from })
        };
        let mut credit = self.credit.clone();
        credit.catch_up(self.clock.read(now));
        SavedTraining {
            tick: now,
            running_ticks: self.clock.read(now),
            power: self.power,
            prompted_choice: credit.candidates.prompted.and_then(save_choice),
            unprompted_choice: credit.candidates.unprompted.and_then(save_choice),
            recent_actions: credit.recent.iter().filter_map(save_recent).collect(),
            patterns: self.anchors.iter(tables).map(|it| SavedPattern::of(tables, &it)).collect(),
            set_aside: self.set_aside.clone(),
        }
    }

    /// Goes on from a save, with files that may have been edited since.
    ///
    /// Where a pattern has changed, its surviving arcs keep their proportions, within its new total.
    pub fn restore(
        tables: &Tables,
        settings: LearningSettings,
        learner: Learner,
        saved: &SavedTraining,
    ) -> (Self, Vec<Unplaced>) {
        let mut trainer = Self::new(tables, settings, learner, saved.tick);
        trainer.set_power(saved.power, saved.tick, saved.running_ticks);
        let place_choice = |choice: &Option<SavedChoice>| choice.as_ref()?.place_in(tables);
        trainer.credit.candidates = Candidates {
            prompted: place_choice(&saved.prompted_choice),
            unprompted: place_choice(&saved.unprompted_choice),
        };
        let place_recent = |&SavedRecent { ref played, prompted, counts_from }| {
            Some(Recent { played: played.place_in(tables)?, is_prompted: prompted, counts_from })
        };
        trainer.credit.recent = saved.recent_actions.iter().filter_map(place_recent).collect();
        let (returning, away): (Vec<_>, _) =
            saved.set_aside.iter().cloned().partition(|pattern| pattern.place.is_loaded(tables));
        trainer.set_aside = away;
        let unplaced = trainer.place(tables, saved.patterns.iter().chain(&returning));
        trainer.advance(tables, saved.tick);
        (trainer, unplaced)
    }

    /// Moves to the files of another personality. Weights stay with the files that stay. Those of
    /// the others are dropped at a new stage, and otherwise kept in case the personality returns.
    pub fn swap(
        &mut self,
        old: &Tables,
        new: &Tables,
        learner: Learner,
        new_stage: bool,
        now: Tick,
    ) {
        let mut saved = self.save(old, now);
        saved.set_aside.append(&mut saved.patterns);
        (*self, _) = Self::restore(new, self.settings, learner, &saved);
        if new_stage {
            self.set_aside.clear();
        }
    }

    fn place<'a>(
        &mut self,
        tables: &Tables,
        patterns: impl Iterator<Item = &'a SavedPattern>,
    ) -> Vec<Unplaced> {
        let (mut wanted, mut trained_at, mut unplaced) =
            (HashMap::new(), BTreeMap::new(), Vec::new());
        for saved in patterns {
            let ids: HashMap<ArcName, ArcId> = saved.place.arcs(tables).into_iter().collect();
            for arc in &saved.arcs {
                match ids.get(&arc.name).filter(|&&id| tables.arc(id).instinct != Weight::ZERO) {
                    Some(&id) => {
                        wanted.insert(id.index(), arc.trained);
                        trained_at.insert(tables.pattern_of(id), saved.trained_at);
                    }
                    None => {
                        unplaced.push(Unplaced { place: saved.place.clone(), arc: arc.clone() })
                    }
                }
            }
        }
        for (pattern, trained_at) in trained_at {
            let first = tables.arc_range(pattern).start;
            let weights = self
                .siblings(tables, pattern)
                .fit(&tables.pattern(pattern).arcs, |at| wanted.get(&(first + at)).copied());
            self.anchors.set(tables, Anchor { pattern, trained_at, weights: &weights });
        }
        unplaced
    }
}
