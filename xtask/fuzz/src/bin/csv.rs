//! Tables, below whatever header the input has and below a known one.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for header in ["", "seconds;event;size;fields\n"] {
        kennel_fuzz::check_log(&[header.as_bytes(), bytes].concat(), Default::default());
    }
});
