//! Looking up the words of a [`Syntax`]. Where a word stands says what it must be: an event, a level or a number.

use super::{Expression, ExpressionError, ExpressionProblem, Formula, Operand, Syntax};
use crate::{Condition, Guard, Symbol, Trigger};

/// The words that an expression may use.
pub trait Scope {
    /// The event or the family of this name.
    fn trigger(&self, word: &str) -> Option<Trigger> {
        word.parse().ok()
    }

    /// The level of this name.
    fn level(&self, word: &str) -> Option<Trigger> {
        word.parse().ok()
    }

    /// Whether the pet is known to have a number or a field of this name.
    fn declares(&self, _word: &str) -> bool {
        false
    }
}

/// The scope in which any name passes.
#[derive(Clone, Copy, Debug)]
pub struct AnyPet;

impl Scope for AnyPet {}

type Tree<'a> = Expression<&'a str>;
type Meant<'a, T> = Result<T, ExpressionError<'a>>;

impl<'a> Syntax<'a> {
    /// As triggers joined by `or`, and then guards joined by `and`.
    pub fn condition(&self, scope: &dyn Scope) -> Meant<'a, Condition> {
        let parts = conjuncts(&self.tree);
        let mut triggers = match parts[0] {
            Expression::Any(trees) => {
                trees.iter().map(|tree| self.trigger(tree, scope)).collect::<Result<_, _>>()?
            }
            only => vec![self.trigger(only, scope).or_else(|error| {
                // An event's name may look like a formula, as `7`, `ON/OFF(1)` and `NOT(NOW)` do.
                let name = self.text.split_inclusive(')').next().filter(|_| !is_of_numbers(only));
                name.and_then(|name| scope.trigger(name)).ok_or(error)
            })?],
        };
        let guards = parts[1..].iter().map(|tree| self.guard(tree, scope));
        let guards = guards.collect::<Result<_, _>>()?;
        Ok(Condition { trigger: triggers.remove(0), others: triggers.into(), guards })
    }

    /// As guards joined by `and`.
    pub fn guards(&self, scope: &dyn Scope) -> Meant<'a, Vec<Guard>> {
        conjuncts(&self.tree).into_iter().map(|tree| self.guard(tree, scope)).collect()
    }

    /// As something that holds or does not.
    pub fn whole_guard(&self, scope: &dyn Scope) -> Meant<'a, Guard> {
        self.guard(&self.tree, scope)
    }

    /// As a number.
    pub fn formula(&self) -> Meant<'a, Formula> {
        self.number(&self.tree).map(Formula::new)
    }

    fn trigger(&self, tree: &Tree<'a>, scope: &dyn Scope) -> Meant<'a, Trigger> {
        match tree {
            Expression::Word(word) => {
                scope.trigger(word).ok_or(ExpressionProblem::NoTrigger.at(word))
            }
            _ if is_of_numbers(tree) => Ok(Formula::new(self.truth(tree, scope)?).as_trigger()),
            Expression::All(_) => Err(ExpressionProblem::Ambiguous.at(self.text)),
            _ => Err(ExpressionProblem::NoTrigger.at(self.text)),
        }
    }

    fn guard(&self, tree: &Tree<'a>, scope: &dyn Scope) -> Meant<'a, Guard> {
        use Expression::{Compare, Not, Number, Word};
        let truth = self.truth(tree, scope)?;
        Ok(match &truth {
            &Word(Operand::Level(level)) => Guard::Level { level, negated: false },
            Not(inner) if let Word(Operand::Level(level)) = **inner => {
                Guard::Level { level, negated: true }
            }
            &Compare(ref left, comparison, ref right)
                if let (&Word(Operand::Number(name)), &Number(value)) = (&**left, &**right) =>
            {
                Guard::Compare { name, comparison, value }
            }
            _ => Guard::Formula(Formula::new(truth)),
        })
    }

    fn truth(&self, tree: &Tree<'a>, scope: &dyn Scope) -> Meant<'a, Expression<Operand>> {
        let each = |parts: &[Tree<'a>]| -> Meant<'a, Vec<_>> {
            parts.iter().map(|part| self.truth(part, scope)).collect()
        };
        Ok(match tree {
            Expression::Word(word) => {
                let level = scope.level(word).ok_or(ExpressionProblem::NoLevel.at(word))?;
                Expression::Word(Operand::Level(level))
            }
            Expression::Compare(left, comparison, right) => Expression::Compare(
                self.number(left)?.into(),
                *comparison,
                self.number(right)?.into(),
            ),
            Expression::Not(inner) => Expression::Not(self.truth(inner, scope)?.into()),
            Expression::All(parts) => Expression::All(each(parts)?),
            Expression::Any(parts) => Expression::Any(each(parts)?),
            // So may a level's.
            _ => {
                let level = scope.level(self.text).filter(|_| std::ptr::eq(tree, &self.tree));
                let level = level.ok_or(ExpressionProblem::NoGuard.at(self.text))?;
                Expression::Word(Operand::Level(level))
            }
        })
    }

    fn number(&self, tree: &Tree<'a>) -> Meant<'a, Expression<Operand>> {
        let is_no_name = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '.') || word.contains('*')
        };
        Ok(match tree {
            &Expression::Number(number) => Expression::Number(number),
            // A field may end in its unit, as `charge%` does.
            Expression::Word(word) if word.trim_end_matches('%').contains(['(', '%', '^']) => {
                return Err(ExpressionProblem::NoOperator.at(word));
            }
            Expression::Word(word) if is_no_name(word) => {
                return Err(ExpressionProblem::NoNumber.at(word));
            }
            Expression::Word(word) => Expression::Word(Operand::Number(Symbol::lowercase(word))),
            Expression::Minus(inner) => Expression::Minus(self.number(inner)?.into()),
            Expression::Arithmetic(first, rest) => {
                let rest = rest.iter().map(|(operator, part)| Ok((*operator, self.number(part)?)));
                Expression::Arithmetic(self.number(first)?.into(), rest.collect::<Result<_, _>>()?)
            }
            _ => return Err(ExpressionProblem::NoNumber.at(self.text)),
        })
    }
}

fn conjuncts<'t, 'a>(tree: &'t Tree<'a>) -> Vec<&'t Tree<'a>> {
    match tree {
        Expression::All(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![tree],
    }
}

/// Whether it is made of comparisons alone.
fn is_of_numbers(tree: &Tree<'_>) -> bool {
    match tree {
        Expression::Compare(..) => true,
        Expression::Not(inner) => is_of_numbers(inner),
        Expression::All(parts) | Expression::Any(parts) => parts.iter().all(is_of_numbers),
        _ => false,
    }
}
