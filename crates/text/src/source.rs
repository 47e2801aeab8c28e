use std::borrow::Cow;
use std::sync::OnceLock;

use kennel_ir::Span;

use crate::Diagnostic;

/// A whole input as text, with `\n` line endings, and the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// Only messages need it, so most sources never build it.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that is already decoded.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.to_owned()
        };
        Self { name: name.into(), text, line_starts: OnceLock::new() }
    }

    /// Decodes a file's bytes.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        Ok(Self::new(name, &text))
    }

    /// `text` as this source was stored: in its encoding, with its line endings.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        text.as_bytes().into()
    }

    /// The name in messages, usually the path as the user gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// One line, counted from 1, without its ending. Empty past the end.
    pub fn line(&self, line: u32) -> &str {
        let start = self.line_starts().get((line as usize).wrapping_sub(1));
        start.and_then(|&start| self.text[start..].split('\n').next()).unwrap_or("")
    }

    /// The span of a range of bytes of [`text`](Self::text), cut at the end of its first line.
    pub fn span(&self, bytes: std::ops::Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(bytes.start);
        let end = self.text.floor_char_boundary(bytes.end).max(start);
        let line = self.line_starts().partition_point(|&line_start| line_start <= start);
        let column = self.text[self.line_starts()[line - 1]..start].chars().count() + 1;
        let width = self.text[start..end].chars().take_while(|&c| c != '\n').count();
        Span { line: line as u32, column: column as u32, width: width as u32 }
    }

    fn line_starts(&self) -> &[usize] {
        let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_newlines).collect())
    }
}
