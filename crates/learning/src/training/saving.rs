//! Saving a trainer, and going on from a save.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use kennel_ir::{FileId, Tables, Tick, Weight};

use super::anchors::Anchor;
use super::credit::{Candidates, Recent};
use super::describe::Describer;
use super::learned::Learned;
use super::names::ArcNames;
use super::saved::{SavedChoice, SavedPattern, SavedRecent, SavedTraining, SavedWord};
use super::{LearningSettings, Trainer};

/// With more lookalikes than this, a file's weights do not follow their patterns to other states, so
/// that one lesson in a huge file does not put most of it into the dog file.
const MOST_LOOKALIKES: usize = 1000;

impl Trainer {
    /// Everything that it knows, at the end of tick `now`.
    pub fn save(&self, tables: &Tables, now: Tick) -> SavedTraining {
        let names = &mut ArcNames::new(tables);
        let mut credit = self.credit.clone();
        credit.catch_up(self.clock.read(now));
        let save_word = |(word, learned): &(_, Arc<Learned>)| SavedWord {
            word: *word,
            patterns: learned.save(tables),
            dormant: learned.shelf.dormant.clone(),
        };
        let save_recent =
            |names: &mut ArcNames, &Recent { played, is_prompted, counts_from }: &_| SavedRecent {
                played: names.save(played),
                prompted: is_prompted,
                counts_from,
            };
        SavedTraining {
            tick: now,
            running_ticks: self.clock.read(now),
            power: self.power,
            prompted_choice: credit.candidates.prompted.map(|played| names.save(played)),
            unprompted_choice: credit.candidates.unprompted.map(|played| names.save(played)),
            recent_actions: credit.recent.iter().map(|it| save_recent(names, it)).collect(),
            lured_cues: credit.lured_cues.iter().map(|it| save_recent(names, it)).collect(),
            cue: credit.cue.map(|played| names.save(played)),
            unanswered_unprompted: credit.unanswered[0].map(|played| names.save(played)),
            unanswered_prompted: credit.unanswered[1].map(|played| names.save(played)),
            heard: self.words.heard,
            words: self.words.taught.iter().map(save_word).collect(),
            patterns: self.own.save(tables),
            dormant: self.own.shelf.dormant.clone(),
        }
    }

    /// Goes on from a save, with files that may have been edited since. Each weight follows its arc,
    /// or is [set aside](Self::set_aside).
    ///
    /// Where a pattern's total has changed, its surviving arcs keep their proportions.
    pub fn restore(
        tables: &Tables,
        settings: LearningSettings,
        learning_percent: u32,
        saved: &SavedTraining,
    ) -> Self {
        let mut trainer = Self::new(tables, settings, learning_percent, saved.tick);
        trainer.set_power(saved.power, saved.tick, saved.running_ticks);
        let names = &mut ArcNames::new(tables);
        let mut restore = |choice: &Option<SavedChoice>| names.restore(choice.as_ref()?);
        trainer.credit.candidates = Candidates {
            prompted: restore(&saved.prompted_choice),
            unprompted: restore(&saved.unprompted_choice),
        };
        trainer.credit.cue = restore(&saved.cue);
        trainer.credit.unanswered =
            [&saved.unanswered_unprompted, &saved.unanswered_prompted].map(restore);
        let mut restore_recent = |&SavedRecent { ref played, prompted, counts_from }: &_| {
            Some(Recent { played: names.restore(played)?, is_prompted: prompted, counts_from })
        };
        trainer.credit.recent =
            saved.recent_actions.iter().filter_map(&mut restore_recent).collect();
        trainer.credit.lured_cues = saved.lured_cues.iter().filter_map(restore_recent).collect();

        trainer.own.restore(tables, names, &saved.patterns, &saved.dormant);
        for SavedWord { word, patterns, dormant } in &saved.words {
            let mut learned = Learned::new(tables, &settings);
            learned.restore(tables, names, patterns, dormant);
            trainer.words.taught.push((*word, learned.into()));
        }
        trainer.follow_words(tables);
        trainer.words.heard = saved.heard;
        trainer.advance(tables, saved.tick);
        trainer
    }

    /// Moves to the files of another personality. Weights stay with the files that stay, and those of
    /// the others are kept in case the personality returns.
    pub fn swap(&mut self, old: &Tables, new: &Tables, learning_percent: u32, now: Tick) {
        let mut saved = self.save(old, now);
        let was_run = |pattern: &mut SavedPattern| old.find(pattern.file.name()).is_some();
        saved.dormant.extend(saved.patterns.extract_if(.., was_run));
        for word in &mut saved.words {
            word.dormant.extend(word.patterns.extract_if(.., was_run));
        }
        *self = Self::restore(new, self.settings, learning_percent, &saved);
    }
}

impl Learned {
    fn save(&self, tables: &Tables) -> Vec<SavedPattern> {
        let mut anchors = vec![Vec::new(); tables.files().len()];
        for anchor in self.anchors.iter(tables) {
            anchors[tables.file_of(anchor.pattern).index()].push(anchor);
        }
        let mut unmatched = vec![Vec::new(); tables.files().len()];
        for pattern in &self.shelf.unmatched {
            if let Some(file) = tables.find(pattern.file.name()) {
                unmatched[file.index()].push(pattern);
            }
        }
        let mut saved = Vec::new();
        for (((file, _), anchors), unmatched) in tables.files().zip(anchors).zip(unmatched) {
            if !anchors.is_empty() || !unmatched.is_empty() {
                saved.extend(self.save_file(tables, file, &anchors, &unmatched));
            }
        }
        saved.extend_from_slice(&self.shelf.unmatched);
        saved
    }

    /// A file's trained patterns, and the lookalikes of those and of what is set aside.
    fn save_file(
        &self,
        tables: &Tables,
        file: FileId,
        anchors: &[Anchor<'_>],
        unmatched: &[&SavedPattern],
    ) -> Vec<SavedPattern> {
        let mut describer = Describer::new(tables, file);
        let mut saved = BTreeMap::new();
        for anchor in anchors {
            let pattern = describer.describe(anchor.pattern);
            saved.insert(anchor.pattern, self.with_training(pattern, anchor));
        }
        let trained = || saved.values().chain(unmatched.iter().copied());
        let mut lookalikes = describer.lookalikes(trained());
        let is_crowded = lookalikes.len() > MOST_LOOKALIKES;
        if is_crowded {
            let states = HashSet::<_>::from_iter(trained().map(|pattern| pattern.state));
            lookalikes.retain(|&id| states.contains(&tables.state_of(id).name));
        }
        for id in lookalikes {
            saved.entry(id).or_insert_with(|| describer.describe(id));
        }
        saved.values_mut().filter(|_| is_crowded).for_each(|pattern| pattern.state_digests = None);
        saved.into_values().collect()
    }

    pub(super) fn with_training(
        &self,
        mut pattern: SavedPattern,
        anchor: &Anchor<'_>,
    ) -> SavedPattern {
        let refitted = self.shelf.refitted.get(&anchor.pattern);
        let untouched = refitted.filter(|refitted| refitted.fitted == anchor.weights);
        for (at, arc) in pattern.arcs.iter_mut().enumerate() {
            let weight =
                untouched.map_or(Some(anchor.weights[at]), |refitted| refitted.learned[at]);
            arc.trained = weight.filter(|_| arc.instinct != Some(Weight::ZERO));
        }
        pattern.arcs.extend(refitted.iter().flat_map(|refitted| refitted.unmatched.arcs.clone()));
        SavedPattern { trained_at: Some(anchor.trained_at), ..pattern }
    }

    fn restore(
        &mut self,
        tables: &Tables,
        names: &mut ArcNames<'_>,
        patterns: &[SavedPattern],
        dormant: &[SavedPattern],
    ) {
        let shelf = Arc::make_mut(&mut self.shelf);
        let mut by_file = vec![Vec::new(); tables.files().len()];
        for (patterns, away) in [(patterns, &mut shelf.unmatched), (dormant, &mut shelf.dormant)] {
            for pattern in patterns {
                match tables.find(pattern.file.name()) {
                    Some(file) => by_file[file.index()].push(pattern),
                    None => away.push(pattern.clone()),
                }
            }
        }
        for (file, patterns) in (0..).map(FileId).zip(by_file).filter(|(_, all)| !all.is_empty()) {
            self.place_file(tables, file, names, patterns);
        }
    }
}
