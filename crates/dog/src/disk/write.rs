//! Writing files so that no crash can damage them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::file_name::folder_of;

/// Writes a file, atomically and synced: a kill or a full disk leaves the old file whole.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device cannot be swapped for a file, only written to.
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Through a link, it is the file behind it that is meant.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft_beside(&path, bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// As [`replace`], but fails with [`io::ErrorKind::AlreadyExists`] rather than overwrite.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_beside(path, bytes)?.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Opened by hand, so that it gets a new file's usual permissions and not a secret's.
    let open = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new()
        .prefix(".kennel-")
        .suffix(".tmp")
        .make_in(folder_of(path), open)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Makes the rename durable where the system can. Windows cannot open a folder, and needs no such step.
fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}
