//! Which encoding some bytes are in, and the way back to it.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

/// How much of a text is looked at to judge what it is.
pub(crate) const SAMPLE: usize = 4096;

/// Stands for UTF-8 with stray bytes of an older encoding, as pasting leaves them. The encoding of
/// this name reads each such byte as a private character, so that it can be written back.
pub(crate) const MIXED: &Encoding = X_USER_DEFINED;
const STRAY_BYTES: RangeInclusive<char> = '\u{f780}'..='\u{f7ff}';

/// The byte order mark's encoding, or else the best guess.
pub(crate) fn detect(bytes: &[u8]) -> &'static Encoding {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    if let Some(wide) = marked.filter(|&it| it != UTF_8).or_else(|| unmarked_utf16(bytes)) {
        return wide;
    }
    let Err(fault) = str::from_utf8(bytes) else { return UTF_8 };
    let is_utf8 = |line: &[u8]| !line.is_ascii() && str::from_utf8(line).is_ok();
    if cfg!(feature = "unicode-only")
        || marked.is_some()
        || bytes.split(|byte| b"\r\n".contains(byte)).any(is_utf8)
    {
        return MIXED;
    }
    let start = fault.valid_up_to().saturating_sub(SAMPLE);
    let sample = &bytes[start..bytes.len().min(start + 16 * SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);

    // The guess needs letters, of which a dump has few: it takes a Shift-JIS `→` for Russian, and a
    // web page's non-breaking spaces for Chinese. The manual promises that both are read.
    let japanese = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes);
    let has_kana =
        japanese.is_some_and(|it| it.contains(|c| matches!(c, '→' | '\u{3000}'..='\u{30ff}')));
    let (spaces, letters): (Vec<u8>, Vec<u8>) =
        sample.iter().filter(|it| !it.is_ascii()).partition(|&&it| it == 0xa0);
    match detector.guess(None, Utf8Detection::Deny) {
        guess if guess == SHIFT_JIS || has_kana => SHIFT_JIS,
        _ if letters.len() < spaces.len() + 8 => WINDOWS_1252,
        guess => guess,
    }
}

/// Neither library knows UTF-16 without its mark. It shows in the zero half of each ASCII character.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let is_ascii =
        |unit: &&[u8; 2], low: usize| matches!((unit[low], unit[1 - low]), (9..=13 | 32..=126, 0));
    let low = (0..2)
        .find(|&low| 2 * units.iter().filter(|it| is_ascii(it, low)).count() > units.len())?;
    Some([UTF_16LE, UTF_16BE][low])
}

pub(crate) fn is_utf16(encoding: &'static Encoding) -> bool {
    [UTF_16LE, UTF_16BE].contains(&encoding)
}

/// Stray bytes of [`MIXED`] text are read as `stray`.
pub(crate) fn decode<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    stray: &'static Encoding,
) -> Cow<'a, str> {
    if cfg!(feature = "unicode-only") {
        let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let units = || Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit));
        return match is_utf16(encoding) {
            true => String::from_utf16_lossy(&units()).into(),
            false => String::from_utf8_lossy(bytes),
        };
    }
    if encoding != MIXED {
        return encoding.decode_without_bom_handling(bytes).0;
    }
    let parts = bytes
        .utf8_chunks()
        .flat_map(|it| [it.valid().into(), stray.decode_without_bom_handling(it.invalid()).0]);
    parts.collect::<String>().into()
}

/// A character that the encoding lacks comes out as something else, so check the result.
pub(crate) fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let bytes_of = |part| match STRAY_BYTES.contains(&str::chars(part).next().unwrap_or_default()) {
        true => MIXED.encode(part).0.into_owned(),
        false => part.into(),
    };
    match encoding {
        // `encoding_rs` reads UTF-16, but does not write it.
        it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        it if it == MIXED => text.split_inclusive(|_| true).flat_map(bytes_of).collect(),
        it => it.encode(text).0.into(),
    }
}

pub(crate) fn name(encoding: &'static Encoding) -> &'static str {
    match encoding {
        it if it == WINDOWS_1252 => "Windows-1252",
        it if it == SHIFT_JIS => "Shift-JIS",
        it if it == MIXED => "UTF-8 mixed with an older encoding",
        it => it.name(),
    }
}
