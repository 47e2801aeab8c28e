use std::{fmt, str};

use serde::{Deserialize, Serialize, de};

use crate::{ParseError, Symbol};

/// A state's number. Numbers are sparse, and mean nothing but that a run starts in 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct StateId(pub u32);

impl StateId {
    /// Where a run starts, but see [`Table::start`](crate::Table::start).
    pub const START: Self = Self(0);
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A state as people write it: `10`, `idle` or `*`. This is what is shown, typed and stored, since
/// the [`StateId`] of a named state changes when its file is edited.
///
/// ```
/// use kennel_ir::{Span, State, StateId, StateName, Symbol, Table};
///
/// let mut idle = State::new(StateId(0), Span::default());
/// idle.name = "Idle".parse()?;
/// let table = Table::new(Symbol::new("b_cat"), vec![idle]);
/// assert_eq!(table.name_of(StateId(0)).to_string(), "idle");
/// assert_eq!(table.id_of("idle".parse()?), Some(StateId(0)));
/// # Ok::<(), kennel_ir::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StateName {
    /// A state that has only a number.
    Number(StateId),
    /// A name, in lower case.
    Word(Symbol),
    /// `*`: the patterns that all states share. As an arc's target it is `stay` among them.
    Any,
}

impl StateName {
    /// The name, unless it is a number.
    #[inline]
    pub fn word(self) -> Option<&'static str> {
        match self {
            Self::Number(_) => None,
            Self::Word(word) => Some(word.name()),
            Self::Any => Some("*"),
        }
    }

    /// The name, unless it is a number or `*`.
    #[inline]
    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// Whether text can name a state, a gauge, a counter or a field: a letter or `_`, and then
    /// letters, digits, `_` and `-`.
    pub fn is_word(text: &str) -> bool {
        text.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    }
}

impl From<StateId> for StateName {
    fn from(id: StateId) -> Self {
        Self::Number(id)
    }
}

impl str::FromStr for StateName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match (text.parse(), text.to_lowercase()) {
            (Ok(number), _) => Ok(Self::Number(StateId(number))),
            _ if text == "*" => Ok(Self::Any),
            (_, word) if Self::is_word(&word) => Ok(Self::Word(Symbol::new(&word))),
            _ => Err(ParseError::new(text, "a state's number or name")),
        }
    }
}

impl fmt::Display for StateName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(id) => id.fmt(f),
            Self::Word(word) => word.fmt(f),
            Self::Any => f.pad("*"),
        }
    }
}

/// As a number, or as text.
impl Serialize for StateName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(id) => id.serialize(serializer),
            name => serializer.collect_str(name),
        }
    }
}

impl<'de> Deserialize<'de> for StateName {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a state's number or name")]
        enum Written {
            Number(StateId),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(id) => Ok(id.into()),
            Written::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}
