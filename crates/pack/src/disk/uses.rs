//! Which files this process has read or written, so that a command's output can spare them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// `None` unless it was asked for, since it only grows.
static USES: Mutex<Option<HashSet<(PathBuf, Use)>>> = Mutex::new(None);

/// What was done with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Use {
    /// It was opened through [`Disk`](super::Disk).
    Read,
    /// It was [replaced](super::replace) or [created](super::create).
    Written,
}

/// Remembers every use from now on.
pub fn track_uses() {
    all().get_or_insert_default();
}

/// Notes a use that did not go through this module.
pub fn note_use(path: &Path, used: Use) {
    if let Some(uses) = &mut *all() {
        uses.insert((path.to_owned(), used));
    }
}

/// What has been done with the paths that `is_meant` picks.
pub fn uses(is_meant: impl Fn(&Path) -> bool) -> BTreeSet<Use> {
    all().iter().flatten().filter(|(path, _)| is_meant(path)).map(|&(_, used)| used).collect()
}

fn all() -> MutexGuard<'static, Option<HashSet<(PathBuf, Use)>>> {
    USES.lock().unwrap_or_else(PoisonError::into_inner)
}
