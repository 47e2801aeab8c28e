//! Saving a trainer, and going on from a save.

use std::collections::{BTreeMap, HashMap};

use kennel_ir::{Tables, Tick, Weight};

use super::anchors::Anchor;
use super::credit::{Candidates, Recent};
use super::saved::{ArcNames, SavedChoice, SavedPattern, SavedRecent, SavedTraining, Unplaced};
use super::{Learner, LearningSettings, Trainer};

impl Trainer {
    /// Everything that it knows, at the end of tick `now`.
    pub fn save(&self, tables: &Tables, now: Tick) -> SavedTraining {
        let names = &mut ArcNames::new(tables);
        let mut credit = self.credit.clone();
        credit.catch_up(self.clock.read(now));
        SavedTraining {
            tick: now,
            running_ticks: self.clock.read(now),
            power: self.power,
            prompted_choice: credit.candidates.prompted.map(|it| SavedChoice::of(names, it)),
            unprompted_choice: credit.candidates.unprompted.map(|it| SavedChoice::of(names, it)),
            recent_actions: (credit.recent.iter())
                .map(|&Recent { played, is_prompted, counts_from }| SavedRecent {
                    played: SavedChoice::of(names, played),
                    prompted: is_prompted,
                    counts_from,
                })
                .collect(),
            patterns: self.anchors.iter(tables).map(|it| SavedPattern::of(names, &it)).collect(),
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
        let names = &mut ArcNames::new(tables);
        let mut place_choice = |choice: &Option<SavedChoice>| choice.as_ref()?.place_in(names);
        trainer.credit.candidates = Candidates {
            prompted: place_choice(&saved.prompted_choice),
            unprompted: place_choice(&saved.unprompted_choice),
        };
        let place_recent = |&SavedRecent { ref played, prompted, counts_from }| {
            Some(Recent { played: played.place_in(names)?, is_prompted: prompted, counts_from })
        };
        trainer.credit.recent = saved.recent_actions.iter().filter_map(place_recent).collect();
        let (returning, away): (Vec<_>, _) =
            saved.set_aside.iter().cloned().partition(|pattern| pattern.place.is_loaded(tables));
        trainer.set_aside = away;
        let unplaced = trainer.place(names, saved.patterns.iter().chain(&returning));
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
        let feedback = self.teachers.take();
        (*self, _) = Self::restore(new, self.settings, learner, &saved);
        self.teachers = feedback;
        if new_stage {
            self.set_aside.clear();
        }
    }

    fn place<'a>(
        &mut self,
        names: &mut ArcNames<'_>,
        patterns: impl Iterator<Item = &'a SavedPattern>,
    ) -> Vec<Unplaced> {
        let tables = names.tables;
        let (mut wanted, mut trained_at, mut unplaced) =
            (HashMap::new(), BTreeMap::new(), Vec::new());
        for saved in patterns {
            for arc in &saved.arcs {
                match names
                    .find(&saved.place, arc.name)
                    .filter(|&id| tables.arc(id).instinct != Weight::ZERO)
                {
                    Some(id) => {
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
