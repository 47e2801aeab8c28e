use std::collections::BTreeSet;

use crate::{EventKind, EventName, Trigger, suggest};

/// Says whether an event is known, and else what was meant.
///
/// The built-in vocabulary is always known. To it are added the events that the files wait for, and
/// those that a pack declares or raises.
///
/// ```
/// use kennel_ir::{KnownEvents, Trigger};
///
/// let known = KnownEvents::from_iter(["WHISTLE".parse::<Trigger>()?]);
/// assert!(known.knows("whistle(high)".parse()?) && !known.knows("WISTLE".parse()?));
/// assert_eq!(known.meant("wistle"), Some("WHISTLE"));
/// # Ok::<(), kennel_ir::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownEvents {
    /// Canonical spellings, with their arguments.
    added: BTreeSet<&'static str>,
}

impl KnownEvents {
    /// Whether an event is in the vocabulary, is a sound command, or was added.
    pub fn knows(&self, event: EventName) -> bool {
        event.kind() != EventKind::Other || self.was_added(event)
    }

    /// The same, but a sound command has to have been added too. For an event that a person sends on
    /// purpose, where a command that nothing waits for is most likely a slip.
    pub fn expects(&self, event: EventName) -> bool {
        match event.kind() {
            EventKind::SoundCommand => {
                self.was_added(event) || self.added.contains(Trigger::AnySoundCommand.name())
            }
            _ => self.knows(event),
        }
    }

    /// Whether a word is the name of a known event, arguments aside. It interns nothing.
    pub fn knows_word(&self, word: &str) -> bool {
        let base = word.split('(').next().unwrap_or(word).trim().to_uppercase();
        base.parse::<EventKind>().is_ok()
            || base.starts_with("SCMD_")
            || self.added.contains(&*base)
    }

    /// Whether a known event can match a pattern that waits for `trigger`.
    pub fn can_meet(&self, trigger: Trigger) -> bool {
        let Trigger::Event(name) = trigger else { return true };
        let opening = format!("{name}(");
        let mut following = self.added.range::<str, _>((
            std::ops::Bound::Included(opening.as_str()),
            std::ops::Bound::Unbounded,
        ));
        self.knows(name) || following.next().is_some_and(|it| it.starts_with(&opening))
    }

    /// The added names, then the vocabulary, each once: for completion.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let vocabulary = EventKind::NAMED.iter().map(|kind| kind.name());
        let added = self.added.iter().copied().filter(|name| !name.ends_with('*'));
        added.chain(vocabulary.filter(|name| !self.added.contains(name)))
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

    fn was_added(&self, event: EventName) -> bool {
        self.added.contains(event.name()) || self.added.contains(event.base())
    }
}

impl Extend<Trigger> for KnownEvents {
    fn extend<I: IntoIterator<Item = Trigger>>(&mut self, triggers: I) {
        self.added.extend(triggers.into_iter().map(Trigger::name));
    }
}

impl FromIterator<Trigger> for KnownEvents {
    fn from_iter<I: IntoIterator<Item = Trigger>>(triggers: I) -> Self {
        Self { added: triggers.into_iter().map(Trigger::name).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_and_commands() {
        let triggers =
            ["DOOR(OPEN)", "WHISTLE", "SCMD_SIT"].map(|it| it.parse::<Trigger>().unwrap());
        let known = KnownEvents::from_iter(triggers);
        for (text, knows, expects, can_meet) in [
            ("PAT", true, true, true),
            ("DOOR", false, false, true),
            ("DOOR(OPEN)", true, true, true),
            ("DOOR(SHUT)", false, false, false),
            ("WHISTLE(2)", true, true, true),
            ("SCMD_SIT", true, true, true),
            ("SCMD_SIR", true, false, true),
            ("DOO", false, false, false),
        ] {
            let event = text.parse().unwrap();
            let found =
                (known.knows(event), known.expects(event), known.can_meet(Trigger::Event(event)));
            assert_eq!(found, (knows, expects, can_meet), "{text}");
        }
        let meant = ["dor", "SCMD_SIR", "PATT(1)", "zebra"].map(|typed| known.meant(typed));
        assert_eq!(meant, [Some("DOOR(OPEN)"), Some("SCMD_SIT"), Some("PAT"), None]);
    }
}
