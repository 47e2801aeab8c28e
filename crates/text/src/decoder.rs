//! Bytes to text, the same for a whole file and for a stream.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// DOS programs end a file with it.
pub(crate) const END_OF_FILE_MARK: char = '\x1a';
pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// How much of a text is looked at to judge what it is.
const SAMPLE_BYTES: usize = 1 << 16;

/// The byte order mark's encoding, or else UTF-8, or else `chardetng`'s guess.
pub(crate) fn encoding_of(bytes: &[u8], is_start: bool, is_end: bool) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes).filter(|_| is_start) {
        return marked;
    }
    match str::from_utf8(bytes) {
        Err(fault)
            if !cfg!(feature = "unicode-only") && (is_end || fault.error_len().is_some()) =>
        {
            let end = bytes.len().min(fault.valid_up_to() + SAMPLE_BYTES);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&bytes[..end], is_end && end == bytes.len());
            detector.guess(None, Utf8Detection::Deny)
        }
        _ => UTF_8,
    }
}

/// Turns a stream of bytes into text with `\n` line endings, a piece at a time.
///
/// ```
/// let (mut decoder, mut text) = (kennel_text::Decoder::default(), String::new());
/// decoder.decode(b"12 PAT # caf\xe9\r", false, &mut text)?;
/// decoder.decode(b"\n14 HIT", true, &mut text)?;
/// assert_eq!(text, "12 PAT # café\n14 HIT");
/// # Ok::<(), kennel_text::NotText>(())
/// ```
#[derive(Default)]
pub struct Decoder {
    /// None while all has been ASCII, which says nothing about the encoding.
    decoder: Option<encoding_rs::Decoder>,
    /// The first bytes beyond ASCII wait here for the end of their line.
    held: Vec<u8>,
    has_begun: bool,
    /// The last piece ended in a carriage return, whose line feed may begin the next.
    after_return: bool,
}

/// The input is binary data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is a binary file, not text")]
pub struct NotText;

impl Decoder {
    /// Appends the text of `bytes`. If it turns into binary data, the lines before that are
    /// appended all the same.
    pub fn decode(&mut self, bytes: &[u8], last: bool, text: &mut String) -> Result<(), NotText> {
        let mut bytes = Cow::Borrowed(bytes);
        if self.decoder.is_none() && !(self.held.is_empty() && bytes.is_ascii()) {
            self.held.extend_from_slice(&bytes);
            let beyond_ascii = &self.held[Encoding::ascii_valid_up_to(&self.held)..];
            let has_a_line = memchr::memchr2(b'\n', b'\r', beyond_ascii).is_some();
            if !(last || has_a_line || self.held.len() > SAMPLE_BYTES) {
                return Ok(());
            }
            let encoding = encoding_of(&self.held, !self.has_begun, last);
            self.decoder = Some(encoding.new_decoder_without_bom_handling());
            bytes = std::mem::take(&mut self.held).into();
        }
        let piece = match &mut self.decoder {
            Some(decoder) => {
                let room = decoder.max_utf8_buffer_length(bytes.len()).ok_or(NotText)?;
                let mut piece = String::with_capacity(room);
                _ = decoder.decode_to_string(&bytes, &mut piece, last);
                Cow::Owned(piece)
            }
            None => str::from_utf8(&bytes).map_err(|_| NotText)?.into(),
        };
        if piece.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_begun, true) && looks_binary(&piece) {
            return Err(NotText);
        }
        let after_return = std::mem::replace(&mut self.after_return, piece.ends_with('\r'));
        let piece = piece.strip_prefix('\n').filter(|_| after_return).unwrap_or(&piece);
        let zero = memchr::memchr(0, piece.as_bytes());
        let whole_lines = |zero| piece[..zero].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        text.push_str(&tidy(&piece[..zero.map_or(piece.len(), whole_lines)]));
        zero.map_or(Ok(()), |_| Err(NotText))
    }

    /// The name of the encoding, as far as the input has shown it.
    pub fn encoding(&self) -> &'static str {
        self.decoder.as_ref().map_or(UTF_8, encoding_rs::Decoder::encoding).name()
    }
}

/// Whether a text begins with more control characters than a few stray ones.
pub(crate) fn looks_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(4096)];
    let is_noise = |byte: &&u8| matches!(byte, 0..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f);
    sample.iter().filter(is_noise).count() > 3.max(sample.len() / 32)
}

/// Makes every line ending `\n`, and drops the marks that begin and end a file. Files that were
/// joined have those in the middle.
pub(crate) fn tidy(text: &str) -> Cow<'_, str> {
    let (mut tidied, mut start) = (String::new(), 0);
    // 0xef begins a byte order mark.
    for at in memchr::memchr3_iter(b'\r', END_OF_FILE_MARK as u8, 0xef, text.as_bytes()) {
        let Some(rest) = text[at..].strip_prefix(['\r', END_OF_FILE_MARK, BYTE_ORDER_MARK]) else {
            continue;
        };
        tidied.push_str(&text[start..at]);
        start = text.len() - rest.len();
        if text[at..].starts_with('\r') && !rest.starts_with('\n') {
            tidied.push('\n');
        }
    }
    if start == 0 { text.into() } else { (tidied + &text[start..]).into() }
}
