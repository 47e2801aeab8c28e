use std::str;

use unicode_normalization::UnicodeNormalization;

use crate::{ParseError, Symbol};

/// The names that are interned before all others, in the order of the constants below.
pub(crate) const CONSTANT_NAMES: [&str; 7] =
    ["*", "DONE", "TIMEOVER", "INTERRUPTED", "system", "[]", "FAILED"];

/// An event's name with its argument, in canonical spelling: `CORN`, `WHISTLE(HIGH)`, `system(3)`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventName {
    text: Symbol,
    /// The text before the parentheses.
    base: Symbol,
}

/// No sensor can have this name.
impl Default for EventName {
    fn default() -> Self {
        Self::plain(Symbol::at(0))
    }
}

impl EventName {
    /// A file's action has ended.
    pub const DONE: Self = Self::plain(Symbol::at(1));
    /// A state's timeout has passed.
    pub const TIMEOVER: Self = Self::plain(Symbol::at(2));
    /// A file's action has lost the body.
    pub const INTERRUPTED: Self = Self::plain(Symbol::at(3));
    /// The host could not play a file's action.
    pub const FAILED: Self = Self::plain(Symbol::at(6));
    /// The undeciphered conditions, which their arguments tell apart.
    pub const SYSTEM: Self = Self::plain(Symbol::at(4));
    const ORDER: Symbol = Symbol::at(5);

    pub(crate) const fn plain(text: Symbol) -> Self {
        Self { text, base: text }
    }

    /// A name that is written in the program.
    ///
    /// # Panics
    ///
    /// If the text is no event's name. For a user's text, use `parse`.
    pub fn new(text: &'static str) -> Self {
        text.parse().expect("this is an event's name")
    }

    /// How a host's order is shown among events: `[finish]`. No sensor can have such a name.
    pub fn of_order(order: &str) -> Self {
        Self { text: Symbol::new(&format!("[{order}]")), base: Self::ORDER }
    }

    /// Whether it is [that of an order](Self::of_order).
    pub fn is_order(self) -> bool {
        self.base == Self::ORDER
    }

    /// The whole canonical text, interned.
    pub fn symbol(self) -> Symbol {
        self.text
    }

    /// The whole canonical text.
    pub fn name(self) -> &'static str {
        self.text.name()
    }

    /// The same event without its argument.
    pub fn base(self) -> Self {
        Self::plain(self.base)
    }

    /// Whether there are parentheses.
    pub fn has_argument(self) -> bool {
        self.text != self.base
    }

    /// Whether it is a `system(N)`.
    pub fn is_system(self) -> bool {
        self.base == Self::SYSTEM.base
    }

    /// The same argument after another name.
    pub(crate) fn renamed(self, base: Self) -> Self {
        let argument = &self.name()[self.base.name().len()..];
        Self { text: Symbol::new(&format!("{base}{argument}")), base: base.text }
    }
}

/// In capitals, and with accents in one form: `ä` is one character on some systems, and two on others.
pub fn folded(text: &str) -> String {
    let upper = text.to_uppercase();
    if upper.is_ascii() { upper } else { upper.nfc().collect() }
}

/// The canonical text, and the length of its base.
pub(crate) fn canonical(text: &str) -> Result<(String, usize), ParseError> {
    let refuse = || ParseError::new(text, "an event name, such as WHISTLE or DOOR(OPEN)");
    let upper = folded(text.trim());
    let (base, argument) = match upper.split_once('(') {
        Some((base, rest)) => (base.trim_end(), rest.strip_suffix(')').ok_or_else(refuse)?),
        None => (upper.as_str(), ""),
    };
    let splits_a_line = |c: char| c.is_whitespace() || c.is_control() || "()[]=;#*,\"".contains(c);
    let ends_an_argument = |c: char| c == '(' || c == ')' || (c.is_control() && c != '\t');
    if base.is_empty() || base.contains(splits_a_line) || argument.contains(ends_an_argument) {
        return Err(refuse());
    }
    let base = if base == "SYSTEM" { EventName::SYSTEM.name() } else { base };
    let tidy = |part: &str| part.split_whitespace().collect::<Vec<_>>().join(" ");
    let argument = argument.split(',').map(tidy).collect::<Vec<_>>().join(",");
    let text = if argument.is_empty() { base.to_owned() } else { format!("{base}({argument})") };
    Ok((text, base.len()))
}

impl str::FromStr for EventName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (whole, base) = canonical(text)?;
        let text = Symbol::new(&whole);
        let base = if base == whole.len() { text } else { Symbol::new(&whole[..base]) };
        Ok(Self { text, base })
    }
}

format_as_name!(Display, Debug for EventName);
serde_as_text!(EventName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_event_are_equal() {
        for (written, canonical, base) in [
            ("corn", "CORN", "CORN"),
            ("whistle ( high , 2 )", "WHISTLE(HIGH,2)", "WHISTLE"),
            ("SYSTEM(3)", "system(3)", "system"),
            ("DAY()", "DAY", "DAY"),
            ("word(pla\u{308}tz)", "WORD(PL\u{c4}TZ)", "WORD"),
        ] {
            let name: EventName = written.parse().unwrap();
            assert_eq!((name.name(), name.base().name()), (canonical, base));
            assert_eq!(canonical.parse(), Ok(name));
        }
    }

    #[test]
    fn constants_equal_parsed_names() {
        let constants =
            [EventName::DONE, EventName::TIMEOVER, EventName::INTERRUPTED, EventName::SYSTEM];
        assert_eq!(["done", "timeover", "interrupted", "system"].map(EventName::new), constants);
    }

    #[test]
    fn what_could_not_be_written_in_a_log_is_refused() {
        for text in ["", "A B", "DAY(", "DAY(x))", "(x)", "WORD_*", "*", "a=1", "P\u{1b}T"] {
            assert!(text.parse::<EventName>().is_err(), "{text}");
        }
    }
}
