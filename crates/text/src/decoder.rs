use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::encoding::{self, MIXED, SAMPLE};

/// DOS programs end a file with it.
pub(crate) const END_OF_FILE_MARK: char = '\x1a';
const BYTE_ORDER_MARK: char = '\u{feff}';

/// An unfinished line is held back until it is this long, since its encoding is judged as a whole.
const HELD_BYTES: usize = 1 << 16;

/// How a text was stored, as far as it has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Storage {
    /// `None` while it may yet be UTF-8.
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) byte_order_mark: bool,
    /// That of the first line.
    pub(crate) line_ending: Option<&'static str>,
    pub(crate) end_of_file_mark: bool,
}

/// Turns bytes into text with `\n` line endings, a piece at a time. Whole files and streams both
/// pass through it.
///
/// ```
/// let (mut decoder, mut text) = (kennel_text::Decoder::default(), String::new());
/// decoder.decode(b"12 PAT # caf\xe9\r", false, &mut text)?;
/// decoder.decode(b"\n14 HIT", true, &mut text)?;
/// assert_eq!(text, "12 PAT # café\n14 HIT");
/// # Ok::<(), kennel_text::NotText>(())
/// ```
#[derive(Debug, Default)]
pub struct Decoder {
    held: Vec<u8>,
    storage: Storage,
    started: bool,
    /// The last piece ended in a carriage return, whose line feed may begin the next.
    after_return: bool,
}

/// The input is binary data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is a binary file, not text")]
#[non_exhaustive]
pub struct NotText;

impl Decoder {
    /// Appends to `text` the lines that `bytes` complete, or all that is left if they are the `last`.
    ///
    /// If text turns into binary data, the lines before that are appended all the same.
    pub fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) -> Result<(), NotText> {
        let mut held = std::mem::take(&mut self.held);
        held.extend_from_slice(bytes);
        let used = self.decode_some(&held, last, WINDOWS_1252, text)?;
        held.drain(..used);
        self.held = held;
        Ok(())
    }

    /// The name of the encoding, as far as the input has shown it.
    pub fn encoding(&self) -> &'static str {
        encoding::name(self.storage.encoding.unwrap_or(UTF_8))
    }

    /// Decodes a whole file, so that it can be written back as it was stored.
    pub(crate) fn decode_all(bytes: &[u8]) -> Result<(String, Storage), NotText> {
        let (mut decoder, mut text) = (Self::default(), String::new());
        decoder.decode_some(bytes, true, MIXED, &mut text)?;
        Ok((text, decoder.storage))
    }

    /// Returns how many of the bytes it used.
    fn decode_some(
        &mut self,
        bytes: &[u8],
        last: bool,
        stray: &'static Encoding,
        text: &mut String,
    ) -> Result<usize, NotText> {
        if !self.started {
            if bytes.len() < 4 && !last {
                return Ok(0);
            }
            // Only UTF-16 has to be known before the ends of lines can be found.
            let start = encoding::detect(&bytes[..bytes.len().min(SAMPLE)]);
            self.storage.encoding = encoding::is_utf16(start).then_some(start);
        }
        let end = if last { bytes.len() } else { self.piece_end(bytes) };
        if end == 0 {
            return Ok(0);
        }
        let (bytes, known) = (&bytes[..end], &mut self.storage.encoding);
        let piece = match str::from_utf8(bytes) {
            Ok(piece) if !known.is_some_and(encoding::is_utf16) => piece.into(),
            _ => {
                // Only the start of a text can show UTF-16. Later, what looks like its mark is noise.
                let detect = || Some(encoding::detect(bytes)).filter(|&it| !encoding::is_utf16(it));
                encoding::decode(
                    bytes,
                    known.get_or_insert_with(|| detect().unwrap_or(MIXED)),
                    stray,
                )
            }
        };
        if !std::mem::replace(&mut self.started, true) {
            self.storage.byte_order_mark = piece.starts_with(BYTE_ORDER_MARK);
            if looks_binary(&piece) {
                return Err(NotText);
            }
        }
        let Some(zero) = memchr::memchr(0, piece.as_bytes()) else {
            text.push_str(&self.tidy(&piece));
            return Ok(end);
        };
        let good = piece[..zero].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        text.push_str(&self.tidy(&piece[..good]));
        Err(NotText)
    }

    fn piece_end(&self, bytes: &[u8]) -> usize {
        let after_last = |wanted: fn(u16) -> bool| {
            let read = match self.storage.encoding {
                Some(it) if it == UTF_16LE => u16::from_le_bytes,
                Some(it) if it == UTF_16BE => u16::from_be_bytes,
                _ => return bytes.iter().rposition(|&byte| wanted(byte.into())).map(|at| at + 1),
            };
            bytes.as_chunks().0.iter().rposition(|&unit| wanted(read(unit))).map(|at| 2 * at + 2)
        };
        let line_end = after_last(|unit| matches!(unit, 0x0a | 0x0d)).unwrap_or(0);
        if bytes.len() - line_end <= HELD_BYTES {
            return line_end;
        }
        // In none of the encodings is a unit below `@` part of a longer character.
        let boundary = after_last(|unit| unit < 0x40).filter(|&end| end > line_end);
        boundary.unwrap_or(bytes.len() & !1)
    }

    /// Makes every line ending `\n`, and drops the marks that begin and end a file. Files that were
    /// joined have those in the middle.
    fn tidy<'a>(&mut self, piece: &'a str) -> Cow<'a, str> {
        let after_return = std::mem::replace(&mut self.after_return, piece.ends_with('\r'));
        let piece = piece.strip_prefix('\n').filter(|_| after_return).unwrap_or(piece);
        if self.storage.line_ending.is_none()
            && let Some(at) = memchr::memchr2(b'\r', b'\n', piece.as_bytes())
        {
            self.storage.line_ending =
                ["\r\n", "\r", "\n"].into_iter().find(|ending| piece[at..].starts_with(ending));
        }
        let lines = with_line_feeds(piece);
        // 0xef begins a byte order mark.
        if memchr::memchr2(END_OF_FILE_MARK as u8, 0xef, lines.as_bytes()).is_none() {
            return lines;
        }
        self.storage.end_of_file_mark = lines.trim_end().ends_with(END_OF_FILE_MARK);
        let marks = [BYTE_ORDER_MARK, END_OF_FILE_MARK];
        lines.split('\n').map(|line| line.trim_matches(marks)).collect::<Vec<_>>().join("\n").into()
    }
}

/// Whether a text begins with more control characters than a few stray ones.
fn looks_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let is_noise = |byte: &&u8| matches!(byte, 0..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f);
    sample.iter().filter(is_noise).count() > 3.max(sample.len() / 32)
}

/// `text` with `\n` for each `\r\n` and `\r`.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let (mut lines, mut start) = (String::new(), 0);
    for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
        lines.push_str(&text[start..at]);
        start = at + 1;
        if !text[start..].starts_with('\n') {
            lines.push('\n');
        }
    }
    if start == 0 { text.into() } else { (lines + &text[start..]).into() }
}
