use std::{fmt, str};

use crate::{EventKind, ParseError, Symbol};

/// An event's name with its argument, in canonical spelling: `PAT`, `TRACKING(BALL)`, `system(3)`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventName {
    text: Symbol,
    kind: EventKind,
    has_argument: bool,
}

impl EventName {
    /// The event of this kind, without an argument. Meant for the kinds in [`EventKind::NAMED`].
    #[inline]
    pub const fn of(kind: EventKind) -> Self {
        Self { text: Symbol::at(kind as usize), kind, has_argument: false }
    }

    /// A host's order as a log carries it: `finish` becomes `[finish]`. No sensor can have such a name.
    pub fn directive(order: &str) -> Self {
        let text = Symbol::new(&format!("[{order}]"));
        Self { text, kind: EventKind::Directive, has_argument: false }
    }

    /// The order, if this is a [`directive`](Self::directive).
    pub fn as_directive(self) -> Option<&'static str> {
        let is_directive = self.kind == EventKind::Directive;
        is_directive.then(|| self.name().strip_prefix('[')?.strip_suffix(']'))?
    }

    /// What kind of event this is.
    #[inline]
    pub fn kind(self) -> EventKind {
        self.kind
    }

    /// The whole canonical text, interned.
    #[inline]
    pub fn symbol(self) -> Symbol {
        self.text
    }

    /// The whole canonical text.
    #[inline]
    pub fn name(self) -> &'static str {
        self.text.name()
    }

    /// The text before the parentheses.
    pub fn base(self) -> &'static str {
        self.name().split_once('(').map_or(self.name(), |(base, _)| base)
    }

    /// Whether there are parentheses.
    #[inline]
    pub fn has_argument(self) -> bool {
        self.has_argument
    }

    /// Reads a name without interning it. `None` if it is no event name, or one that no table, pack
    /// or log of this process has held.
    pub fn lookup(text: &str) -> Option<Self> {
        let (canonical, kind) = Self::canonical(text).ok()?;
        Some(Self {
            text: Symbol::lookup(&canonical)?,
            kind,
            has_argument: canonical.ends_with(')'),
        })
    }

    fn canonical(text: &str) -> Result<(String, EventKind), ParseError> {
        let refuse = || ParseError::new(text, "an event name, such as PAT or TRACKING(BALL)");
        let upper = text.trim().to_uppercase();
        let (base, argument) = match upper.split_once('(') {
            Some((base, rest)) => (base.trim_end(), rest.strip_suffix(')').ok_or_else(refuse)?),
            None => (upper.as_str(), ""),
        };
        let splits_a_line =
            |c: char| c.is_whitespace() || c.is_control() || "()[]=;#*,\"".contains(c);
        let ends_an_argument = |c: char| c == '(' || c == ')' || (c.is_control() && c != '\t');
        if base.is_empty() || base.contains(splits_a_line) || argument.contains(ends_an_argument) {
            return Err(refuse());
        }
        let (kind, base) = match base.parse::<EventKind>() {
            Ok(kind) => (kind, kind.name()),
            Err(_) if base == "MOVE_OBJECT" => (EventKind::MoveObj, EventKind::MoveObj.name()),
            Err(_) if base.starts_with("SCMD_") => (EventKind::SoundCommand, base),
            Err(_) => (EventKind::Other, base),
        };
        let tidy = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
        let argument = argument.split(',').map(tidy).collect::<Vec<_>>().join(",");
        Ok((
            if argument.is_empty() { base.to_owned() } else { format!("{base}({argument})") },
            kind,
        ))
    }
}

impl str::FromStr for EventName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (canonical, kind) = Self::canonical(text)?;
        Ok(Self { text: Symbol::new(&canonical), kind, has_argument: canonical.ends_with(')') })
    }
}

impl fmt::Debug for EventName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

display_as_name!(EventName);
serde_as_text!(EventName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_event_are_equal() {
        for (written, canonical, kind) in [
            ("pat", "PAT", EventKind::Pat),
            ("Move_Object", "MOVE_OBJ", EventKind::MoveObj),
            ("tracking ( ball , 2 )", "TRACKING(BALL,2)", EventKind::Tracking),
            ("SYSTEM(3)", "system(3)", EventKind::System),
            ("BALL()", "BALL", EventKind::Ball),
            ("scmd_sit", "SCMD_SIT", EventKind::SoundCommand),
            ("head_touch", "HEAD_TOUCH", EventKind::Other),
        ] {
            let name: EventName = written.parse().unwrap();
            assert_eq!((name.name(), name.kind()), (canonical, kind));
            assert_eq!(canonical.parse(), Ok(name));
        }
    }

    #[test]
    fn looking_up_interns_nothing() {
        assert_eq!(EventName::lookup("never_met(1)"), None);
        assert_eq!(Symbol::lookup("NEVER_MET(1)"), None);
        let name = "NEVER_MET(1)".parse().ok();
        assert!(name.is_some() && EventName::lookup("never_met( 1 )") == name);
    }

    #[test]
    fn constants_equal_parsed_names() {
        for &kind in EventKind::NAMED {
            assert_eq!(kind.name().parse(), Ok(EventName::of(kind)));
        }
    }

    #[test]
    fn what_could_not_be_written_in_a_log_is_refused() {
        for text in ["", "A B", "BALL(", "BALL(x))", "(x)", "SCMD_*", "*", "a=1", "P\u{1b}T"] {
            assert!(text.parse::<EventName>().is_err(), "{text}");
        }
    }
}
