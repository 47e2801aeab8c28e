//! The words of an AIBO, the built-in behavior pack of kennel, and its example pets: original work, not Sony's.
//!
//! ```
//! let (_, manifest) = kennel_behaviors::files().find(|(path, _)| *path == "pack.toml").unwrap();
//! assert!(manifest.contains("standalone = true"));
//! ```

mod words;

use include_dir::{Dir, DirEntry, include_dir};

pub use crate::words::{aibo, without_body};

#[cfg(not(feature = "supplied-pack"))]
static PACK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/pack");
#[cfg(feature = "supplied-pack")]
static PACK: std::sync::OnceLock<Vec<(String, String)>> = std::sync::OnceLock::new();

static EXAMPLES: [(&str, Dir<'_>); 2] = [
    ("starter", include_dir!("$CARGO_MANIFEST_DIR/starter")),
    ("cat", include_dir!("$CARGO_MANIFEST_DIR/cat")),
];

/// The example pets: `starter`, which `kennel pack new` writes, and the fuller `cat`.
pub fn example_names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().map(|(name, _)| *name)
}

/// Every file of an example pet, as [`files`] gives them, with its scenario and its goldens.
pub fn example(name: &str) -> Option<impl Iterator<Item = (&'static str, &'static str)> + use<>> {
    EXAMPLES.iter().find(|(known, _)| *known == name).map(|(_, folder)| files_in(folder))
}

/// Every file of the pack: its path within the pack, with `/` between folders, and its text.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    #[cfg(feature = "supplied-pack")]
    return PACK.get().into_iter().flatten().map(|(path, text)| (path.as_str(), text.as_str()));
    #[cfg(not(feature = "supplied-pack"))]
    files_in(&PACK)
}

/// Hands over the pack's [`files`]. Only the first call counts.
#[cfg(feature = "supplied-pack")]
pub fn supply(files: impl Iterator<Item = (String, String)>) {
    let mut files = Vec::from_iter(files);
    files.sort_unstable();
    PACK.get_or_init(|| files);
}

fn files_in(folder: &'static Dir<'_>) -> std::vec::IntoIter<(&'static str, &'static str)> {
    let (mut files, mut entries) = (Vec::new(), Vec::from_iter(folder.entries()));
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.extend(file.path().to_str().zip(file.contents_utf8())),
        }
    }
    files.sort_unstable_by_key(|&(path, _)| path);
    files.into_iter()
}
