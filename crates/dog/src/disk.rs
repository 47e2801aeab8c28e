//! Finding and reading files, and writing them so that no crash can damage them.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use kennel_text::{Diagnostic, Source};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::LoadError;

/// What lies beside dumps under a `b_*` name without being one: goldens, logs, exports and backups.
const OTHER_EXTENSIONS: &[&str] = &[
    "golden", "trace", "scenario", "log", "csv", "tsv", "json", "jsonl", "mcap", "toml", "dog",
    "md", "html", "svg", "dot", "mmd", "prism", "png", "bak", "orig", "swp", "tmp",
];

/// Whether a file in a folder counts as a behavior dump: it is named `b_*`, in any letter case.
pub fn is_dump(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with("b_") && !name.ends_with('~') && !OTHER_EXTENSIONS.contains(&extension)
}

/// Every file in and below a folder, sorted, but for hidden ones.
pub fn files_below(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(visible) {
        files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
    }
    Ok(files)
}

/// Reads and decodes a text file of at most `limit_mib` MiB.
pub fn read_source(path: &Path, limit_mib: u64) -> Result<Source, LoadError> {
    read_stream(path, File::open(path).map_err(LoadError::unreadable(path))?, limit_mib)
}

/// As [`read_source`], from a stream that messages call `name`.
pub fn read_stream(name: &Path, stream: impl Read, limit_mib: u64) -> Result<Source, LoadError> {
    let (mut bytes, limit) = (Vec::new(), limit_mib << 20);
    stream.take(limit + 1).read_to_end(&mut bytes).map_err(LoadError::unreadable(name))?;
    let name = name.display().to_string();
    if bytes.len() as u64 > limit {
        let message = format!("this file is larger than the limit of {limit_mib} MiB");
        return Err(Diagnostic::error(message).in_file(name).into());
    }
    Ok(Source::decode(name, &bytes)?)
}

/// Writes a file, atomically and synced: a kill or a full disk leaves the old file whole.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device cannot be swapped for a file, only written to.
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // Through a link, it is the file behind it that is meant.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = draft_beside(&path, bytes)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    sync_folder_of(&path);
    Ok(())
}

/// As [`replace`], but fails with [`io::ErrorKind::AlreadyExists`] rather than overwrite.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft_beside(path, bytes)?.persist_noclobber(path)?;
    sync_folder_of(path);
    Ok(())
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Opened by hand, so that it gets a new file's usual permissions and not a secret's.
    let open = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new()
        .prefix(".kennel-")
        .suffix(".tmp")
        .make_in(folder_of(path), open)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// The folder that holds a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's name without its extension, in lower case.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Makes the rename durable where the system can. Windows cannot open a folder, and needs no such step.
fn sync_folder_of(path: &Path) {
    if let Ok(folder) = File::open(folder_of(path)) {
        let _ = folder.sync_all();
    }
}
