//! What the files that are dropped on the page are, and the packs that one can start from.

use std::path::{Path, PathBuf};

use kennel_dog::file_name::{is_dump, may_be_dump};
use kennel_dog::{Files, MemoryFiles, Options, Pack, SavedDog, check};
use kennel_editor::Language;
use serde_json::{Value, json};

/// What each of these files is.
pub(crate) fn kinds(paths: &[PathBuf], files: &MemoryFiles) -> Value {
    paths.iter().map(|path| kind(path, files)).collect()
}

/// A dump may be called anything, and so may a log. Whatever is not understood is a log, whose
/// reader then says what is wrong with it.
fn kind(path: &Path, files: &MemoryFiles) -> &'static str {
    let reads_as_dump = || {
        let mut options = Options::default();
        options.strictness = kennel_dog::Strictness::Lenient;
        let has_pattern =
            files.read_dump(path).is_ok_and(|it| it.text().to_lowercase().contains("goto"));
        has_pattern
            && check::file(files, path, &options).is_ok_and(|it| !it.diagnostics.has_errors())
    };
    match Language::of(path) {
        _ if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("dog")) => "dog",
        Language::Manifest if SavedDog::load(files, path).is_ok() => "dog",
        Language::Manifest => "manifest",
        Language::Scenario => "scenario",
        _ if is_dump(path) || (may_be_dump(path) && reads_as_dump()) => "behavior",
        _ => "log",
    }
}

/// A pack's files, each as its path and its text.
pub(crate) fn template(name: &str) -> Result<Value, String> {
    Ok(match name {
        "built-in" => json!(Vec::from_iter(Pack::builtin_files())),
        _ => json!(Vec::from_iter(
            kennel_behaviors::example(name).ok_or("there is no such example")?
        )),
    })
}
