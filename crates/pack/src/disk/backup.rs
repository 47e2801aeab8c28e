//! A copy of a file that is about to be replaced.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Copies a file to `NAME.bak`, or else to `NAME.2.bak` and so on, since a backup is never
/// replaced. Returns the copy's path.
pub fn keep(path: &Path) -> io::Result<PathBuf> {
    let mut original = File::open(path)?;
    let (name, mut copy) = create_unused(path)?;
    // A file system that has no permissions, or cannot sync, can still hold a copy.
    let _ = original.metadata().and_then(|file| copy.set_permissions(file.permissions()));
    if let Err(cause) = io::copy(&mut original, &mut copy) {
        let _ = fs::remove_file(&name);
        return Err(cause);
    }
    let _ = copy.sync_all();
    Ok(name)
}

fn create_unused(path: &Path) -> io::Result<(PathBuf, File)> {
    let (mut name, mut number) = (path.with_added_extension("bak"), 1);
    loop {
        match File::create_new(&name) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return Ok((name, created?)),
        }
        name = path.with_added_extension(format!("{number}.bak"));
    }
}
