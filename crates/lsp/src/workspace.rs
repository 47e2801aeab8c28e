//! The disk, with the client's open files laid over it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kennel_pack::{Disk, FileKind, Files};
use lsp_types::Uri;

use crate::lines::{Encoding, Lines};
use crate::uri;

/// A file as the client has it, saved or not.
#[derive(Clone)]
pub(crate) struct OpenFile {
    /// As the client spells it, which may be through a link.
    pub(crate) uri: Uri,
    pub(crate) version: i32,
    pub(crate) text: Arc<[u8]>,
}

/// A copy shares the texts, so the checker gets its own with each change.
#[derive(Clone, Default)]
pub(crate) struct Workspace {
    /// By real path.
    pub(crate) open: BTreeMap<PathBuf, OpenFile>,
    pub(crate) encoding: Encoding,
}

impl Workspace {
    pub(crate) fn uri(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|file| file.uri.clone()).or_else(|| uri::of_path(path))
    }

    /// A file that cannot be read has one empty line.
    pub(crate) fn lines(&self, path: &Path) -> Lines {
        let source = self.read_dump(path);
        self.lines_of(path, source.as_ref().map_or("", |source| source.text()))
    }

    /// `text` is the file as the editor has read it.
    pub(crate) fn lines_of(&self, path: &Path, text: &str) -> Lines {
        let sent = self.open.get(path).map_or(&[][..], |file| &file.text);
        Lines::new(text, sent.starts_with("\u{feff}".as_bytes()), self.encoding)
    }

    /// The rest of each open file's path that begins with `start`.
    fn below(&self, start: &Path) -> impl Iterator<Item = &Path> {
        let start = self.real(start);
        self.open.keys().filter_map(move |path| path.strip_prefix(&start).ok())
    }
}

impl Files for Workspace {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        match self.open.get(&self.real(path)) {
            Some(file) => Ok(Box::new(io::Cursor::new(Arc::clone(&file.text)))),
            None => Disk.open(path),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Disk.kind(path).or_else(|| {
            let is_file = self.below(path).next()?.as_os_str().is_empty();
            Some(if is_file { FileKind::File } else { FileKind::Folder })
        })
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = self.below(folder).filter_map(|rest| rest.iter().next());
        let mut entries = Vec::from_iter(names.map(|name| folder.join(name)));
        match Disk.entries(folder) {
            Err(error) if entries.is_empty() => return Err(error),
            saved => entries.extend(saved.unwrap_or_default()),
        }
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn real(&self, path: &Path) -> PathBuf {
        Disk.real(path)
    }
}
