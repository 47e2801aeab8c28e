//! Reading and writing the files that the command line names.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kennel_dog::{Disk, FileKind, Files};
use kennel_eventlog::Input;
use kennel_pack::disk;

use crate::failure::{Failure, Result};

/// The disk, and standard input for `-`. Every file that a command reads is opened here.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CommandFiles;

impl Files for CommandFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        if path == "-" { Ok(Box::new(io::stdin())) } else { Disk.open(path) }
    }

    fn peek(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Disk.peek(path)
    }

    fn open_log(&self, path: &Path) -> io::Result<Input> {
        if path == "-" { Ok(Input::new(self.name(path), io::stdin())) } else { Disk.open_log(path) }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        if path == "-" { Some(FileKind::Stream) } else { Disk.kind(path) }
    }

    fn entries(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.entries(folder)
    }

    fn real(&self, path: &Path) -> PathBuf {
        Disk.real(path)
    }

    fn name(&self, path: &Path) -> String {
        display_name(path)
    }
}

/// What messages call an input.
pub(crate) fn display_name(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Makes a folder, and those above it, unless they are there.
pub(crate) fn make_folder(path: &Path) -> Result {
    std::fs::create_dir_all(path).map_err(|cause| Failure::file("make the folder", path, &cause))
}

/// Updates a file in place, atomically. An output goes through `overwriting::Destination` instead.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result {
    disk::replace(path, bytes).map_err(|cause| Failure::file("write", path, &cause))
}
