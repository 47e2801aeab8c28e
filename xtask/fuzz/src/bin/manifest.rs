//! A pack's manifest, by itself or laid over the built-in one. A pack that loads can make a dog.
#![no_main]

const BEHAVIOR: &[u8] = include_bytes!("../../seeds/dump/expressions");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for behavior in [b"if DONE then play WAG; play BARK; stay", BEHAVIOR] {
        kennel_fuzz::play_with_pack(bytes, behavior);
    }
});
