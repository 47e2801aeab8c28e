//! Scenarios are only read: running one would open whatever files it names.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(source) = kennel_fuzz::source("fuzz.scenario", bytes) {
        kennel_fuzz::checked(kennel_testing::Scenario::parse(&source));
    }
});
