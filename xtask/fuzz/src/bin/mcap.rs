//! Recordings.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"\x89MCAP0\r\n") {
        kennel_fuzz::check_log(bytes, Default::default());
    }
});
