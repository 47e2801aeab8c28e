use std::borrow::Cow;
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use kennel_ir::Span;

use crate::Diagnostic;
use crate::decoder::{self, BYTE_ORDER_MARK, END_OF_FILE_MARK, NotText};

/// How a text was stored, so that it can be written back in the same way.
#[derive(Clone, Copy, Debug)]
struct Storage {
    /// None if some bytes were not of the encoding, and so cannot be written back.
    encoding: Option<&'static Encoding>,
    byte_order_mark: bool,
    /// That of the first line.
    line_ending: &'static str,
    end_of_file_mark: bool,
}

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
        let storage = Storage {
            encoding: Some(UTF_8),
            byte_order_mark: false,
            line_ending: "\n",
            end_of_file_mark: false,
        };
        let text = decoder::tidy(text).into_owned();
        Self { name: name.into(), text, storage, line_starts: OnceLock::new() }
    }

    /// Decodes a file's bytes, in any usual encoding and with any line endings.
    ///
    /// The only error is a binary file. It has no hint, so that the caller can say what is needed.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let (name, encoding) = (name.into(), decoder::encoding_of(bytes, true, true));
        let (text, has_errors) = decode_whole(bytes, encoding);
        if text.contains('\0') || decoder::looks_binary(&text) {
            return Err(Diagnostic::from(NotText).in_file(name));
        }
        if cfg!(feature = "unicode-only") && has_errors {
            let error = Diagnostic::error(
                "this file is in an older encoding, which this build cannot read",
            );
            return Err(error.in_file(name).hint("save it as UTF-8"));
        }
        let first_ending = text.find(['\r', '\n']).map_or("", |at| &text[at..]);
        let line_ending =
            ["\r\n", "\r"].into_iter().find(|ending| first_ending.starts_with(ending));
        let storage = Storage {
            encoding: (!has_errors).then_some(encoding),
            byte_order_mark: text.starts_with(BYTE_ORDER_MARK),
            line_ending: line_ending.unwrap_or("\n"),
            end_of_file_mark: text.trim_end().ends_with(END_OF_FILE_MARK),
        };
        Ok(Self { storage, ..Self::new(name, &text) })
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
        // `encoding_rs` reads UTF-16, but does not write it.
        let bytes: Vec<u8> = match self.storage.encoding? {
            wide if wide == UTF_16LE => stored.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            wide if wide == UTF_16BE => stored.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(&stored).0.into(),
        };
        Self::decode("", &bytes).is_ok_and(|read| read.text == text).then_some(bytes)
    }

    fn with_marks(&self, text: &str) -> String {
        let Storage { byte_order_mark, line_ending, end_of_file_mark, .. } = self.storage;
        let mut stored = String::from(if byte_order_mark { "\u{feff}" } else { "" });
        stored += &text.replace('\n', line_ending);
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

    /// The first place within `span` where a word stands, in any letter case, or else all of `span`.
    pub fn word_in(&self, span: Span, word: &str) -> Span {
        let before = (span.column as usize).saturating_sub(1);
        let text = self.line(span.line).chars().skip(before).take(span.width as usize);
        let text = String::from_iter(text).to_ascii_lowercase();
        let in_a_word = |c: char| c.is_alphanumeric() || c == '_';
        let lower = word.to_ascii_lowercase();
        let found = text.match_indices(&lower).find(|&(at, _)| {
            !text[..at].ends_with(in_a_word) && !text[at + word.len()..].starts_with(in_a_word)
        });
        found.map_or(span, |(at, _)| Span {
            column: span.column + text[..at].chars().count() as u32,
            width: word.chars().count() as u32,
            ..span
        })
    }

    fn line_starts(&self) -> &[usize] {
        let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_newlines).collect())
    }
}

/// The text, and whether some bytes were not of the encoding.
fn decode_whole<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> (Cow<'a, str>, bool) {
    if !cfg!(feature = "unicode-only") {
        return encoding.decode_without_bom_handling(bytes);
    }
    // Any call of the library's decoder links the tables of all its encodings.
    let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
    if encoding == UTF_8 {
        return (String::from_utf8_lossy(bytes), str::from_utf8(bytes).is_err());
    }
    let units = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit));
    (String::from_utf16_lossy(&units).into(), false)
}

impl Diagnostic {
    /// Points at a place in a source. The first call gives the place of the fault, and later ones
    /// add places in the same file. Without a span, it only names the file.
    pub fn at(self, source: &Source, span: impl Into<Option<Span>>) -> Self {
        match span.into() {
            Some(span) => self.at_line(source.name(), span, source.line(span.line)),
            None => self.in_file(source.name()),
        }
    }
}
