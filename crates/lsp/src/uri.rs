//! From the client's names of files to paths, and back.

use std::path::{Path, PathBuf};

use kennel_pack::file_name::portable;
use kennel_pack::{Disk, Files};
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

/// The real path. Text that is no file, such as `untitled:1`, gets a path of its own in no pack.
pub(crate) fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else {
        return Disk.real(&Path::new("/").join(uri.as_str().replace(['/', ':'], "_")));
    };
    let path = percent_decode_str(uri.path().as_str()).decode_utf8_lossy();
    let on_a_share = cfg!(windows) && rest.starts_with("//") && !rest.starts_with("///");
    Disk.real(Path::new(&*match path.strip_prefix('/') {
        _ if on_a_share => percent_decode_str(rest).decode_utf8_lossy(),
        Some(from_drive) if cfg!(windows) => from_drive.into(),
        _ => path.clone(),
    }))
}

pub(crate) fn of_path(path: &Path) -> Option<Uri> {
    // On Windows, a real path is like `\\?\C:\cat` or `\\?\UNC\host\cat`.
    let path = portable(path).replacen("//?/UNC/", "//", 1).replacen("//?/", "/", 1);
    let slashes = if path.starts_with("//") { "" } else { "//" };
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}
