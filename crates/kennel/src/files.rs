//! Reading and writing the files that the command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kennel_dog::disk;
use kennel_text::Source;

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

/// Whether a regular file is there and begins with `mark`.
pub(crate) fn begins_with(path: &Path, mark: &str) -> bool {
    let mut start = vec![0; mark.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == mark.as_bytes()
}
