//! All that touches the file system.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_text::{Diagnostic, Diagnostics, Source};

use crate::input::Input;
use crate::limits;
use crate::options::Options;
use crate::renames::Renames;

impl Input {
    /// Opens a file, or a rosbag2 folder. Messages call it by its path.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path.is_dir() {
            let entries =
                path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
            let part = |path: &Path| {
                Ok(Self::new(path.display().to_string(), Unopened(path.to_owned(), None)))
            };
            return Self::bag(path, entries, part);
        }
        Ok(Self::new(path.display().to_string(), File::open(path)?))
    }
}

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

impl Options {
    /// As [`set`](Self::set), but `map` may also name a file of rules, relative to `folder`.
    pub fn set_in(&mut self, folder: &Path, flag: &str, value: &str) -> Result<(), Diagnostics> {
        let path = folder.join(value);
        let is_rule = Renames::is_rule(value) && !path.is_file();
        if flag.trim_start_matches('-') != "map" || is_rule {
            return Ok(self.set(flag, value)?);
        }
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        File::open(&path)
            .and_then(|file| file.take(limits::MAP_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Diagnostic::error(format!("cannot read {name}: {cause}")))?;
        if bytes.len() > limits::MAP_BYTES {
            let mib = limits::MAP_BYTES >> 20;
            let message = format!("this file is larger than the limit of {mib} MiB");
            return Err(Diagnostic::error(message).in_file(name).into());
        }
        self.renames.add_file(&Source::decode(name, &bytes)?)
    }
}
