//! A dog that loads can live on, and be saved and loaded again.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use kennel_dog::{Options, Pack, SavedDog};
use kennel_fuzz::checked;
use kennel_text::Source;

static PACK: LazyLock<Pack> = LazyLock::new(|| Pack::builtin(&Options::default()).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = Path::new("rex.dog");
    let Some(source) = kennel_fuzz::source("rex.dog", bytes) else { return };
    let Some(saved) = checked(SavedDog::parse(&source, path)) else { return };
    let Some((mut dog, warnings)) = checked(saved.revive(&PACK)) else { return };
    kennel_fuzz::check_message(warnings);
    kennel_fuzz::play_with(&mut dog);
    let text = SavedDog::of(&dog, path).unwrap().to_text();
    SavedDog::parse(&Source::new("rex.dog", &text), path).unwrap().revive(&PACK).unwrap();
});
