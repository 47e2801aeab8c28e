//! Reading and writing the files that the command line names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kennel_text::{Diagnostic, Source};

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
    let (mut bytes, limit) = (Vec::new(), limit_mib << 20);
    open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Failure::file("read", path, &cause))?;
    if bytes.len() as u64 > limit {
        let message = format!("this file is larger than the limit of {limit_mib} MiB");
        return Err(Diagnostic::error(message).in_file(display_name(path)).into());
    }
    Ok(Source::decode(display_name(path), &bytes)?)
}

/// Replaces a file atomically: a crash or a full disk leaves the old one whole.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    kennel_dog::disk::replace(path, bytes).map_err(|cause| Failure::file("write", path, &cause))
}
