//! From text to a tree, by recursive descent.

use super::{Expression, Operator};
use crate::{Comparison, Scope};

/// How deep parentheses, `not` and `-` may nest, so that no line can exhaust the stack.
pub const MAX_NESTING: usize = 32;

/// How many `-` of a word are tried as a minus, so that a long `x-x-x` takes no cubic time.
const MOST_HYPHENS: usize = 16;

/// An expression whose words are not yet looked up. Reading one interns nothing.
#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    pub(super) tree: Expression<&'a str>,
    pub(super) text: &'a str,
    /// What follows it, without blanks at the start.
    pub rest: &'a str,
}

/// What is wrong with an expression, and the slice of its text that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}{}", if at.is_empty() { String::new() } else { format!(", at `{}`", at.escape_debug()) })]
pub struct ExpressionError<'a> {
    /// Where.
    pub at: &'a str,
    /// What.
    pub problem: ExpressionProblem,
}

/// What can be wrong with an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExpressionProblem {
    /// Neither a level nor a comparison stands where one must.
    #[error("expected a level or a comparison")]
    NoGuard,
    /// No number stands where one must.
    #[error("expected a number")]
    NoNumber,
    /// A function, a remainder or a power stands where a number must.
    #[error("there are no functions, and no operators but `+`, `-`, `*` and `/`")]
    NoOperator,
    /// A parenthesis is not closed.
    #[error("expected `)`")]
    Unclosed,
    /// More follows a whole expression.
    #[error("expected the end")]
    NoEnd,
    /// It nests deeper than [`MAX_NESTING`].
    #[error("this nests deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    /// A trigger is neither an event nor a comparison.
    #[error("expected an event or a comparison")]
    NoTrigger,
    /// A word is no level.
    #[error("expected a level")]
    NoLevel,
    /// `A or B and C` could be meant in two ways.
    #[error("`and` and `or` need parentheses here")]
    Ambiguous,
}

impl ExpressionProblem {
    pub(super) fn at(self, at: &str) -> ExpressionError<'_> {
        ExpressionError { at, problem: self }
    }
}

type Read<'a> = Result<Expression<&'a str>, ExpressionError<'a>>;

impl<'a> Syntax<'a> {
    /// Reads the expression at the start of `text`. Where it ends does not depend on `scope`.
    pub fn read(text: &'a str, scope: &dyn Scope) -> Result<Self, ExpressionError<'a>> {
        let text = text.trim_start_matches(is_blank);
        let lacking = ExpressionProblem::NoGuard;
        let mut reader = Reader { rest: text, length: text.len(), depth: 0, scope, lacking };
        let (tree, rest) = (reader.any()?, reader.rest);
        Ok(Self { tree, text: text[..text.len() - rest.len()].trim_end_matches(is_blank), rest })
    }

    /// Reads an expression that is all of `text`.
    pub fn read_all(text: &'a str, scope: &dyn Scope) -> Result<Self, ExpressionError<'a>> {
        match Self::read(text, scope)? {
            Self { rest, .. } if !rest.is_empty() => Err(ExpressionProblem::NoEnd.at(rest)),
            syntax => Ok(syntax),
        }
    }

    /// Every word, repeats included.
    pub fn words(&self) -> Vec<&'a str> {
        let mut words = Vec::new();
        self.tree.walk(&mut |part| {
            if let Expression::Word(word) = part {
                words.push(*word);
            }
        });
        words
    }
}

struct Reader<'a, 's> {
    rest: &'a str,
    /// Of all the text.
    length: usize,
    depth: usize,
    scope: &'s dyn Scope,
    /// What to say if no operand comes next.
    lacking: ExpressionProblem,
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

fn ends_a_name(c: char) -> bool {
    is_blank(c) || "()[];<>=!".contains(c)
}

/// What follows a keyword, if `text` begins with it.
fn after_keyword<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(word.len())?;
    let is_whole = !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    (is_whole && head.eq_ignore_ascii_case(word)).then_some(rest)
}

fn after_joint(text: &str) -> Option<&str> {
    let after = after_keyword(text, "and").or(after_keyword(text, "or"))?;
    after.chars().next().is_none_or(ends_a_name).then(|| after.trim_start_matches(is_blank))
}

/// Whether no operand can begin here.
fn ends_an_operand(text: &str) -> bool {
    text.is_empty()
        || text.starts_with([')', '<', '>', '=', '!'])
        || after_keyword(text, "then").is_some()
}

/// Whether a `not` before `text` is itself a name, as in `NOT and AND`, unlike `not AND and DAY`.
/// Names and joints take turns, so the end of the run says which comes first.
fn negates_nothing(mut text: &str) -> bool {
    let mut is_odd = false;
    while let Some(after) = after_joint(text) {
        (text, is_odd) = (after, !is_odd);
    }
    is_odd != ends_an_operand(text)
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start_matches(is_blank);
        taken
    }

    fn sign(&mut self, sign: &str) -> bool {
        self.rest.starts_with(sign).then(|| self.take(sign.len())).is_some()
    }

    fn keyword(&mut self, word: &str) -> bool {
        after_keyword(self.rest, word).map(|_| self.take(word.len())).is_some()
    }

    fn refuse(&self, problem: ExpressionProblem) -> ExpressionError<'a> {
        problem.at(self.rest.split(is_blank).next().unwrap_or(self.rest))
    }

    fn nested(&mut self, read: fn(&mut Self) -> Read<'a>) -> Read<'a> {
        if self.depth == MAX_NESTING {
            return Err(self.refuse(ExpressionProblem::TooDeep));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn joined(
        &mut self,
        word: &str,
        read: fn(&mut Self) -> Read<'a>,
        join: fn(Vec<Expression<&'a str>>) -> Expression<&'a str>,
    ) -> Read<'a> {
        let mut parts = vec![read(self)?];
        while self.keyword(word) {
            self.lacking = ExpressionProblem::NoGuard;
            parts.push(read(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn any(&mut self) -> Read<'a> {
        self.joined("or", Self::all, Expression::Any)
    }

    fn all(&mut self) -> Read<'a> {
        self.joined("and", Self::negation, Expression::All)
    }

    fn negation(&mut self) -> Read<'a> {
        let (name, after) =
            self.rest.split_at(self.rest.find(ends_a_name).unwrap_or(self.rest.len()));
        let after = after.trim_start_matches(is_blank);
        let is_negation = name.eq_ignore_ascii_case("not") && !negates_nothing(after);
        // An event may be called `7UP`, `ON/OFF` or `AND`, and a field `not`.
        let is_alone = after_joint(after).or(after_keyword(after, "then")).is_some()
            || (after.is_empty() && self.rest.len() < self.length);
        if is_negation {
            self.take(name.len());
            return Ok(Expression::Not(self.nested(Self::negation)?.into()));
        } else if is_alone && !name.is_empty() && !name.eq_ignore_ascii_case("then") {
            return Ok(Expression::Word(self.take(name.len())));
        }
        let left = self.sum()?;
        let signs = ["<=", ">=", "!=", "==", "<", ">", "="];
        let Some(sign) = signs.into_iter().find(|sign| self.sign(sign)) else { return Ok(left) };
        self.lacking = ExpressionProblem::NoNumber;
        let comparison = sign.parse().unwrap_or(Comparison::Equal);
        Ok(Expression::Compare(left.into(), comparison, self.sum()?.into()))
    }

    fn chain(&mut self, operators: [Operator; 2], read: fn(&mut Self) -> Read<'a>) -> Read<'a> {
        let (first, mut rest) = (read(self)?, Vec::new());
        while let Some(operator) = operators.into_iter().find(|sign| self.sign(sign.into())) {
            self.lacking = ExpressionProblem::NoNumber;
            rest.push((operator, read(self)?));
        }
        Ok(if rest.is_empty() { first } else { Expression::Arithmetic(first.into(), rest) })
    }

    fn sum(&mut self) -> Read<'a> {
        self.chain([Operator::Add, Operator::Subtract], Self::product)
    }

    fn product(&mut self) -> Read<'a> {
        self.chain([Operator::Multiply, Operator::Divide], Self::operand)
    }

    fn operand(&mut self) -> Read<'a> {
        if self.sign("(") {
            let inner = self.nested(Self::any)?;
            return if self.sign(")") {
                Ok(inner)
            } else {
                Err(self.refuse(ExpressionProblem::Unclosed))
            };
        }
        if self.sign("-") {
            return Ok(match self.nested(Self::operand)? {
                Expression::Number(number) => Expression::Number(-number),
                inner => Expression::Minus(inner.into()),
            });
        }
        self.sign("+");
        let is_number = self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let (word, after) = self.rest.split_at(self.word_length(is_number));
        let after = after.trim_start_matches(is_blank);
        let is_joint = after_joint(word) == Some("")
            && !(self.lacking == ExpressionProblem::NoGuard
                && (ends_an_operand(after) || after.starts_with('(')));
        if word.is_empty() || is_joint || word.eq_ignore_ascii_case("then") {
            return Err(self.refuse(self.lacking));
        }
        match word.parse().ok().filter(|number: &f64| is_number && number.is_finite()) {
            Some(number) => {
                self.take(word.len());
                Ok(Expression::Number(number))
            }
            None => self.call(word.len()),
        }
    }

    fn word_length(&self, is_number: bool) -> usize {
        let ends = |&(at, c): &(usize, char)| match c {
            '+' | '-' if is_number => !self.rest[..at].ends_with(['e', 'E']),
            '*' => !self.rest[..at].ends_with('_'),
            _ => ends_a_name(c) || matches!(c, '+' | '/'),
        };
        let length = self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
        // A name may have a `-`, so one is a minus only after the longest name that the pet has.
        let word = &self.rest[..length];
        if !word.contains('-') || self.scope.declares(word) && !word.ends_with('-') {
            return length;
        }
        let hyphens = word.match_indices('-').take(MOST_HYPHENS).map(|(at, _)| at);
        let declared = hyphens.filter(|&at| self.scope.declares(&word[..at])).last();
        declared.unwrap_or(word.trim_end_matches('-').len())
    }

    /// A word, with any `(arguments)`.
    fn call(&mut self, name_length: usize) -> Read<'a> {
        let after = self.rest[name_length..].trim_start_matches(is_blank);
        if !after.starts_with('(') {
            return Ok(Expression::Word(self.take(name_length)));
        }
        let mut depth = 0;
        let close = after.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let close = close.ok_or(ExpressionProblem::Unclosed.at(&after[after.len()..]))?;
        Ok(Expression::Word(self.take(self.rest.len() - after.len() + close + 1)))
    }
}
