//! What has to follow when a file gets another name: the files that mention it, and the dog.

use std::path::PathBuf;

use kennel_dog::{Files, LoadError, MemoryFiles, SavedDog, Source};
use kennel_pack::file_name::{is_dump, portable, stem};
use serde::Deserialize;

use crate::files::{FileMap, TextFile};

page_types! {
    #[derive(Deserialize)]
    pub(crate) struct Renaming {
        /// As they are before it.
        files: FileMap,
        path: PathBuf,
        /// Without its folder.
        new_name: String,
    }
}

/// The manifests and scenarios that mention the file, with their new text.
pub(crate) fn mentions(Renaming { files, path, new_name }: Renaming) -> Vec<TextFile> {
    let files = files.in_memory();
    let changed = |other: PathBuf| {
        let text = kennel_editor::with_file_renamed(&files, &other, &path, &new_name)?;
        Some(TextFile { path: portable(&other), text })
    };
    all_paths(&files).filter_map(changed).collect()
}

/// A dog file's text, with its training moved along with each behavior file that an edit has renamed.
/// Such a file is known by its text, so that an undo needs no call of its own.
pub(crate) fn follow(dog: String, before: &MemoryFiles, after: &MemoryFiles) -> String {
    let only_in = |these: &MemoryFiles, others: &MemoryFiles| {
        let paths = all_paths(these).filter(|path| is_dump(path) && others.kind(path).is_none());
        let named = |path: PathBuf| Some((stem(&path), these.read_dump(&path).ok()?));
        Vec::from_iter(paths.filter_map(named))
    };
    let added = only_in(after, before);
    only_in(before, after).into_iter().fold(dog, |dog, (old, source)| {
        let same = added.iter().find(|(_, other)| other.text() == source.text());
        same.and_then(|(new, _)| renamed(&dog, &old, new).ok()).unwrap_or(dog)
    })
}

fn renamed(dog: &str, old: &str, new: &str) -> Result<String, LoadError> {
    let dog = SavedDog::parse(&Source::new("", dog), "".as_ref())?;
    Ok(dog.with_file_renamed(old, new)?.to_text())
}

fn all_paths(files: &MemoryFiles) -> impl Iterator<Item = PathBuf> + use<> {
    files.files_below("".as_ref()).unwrap_or_default().into_iter()
}
