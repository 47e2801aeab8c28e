//! Text as people really save it.

use encoding_rs::{SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use kennel_text::{Decoder, Source};

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Files, and the text that each holds.
fn files() -> Vec<(Vec<u8>, &'static str)> {
    let (wide, western) = ("if PAT // 犬→🐕\ngoto 1\n", "if PAT // don’t “café”\ngoto 1\n");
    let (kana, arrow) = ("if PAT // なでる表\ngoto 1\n", "[50%→39%] goto 1\n");
    let windows = |text: &str| text.replace('\n', "\r\n");
    vec![
        (wide.into(), wide),
        (wide.replace('\n', "\r").into(), wide),
        (format!("\u{feff}{}\x1a", windows(wide)).into(), wide),
        (utf16(&format!("\u{feff}{}", windows(wide)), u16::to_le_bytes), wide),
        (utf16(&format!("\u{feff}{wide}"), u16::to_be_bytes), wide),
        (utf16(wide, u16::to_le_bytes), wide),
        (utf16(wide, u16::to_be_bytes), wide),
        (WINDOWS_1252.encode(&windows(western)).0.into(), western),
        (b"// don\x92t\n".into(), "// don’t\n"),
        (b"\xa0\xa0goto\xa01".into(), "\u{a0}\u{a0}goto\u{a0}1"),
        (SHIFT_JIS.encode(&windows(kana)).0.into(), kana),
        (SHIFT_JIS.encode(arrow).0.into(), arrow),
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
fn utf8_with_stray_bytes_is_read_as_utf8_and_written_back_unchanged() {
    let bytes = b"50\xe2\x86\x9239 // \xc3\xa4\n// caf\xe9\n";
    let source = Source::decode("file", bytes).unwrap();
    assert_eq!((source.line(1), &*source.encode(source.text())), ("50→39 // ä", &bytes[..]));

    let mut text = String::new();
    Decoder::default().decode(bytes, true, &mut text).unwrap();
    assert_eq!(text, "50→39 // ä\n// café\n");
}

#[test]
fn a_dump_with_one_odd_character_is_read_rightly() {
    let dump = |odd| format!("State 0:\n if PAT then\n  {odd}\n  [50%] play WAG; goto 0\n");
    for (encoding, line) in [
        (SHIFT_JIS, "[50%→39%] play A; goto 0"),
        (SHIFT_JIS, "\u{3000}[50%] play A; goto 0"),
        (SHIFT_JIS, "[50%] play おすわり; goto 0"),
        (SHIFT_JIS, "[50%] play お手; goto 0"),
        (WINDOWS_1252, "\u{a0}\u{a0}\u{a0}\u{a0}[50%] play A; goto 0"),
        (WINDOWS_1252, "[50%]\u{a0}play\u{a0}A;\u{a0}goto\u{a0}0"),
        (WINDOWS_1252, "\u{a0} [50%] play A; goto 0"),
        (WINDOWS_1252, "\u{a0}\u{a0} [50%] play A; goto 0"),
        (WINDOWS_1252, "\u{a0}\u{a0}\u{a0} if\u{a0}HIT then goto 0 // it’s “so”"),
        (WINDOWS_1252, "[50%] play A; goto 0 // £5 – ½"),
        (WINDOWS_1252, "[50%] play CAFÉ; goto 0"),
        (WINDOWS_1252, "[50%] play GRÜßEN; goto 0"),
        (WINDOWS_1252, "[50%] play NIÑO; goto 0 // 20°"),
    ] {
        let text = dump(line);
        assert_eq!(Source::decode("file", &encoding.encode(&text).0).unwrap().text(), text);
    }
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
