use std::fmt;

use crate::{Gauge, Level, ParseError, Symbol};

/// A test after `and`. Guards are kennel's addition to the published language.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    /// `BALL`, or `not BALL`.
    Level {
        /// What is asked about.
        level: Level,
        /// Whether it must not hold.
        negated: bool,
    },
    /// `joy >= 60`. False when the event lacks the field.
    Compare {
        /// The left side.
        quantity: Quantity,
        /// The operator.
        comparison: Comparison,
        /// The right side, which is finite.
        value: f64,
    },
}

/// A number that a guard reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    /// An emotion, an instinct or the battery.
    Gauge(Gauge),
    /// A field of the event, in lower case.
    Field(Symbol),
}

impl Quantity {
    /// The gauge of this name if there is one, else the field.
    pub fn named(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Field(Symbol::new(&name.to_lowercase())), Self::Gauge)
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gauge(gauge) => gauge.name(),
            Self::Field(field) => field.name(),
        }
    }
}

display_as_name!(Quantity);

named_enum! {
    /// How two numbers are compared.
    Comparison, "a comparison: < <= = != >= >", {
        Less = "<",
        AtMost = "<=",
        Equal = "=",
        NotEqual = "!=",
        AtLeast = ">=",
        Greater = ">",
    }
}

impl Comparison {
    /// Whether `left OP right` is true.
    #[inline]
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
            Self::Compare { quantity, comparison, value } => {
                write!(f, "{quantity} {comparison} {value}")
            }
        }
    }
}

/// Reads what `Display` writes, for the guards of a [`Binding`](crate::Binding).
impl std::str::FromStr for Guard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let refuse = || ParseError::new(text, "a guard, such as joy > 60 or not BALL");
        let is_operator = |c: char| "<>=!".contains(c);
        let Some((start, end)) = text.find(is_operator).zip(text.rfind(is_operator)) else {
            let (level, negated) = match text.trim().split_once(' ') {
                Some((not, level)) if not.eq_ignore_ascii_case("not") => (level, true),
                _ => (text, false),
            };
            return Ok(Self::Level { level: level.trim().parse().map_err(|_| refuse())?, negated });
        };
        let name = text[..start].trim();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let value =
            text[end + 1..].trim().parse().ok().filter(|it: &f64| it.is_finite() && is_name);
        Ok(Self::Compare {
            value: value.ok_or_else(refuse)?,
            comparison: text[start..=end].parse()?,
            quantity: Quantity::named(name),
        })
    }
}
