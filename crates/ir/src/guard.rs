use std::{cmp, fmt, hash, str};

use crate::{ParseError, Symbol, Trigger};

/// A test after `and`. Guards are kennel's addition to the published language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    /// `DAY`, or `not DAY`.
    Level {
        /// What is asked about.
        level: Trigger,
        /// Whether it must not hold.
        negated: bool,
    },
    /// `appetite >= 60`.
    Compare {
        /// In lower case: a number of the pet or, failing that, a field of the event. Without
        /// either, the guard is false.
        name: Symbol,
        /// The operator.
        comparison: Comparison,
        /// The right side, which is finite.
        value: f64,
    },
}

impl Guard {
    /// The level that it asks about, if it does.
    pub fn level(self) -> Option<Trigger> {
        if let Self::Level { level, .. } = self { Some(level) } else { None }
    }

    /// The name that it compares, if it does.
    pub fn compared(self) -> Option<Symbol> {
        if let Self::Compare { name, .. } = self { Some(name) } else { None }
    }
}

/// The value is finite, so it equals itself.
impl Eq for Guard {}

/// By their text.
impl Ord for Guard {
    fn cmp(&self, other: &Self) -> cmp::Ordering {
        if self == other { cmp::Ordering::Equal } else { self.to_string().cmp(&other.to_string()) }
    }
}

impl PartialOrd for Guard {
    fn partial_cmp(&self, other: &Self) -> Option<cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl hash::Hash for Guard {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        (self.level(), self.compared()).hash(hasher);
    }
}

/// How two numbers are compared.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
pub enum Comparison {
    /// `<`
    #[strum(serialize = "<")]
    Less,
    /// `<=`
    #[strum(serialize = "<=")]
    AtMost,
    /// `=`
    #[strum(serialize = "=")]
    Equal,
    /// `!=`
    #[strum(serialize = "!=")]
    NotEqual,
    /// `>=`
    #[strum(serialize = ">=")]
    AtLeast,
    /// `>`
    #[strum(serialize = ">")]
    Greater,
}

impl Comparison {
    /// Whether `left OP right` is true.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
        }
    }
}

impl fmt::Display for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level { level, negated: false } => write!(f, "{level}"),
            Self::Level { level, negated: true } => write!(f, "not {level}"),
            Self::Compare { name, comparison, value } => write!(f, "{name} {comparison} {value}"),
        }
    }
}

/// Reads what `Display` writes, for the guards of a [`Binding`](crate::Binding).
impl str::FromStr for Guard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refuse = || ParseError::new(text, "a guard, such as trust > 60 or not DAY");
        let is_operator = |c: char| "<>=!".contains(c);
        let Some((start, end)) = text.find(is_operator).zip(text.rfind(is_operator)) else {
            let (level, negated) = match text.trim().split_once(' ') {
                Some((not, level)) if not.eq_ignore_ascii_case("not") => (level, true),
                _ => (text, false),
            };
            return Ok(Self::Level { level: level.parse().map_err(|_| refuse())?, negated });
        };
        let name = text[..start].trim();
        let value = text[end + 1..].trim().parse().ok().filter(|value: &f64| value.is_finite());
        Ok(Self::Compare {
            value: value.filter(|_| crate::StateName::is_word(name)).ok_or_else(refuse)?,
            comparison: text[start..=end].parse().map_err(|_| refuse())?,
            name: Symbol::lowercase(name),
        })
    }
}
