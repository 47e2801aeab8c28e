use kennel_ir::Span;

use crate::grammar;
use crate::tokens::{in_a_word, is_blank, keyword, skip_blanks};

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
}

impl<'a> Line<'a> {
    pub(crate) fn new(number: u32, whole: &'a str) -> Self {
        let text = skip_blanks(whole).trim_end_matches(is_blank);
        let (code, comment) = text.split_at(comment_start(text));
        Self { number, whole, code: code.trim_end_matches(is_blank), comment }
    }

    /// Code and comment, as written.
    pub(crate) fn text(&self) -> &'a str {
        self.whole.trim_matches(is_blank)
    }

    /// The place of `part`, which is a slice of this line.
    pub(crate) fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.whole.as_ptr().addr();
        let (column, width) = match self.whole.is_ascii() {
            true => (start, part.len()),
            false => (self.whole[..start].chars().count(), part.chars().count()),
        };
        Span { line: self.number, column: column as u32 + 1, width: width as u32 }
    }

    /// Whether a line that was not understood was probably meant as an arc.
    pub(crate) fn resembles_arc(&self) -> bool {
        self.code.starts_with('[') || self.begins_with(&["then", "play", "goto"])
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

    fn begins_with(&self, keywords: &[&'static str]) -> bool {
        keywords.iter().any(|word| keyword(word)(self.code).is_ok())
    }

    fn has_word(&self, keywords: &[&str]) -> bool {
        let mut words = self.code.split(|c| !in_a_word(c));
        words.any(|word| keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)))
    }
}

fn comment_start(text: &str) -> usize {
    let is_all_comment = match text.as_bytes().first() {
        Some(b'#') => matches!(grammar::header(text), Err(nom::Err::Error(_))),
        Some(b'\'') => true,
        _ => keyword("rem")(text).is_ok(),
    };
    if is_all_comment {
        return 0;
    }
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes());
    slashes.find(|&at| text[at..].starts_with("//")).unwrap_or(text.len())
}
