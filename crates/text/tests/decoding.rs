//! Text as people really save it.

use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use kennel_text::{Decoder, Source};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Files, and the text that each holds.
fn files() -> Vec<(Vec<u8>, &'static str)> {
    let (wide, western) = ("if PAT // 犬→🐕\ngoto 1\n", "if PAT // don’t “café”\ngoto 1\n");
    let kana = "if PAT // 頭をなでると尻尾を振る\ngoto 1\n";
    let windows = |text: &str| text.replace('\n', "\r\n");
    vec![
        (wide.into(), wide),
        (wide.replace('\n', "\r").into(), wide),
        (format!("\u{feff}{}\x1a", windows(wide)).into(), wide),
        (utf16(&format!("\u{feff}{}", windows(wide)), u16::to_le_bytes), wide),
        (utf16(&format!("\u{feff}{wide}"), u16::to_be_bytes), wide),
        (WINDOWS_1252.encode(&windows(western)).0.into(), western),
        (b"// don\x92t\n".into(), "// don’t\n"),
        (SHIFT_JIS.encode(&windows(kana)).0.into(), kana),
        (WINDOWS_1251.encode("// собака спит\n").0.into(), "// собака спит\n"),
        (Vec::new(), ""),
    ]
}

#[test]
fn a_file_reads_as_its_text_and_is_written_back_as_it_was() {
    for (bytes, text) in files() {
        let source = Source::decode("file", &bytes).unwrap();
        assert_eq!((source.text(), &*source.encode(text)), (text, &bytes[..]));
    }
}

#[test]
fn a_stream_reads_the_same_in_pieces_of_any_size() {
    for (bytes, expected) in files() {
        for size in 1..8 {
            let (mut decoder, mut text) = (Decoder::default(), String::new());
            bytes.chunks(size).for_each(|piece| decoder.decode(piece, false, &mut text).unwrap());
            decoder.decode(&[], true, &mut text).unwrap();
            assert_eq!(text, expected);
        }
    }
}

#[test]
fn an_unknown_encoding_is_written_back_unchanged() {
    let comment = WINDOWS_1251.encode("// собака\n").0;
    let source = Source::decode("file", &[b"  ", &comment[..]].concat()).unwrap();
    assert_eq!(source.encode(source.text().trim_start()), comment);
}

#[test]
fn bytes_that_are_not_of_the_encoding_cannot_be_written_back() {
    let source = Source::decode("file", b"\xef\xbb\xbf// caf\xe9\n").unwrap();
    assert_eq!((source.text(), source.encode_exactly(source.text())), ("// caf\u{fffd}\n", None));
}

#[test]
fn what_an_encoding_cannot_hold_is_written_as_utf8() {
    let source = Source::decode("file", b"caf\xe9\r\n").unwrap();
    assert_eq!(source.encode_exactly("café →\n"), None);
    assert_eq!(&*source.encode("café →\n"), "café →\r\n".as_bytes());
}

#[test]
fn joined_files_lose_nothing() {
    let text = |bytes: &[u8]| Source::decode("file", bytes).unwrap().text().to_owned();

    assert_eq!(text("\u{feff}one\r\n\x1a\u{feff}two\n".as_bytes()), "one\ntwo\n");
}

#[test]
fn a_binary_file_is_refused() {
    let noise: Vec<u8> = (1..=255).collect();
    for bytes in [&b"ODA\0\x01\0\0\0"[..], &[0; 64], &noise, b"State 0:\n\0"] {
        let error = Source::decode("b_real", bytes).unwrap_err();
        assert_eq!(
            (error.message(), error.file()),
            ("this is a binary file, not text", Some("b_real"))
        );
    }
}
