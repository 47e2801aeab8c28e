use std::borrow::Cow;
use std::sync::OnceLock;

use kennel_ir::Span;

use crate::decoder::{self, Decoder, END_OF_FILE_MARK, Storage};
use crate::{Diagnostic, encoding};

/// A whole input as text, with `\n` line endings, and the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    storage: Storage,
    /// Only messages need it, so most sources never build it.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that is already decoded.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self {
            name: name.into(),
            text: decoder::with_line_feeds(text).into_owned(),
            storage: Storage::default(),
            line_starts: OnceLock::new(),
        }
    }

    /// Decodes a file's bytes, in any usual encoding and with any line endings.
    ///
    /// The only error is a binary file. It has no hint, so that the caller can say what is needed.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let name = name.into();
        let (text, storage) =
            Decoder::decode_all(bytes).map_err(|error| Diagnostic::from(error).in_file(&name))?;
        if cfg!(feature = "unicode-only") && storage.encoding == Some(encoding::MIXED) {
            let error = Diagnostic::error(
                "this file is in an older encoding, which this build cannot read",
            );
            return Err(error.in_file(name).hint("save it as UTF-8"));
        }
        Ok(Self { name, text, storage, line_starts: OnceLock::new() })
    }

    /// `text` as this source was stored: in its encoding, with its line endings and marks.
    ///
    /// If that would not read back as `text`, say for a character that the encoding lacks, the
    /// result is UTF-8.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        self.encode_exactly(text).unwrap_or_else(|| self.with_marks(text).into_bytes()).into()
    }

    /// As [`encode`](Self::encode), but `None` where that would change the encoding.
    pub fn encode_exactly(&self, text: &str) -> Option<Vec<u8>> {
        let stored = self.with_marks(text);
        let Some(encoding) = self.storage.encoding else { return Some(stored.into_bytes()) };
        let bytes = encoding::encode(&stored, encoding);
        Decoder::decode_all(&bytes).is_ok_and(|(read, _)| read == text).then_some(bytes)
    }

    fn with_marks(&self, text: &str) -> String {
        let Storage { byte_order_mark, line_ending, end_of_file_mark, .. } = self.storage;
        let mut stored = String::from(if byte_order_mark { "\u{feff}" } else { "" });
        stored += &text.replace('\n', line_ending.unwrap_or("\n"));
        stored.extend(end_of_file_mark.then_some(END_OF_FILE_MARK));
        stored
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

impl Diagnostic {
    /// Points at a place in a source. The first call gives the place of the fault, and later ones
    /// add places in the same file.
    pub fn at(self, source: &Source, span: Span) -> Self {
        self.at_line(source.name(), span, source.line(span.line))
    }
}
