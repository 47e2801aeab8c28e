//! Reading and writing the files that the command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kennel_dog::disk;
use kennel_text::Source;
use same_file::is_same_file;

use crate::failure::{Failure, Result};

/// Opens a file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        return Err(Failure::file("read", path, &io::ErrorKind::IsADirectory.into()));
    }
    Ok(Box::new(File::open(path).map_err(|cause| Failure::file("read", path, &cause))?))
}

/// What messages call an input.
pub(crate) fn display_name(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Reads and decodes a whole text file of at most `limit_mib` MiB.
pub(crate) fn read_source(path: &Path, limit_mib: u64) -> Result<Source> {
    Ok(disk::read_stream(display_name(path).as_ref(), open(path)?, limit_mib)?)
}

/// Replaces a file atomically: a crash or a full disk leaves the old one whole.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    disk::replace(path, bytes).map_err(|cause| Failure::file("write", path, &cause))
}

/// Whether `target` is an existing file that one of `others` names too, by whatever path.
pub(crate) fn is_one_of(target: &Path, others: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    // Comparing opens both, which for a pipe would wait or take its reader's place.
    let is_target = |other: &Path| other.is_file() && is_same_file(target, other).unwrap_or(false);
    target.is_file() && others.into_iter().any(|other| is_target(other.as_ref()))
}

/// Fails if writing `target` would replace one of `inputs`.
pub(crate) fn refuse_to_overwrite(
    target: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result {
    if is_one_of(target, inputs) {
        let message = format!("{} is an input, and would be overwritten", target.display());
        return Err(Failure::call(message, "name another file to write"));
    }
    Ok(())
}
