//! A dog file on the disk.

use std::path::Path;

use kennel_pack::{Disk, LoadError, Options, Pack};

use crate::{Dog, SavedDog};

impl SavedDog {
    /// As [`new`](Self::new), to be kept at `path` on the disk.
    pub fn of(dog: &Dog, path: &Path) -> Option<Self> {
        Some(Self::new(dog)?.kept_at(&Disk, path))
    }

    /// [`load`](Self::load) from the disk.
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        Self::load(&Disk, path)
    }

    /// [`load_pack`](Self::load_pack) from the disk.
    pub fn open_pack(&self, options: &Options) -> Result<Pack, LoadError> {
        self.load_pack(&Disk, options)
    }
}
