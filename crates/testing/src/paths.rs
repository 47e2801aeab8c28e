//! One spelling for each file, however it was reached.

use std::path::{Component, Path, PathBuf};

use kennel_dog::Files;
use kennel_pack::file_name::folder_of;
use kennel_session::RunSpec;

/// The absolute path, without links or dots. A file keeps its own name, which is its table's.
pub(crate) fn real(files: &dyn Files, path: &Path) -> PathBuf {
    match path.file_name().filter(|_| !files.is_folder(path)) {
        Some(name) => real(files, folder_of(path)).join(name),
        // Files in memory have no root of their own.
        None => Path::new("/").join(files.real(&files.real(".".as_ref()).join(path))),
    }
}

/// The path as a person would type it: from the working folder, unless that is a long way round.
pub(crate) fn near(files: &dyn Files, path: &Path) -> PathBuf {
    let path = real(files, path);
    let from_here = pathdiff::diff_paths(&path, real(files, ".".as_ref()));
    let climbs =
        |path: &Path| path.components().filter(|&part| part == Component::ParentDir).count();
    match from_here.filter(|path| climbs(path) <= 2) {
        Some(here) if here.as_os_str().is_empty() => ".".into(),
        from_here => from_here.unwrap_or(path),
    }
}

/// Finds the files that a scenario in `folder` names, which may have been written on Windows.
pub(crate) fn resolve(files: &dyn Files, mut spec: RunSpec, folder: &Path) -> RunSpec {
    let single = [&mut spec.behavior, &mut spec.dog, &mut spec.pack].into_iter().flatten();
    let find = |path: &Path| match files.follow(folder, path) {
        Some(found) => near(files, &found),
        None => folder.join(path.to_string_lossy().replace('\\', "/")),
    };
    single.chain(&mut spec.logs).for_each(|path| *path = find(path));
    spec.reading.move_files(find);
    spec
}
