use std::{fmt, str};

use crate::event_name::canonical;
use crate::{EventName, Guard, ParseError, Symbol};

/// What a pattern waits for: an event, or a family of them such as `WORD_*`. Without an argument,
/// a name takes its event with any argument or none. [`Vocabulary::matches`](crate::Vocabulary::matches) knows the families.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Trigger(pub(crate) EventName);

impl Trigger {
    /// A trigger that is written in the program.
    ///
    /// # Panics
    ///
    /// If the text is no trigger. For a user's text, use `parse`.
    pub fn new(text: &'static str) -> Self {
        text.parse().expect("this is a trigger")
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    /// The same, interned.
    pub fn symbol(self) -> Symbol {
        self.0.symbol()
    }

    /// What stands before its `*`, if it has one.
    pub fn prefix(self) -> Option<&'static str> {
        self.name().strip_suffix('*')
    }

    /// The event of the same name, unless it has a `*`.
    pub fn event(self) -> Option<EventName> {
        self.prefix().is_none().then_some(self.0)
    }

    /// The same without its argument.
    pub fn base(self) -> Self {
        Self(self.0.base())
    }

    /// The `system(N)` that it is, if it is one.
    pub fn system(self) -> Option<EventName> {
        self.0.is_system().then_some(self.0)
    }

    /// Whether it takes `event` by name, families aside.
    pub fn names(self, event: EventName) -> bool {
        self.0 == event || self.0 == event.base()
    }
}

impl From<EventName> for Trigger {
    fn from(event: EventName) -> Self {
        Self(event)
    }
}

impl str::FromStr for Trigger {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.trim().strip_suffix("_*").map(canonical) {
            Some(Ok((stem, base))) if base == stem.len() => {
                Ok(Self(EventName::plain(Symbol::new(&format!("{stem}_*")))))
            }
            _ => text.parse().map(Self),
        }
    }
}

impl fmt::Debug for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

display_as_name!(Trigger);
serde_as_text!(Trigger);

/// What stands between `if` and `then`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// The events that it waits for.
    pub trigger: Trigger,
    /// What must hold as well.
    pub guards: Vec<Guard>,
}

impl From<Trigger> for Condition {
    fn from(trigger: Trigger) -> Self {
        Self { trigger, guards: Vec::new() }
    }
}

/// The canonical text, guards included.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.trigger.name())?;
        self.guards.iter().try_for_each(|guard| write!(f, " and {guard}"))
    }
}

/// Reads `EVENT and GUARD and GUARD`.
impl str::FromStr for Condition {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let words = Vec::from_iter(text.split_whitespace());
        let mut parts =
            words.split(|word| word.eq_ignore_ascii_case("and")).map(|part| part.join(" "));
        let refuse = |_| ParseError::new(text, "an event, such as DONE, or DONE and trust > 60");
        let trigger = parts.next().unwrap_or_default().parse().map_err(refuse)?;
        Ok(Self { trigger, guards: parts.map(|guard| guard.parse()).collect::<Result<_, _>>()? })
    }
}

serde_as_text!(Condition);
