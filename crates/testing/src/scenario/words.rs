//! The words of one line.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use kennel_ir::{NamePattern, Span, Tick};

/// Straight ones, and those that a word processor makes of them.
const QUOTES: [char; 3] = ['"', '“', '”'];

/// What is wrong with a line. It is cheap, since a wrong file may have a million.
#[derive(Debug)]
pub(super) struct LineError {
    pub(super) message: String,
    pub(super) hint: Option<String>,
    pub(super) bytes: Range<usize>,
}

pub(super) type Result<T> = std::result::Result<T, LineError>;

impl LineError {
    pub(super) fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// A line without its comment, read from left to right. A copy looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    text: &'a str,
    /// Where the latest word began.
    last: usize,
    at: usize,
}

/// Where `is_end` first holds, outside quotes and parentheses.
fn find_outside(text: &str, is_end: impl Fn(usize, char) -> bool) -> usize {
    let (mut in_quotes, mut in_parentheses) = (false, false);
    let found = text.char_indices().find(|&(at, c)| {
        in_quotes ^= QUOTES.contains(&c);
        in_parentheses = !in_quotes && c != ')' && (in_parentheses || c == '(');
        !in_quotes && !in_parentheses && is_end(at, c)
    });
    found.map_or(text.len(), |(at, _)| at)
}

pub(super) fn comment_start(line: &str) -> usize {
    find_outside(line, |at, c| {
        (c == '#' || line[at..].starts_with("//"))
            && (at == 0 || line[..at].ends_with(char::is_whitespace))
    })
}

fn unquoted(text: &str) -> Option<String> {
    Some(text.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?.replace("\"\"", "\""))
}

pub(super) fn span(number: u32, line: &str, bytes: Range<usize>) -> Span {
    let column = line[..bytes.start].chars().count() as u32 + 1;
    Span { line: number, column, width: line[bytes].chars().count() as u32 }
}

impl<'a> Words<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        let mut words = Self { text: line[..comment_start(line)].trim_end(), last: 0, at: 0 };
        words.take(0);
        words
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn bytes_left(&self) -> Range<usize> {
        self.at..self.text.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest().is_empty()
    }

    /// Takes some bytes, and the white space after them.
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest().split_at(length);
        (self.last, self.at) = (self.at, self.text.len() - rest.trim_start().len());
        taken
    }

    pub(super) fn take_rest(&mut self) -> &'a str {
        self.take(self.rest().len())
    }

    pub(super) fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !is_wanted(c)).unwrap_or(self.rest().len()))
    }

    /// The next word, which also ends where a comparison begins. Empty at the end.
    pub(super) fn word(&mut self) -> &'a str {
        let ends = |at, c: char| c.is_whitespace() || (at > 0 && "<>=!≤≥≠".contains(c));
        self.take(find_outside(self.rest(), ends))
    }

    /// Takes the next word if it is `keyword`, in any letter case.
    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let is_there = keyword.split(' ').all(|part| ahead.word().eq_ignore_ascii_case(part));
        if is_there {
            *self = ahead;
        }
        is_there
    }

    /// Takes `symbol` if it comes next.
    pub(super) fn symbol(&mut self, symbol: &str) -> bool {
        self.rest().starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    /// The words up to the next comma that is in no number, which it skips.
    pub(super) fn until_comma(&mut self) -> Self {
        let rest = self.rest();
        let digit = |c: char| c.is_ascii_digit();
        let is_decimal =
            |at: usize| rest[..at].ends_with(digit) && rest[at + 1..].starts_with(digit);
        let length = find_outside(rest, |at, c| c == ',' && !is_decimal(at));
        let part = Self { text: &self.text[..self.at + rest[..length].trim_end().len()], ..*self };
        self.take(length);
        self.symbol(",");
        part
    }

    /// Whether the line begins with this word in just this letter case, and goes on.
    pub(super) fn begins_with(&self, word: &str) -> bool {
        self.text.trim_start().starts_with(word) && !self.is_empty()
    }

    /// The words up to the next that begins with `--`.
    pub(super) fn until_flag(&mut self) -> Self {
        let rest = self.rest();
        let length = find_outside(rest, |at, c| {
            c.is_whitespace() && rest[at..].trim_start().starts_with("--")
        });
        let part = Self { text: &self.text[..self.at + length], ..*self };
        self.take(length);
        part
    }

    /// A name, which is exact if it is in quotes.
    pub(super) fn name(&mut self, what: &str) -> Result<NamePattern> {
        match self.word() {
            "" => Err(self.missing(what)),
            word => {
                Ok(unquoted(word).map_or(NamePattern::new(word), |name| NamePattern::exact(&name)))
            }
        }
    }

    /// All that is left, which may be in quotes.
    pub(super) fn text(&mut self, what: &str) -> Result<String> {
        match self.take_rest() {
            "" => Err(self.missing(what)),
            text => Ok(unquoted(text).unwrap_or_else(|| text.to_owned())),
        }
    }

    /// All that is left, as a `T`.
    pub(super) fn value<T: FromStr<Err: Display>>(&mut self, what: &str) -> Result<T> {
        let text = self.text(what)?;
        text.trim_matches('\'').parse().map_err(|error: T::Err| self.wrong(error.to_string()))
    }

    /// The next word, as a `T`.
    pub(super) fn parsed<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.word().parse().map_err(|_| self.missing(what))
    }

    /// A whole number from 1 to `most`.
    pub(super) fn count(&mut self, what: &str, most: u64) -> Result<u64> {
        match self.parsed(&format!("the number of {what}"))? {
            0 => Err(self.wrong(format!("the number of {what} must be at least 1"))),
            count if count > most => {
                Err(self.wrong(format!("this is more than the limit of {most} {what}")))
            }
            count => Ok(count),
        }
    }

    /// A time, up to the end or to the word `before`.
    pub(super) fn time_before(&mut self, before: &str) -> Result<Tick> {
        let mut ahead = *self;
        while !ahead.is_empty() && !{ ahead }.keyword(before) {
            ahead.word();
        }
        match self.take(ahead.at - self.at).trim_end() {
            "" => Err(self.missing("a time, such as 30 or 3s")),
            time => time.parse().map_err(|error| self.wrong(format!("{error}"))),
        }
    }

    pub(super) fn end(&mut self) -> Result<()> {
        match self.take_rest() {
            "" => Ok(()),
            _ => Err(self.wrong("this is not understood").hint("a comment begins with #")),
        }
    }

    /// Finds fault with what was taken last.
    pub(super) fn wrong(&self, message: impl Into<String>) -> LineError {
        let end = self.text[..self.at].trim_end().len().max(self.last);
        LineError { message: message.into(), hint: None, bytes: self.last..end }
    }

    pub(super) fn missing(&self, what: &str) -> LineError {
        self.wrong(format!("expected {what}"))
    }
}
