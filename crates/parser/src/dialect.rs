use std::sync::Arc;

use kennel_ir::{Scope, Trigger, Vocabulary};
use kennel_text::suggest;

use crate::Strictness;
use crate::tokens::is_blank;

/// How a file is read: how strictly, and with which words. The default is strict, with an AIBO's.
#[derive(Clone, Debug)]
pub struct Dialect {
    /// What becomes of a line that is not understood.
    pub strictness: Strictness,
    /// The levels that its guards may ask for, the families of events, and their spellings.
    pub vocabulary: Arc<Vocabulary>,
    /// Whether a name that is neither a known event nor nearly a level passes for a level, and any
    /// name for a value. This is for tools that do not run the file, and may not know its pack.
    pub takes_any_level: bool,
}

impl Default for Dialect {
    fn default() -> Self {
        Self::new(Strictness::Strict, kennel_behaviors::aibo().clone())
    }
}

impl Dialect {
    /// For the files of a pack with these words.
    pub fn new(strictness: Strictness, vocabulary: Arc<Vocabulary>) -> Self {
        Self { strictness, vocabulary, takes_any_level: false }
    }

    pub(crate) fn can_set(&self, name: &str) -> bool {
        self.takes_any_level || self.vocabulary.find_value(name).is_some()
    }

    pub(crate) fn nearest(&self, typed: &str) -> Option<&'static str> {
        suggest(typed, self.vocabulary.level_names().map(Trigger::name))
    }
}

impl Scope for Dialect {
    fn trigger(&self, text: &str) -> Option<Trigger> {
        let trigger: Trigger = text.replace(is_blank, " ").parse().ok()?;
        match trigger.event() {
            Some(event) => Some(self.vocabulary.spell(event).into()),
            None => self.vocabulary.word(trigger).map(|family| family.name),
        }
    }

    fn level(&self, word: &str) -> Option<Trigger> {
        let level: Trigger = word.parse().ok()?;
        let could_be = || {
            level.event().is_some_and(|event| !self.vocabulary.knows(event))
                && self.nearest(word).is_none()
        };
        (self.vocabulary.level_of(level).is_some() || (self.takes_any_level && could_be()))
            .then_some(level)
    }

    fn declares(&self, word: &str) -> bool {
        self.vocabulary.declares(word)
    }
}
