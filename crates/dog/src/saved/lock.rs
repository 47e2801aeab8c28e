//! Writing a dog file, one process at a time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use kennel_pack::disk::{self, backup};
use kennel_pack::{Disk, Files};
use kennel_text::Source;
use same_file::Handle;

use crate::saved::MAX_MIB;
use crate::{Dog, SavedDog};

/// The sole right to save one dog file, from before it is read until this is dropped.
///
/// The lock is on a hidden file beside the dog, because each save replaces the dog's own file. The
/// system releases it if the process is killed.
#[derive(Debug)]
pub struct SaveLock {
    path: PathBuf,
    lock_path: PathBuf,
    _lock: File,
    /// The file as this process last saw it, to notice an editor or a copy, which take no lock.
    seen: Option<String>,
    backup: Option<PathBuf>,
}

/// Why a dog was not saved. The file on the disk is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    /// Another process has locked the file.
    #[error("{} is in use: another kennel process has it locked, and will save over it", .0.display())]
    InUse(PathBuf),
    /// Something else has written to the file since it was locked.
    #[error("{} was changed by another program during this run, so it was not saved over", .0.display())]
    Changed(PathBuf),
    /// A new dog would overwrite a file.
    #[error("{} already exists, and a new dog never overwrites a file", .0.display())]
    Exists(PathBuf),
    /// There is no file that would open again as this dog.
    #[error("this dog cannot be saved: {0}")]
    Unfit(String),
    /// The system refused.
    #[error("cannot {verb} {}: {cause}", path.display())]
    Io {
        /// What could not be done.
        verb: &'static str,
        /// To which dog file.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
}

fn failed(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> SaveError {
    move |cause| SaveError::Io { verb, path: path.to_owned(), cause }
}

impl SaveLock {
    /// Locks an existing dog file, or fails if it could not be saved. Read it afterwards.
    pub fn new(path: &Path) -> Result<Self, SaveError> {
        let real = path.canonicalize().map_err(failed("read", path))?;
        disk::check_writable(&real).map_err(failed("write", path))?;
        disk::draft_beside(&real).map_err(failed("write", path))?;
        let name = real.file_name().unwrap_or_default().to_string_lossy();
        let lock_path = real.with_file_name(format!(".{name}.lock"));
        let lock = File::options().create(true).append(true).read(true).open(&lock_path);
        let lock = lock.map_err(failed("lock", path))?;
        match lock.try_lock() {
            // Without locks, `save` still notices what another process has written.
            Err(TryLockError::Error(cause)) if disk::is_unsupported(&cause) => {}
            Err(TryLockError::Error(cause)) => return Err(failed("lock", path)(cause)),
            // The last holder may have removed the file between our opening it and locking it.
            Ok(()) if is_at(&lock, &lock_path) => {}
            _ => return Err(SaveError::InUse(path.to_owned())),
        }
        Ok(Self {
            path: path.to_owned(),
            lock_path,
            _lock: lock,
            seen: content(path),
            backup: None,
        })
    }

    /// Replaces the file, atomically and synced. If the dog has dropped anything that the file holds,
    /// the file is first kept as a [`backup`](Self::backup).
    pub fn save(&mut self, dog: &Dog) -> Result<(), SaveError> {
        let text = text_of(dog, &self.path)?;
        if content(&self.path).is_some_and(|now| Some(now) != self.seen) {
            return Err(SaveError::Changed(self.path.clone()));
        }
        let has_dropped = dog.life.as_ref().is_some_and(|life| life.stored.needs_backup);
        if has_dropped && self.backup.is_none() && self.path.exists() {
            self.backup = Some(backup::keep(&self.path).map_err(failed("back up", &self.path))?);
        }
        disk::replace(&self.path, text.as_bytes()).map_err(failed("write", &self.path))?;
        self.seen = Some(text);
        Ok(())
    }

    /// The copy of the earlier file, if a save had to make one.
    pub fn backup(&self) -> Option<&Path> {
        self.backup.as_deref()
    }
}

impl Drop for SaveLock {
    fn drop(&mut self) {
        // A lock file that is left behind is harmless.
        let _ = fs::remove_file(&self.lock_path);
    }
}

impl SavedDog {
    /// As [`new`](Self::new), to be kept at `path` on the disk.
    pub fn of(dog: &Dog, path: &Path) -> Option<Self> {
        Some(Self::new(dog)?.kept_at(&Disk, path))
    }

    /// Writes a dog to a file that does not exist yet.
    pub fn create(dog: &Dog, path: &Path) -> Result<(), SaveError> {
        disk::create(path, text_of(dog, path)?.as_bytes()).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => SaveError::Exists(path.to_owned()),
            _ => failed("write", path)(cause),
        })
    }
}

/// The text of a dog, once it is known to read back.
fn text_of(dog: &Dog, path: &Path) -> Result<String, SaveError> {
    let unfit = |why: &str| SaveError::Unfit(why.to_owned());
    let text = SavedDog::of(dog, path).ok_or_else(|| unfit("it is a bare file"))?.to_text();
    if text.len() as u64 > MAX_MIB << 20 {
        return Err(unfit(&format!("its file would pass the limit of {MAX_MIB} MiB")));
    }
    SavedDog::parse(&Source::new("", &text), path).map_err(|_| unfit("its clock has run out"))?;
    Ok(text)
}

fn content(path: &Path) -> Option<String> {
    Disk.read(path, MAX_MIB).ok().map(|source| source.text().to_owned())
}

fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|named| open == named))
}
