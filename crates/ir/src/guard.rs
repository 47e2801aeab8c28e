use std::{cmp, fmt, hash, str};

use strum::{Display, EnumString};

use crate::{AnyPet, Formula, Operand, ParseError, Symbol, Syntax, Trigger};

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
    /// Anything else, such as `x + 1 > edge or not DAY`.
    Formula(Formula),
}

impl Guard {
    /// Its words, repeats included.
    pub fn operands(self) -> impl Iterator<Item = Operand> {
        let (only, many) = match self {
            Self::Level { level, .. } => (Some(Operand::Level(level)), Vec::new()),
            Self::Compare { name, .. } => (Some(Operand::Number(name)), Vec::new()),
            Self::Formula(formula) => (None, formula.operands()),
        };
        only.into_iter().chain(many)
    }

    /// Its formula, if it is one.
    pub fn formula(self) -> Option<Formula> {
        if let Self::Formula(formula) = self { Some(formula) } else { None }
    }

    /// The numbers that are written in it.
    pub fn constants(self) -> Vec<f64> {
        match self {
            Self::Level { .. } => Vec::new(),
            Self::Compare { value, .. } => vec![value],
            Self::Formula(formula) => formula.constants(),
        }
    }

    /// The levels that it asks about.
    pub fn levels(self) -> impl Iterator<Item = Trigger> {
        self.operands()
            .filter_map(|word| if let Operand::Level(level) = word { Some(level) } else { None })
    }

    /// The names that it compares.
    pub fn compared(self) -> impl Iterator<Item = Symbol> {
        self.operands()
            .filter_map(|word| if let Operand::Number(name) = word { Some(name) } else { None })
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
        match self {
            Self::Level { level, .. } => level.hash(hasher),
            Self::Compare { name, .. } => name.hash(hasher),
            Self::Formula(formula) => formula.hash(hasher),
        }
    }
}

/// How two numbers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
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
    /// The one that holds exactly when this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
        }
    }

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
            Self::Formula(formula) if formula.is_alternative() => write!(f, "({formula})"),
            Self::Formula(formula) => write!(f, "{formula}"),
        }
    }
}

impl str::FromStr for Guard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let guard = Syntax::read_all(text, &AnyPet).and_then(|syntax| syntax.whole_guard(&AnyPet));
        guard.map_err(|_| ParseError::new(text, "a guard, such as trust > 60 or not DAY"))
    }
}
