//! The one rule for files that a command writes.
//!
//! An output never replaces anything that its command reads or writes. Any other existing file that
//! is not kennel's own earlier output of that kind is first kept as a backup, with a note, and so is
//! a dump whose learned weights would be lost.
//!
//! A command calls [`Destination::reserve`] before its long work, so that a slip fails early, and
//! [`Destination::write`] after it. It need not list its inputs: [`disk::uses`] knows them.

mod kind;

use std::fs::{self, File};
use std::io::{self, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use kennel_dog::{Disk, Files};
use kennel_pack::disk::backup;
use kennel_pack::disk::{self, Use};
use kennel_pack::file_name::folder_of;
use same_file::Handle;

pub(crate) use self::kind::OutputKind;
use crate::failure::{Failure, Result};
use crate::output;

/// The real path of each [`Destination`] that exists.
static RESERVED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file that this command is going to write.
pub(crate) struct Destination {
    pub(crate) path: PathBuf,
    real: PathBuf,
    kind: OutputKind,
}

impl Destination {
    /// Fails if writing there is already known to break the rule.
    pub(crate) fn reserve(path: &Path, kind: OutputKind) -> Result<Self> {
        let real = Disk.real(path);
        if Self::is_reserved(path) {
            return Err(refusal(path, "another output of this command"));
        }
        reserved().push(real.clone());
        let destination = Self { path: path.to_owned(), real, kind };
        destination.check(None).map(|()| destination)
    }

    /// Whether this command is going to write there already.
    pub(crate) fn is_reserved(path: &Path) -> bool {
        let real = Disk.real(path);
        let is_taken = |other: &PathBuf| *other == real || is_same_file(other, path);
        !is_stream(path) && reserved().iter().any(is_taken)
    }

    /// As [`reserve`](Self::reserve), for a flag that may not have been given.
    pub(crate) fn reserve_if(path: Option<&Path>, kind: OutputKind) -> Result<Option<Self>> {
        path.map(|path| Self::reserve(path, kind)).transpose()
    }

    /// Writes the whole file, atomically.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result {
        self.make_room(bytes)?;
        let written = match is_stream(&self.path) {
            true => (open_stream(&self.path))
                .and_then(|mut stream| stream.write_all(bytes).and_then(|()| stream.flush())),
            false => disk::replace(&self.path, bytes),
        };
        written.map_err(|cause| Failure::file("write", &self.path, &cause))
    }

    /// Starts the file, for an output that is written as the run goes.
    pub(crate) fn create(&self) -> Result<Box<dyn Write>> {
        self.make_room(&[])?;
        let opened = match is_stream(&self.path) {
            true => open_stream(&self.path),
            false => File::create(&self.path).map(|file| Box::new(file) as _),
        };
        opened.map_err(|cause| Failure::file("write", &self.path, &cause))
    }

    /// Fails if the rule forbids writing `bytes`, which are `None` until they are known.
    pub(crate) fn check(&self, bytes: Option<&[u8]>) -> Result {
        let (path, kind) = (&*self.path, self.kind);
        if is_stream(path) || !path.is_file() {
            return Ok(());
        }
        let uses = disk::uses(|other| is_same_file(other, path));
        // Training a dump in place is an update, as saving a dog is. So is saving a session again.
        let is_update = kind == OutputKind::LearnedDump && kind.is_own_output(path, bytes);
        let what = if (uses.contains(&Use::Read) && !is_update) || is_open(Handle::stdin(), path) {
            Some("an input")
        } else if (uses.contains(&Use::Written) && kind != OutputKind::Session)
            || is_open(Handle::stdout(), path)
            || is_open(Handle::stderr(), path)
        {
            Some("another output of this command")
        } else {
            kind.never_replaces(path)
        };
        what.map_or(Ok(()), |what| Err(refusal(path, what)))
    }

    fn make_room(&self, bytes: &[u8]) -> Result {
        let path = &*self.path;
        self.check(Some(bytes))?;
        let has_content = !is_stream(path) && path.metadata().is_ok_and(|file| file.len() > 0);
        if has_content && !path.is_dir() && self.kind.needs_backup(path, bytes) {
            disk::check_writable(path).map_err(|cause| Failure::file("write", path, &cause))?;
            keep_backup(path)?;
        }
        Ok(())
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        reserved().retain(|path| *path != self.real);
    }
}

/// Copies a file that is about to be replaced, and says so.
pub(crate) fn keep_backup(path: &Path) -> Result {
    let kept = backup::keep(path).map_err(|cause| Failure::file("back up", path, &cause))?;
    note_backup(path, &kept);
    Ok(())
}

pub(crate) fn note_backup(path: &Path, kept: &Path) {
    output::note(format!("the earlier {} is kept as {}", path.display(), kept.display()));
}

/// Whether a path means standard output: `-`, or a name such as `/dev/stdout`.
pub(crate) fn is_stdout(path: &Path) -> bool {
    path == "-" || descriptor(path).is_some_and(|number| number == "1")
}

fn reserved() -> MutexGuard<'static, Vec<PathBuf>> {
    RESERVED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refusal(path: &Path, what: &str) -> Failure {
    let message = format!("{} is {what}, and would be overwritten", path.display());
    Failure::call(message, "name another file to write")
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    // Comparing opens both, which for a pipe would wait or take its reader's place.
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// Whether the shell has redirected a standard stream to this file.
fn is_open(stream: io::Result<Handle>, path: &Path) -> bool {
    stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// A stream is written to and never replaced, even if the shell has redirected it to a file.
fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some()
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<String> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).find_map(|path| {
        let folder = Disk.real(folder_of(&path));
        let is_listed =
            folder == *"/dev/fd" || (folder.starts_with("/proc") && folder.ends_with("fd"));
        is_listed.then(|| path.file_name().unwrap_or_default().display().to_string())
    })
}

fn open_stream(path: &Path) -> io::Result<Box<dyn Write>> {
    // Opening these two again would give a second position in a redirected file.
    Ok(match descriptor(path).as_deref() {
        Some("1") => Box::new(io::stdout()),
        Some("2") => Box::new(io::stderr()),
        _ => Box::new(File::options().append(true).open(path)?),
    })
}
