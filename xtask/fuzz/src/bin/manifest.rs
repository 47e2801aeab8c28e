//! A pack's manifest, laid over the built-in one. A pack that loads can make a dog.
#![no_main]

use std::sync::LazyLock;

use kennel_dog::{Dog, Options, Pack};
use kennel_pack::{document};
use kennel_fuzz::checked;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(source) = kennel_fuzz::source("pack.toml", bytes) else { return };
    // It could name any file on this computer.
    if document::read::<toml::Table>(&source).is_ok_and(|tree| tree.contains_key("include")) {
        return;
    }
    std::fs::write(FOLDER.path().join("pack.toml"), bytes).unwrap();
    let Some(pack) = checked(Pack::open(FOLDER.path(), &Options::default())) else { return };
    if let Some(mut dog) = checked(Dog::new(&pack, None, None, 0)) {
        kennel_fuzz::play_with(&mut dog);
    }
});
