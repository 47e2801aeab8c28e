//! One spelling for each file, however it was reached.

use std::env;
use std::path::{self, Component, Path, PathBuf};

pub(crate) use kennel_dog::file_name::{folder_of as folder, portable as text, stem};
use kennel_dog::{Disk, Files, RunSpec};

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

pub(crate) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// What is directly in a folder, sorted. Nothing, if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    Disk.entries(folder).unwrap_or_default()
}

/// Finds the files that a scenario in `folder` names, which may have been written on Windows.
pub(crate) fn resolve(mut spec: RunSpec, folder: &Path) -> RunSpec {
    let single = [&mut spec.behavior, &mut spec.dog, &mut spec.pack].into_iter().flatten();
    for path in single.chain(&mut spec.logs) {
        *path = match Disk.follow(folder, path) {
            Some(found) => near(&found),
            None => folder.join(path.to_string_lossy().replace('\\', "/")),
        };
    }
    spec
}
