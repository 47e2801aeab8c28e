use std::borrow::Cow;
use std::sync::OnceLock;

use kennel_ir::Span;

use crate::decoder::{self, END_OF_FILE_MARK, Storage};
use crate::encoding::{Encoding, Utf8Lines};
use crate::{Decoder, Diagnostic, NotText};

/// A whole input as text, with `\n` line endings, and the name by which messages call it.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    storage: Storage,
    /// Only if the file mixes encodings.
    utf8_lines: Option<Utf8Lines>,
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
            utf8_lines: None,
            line_starts: OnceLock::new(),
        }
    }

    /// Decodes a file's bytes: UTF-8, UTF-16, Windows-1252 or Shift-JIS, with any line endings.
    ///
    /// The only error is a binary file. It has no hint, so that the caller can say what is needed.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let name = name.into();
        let (text, storage) =
            decode_all(bytes).map_err(|error| Diagnostic::from(error).in_file(&name))?;
        let utf8_lines =
            matches!(storage.encoding, Encoding::Mixed { .. }).then(|| Utf8Lines::of(bytes));
        Ok(Self { name, text, storage, utf8_lines, line_starts: OnceLock::new() })
    }

    /// `text` as this source was stored: in its encoding, with its line endings and marks.
    ///
    /// If that would not read back as `text`, say for a character that the encoding lacks, the
    /// result is UTF-8.
    pub fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        let Storage { encoding, byte_order_mark, line_ending, end_of_file_mark } = self.storage;
        let mut stored = String::from(if byte_order_mark { "\u{feff}" } else { "" });
        stored += &text.replace('\n', line_ending.unwrap_or("\n"));
        stored.extend(end_of_file_mark.then_some(END_OF_FILE_MARK));
        let bytes = match &self.utf8_lines {
            Some(lines) => lines.encode(&stored, encoding),
            None => encoding.encode(&stored),
        };
        let reads_back =
            encoding == Encoding::Utf8 || decode_all(&bytes).is_ok_and(|(read, _)| read == text);
        if reads_back { bytes } else { stored.into_bytes() }.into()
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

fn decode_all(bytes: &[u8]) -> Result<(String, Storage), NotText> {
    let (mut decoder, mut text) = (Decoder::default(), String::new());
    decoder.decode_some(bytes, true, &mut text)?;
    Ok((text, decoder.storage()))
}
