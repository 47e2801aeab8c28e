use std::borrow::Cow;
use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a text is looked at to judge what it is.
const SAMPLE: usize = 4096;

/// The encodings that are read. Any other 8-bit encoding passes for Windows-1252, which gives each
/// byte a character of its own, and so writes it back unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Windows1252,
    ShiftJis,
    /// UTF-8 with some lines in one of the two above, as pasting leaves it.
    Mixed {
        japanese: bool,
    },
}

impl Encoding {
    /// UTF-16 shows in its byte order mark, or else in the zero half of each ASCII character.
    pub(crate) fn from_start(bytes: &[u8]) -> Self {
        let units = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
        let is_ascii = |unit: u16| matches!(unit, 0x09..=0x0d | 0x20..=0x7e);
        let is_wide = |read: fn([u8; 2]) -> u16| {
            let ascii = units.iter().filter(|&&unit| is_ascii(read(unit))).count();
            units.first().is_some_and(|&unit| read(unit) == 0xfeff) || ascii * 2 > units.len()
        };
        if is_wide(u16::from_le_bytes) {
            Self::Utf16Le
        } else if is_wide(u16::from_be_bytes) {
            Self::Utf16Be
        } else {
            Self::Utf8
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
            Self::Windows1252 => "Windows-1252",
            Self::ShiftJis => "Shift-JIS",
            Self::Mixed { .. } => "UTF-8 mixed with an older encoding",
        }
    }

    /// The offset just past the last code unit that is `wanted`.
    pub(crate) fn after_last(self, bytes: &[u8], wanted: fn(u16) -> bool) -> Option<usize> {
        let read = match self {
            Self::Utf16Le => u16::from_le_bytes,
            Self::Utf16Be => u16::from_be_bytes,
            _ => return bytes.iter().rposition(|&byte| wanted(byte.into())).map(|at| at + 1),
        };
        bytes.as_chunks().0.iter().rposition(|&unit| wanted(read(unit))).map(|at| 2 * at + 2)
    }

    /// Decodes whole lines. What passed for UTF-8 so far may turn out to be something else.
    pub(crate) fn decode<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, str> {
        let exactly = |encoding: &'static encoding_rs::Encoding, bytes| {
            encoding.decode_without_bom_handling_and_without_replacement(bytes)
        };
        match self {
            Self::Utf16Le => return UTF_16LE.decode_without_bom_handling(bytes).0,
            Self::Utf16Be => return UTF_16BE.decode_without_bom_handling(bytes).0,
            _ => {}
        }
        if let Some(text) = exactly(UTF_8, bytes) {
            return text;
        }
        let lines = || lines(bytes);
        let older: Vec<u8> =
            lines().filter(|line| exactly(UTF_8, line).is_none()).flatten().copied().collect();
        let japanese = *self == Self::ShiftJis || is_shift_jis(&older);
        if japanese && let Some(text) = exactly(SHIFT_JIS, bytes) {
            *self = Self::ShiftJis;
            return text;
        }
        let has_utf8 = lines().any(|line| !line.is_ascii() && exactly(UTF_8, line).is_some());
        *self = if has_utf8 || japanese { Self::Mixed { japanese } } else { Self::Windows1252 };
        let decode_line = |line| {
            // A UTF-8 editor puts its mark before whatever bytes it was given.
            let line = <[u8]>::strip_prefix(line, "\u{feff}".as_bytes()).unwrap_or(line);
            exactly(UTF_8, line)
                .or_else(|| japanese.then(|| exactly(SHIFT_JIS, line)).flatten())
                .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(line).0)
        };
        lines().map(decode_line).collect::<String>().into()
    }

    /// A character that the encoding lacks comes out as something else, so check the result.
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Windows1252 | Self::Mixed { japanese: false } => {
                WINDOWS_1252.encode(text).0.into()
            }
            Self::ShiftJis | Self::Mixed { japanese: true } => SHIFT_JIS.encode(text).0.into(),
        }
    }
}

/// The lines of a mixed file that are UTF-8, so that each line can be written back as it was. To
/// convert the others would garble them, if their encoding is not the one that it passes for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Utf8Lines(HashSet<String>);

impl Utf8Lines {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self(lines(bytes).filter_map(|line| str::from_utf8(line).ok()).map(Self::key).collect())
    }

    pub(crate) fn encode(&self, text: &str, others: Encoding) -> Vec<u8> {
        let encode = |line: &str| {
            if self.0.contains(&Self::key(line)) { line.into() } else { others.encode(line) }
        };
        text.split_inclusive(['\n', '\r']).flat_map(encode).collect()
    }

    /// What formatting leaves alone.
    fn key(line: &str) -> String {
        line.replace(|c: char| c.is_ascii() || c.is_whitespace() || c == '→', "")
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

/// Western text is often valid Shift-JIS as well: `don’t` has a kanji in it.
fn is_shift_jis(bytes: &[u8]) -> bool {
    let Some(text) = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes) else {
        return false;
    };
    // Kana and these signs begin with bytes that Western text hardly has. They settle a text that is
    // too short for statistics.
    if text.contains(|c| matches!(c, '→' | '\u{3000}'..='\u{30ff}')) {
        return true;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(SAMPLE)], false);
    detector.guess(None, Utf8Detection::Deny) == SHIFT_JIS
}

/// Whether a text begins with more control characters than a few stray ones.
pub(crate) fn looks_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let is_noise = |byte: &&u8| matches!(byte, 0..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f);
    sample.iter().filter(is_noise).count() > 3.max(sample.len() / 32)
}
