//! All that tests write.

use std::io::{self, ErrorKind::Unsupported};
use std::path::{Path, PathBuf};

/// Where goldens and scripts go.
#[derive(Clone, Copy, Debug)]
pub struct Writer {
    pub(crate) write: fn(&Path, &str) -> io::Result<()>,
    pub(crate) remove: fn(&Path) -> io::Result<()>,
    pub(crate) back_up: fn(&Path) -> io::Result<PathBuf>,
    /// Puts a script where it outlives us, since the user has yet to run it.
    pub(crate) keep_script: fn(&str) -> io::Result<PathBuf>,
}

/// It writes nothing: the caller finds the goldens in [`Report::blessed`](crate::Report::blessed).
impl Default for Writer {
    fn default() -> Self {
        Self {
            write: |_, _| Ok(()),
            remove: |_| Ok(()),
            back_up: |_| Err(Unsupported.into()),
            keep_script: |_| Err(Unsupported.into()),
        }
    }
}

#[cfg(feature = "disk")]
impl Writer {
    /// The disk.
    pub const DISK: Self = Self {
        write: |path, text| {
            std::fs::create_dir_all(kennel_pack::file_name::folder_of(path))?;
            kennel_pack::disk::replace(path, text.as_bytes())
        },
        remove: |path| std::fs::remove_file(path),
        back_up: kennel_pack::disk::backup::keep,
        keep_script: |text| {
            let mut script =
                tempfile::Builder::new().prefix("kennel-").suffix(".step").tempfile()?;
            io::Write::write_all(&mut script, text.as_bytes())?;
            Ok(script.keep()?.1)
        },
    };
}
