//! An owner file that reads can be given a dog.
#![no_main]

use std::sync::LazyLock;

use kennel_dog::{Dog, Options, Pack};
use kennel_fuzz::checked;
use kennel_raise::{Owner, Upbringing};

static PACK: LazyLock<Pack> = LazyLock::new(|| Pack::builtin(&Options::default()).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = kennel_fuzz::source("owner.toml", bytes) else { return };
    if let Some(owner) = checked(Owner::read(source)) {
        checked(Upbringing::new(Dog::new(&PACK, None, None, 0).unwrap(), &owner));
    }
});
