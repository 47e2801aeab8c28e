use std::{iter, mem};

use kennel_ir::{Span, StateId};

use crate::grammar;
use crate::tokens::{in_a_word, is_blank, keyword, skip_blanks, trim_end};

/// One line of a dump, split into what it says and its comment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) whole: &'a str,
    /// Without the comment, and without blanks at either end.
    pub(crate) code: &'a str,
    /// With its mark.
    pub(crate) comment: &'a str,
    /// Where it begins in `whole`, which is not at the start if it follows a header.
    start: usize,
    /// If so, bytes can be counted in place of characters.
    is_ascii: bool,
}

impl<'a> Line<'a> {
    /// Every line of a text. Line ends and comments are each found in one pass over all of it,
    /// since a search within a line this short would be over before it got up to speed.
    pub(crate) fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let mut marks = memchr::memmem::find_iter(text.as_bytes(), "//").peekable();
        let (mut next_start, is_ascii) = (0, text.is_ascii());
        (1..).zip(ends).map(move |(number, end)| {
            let start = mem::replace(&mut next_start, end + 1);
            let mark = iter::from_fn(|| marks.next_if(|&mark| mark < end)).min().unwrap_or(end);
            let mut code = trim_end(skip_blanks(&text[start..mark]));
            let mut comment = trim_end(&text[mark..end]);
            if is_comment(code) {
                (code, comment) = (&code[..0], text[start..end].trim_matches(is_blank));
            }
            Self { number, whole: &text[start..end], code, comment, start: 0, is_ascii }
        })
    }

    /// The end of this line from `code` on, which is a slice of it.
    pub(crate) fn rest(self, code: &'a str) -> Self {
        Self { code, start: code.as_ptr().addr() - self.whole.as_ptr().addr(), ..self }
    }

    /// Code and comment, as written.
    pub(crate) fn text(&self) -> &'a str {
        trim_end(skip_blanks(&self.whole[self.start..]))
    }

    /// The place of `part`, which is a slice of this line.
    #[inline]
    pub(crate) fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.whole.as_ptr().addr();
        let (column, width) = match self.is_ascii {
            true => (start, part.len()),
            false => (self.whole[..start].chars().count(), part.chars().count()),
        };
        Span { line: self.number, column: column as u32 + 1, width: width as u32 }
    }

    /// Whether a line that was not understood was probably meant as an arc.
    pub(crate) fn resembles_arc(&self) -> bool {
        self.code.starts_with('[') || self.begins_with(&["then", "play", "goto", "stay"])
    }

    /// Whether a line that was not understood was probably meant as a pattern.
    pub(crate) fn resembles_pattern(&self) -> bool {
        self.begins_with(&["if"]) || (!self.resembles_arc() && self.has_word(&["then"]))
    }

    /// Whether nothing in it suggests a statement.
    pub(crate) fn resembles_title(&self) -> bool {
        !self.code.starts_with('[')
            && !self.begins_with(&["if", "timeout"])
            && !self.has_word(&["then", "play", "goto"])
    }

    /// The state that a comment or a line of junk names, if it says no more, as `== State 1 ==` does.
    pub(crate) fn named_state(&self) -> Option<StateId> {
        let mut words = self.text().split(|c| !in_a_word(c)).filter(|word| !word.is_empty());
        words
            .next()
            .filter(|word| ["state", "node"].iter().any(|own| own.eq_ignore_ascii_case(word)))?;
        let id = words.next()?.parse().ok().map(StateId);
        id.filter(|_| words.next().is_none())
    }

    fn begins_with(&self, keywords: &[&'static str]) -> bool {
        keywords.iter().any(|word| keyword(word)(self.code).is_ok())
    }

    fn has_word(&self, keywords: &[&str]) -> bool {
        let mut words = self.code.split(|c| !in_a_word(c));
        words.any(|word| keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)))
    }
}

/// How a line divides, even one that is half typed. Finding out interns no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineParts {
    /// The byte at which its comment starts; its length if it has none.
    pub comment_start: usize,
    /// The byte at which a state's header ends, and a statement may follow; 0 if it has no header.
    pub header_end: usize,
}

impl LineParts {
    /// `text` is one line, without its ending.
    pub fn of(text: &str) -> Self {
        let Line { code, comment, .. } = Line::all(text).next().unwrap_or_default();
        let start_of = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        let (header_end, comment) = match grammar::statement(code) {
            Ok(grammar::Statement::Header { text: header, remark, .. }) => {
                (start_of(header) + header.len(), if remark.is_empty() { comment } else { remark })
            }
            _ => (0, comment),
        };
        let comment_start = if comment.is_empty() { text.len() } else { start_of(comment) };
        Self { comment_start, header_end }
    }
}

/// Whether a line is a comment of a kind that only a whole line can be.
#[inline]
fn is_comment(code: &str) -> bool {
    match code.as_bytes().first() {
        Some(b'#') => matches!(grammar::header(code), Err(nom::Err::Error(_))),
        Some(b'\'') => true,
        Some(b'R' | b'r') => keyword("rem")(code).is_ok(),
        _ => false,
    }
}
