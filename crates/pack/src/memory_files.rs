use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::{FileKind, Files};

/// Files that are kept in memory, by path. A folder exists if a file lies in it.
///
/// ```
/// use kennel_pack::{MemoryFiles, Options, Pack};
///
/// let files = MemoryFiles::from_iter([("mine/b_tricks", "if PAT then play WAG; goto 0")]);
/// let pack = Pack::load(&files, "mine".as_ref(), &Options::default())?;
/// assert_eq!(pack.id().name, "mine");
/// # Ok::<(), kennel_pack::LoadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Arc<[u8]>>);

impl MemoryFiles {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        self.0.insert(self.real(path.as_ref()), bytes.as_ref().into());
    }

    /// The rest of each path that begins with `start`.
    fn below(&self, start: &Path) -> impl Iterator<Item = &Path> {
        let start = self.real(start);
        self.0.range(start.clone()..).map_while(move |(path, _)| path.strip_prefix(&start).ok())
    }
}

impl<P: AsRef<Path>, B: AsRef<[u8]>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(all: I) -> Self {
        let mut files = Self::default();
        all.into_iter().for_each(|(path, bytes)| files.insert(path, bytes));
        files
    }
}

impl Files for MemoryFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        match self.0.get(&self.real(path)) {
            Some(bytes) => Ok(Box::new(io::Cursor::new(Arc::clone(bytes)))),
            None if self.kind(path).is_some() => Err(io::ErrorKind::IsADirectory.into()),
            None => Err(not_found()),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let is_file = self.below(path).next()?.as_os_str().is_empty();
        Some(if is_file { FileKind::File } else { FileKind::Folder })
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if self.kind(folder).ok_or_else(not_found)? != FileKind::Folder {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        let mut names = Vec::from_iter(self.below(folder).filter_map(|rest| rest.iter().next()));
        names.dedup();
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    /// All paths start from one folder, whether they begin with `/` or not.
    fn real(&self, path: &Path) -> PathBuf {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::Normal(name) => real.push(name),
                Component::ParentDir => drop(real.pop()),
                _ => {}
            }
        }
        real
    }
}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "there is no such file or folder")
}
