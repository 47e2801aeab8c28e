//! All that the reader knows of the pet that a log is for.

use kennel_ir::{
    Action, Event, EventKind, EventName, KnownEvents, Level, NamePattern, TouchLimits,
};

/// Which names are events and which are actions, and which events end each other. The default
/// knows AIBO's events, and no actions.
#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    /// Any other name gets a warning.
    pub events: KnownEvents,
    /// A pet's own levels: pairs of events, each of which ends the other.
    pub opposites: Vec<(EventName, EventName)>,
    /// What the loaded files play. Such a name, if it is no event, is an observation.
    pub actions: Vec<Action>,
    /// Whether every name that is no event is an observation, as when there is no table yet.
    pub plays_anything: bool,
    /// The fields that the loaded files' guards read.
    pub guarded_fields: Vec<&'static str>,
    /// The gauges that those guards read, each of which hides a field of its name.
    pub guarded_gauges: Vec<&'static str>,
    /// How raw `TOUCH ms=N` presses are classified.
    pub touch: TouchLimits,
}

impl Lexicon {
    pub(crate) fn is_event(&self, name: EventName) -> bool {
        self.events.knows(name)
    }

    /// Arguments do not count. It interns nothing.
    pub(crate) fn is_event_word(&self, word: &str) -> bool {
        self.events.knows_word(word)
    }

    /// Whether a name is one of a fixed few, which need not be counted.
    pub(crate) fn is_fixed_word(&self, word: &str) -> bool {
        word.parse::<EventKind>().is_ok()
    }

    /// The event that an unknown name was most likely meant for.
    pub(crate) fn meant(&self, name: EventName) -> Option<&'static str> {
        self.events.meant(name.base())
    }

    pub(crate) fn plays(&self, name: &str) -> bool {
        let pattern = NamePattern::new(name);
        self.plays_anything || self.actions.iter().any(|action| pattern.matches(action.name()))
    }

    /// The event that ends the level which `name` sets.
    pub(crate) fn opposite(&self, name: EventName) -> Option<EventName> {
        let own = self.opposites.iter().find_map(|&(one, other)| {
            (name == one).then_some(other).or((name == other).then_some(one))
        });
        own.or_else(|| Level::opposite(name.kind()).map(EventName::of))
    }

    /// Whether this is a raw press, which its length turns into another event.
    pub(crate) fn is_press(&self, name: EventName) -> bool {
        name.kind() == EventKind::Touch
    }

    pub(crate) fn classify(&self, press: &mut Event) {
        self.touch.classify(press);
    }
}
