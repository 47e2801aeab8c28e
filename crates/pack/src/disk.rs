//! All that touches the disk.

pub mod backup;
mod uses;
mod write;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_eventlog::Input;

pub use self::uses::{Use, note_use, track_uses, uses};
pub use self::write::{check_writable, create, draft_beside, is_unsupported, replace};
use crate::file_name::folder_of;
use crate::{FileKind, Files};

/// The files of this machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

/// A file that is opened when it is first read, since a bag may have thousands of parts.
struct Unopened(PathBuf, Option<File>);

impl Read for Unopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.1 {
            Some(file) => file,
            none => none.insert(File::open(&self.0)?),
        }
        .read(buffer)
    }
}

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        note_use(path, Use::Read);
        Ok(Box::new(File::open(path)?))
    }

    fn peek(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(File::open(path)?))
    }

    fn open_log(&self, path: &Path) -> io::Result<Input> {
        note_use(path, Use::Read);
        let input = |path: &Path, file| Input::new(self.name(path), file).stored_at(path);
        if !path.is_dir() {
            let (file, is_file) = (Unopened(path.into(), Some(File::open(path)?)), path.is_file());
            return Ok(if is_file { input(path, file) } else { Input::new(self.name(path), file) });
        }
        Input::bag(path, &self.entries(path)?, &|part| Ok(input(part, Unopened(part.into(), None))))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(match path.metadata().ok()? {
            it if it.is_file() => FileKind::File,
            it if it.is_dir() => FileKind::Folder,
            _ => FileKind::Stream,
        })
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        Ok(entries)
    }

    fn real(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| match path.file_name() {
            Some(name) => self.real(folder_of(path)).join(name),
            None => path.to_owned(),
        })
    }
}
