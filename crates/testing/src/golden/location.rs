//! Where goldens live: in a `goldens` folder, beside their file or above it, under the same path.

use std::path::{Path, PathBuf};

use kennel_dog::Files;
use kennel_pack::file_name::folder_of;

const FOLDER: &str = "goldens";

/// The folders that may hold the goldens of the files in `folder`, the nearest first.
///
/// A `goldens` further up counts only if it mirrors the way down to `folder`, so that a stray one in
/// a home folder takes in nothing.
pub(crate) fn mirrors(files: &dyn Files, folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().filter_map(move |above| {
        let (goldens, way_down) = (above.join(FOLDER), folder.strip_prefix(above).ok()?);
        let first_step = way_down.iter().next().unwrap_or_default();
        files.is_folder(&goldens.join(first_step)).then(|| goldens.join(way_down))
    })
}

/// The golden `name` of `file`. If there is no place for it yet, that will be in the folder `root`.
pub(crate) fn golden_of(files: &dyn Files, file: &Path, name: &str, root: &Path) -> PathBuf {
    let folder = folder_of(file);
    let places = || mirrors(files, folder).map(|mirror| mirror.join(name));
    places().find(|place| files.is_file(place)).or_else(|| places().next()).unwrap_or_else(|| {
        let (root, way_down) =
            folder.strip_prefix(root).map_or((folder, Path::new("")), |below| (root, below));
        root.join(FOLDER).join(way_down).join(name)
    })
}

/// The folder of the file that a golden belongs to, if it lies in a `goldens` folder at all.
pub(crate) fn owner_folder(golden: &Path) -> Option<PathBuf> {
    let folder = folder_of(golden);
    let goldens =
        folder.ancestors().find(|above| above.file_name().is_some_and(|name| name == FOLDER))?;
    Some(goldens.parent()?.join(folder.strip_prefix(goldens).ok()?))
}
