use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_eventlog::Input;
use kennel_parser::MAX_FILE_MIB;
use kennel_text::{Diagnostic, Source};

use crate::LoadError;

/// Where packs, dogs and logs are read from: the disk, or [`MemoryFiles`](crate::MemoryFiles).
pub trait Files {
    /// The bytes of a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>>;

    /// What is at a path, if anything.
    fn kind(&self, path: &Path) -> Option<FileKind>;

    /// What is directly in a folder, sorted. Each path begins with `folder`.
    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The one spelling of a path, without links or dots. It need not exist.
    fn real(&self, path: &Path) -> PathBuf;

    /// Where a path that was written in the folder `from` leads. An absolute one stands for itself.
    fn join(&self, from: &Path, written: &Path) -> PathBuf {
        from.join(written)
    }

    /// Whether a file that can be read again is at a path.
    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    /// Whether a folder is at a path.
    fn is_folder(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::Folder)
    }

    /// What messages call a file.
    fn name(&self, path: &Path) -> String {
        path.display().to_string()
    }

    /// The bytes of a file that is about to be replaced. Looking does not make it an input.
    fn peek(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        self.open(path)
    }

    /// A log, ready to be read.
    fn open_log(&self, path: &Path) -> io::Result<Input> {
        let file = |path: &Path| Ok(Input::new(self.name(path), self.open(path)?));
        match self.kind(path) {
            Some(FileKind::Folder) => Input::bag(path, &self.entries(path)?, &file),
            _ => file(path),
        }
    }

    /// Reads and decodes a text file of at most `limit_mib` MiB.
    fn read(&self, path: &Path, limit_mib: u64) -> Result<Source, LoadError> {
        let (mut bytes, limit, name) = (Vec::new(), limit_mib << 20, self.name(path));
        let read = self.open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
        if read.map_err(LoadError::unreadable(name.as_ref()))? as u64 > limit {
            let message = format!("this file is larger than the limit of {limit_mib} MiB");
            return Err(Diagnostic::error(message).in_file(name).into());
        }
        Ok(Source::decode(name, &bytes)?)
    }

    /// Reads a behavior file.
    fn read_dump(&self, path: &Path) -> Result<Source, LoadError> {
        let hint = "kennel needs the text dump of a table, not the dog's own binary file";
        self.read(path, MAX_FILE_MIB).map_err(|error| match &error {
            LoadError::Invalid(why) if let Some(why) = why.iter().next() => {
                why.clone().hint(why.hint_text().unwrap_or(hint)).into()
            }
            _ => error,
        })
    }

    /// Every file in and below a folder, sorted, but for hidden ones. A file stands for itself.
    fn files_below(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if self.is_file(folder) {
            return Ok(vec![folder.to_owned()]);
        }
        let (mut found, real) = (Vec::new(), self.real(folder));
        for entry in self.entries(folder)? {
            let name = entry.file_name().unwrap_or_default();
            match self.kind(&entry) {
                _ if name.as_encoded_bytes().starts_with(b".") => {}
                Some(FileKind::File) => found.push(entry),
                // A link to a folder is not followed, since it may lead in a circle.
                Some(FileKind::Folder) if self.real(&entry) == real.join(name) => {
                    found.extend(self.files_below(&entry)?);
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// Finds a path that may have been written on Windows: with backslashes, in any letter case.
    fn follow(&self, from: &Path, written: &Path) -> Option<PathBuf> {
        let existing = |path: PathBuf| self.kind(&path).map(|_| path);
        existing(self.join(from, written)).or_else(|| {
            let written = PathBuf::from(written.to_string_lossy().replace('\\', "/"));
            written.components().try_fold(from.to_owned(), |here, part| {
                let is_meant = |entry: &PathBuf| {
                    entry.file_name().is_some_and(|name| name.eq_ignore_ascii_case(part))
                };
                existing(here.join(part))
                    .or_else(|| self.entries(&here).ok()?.into_iter().find(is_meant))
            })
        })
    }
}

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A file that can be read again.
    File,
    /// A folder.
    Folder,
    /// A pipe or a device, which can be read only once.
    Stream,
}
