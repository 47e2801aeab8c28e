//! What the name of a file says about it.

use std::path::{self, Path};

/// What lies beside dumps under a `b_*` name without being one: goldens, logs, exports and backups.
const OTHER_EXTENSIONS: &[&str] = &[
    "golden", "trace", "scenario", "log", "csv", "tsv", "json", "jsonl", "mcap", "toml", "dog",
    "md", "html", "svg", "dot", "mmd", "prism", "png", "gif", "bak", "backup", "old", "save",
    "orig", "swp", "tmp",
];

/// Whether a file in a folder counts as a behavior dump: it is named `b_*`, in any letter case.
pub fn is_dump(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with("b_") && !name.ends_with('~') && !OTHER_EXTENSIONS.contains(&extension)
}

/// Whether a file that is named by itself may be a dump: it is no log, no manifest, no golden.
pub fn may_be_dump(path: &Path) -> bool {
    is_dump(format!("b_{}", path.file_name().unwrap_or_default().display()).as_ref())
}

/// Whether a file is named as a picture that a manifest may use.
pub fn is_picture(path: &Path) -> bool {
    ["svg", "png", "gif"].iter().any(|known| has_extension(path, known))
}

/// `b_at` for `b_at_c2`: the part of a behavior file's name that says what the file is for.
pub fn role(name: &str) -> &str {
    role_keys(name).nth(1).unwrap_or(name)
}

/// The keys of `[roles]` that can speak of a file, shortest first: `b`, `b_at`, `b_at_c2`.
pub(crate) fn role_keys(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices('_').map(|(at, _)| &name[..at]).chain([name])
}

/// The folder that holds a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's name without its extension, in lower case.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// With forward slashes on every system, so that names and stored paths are the same everywhere.
pub fn portable(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text => text.replace(path::MAIN_SEPARATOR, "/"),
    }
}

/// Whether a file has this extension, in any letter case.
pub fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
