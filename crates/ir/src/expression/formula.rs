//! Expressions whose words are looked up, and how they are worked out.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fmt, hash};

use foldhash::HashMap;

use super::{Expression, Operator};
use crate::{EventName, Symbol, Trigger};

/// An expression that gives a number, or that holds or does not. Like a name it is interned, by its
/// canonical text, so that it is cheap to copy and to compare.
#[derive(Clone, Copy)]
pub struct Formula(&'static (Symbol, Expression<Operand>));

static FORMULAS: LazyLock<Mutex<HashMap<Symbol, Formula>>> = LazyLock::new(Mutex::default);

/// A word of a [`Formula`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A level. It reads as 1 while it holds, and else as 0.
    Level(Trigger),
    /// In lower case: a value, a gauge, a counter or, failing those, a field of the event.
    Number(Symbol),
}

impl Formula {
    pub(super) fn new(tree: Expression<Operand>) -> Self {
        let text = Symbol::new(&tree.to_string());
        let mut formulas = FORMULAS.lock().unwrap_or_else(PoisonError::into_inner);
        *formulas.entry(text).or_insert_with(|| Self(Box::leak(Box::new((text, tree)))))
    }

    pub(crate) fn of_text(text: Symbol) -> Option<Self> {
        FORMULAS.lock().unwrap_or_else(PoisonError::into_inner).get(&text).copied()
    }

    pub(super) fn as_trigger(self) -> Trigger {
        EventName::plain(self.0.0).into()
    }

    /// The canonical text.
    pub fn name(self) -> &'static str {
        self.0.0.name()
    }

    /// Whether it needs parentheses beside an `and`.
    pub(crate) fn is_alternative(self) -> bool {
        matches!(self.0.1, Expression::Any(_))
    }

    /// Its words, repeats included.
    pub fn operands(self) -> Vec<Operand> {
        self.pick(|part| if let Expression::Word(word) = part { Some(*word) } else { None })
    }

    /// The numbers that are written in it.
    pub fn constants(self) -> Vec<f64> {
        self.pick(|part| if let Expression::Number(number) = part { Some(*number) } else { None })
    }

    fn pick<T>(self, pick: fn(&Expression<Operand>) -> Option<T>) -> Vec<T> {
        let mut picked = Vec::new();
        self.0.1.walk(&mut |part| picked.extend(pick(part)));
        picked
    }

    /// Its result, unless `read` lacks a word or some step gives no finite number.
    pub fn value(self, read: &dyn Fn(Operand) -> Option<f64>) -> Option<f64> {
        Evaluation { read, is_finite: true }.value(&self.0.1)
    }

    /// Whether it holds. A comparison with a side that has no [`value`](Self::value) does not.
    pub fn holds(self, read: &dyn Fn(Operand) -> Option<f64>) -> bool {
        Evaluation { read, is_finite: true }.holds(&self.0.1)
    }

    /// Whether it holds, if that is sure whatever the words that `read` lacks stand for. A word that
    /// reads as NaN is a field that the event lacks.
    pub fn verdict(self, read: &dyn Fn(Operand) -> Option<f64>) -> Option<bool> {
        Evaluation { read, is_finite: true }.verdict(&self.0.1)
    }

    /// Whether it calculates, rather than only compares.
    pub fn has_arithmetic(self) -> bool {
        use Expression::{Arithmetic, Minus};
        !self.pick(|part| matches!(part, Arithmetic(..) | Minus(_)).then_some(())).is_empty()
    }

    /// Whether each step gives a finite number. `and` and `or` take no more steps than they need.
    pub fn is_finite(self, read: &dyn Fn(Operand) -> Option<f64>) -> bool {
        let mut evaluation = Evaluation { read, is_finite: true };
        evaluation.value(&self.0.1);
        evaluation.is_finite
    }
}

struct Evaluation<'a> {
    read: &'a dyn Fn(Operand) -> Option<f64>,
    /// Whether every step so far has given a finite number.
    is_finite: bool,
}

impl Evaluation<'_> {
    fn holds(&mut self, tree: &Expression<Operand>) -> bool {
        self.value(tree).is_some_and(|truth| truth != 0.0)
    }

    fn verdict(&mut self, tree: &Expression<Operand>) -> Option<bool> {
        match tree {
            Expression::Compare(left, comparison, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                Some(!left.is_nan() && !right.is_nan() && comparison.holds(left, right))
            }
            Expression::Not(inner) => Some(!self.verdict(inner)?),
            Expression::All(parts) | Expression::Any(parts) => {
                let decisive = matches!(tree, Expression::Any(_));
                let mut verdict = Some(!decisive);
                for part in parts {
                    match self.verdict(part) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        other => verdict = verdict.and(other),
                    }
                }
                verdict
            }
            _ => Some(self.value(tree)? != 0.0),
        }
    }

    fn value(&mut self, tree: &Expression<Operand>) -> Option<f64> {
        let truth = |holds: bool| Some(f64::from(holds));
        match tree {
            Expression::Number(number) => Some(*number),
            Expression::Word(word) => (self.read)(*word),
            Expression::Minus(inner) => Some(-self.value(inner)?),
            Expression::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.value(first)?, |left, (operator, right)| {
                    let right = self.value(right)?;
                    let result = match operator {
                        Operator::Add => left + right,
                        Operator::Subtract => left - right,
                        Operator::Multiply => left * right,
                        Operator::Divide => left / right,
                    };
                    self.is_finite &= result.is_finite();
                    result.is_finite().then_some(result)
                })
            }
            Expression::Compare(left, comparison, right) => {
                truth(comparison.holds(self.value(left)?, self.value(right)?))
            }
            Expression::Not(inner) => truth(!self.holds(inner)),
            Expression::All(parts) => truth(parts.iter().all(|part| self.holds(part))),
            Expression::Any(parts) => truth(parts.iter().any(|part| self.holds(part))),
        }
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl Eq for Formula {}

impl hash::Hash for Formula {
    fn hash<H: hash::Hasher>(&self, hasher: &mut H) {
        self.0.0.hash(hasher);
    }
}

format_as_name!(Display, Debug for Formula);

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => level.fmt(f),
            Self::Number(name) => name.fmt(f),
        }
    }
}
