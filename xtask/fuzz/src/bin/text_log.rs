//! Any bytes at all as a log, starting from text logs.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| kennel_fuzz::check_log(bytes, Default::default()));
