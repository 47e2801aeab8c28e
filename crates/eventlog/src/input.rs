use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_text::Diagnostic;

/// A stream of bytes in any of the log formats, and the name by which messages call it.
pub struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Box<dyn Read + Send>,
    /// For a bag, whose first part this is: its own name, and the other parts.
    pub(crate) whole: Option<String>,
    pub(crate) parts: Vec<Self>,
}

impl Input {
    /// It needs no buffering.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes), whole: None, parts: Vec::new() }
    }

    /// A rosbag2 folder with these `entries`. Its MCAP files are one recording.
    pub fn bag(
        folder: &Path,
        mut entries: Vec<PathBuf>,
        open: impl Fn(&Path) -> io::Result<Self>,
    ) -> io::Result<Self> {
        let has = |path: &PathBuf, extension: &str| {
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
        };
        // A part in another form is refused by its content, with advice.
        let is_hidden = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        entries.retain(|path| !is_hidden(path));
        let extension =
            ["mcap", "zstd", "db3"].into_iter().find(|it| entries.iter().any(|path| has(path, it)));
        entries.retain(|path| extension.is_some_and(|it| has(path, it)));
        // `bag_2` comes before `bag_10`.
        entries.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        let mut parts = entries.iter().map(|path| open(path));
        let no_bag = || {
            io::Error::new(
                io::ErrorKind::IsADirectory,
                "it is a directory, and not a rosbag2 recording",
            )
        };
        let first = parts.next().ok_or_else(no_bag)??;
        Ok(Self {
            whole: Some(folder.display().to_string()),
            parts: parts.collect::<Result<_, _>>()?,
            ..first
        })
    }

    /// Reads what is there, waiting only if that is nothing. Zero means the end.
    pub(crate) fn read(&mut self, buffer: &mut [u8]) -> Result<usize, Diagnostic> {
        loop {
            match self.bytes.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                result => {
                    return result.map_err(|cause| self.error(format!("cannot read: {cause}")));
                }
            }
        }
    }

    /// Reads the first bytes for as long as they could be one of `signatures`, and puts them back.
    pub(crate) fn starts_with_any(
        &mut self,
        signatures: &[&[u8]],
    ) -> Result<Option<usize>, Diagnostic> {
        let (mut start, mut byte) = (Vec::new(), [0]);
        let could_be = |start: &[u8], signature: &[u8]| {
            signature.len() > start.len() && signature.starts_with(start)
        };
        while signatures.iter().any(|signature| could_be(&start, signature))
            && self.read(&mut byte)? > 0
        {
            start.extend(byte);
        }
        let found = signatures.iter().position(|signature| start == *signature);
        let rest = std::mem::replace(&mut self.bytes, Box::new(io::empty()));
        self.bytes = Box::new(io::Cursor::new(start).chain(rest));
        Ok(found)
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.name)
    }
}
