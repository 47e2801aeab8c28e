//! The one grammar of expressions: for guards, triggers, `set`, bindings and breakpoints.
//!
//! Text is first read as a [`Syntax`], which borrows its words and knows no pet. Looking the words
//! up then gives a [`Condition`](crate::Condition), [`Guard`](crate::Guard)s or a [`Formula`].

mod formula;
mod meaning;
mod reading;

use std::fmt;

pub use self::formula::{Formula, Operand};
pub use self::meaning::{AnyPet, Scope};
pub use self::reading::{ExpressionError, ExpressionProblem, MAX_NESTING, Syntax};
use crate::Comparison;

/// A tree whose words are of type `W`. A run of one operator is one node, so only nesting makes it deep.
#[derive(Clone, Debug, PartialEq)]
enum Expression<W> {
    Number(f64),
    Word(W),
    Minus(Box<Self>),
    /// A sum or a product, from left to right.
    Arithmetic(Box<Self>, Vec<(Operator, Self)>),
    Compare(Box<Self>, Comparison, Box<Self>),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
enum Operator {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "-")]
    Subtract,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "/")]
    Divide,
}

impl<W> Expression<W> {
    /// How tightly it binds.
    fn rank(&self) -> u8 {
        match self {
            Self::Any(_) => 0,
            Self::All(_) => 1,
            Self::Not(_) => 2,
            Self::Compare(..) => 3,
            Self::Arithmetic(_, rest) => match rest.first() {
                Some((Operator::Add | Operator::Subtract, _)) => 4,
                _ => 5,
            },
            Self::Minus(_) => 6,
            Self::Number(_) | Self::Word(_) => 7,
        }
    }

    /// Calls `visit` on it and on all its parts, in the order of the text.
    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Number(_) | Self::Word(_) => {}
            Self::Minus(inner) | Self::Not(inner) => inner.walk(visit),
            Self::Arithmetic(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, part)| part.walk(visit));
            }
            Self::Compare(left, _, right) => [left, right].iter().for_each(|side| side.walk(visit)),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.walk(visit)),
        }
    }
}

/// With just the parentheses that it takes to read back the same tree.
impl<W: fmt::Display> fmt::Display for Expression<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rank = self.rank();
        let least = if matches!(self, Self::Not(_) | Self::Minus(_)) { rank } else { rank + 1 };
        let mut write = |before: &str, part: &Self| match part.rank() < least {
            true => write!(f, "{before}({part})"),
            false => write!(f, "{before}{part}"),
        };
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Word(word) => write!(f, "{word}"),
            Self::Minus(inner) => write("-", inner),
            Self::Not(inner) => write("not ", inner),
            Self::Arithmetic(first, rest) => {
                write("", first)?;
                rest.iter()
                    .try_for_each(|(sign, part)| write(&format!(" {} ", <&str>::from(sign)), part))
            }
            Self::Compare(left, comparison, right) => {
                write("", left)?;
                write(&format!(" {comparison} "), right)
            }
            Self::All(parts) | Self::Any(parts) => {
                let between = if rank == 0 { " or " } else { " and " };
                let gaps = std::iter::once("").chain(std::iter::repeat(between));
                gaps.zip(parts).try_for_each(|(gap, part)| write(gap, part))
            }
        }
    }
}

#[cfg(test)]
mod tests;
