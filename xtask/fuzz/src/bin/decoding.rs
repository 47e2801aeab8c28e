//! Text is written back so that it reads the same, and UTF-8 reads the same in pieces as whole.
#![no_main]

use kennel_text::{Decoder, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut decoder, mut streamed) = (Decoder::default(), String::new());
    let pieces = bytes.chunks(5).try_for_each(|piece| decoder.decode(piece, false, &mut streamed));
    let is_text = pieces.and_then(|()| decoder.decode(&[], true, &mut streamed)).is_ok();
    assert!(!streamed.contains(['\r', '\0']));

    let Some(source) = kennel_fuzz::source("file", bytes) else { return };
    if is_text && str::from_utf8(bytes).is_ok() && !bytes.contains(&0) {
        assert_eq!(streamed, source.text());
    }
    // Without its marks and line endings, a scrap that is mostly control characters passes for binary.
    if let Ok(again) = Source::decode("file", &source.encode(source.text())) {
        assert_eq!(again.text(), source.text());
    }
});
