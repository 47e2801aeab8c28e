//! A dog file on the disk.

use std::path::Path;

use kennel_pack::Disk;

use crate::{Dog, SavedDog};

impl SavedDog {
    /// As [`new`](Self::new), to be kept at `path` on the disk.
    pub fn of(dog: &Dog, path: &Path) -> Option<Self> {
        Some(Self::new(dog)?.kept_at(&Disk, path))
    }
}
