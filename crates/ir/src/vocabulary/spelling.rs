//! Telling a slip from an event.

use super::{EventId, Standing, Vocabulary};
use crate::event_name::canonical;
use crate::{EventName, Symbol, Trigger, suggest};

impl Vocabulary {
    /// Whether it has a word for an event, or for its family.
    pub fn knows(&self, event: EventName) -> bool {
        self.event_id(event) != EventId::UNKNOWN
    }

    /// Whether it is a `system(N)`, and the pet has not declared that name as its own.
    pub fn is_undeciphered(&self, name: EventName) -> bool {
        let word = self.word(name.base().into());
        name.is_system() && word.is_none_or(|word| word.standing != Standing::Declared)
    }

    /// The same, but a member of an open family must also be declared or used. For an event that a
    /// person sends on purpose, where a command that nothing waits for is most likely a slip.
    pub fn expects(&self, event: EventName) -> bool {
        let word = self.event(event);
        let is_used = |trigger| self.word(trigger).is_some_and(|word| word.is_used);
        let is_open = self.open_families.iter().any(|(prefix, _)| event.name().starts_with(prefix));
        self.knows(event)
            && (!is_open || word.standing == Standing::Declared || word.triggers().any(is_used))
    }

    /// Whether some text is the name of a known event, arguments aside. It interns nothing.
    pub fn knows_text(&self, text: &str) -> bool {
        canonical(text.split('(').next().unwrap_or(text)).is_ok_and(|(base, _)| {
            Symbol::lookup(&base).is_some_and(|base| self.event_ids.get(base).is_some())
                || self.open_families.iter().any(|(prefix, _)| base.starts_with(prefix))
        })
    }

    /// Whether a known event can match a pattern that waits for `trigger`.
    pub fn can_meet(&self, trigger: Trigger) -> bool {
        !self.matched_by(trigger).is_empty()
            || trigger.is_comparison()
            || trigger.event().is_some_and(|event| self.knows(event))
    }

    /// The names that a log can have, the pet's own first: for completion.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let words = |is_own: bool| {
            let all = self.events().iter().filter(|word| word.name.event().is_some());
            all.filter(move |word| (word.is_used || word.standing != Standing::Inherited) == is_own)
        };
        words(true).chain(words(false)).map(|word| word.name.name())
    }

    /// The known name that `typed` most likely meant, if any is close. Arguments do not count.
    pub fn meant(&self, typed: &str) -> Option<&'static str> {
        fn base(name: &str) -> &str {
            name.split_once('(').map_or(name, |(base, _)| base)
        }
        let meant = suggest(base(typed), self.names().map(base))?;
        self.names().find(|&name| name == meant).or(self.names().find(|name| base(name) == meant))
    }

    /// The hint that names what [`meant`](Self::meant) finds.
    pub fn hint(&self, typed: &str) -> Option<String> {
        self.meant(typed).map(|meant| format!("did you mean `{meant}`?"))
    }
}
