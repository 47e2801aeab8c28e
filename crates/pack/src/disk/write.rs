//! Writing files so that no crash can damage them.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::backup;
use super::uses::{Use, note_use};
use crate::file_name::folder_of;

const DRAFT_PREFIX: &str = ".kennel-";
const DRAFT_SUFFIX: &str = ".tmp";
/// A draft lives for a moment. One that is this old was left by a process that was killed.
const STALE_AFTER: Duration = Duration::from_mins(10);

/// Writes a file, atomically and synced: a kill or a full disk leaves the old file whole. The file
/// keeps its owner and its permissions.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device cannot be swapped for a file, only written to.
        return fs::write(path, bytes);
    }
    check_writable(path)?;
    note_use(path, Use::Written);
    // Through a link, it is the file behind it that is meant.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = draft_beside(&path)?;
    if let Some(old) = old {
        if copy_owner(&old, draft.as_file()).is_err() {
            return overwrite(&path, bytes);
        }
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    write_synced(draft.as_file_mut(), bytes)?;
    let mut draft = draft.into_temp_path();
    retry(is_held_by_scanner, || fs::rename(&draft, &path))?;
    draft.disable_cleanup(true);
    sync_folder_of(&path);
    Ok(())
}

/// As [`replace`], but fails with [`ErrorKind::AlreadyExists`] rather than overwrite.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    retry(is_held_by_scanner, || {
        let mut draft = draft_beside(path)?;
        write_synced(draft.as_file_mut(), bytes)?;
        Ok(draft.persist_noclobber(path).map(drop)?)
    })?;
    note_use(path, Use::Written);
    sync_folder_of(path);
    Ok(())
}

/// Fails if there is a file that this user may not write. A rename would not ask.
pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(file) if file.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(file) if file.is_file() && cfg!(unix) => {
            File::options().append(true).open(path).map(drop)
        }
        _ => Ok(()),
    }
}

/// A new hidden file in the same folder, which is removed when it is dropped.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    clear_stale_drafts(folder_of(path));
    // Opened by hand, so that it gets a new file's usual permissions and not a secret's.
    let open = |draft: &Path| File::create_new(draft);
    tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder_of(path), open)
}

fn clear_stale_drafts(folder: &Path) {
    // Once for each folder, or writing all the files of one would take quadratic time.
    static CLEARED: LazyLock<Mutex<HashSet<PathBuf>>> = LazyLock::new(Mutex::default);
    if !CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().display().to_string();
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if name.starts_with(DRAFT_PREFIX)
            && name.ends_with(DRAFT_SUFFIX)
            && age() > Some(STALE_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn copy_owner(old: &Metadata, draft: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let new = draft.metadata()?;
    if (old.uid(), old.gid()) == (new.uid(), new.gid()) {
        return Ok(());
    }
    fchown(draft, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// Only root can give a file away, so another user's file is written in place. A backup stands by
/// until that is done.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let kept = backup::keep(path)?;
    match File::create(path).and_then(|mut file| write_synced(&mut file, bytes)) {
        Ok(()) => fs::remove_file(kept),
        Err(cause) => {
            let message = format!("{cause}; the earlier file is kept as {}", kept.display());
            Err(io::Error::new(cause.kind(), message))
        }
    }
}

fn write_synced(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    match file.sync_all() {
        Err(cause) if is_unsupported(&cause) => file
            .sync_data()
            .or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) }),
        synced => synced,
    }
}

/// Whether a file system, such as a network share, lacks a call. A full or failing disk is not that.
pub fn is_unsupported(error: &io::Error) -> bool {
    const CODES: &[i32] = match () {
        // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED
        () if cfg!(windows) => &[1, 50],
        // ENOTTY and ENOTSUP
        () if cfg!(target_vendor = "apple") => &[25, 45],
        () => &[25],
    };
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// On Windows, a virus scanner or an indexer that has a new file open blocks its rename for a moment.
fn is_held_by_scanner(error: &io::Error) -> bool {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

/// Tries again for two seconds in all, which fits the five that a closing console allows.
fn retry(
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for doubling in 0..11 {
        match attempt() {
            Err(cause) if may_pass(&cause) => thread::sleep(Duration::from_millis(1 << doubling)),
            done => return done,
        }
    }
    attempt()
}

/// Makes the rename durable where the system can. Windows cannot open a folder, and needs no such step.
fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_that_may_pass_is_retried() {
        let is_busy = |error: &io::Error| error.kind() == ErrorKind::ResourceBusy;
        let run = |mut errors: Vec<ErrorKind>| {
            let result = retry(is_busy, || errors.pop().map_or(Ok(()), |kind| Err(kind.into())));
            result.map_err(|error| error.kind())
        };
        assert_eq!(run(vec![ErrorKind::ResourceBusy; 3]), Ok(()));
        assert_eq!(
            run(vec![ErrorKind::NotFound, ErrorKind::ResourceBusy]),
            Err(ErrorKind::NotFound)
        );
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_that_refuses_a_sync_is_written_but_a_full_one_is_not() {
        let open = |path| File::options().write(true).open(path).unwrap();
        assert!(open("/dev/null").sync_all().is_err());
        assert!(write_synced(&mut open("/dev/null"), b"dog").is_ok());
        assert!(write_synced(&mut open("/dev/full"), b"dog").is_err());
    }
}
