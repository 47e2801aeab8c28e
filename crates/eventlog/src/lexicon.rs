//! All that the reader knows of the pet that a log is for.

use std::sync::Arc;

use kennel_ir::{Action, Event, EventName, NamePattern, Standing, Vocabulary};

/// Which names are events and which are actions, and which events end each other. The default
/// knows AIBO's events, and no actions.
#[derive(Clone, Debug)]
pub struct Lexicon {
    /// The pet's events. Any other name gets a warning.
    pub vocabulary: Arc<Vocabulary>,
    /// What the loaded files play. Such a name, if it is no event, is an observation.
    pub actions: Vec<Action>,
    /// Whether a name that is no event and no rule's target is an observation, as when there is no
    /// table yet. That does not hold for [sessions](crate::Session) that mark their actions.
    pub plays_anything: bool,
    /// The fields that the loaded files' guards read.
    pub guarded_fields: Vec<&'static str>,
    /// The gauges that those guards read, each of which hides a field of its name.
    pub guarded_gauges: Vec<&'static str>,
}

impl Default for Lexicon {
    fn default() -> Self {
        Self {
            vocabulary: kennel_behaviors::aibo().clone(),
            actions: Vec::new(),
            plays_anything: false,
            guarded_fields: Vec::new(),
            guarded_gauges: Vec::new(),
        }
    }
}

impl Lexicon {
    /// Whether a name is one of a fixed few, which need not be counted.
    pub(crate) fn is_fixed_word(&self, word: &str) -> bool {
        self.vocabulary
            .events()
            .iter()
            .take_while(|known| known.standing == Standing::Inherited)
            .any(|known| known.name.name().eq_ignore_ascii_case(word))
    }

    pub(crate) fn plays(&self, name: &str) -> bool {
        let pattern = NamePattern::new(name);
        self.plays_anything || self.actions.iter().any(|action| pattern.matches(action.name()))
    }

    /// Whether this is a raw press, which its length turns into another event.
    pub(crate) fn is_press(&self, name: EventName) -> bool {
        !self.vocabulary.event(name).split_at.is_empty()
            && self.vocabulary.event(name).fields.first().is_some_and(|field| field.name() == "ms")
    }

    /// Whether this is the member of a level that holds at the start, and between bouts.
    pub(crate) fn is_resting(&self, name: EventName) -> bool {
        self.vocabulary.first_levels().events(&self.vocabulary).any(|first| first == name)
    }

    pub(crate) fn classify(&self, press: &mut Event) {
        press.name = self.vocabulary.true_name(press).unwrap_or(press.name);
    }
}
