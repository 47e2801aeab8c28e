//! One spelling for each file, however it was reached.

use std::path::{self, Component, Path, PathBuf};
use std::{env, fs};

pub(crate) use kennel_dog::disk::{folder_of as folder, stem};

/// The absolute path, without links or dots. A file keeps its own name, which is its table's.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => real(folder(&path)).join(name),
        None => path.canonicalize().unwrap_or(path),
    }
}

/// The path as a person would type it: from the working folder, unless that is a long way round.
pub(crate) fn near(path: &Path) -> PathBuf {
    let path = real(path);
    let from_here = env::current_dir().ok().and_then(|it| pathdiff::diff_paths(&path, real(&it)));
    let climbs = |it: &Path| it.components().filter(|&it| it == Component::ParentDir).count();
    match from_here.filter(|it| climbs(it) <= 2) {
        Some(here) if here.as_os_str().is_empty() => ".".into(),
        from_here => from_here.unwrap_or(path),
    }
}

/// With forward slashes on every system, so that names and stored paths are the same everywhere.
pub(crate) fn text(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text => text.replace(path::MAIN_SEPARATOR, "/"),
    }
}

pub(crate) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// What is directly in a folder, sorted. Nothing, if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    entries.sort();
    entries
}

/// Follows a path that may have been written on Windows: with backslashes, in any letter case.
pub(crate) fn follow(from: &Path, written: &Path) -> PathBuf {
    if from.join(written).exists() {
        return near(&from.join(written));
    }
    let written = PathBuf::from(written.to_string_lossy().replace('\\', "/"));
    let found = written.components().try_fold(from.to_owned(), |here, part| {
        let is_meant =
            |it: &PathBuf| it.file_name().is_some_and(|it| it.eq_ignore_ascii_case(part));
        let exact = Some(here.join(part)).filter(|it| it.exists());
        exact.or_else(|| entries(&here).into_iter().find(is_meant))
    });
    found.map_or_else(|| from.join(written), |found| near(&found))
}
