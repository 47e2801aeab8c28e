//! JSON Lines and arrays. The empty array keeps the input from being taken for another format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    kennel_fuzz::check_log(&[b"[]", bytes].concat(), Default::default());
});
