//! The weights that a pattern such as `if WORD(*)` keeps for each argument.
//!
//! The engine knows one array of weights. So in the pet's own, such a pattern's place holds a copy of
//! the weights of the word that was heard last.

use std::sync::Arc;

use kennel_ir::{EventName, PatternId, Tables, Weight};

use super::Trainer;
use super::learned::Learned;
use super::saved::SavedPattern;
use super::set_aside::SetAsideReason;

#[derive(Clone, Debug)]
pub(super) struct Words {
    /// Those that are written with `(*)`, in order.
    patterns: Arc<[PatternId]>,
    pub(super) heard: Option<EventName>,
    /// The one that was taught longest ago is first.
    pub(super) taught: Vec<(EventName, Arc<Learned>)>,
}

impl Words {
    pub(super) fn new(tables: &Tables) -> Self {
        let is_per_word = |&id: &PatternId| tables.pattern(id).condition.is_per_argument();
        let patterns = tables.patterns().filter(is_per_word).collect();
        Self { patterns, heard: None, taught: Vec::new() }
    }

    #[inline]
    pub(super) fn has(&self, pattern: PatternId) -> bool {
        self.patterns.binary_search(&pattern).is_ok()
    }

    pub(super) fn position(&self, word: EventName) -> Option<usize> {
        self.taught.iter().position(|&(known, _)| known == word)
    }
}

/// The pattern that takes `word` by name, ahead of one that keeps weights for it.
pub(super) fn pattern_naming(
    tables: &Tables,
    word: EventName,
    general: PatternId,
) -> Option<PatternId> {
    let (state, general_condition) = (tables.state_of(general), &tables.pattern(general).condition);
    let is_beside = |&id: &PatternId| std::ptr::eq(tables.state_of(id), state);
    let above = (0..general.0).rev().map(PatternId).take_while(is_beside);
    let takes = |&id: &PatternId| {
        let condition = &tables.pattern(id).condition;
        !condition.is_per_argument()
            && condition.triggers().any(|trigger| trigger == word.into())
            && condition.guards.iter().all(|guard| general_condition.guards.contains(guard))
    };
    above.filter(takes).last().filter(|_| general_condition.keeps_weights_for(word))
}

impl Trainer {
    /// Moves a word's weights to a pattern that has come to name it, as `--learned-out` writes one,
    /// and back when that pattern is gone.
    pub(super) fn follow_words(&mut self, tables: &Tables) {
        let Self { own, words: Words { patterns, taught, .. }, settings, .. } = self;
        for (word, learned) in taught.iter_mut() {
            let learned = Arc::make_mut(learned);
            for &general in patterns.iter() {
                if let Some(named) = pattern_naming(tables, *word, general)
                    && let Some(old) = learned.take(tables, general)
                    && !own.adopt(tables, named, &old)
                {
                    learned.place(
                        tables,
                        general,
                        &old,
                        vec![Err(SetAsideReason::Unclear); old.arcs.len()],
                    );
                }
            }
        }
        let mut goes_back = |old: &SavedPattern| {
            let word = old.trigger().parse().ok().filter(|word: &EventName| word.has_argument())?;
            let general = patterns.iter().copied().find(|&id| {
                (tables.file(tables.file_of(id)).name, tables.state_of(id).name)
                    == (old.file, old.state)
                    && tables.pattern(id).condition.keeps_weights_for(word)
                    && pattern_naming(tables, word, id).is_none()
                    && !old.trigger().ends_with("(*)")
            })?;
            let at = taught.iter().position(|&(known, _)| known == word).unwrap_or_else(|| {
                taught.push((word, Learned::new(tables, settings).into()));
                taught.len() - 1
            });
            Arc::make_mut(&mut taught[at].1).adopt(tables, general, old).then_some(())
        };
        let is_gone = |old: &SavedPattern| old.set_aside == Some(SetAsideReason::Gone);
        Arc::make_mut(&mut own.shelf)
            .unmatched
            .retain(|old| !is_gone(old) || goes_back(old).is_none());
        taught.retain(|(_, learned)| {
            learned.anchors.iter(tables).next().is_some()
                || !(learned.shelf.unmatched.is_empty() && learned.shelf.dormant.is_empty())
        });
    }

    /// Notes an event that the files are about to be offered, so that they draw with its weights.
    #[inline]
    pub fn hear(&mut self, tables: &Tables, event: EventName) {
        if !self.words.patterns.is_empty() {
            self.hear_word(tables, event);
        }
    }

    fn hear_word(&mut self, tables: &Tables, event: EventName) {
        let takes = |&id: &PatternId| tables.pattern(id).condition.keeps_weights_for(event);
        if self.words.patterns.iter().any(takes) && self.words.heard != Some(event) {
            self.words.heard = Some(event);
            self.copy_heard(tables);
        }
    }

    /// Each word that has been taught, with the weights that `WORD(*)` patterns have for it.
    pub fn words(&self) -> impl Iterator<Item = (EventName, &[Weight])> {
        self.words.taught.iter().map(|(word, learned)| (*word, &*learned.weights))
    }

    /// Its [`weights`](Self::weights), but with those of no word.
    pub fn wordless_weights(&self, tables: &Tables) -> Vec<Weight> {
        let mut weights = self.own.weights.clone();
        for (id, arc) in self.words.patterns.iter().flat_map(|&pattern| tables.arcs_of(pattern)) {
            weights[id.index()] = arc.weight();
        }
        weights
    }

    pub(super) fn copy_heard(&mut self, tables: &Tables) {
        let Words { patterns, heard, taught } = &self.words;
        let learned = taught.iter().find(|(word, _)| Some(*word) == *heard);
        for (id, arc) in patterns.iter().flat_map(|&pattern| tables.arcs_of(pattern)) {
            self.own.weights[id.index()] =
                learned.map_or(arc.weight(), |(_, learned)| learned.weights[id.index()]);
        }
        self.revision += 1;
    }

    /// The word whose weights `WORD(*)` patterns have now.
    pub fn heard(&self) -> Option<EventName> {
        self.words.heard
    }

    /// The weights of a word that is being taught. Of those that have learned least, the oldest makes
    /// room for a new one, so that stray words push out none that is well known.
    pub(super) fn word_to_teach(&mut self, tables: &Tables, word: EventName) -> &mut Learned {
        let known = self.words.position(word).map(|at| self.words.taught.remove(at));
        let Words { patterns, taught, .. } = &mut self.words;
        let learned_by = |learned: &Learned| -> u32 {
            let arcs = patterns.iter().flat_map(|&pattern| tables.arcs_of(pattern));
            arcs.map(|(id, arc)| learned.weights[id.index()].0.abs_diff(arc.weight().0))
                .max()
                .unwrap_or(0)
        };
        while taught.len() >= self.settings.most_words.get().into()
            && let Some(least) = (0..taught.len()).min_by_key(|&at| learned_by(&taught[at].1))
        {
            taught.remove(least);
        }
        taught.push(known.unwrap_or_else(|| (word, Learned::new(tables, &self.settings).into())));
        let last = taught.len() - 1;
        Arc::make_mut(&mut taught[last].1)
    }

    /// The pet's own weights, and then each word's.
    pub(super) fn all_learned(&self) -> impl Iterator<Item = &Learned> {
        std::iter::once(&self.own).chain(self.words.taught.iter().map(|(_, learned)| &**learned))
    }

    pub(super) fn all_learned_mut(&mut self) -> impl Iterator<Item = &mut Learned> {
        let words = self.words.taught.iter_mut().map(|(_, learned)| Arc::make_mut(learned));
        std::iter::once(&mut self.own).chain(words)
    }
}
