//! The built-in behavior pack of kennel: original work, not Sony's.
//!
//! ```
//! let (_, manifest) = kennel_behaviors::files().find(|(path, _)| *path == "pack.toml").unwrap();
//! assert!(manifest.contains("standalone = true"));
//! ```

use include_dir::{Dir, DirEntry, include_dir};

static PACK: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/pack");

/// Every file of the pack: its path within the pack, with `/` between folders, and its text.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let (mut files, mut entries) = (Vec::new(), Vec::from_iter(PACK.entries()));
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.extend(file.path().to_str().zip(file.contents_utf8())),
        }
    }
    files.sort_unstable_by_key(|&(path, _)| path);
    files.into_iter()
}
