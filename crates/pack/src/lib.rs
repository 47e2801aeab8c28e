//! A pet before it runs: its manifest and behavior files, found, read, checked and compiled.
//!
//! A [`Pack`] is a whole pet, and a [`BareFile`] is one file by itself. Either gives the [`Repertoire`]
//! that a dog runs. All files come through [`Files`], so the same code serves a disk and a browser.

mod arc_record;
mod bare;
#[cfg(feature = "lints")]
pub mod check;
#[cfg(feature = "disk")]
pub mod disk;
pub mod document;
mod error;
pub mod file_name;
mod files;
mod memory_files;
mod options;
mod overlay;
mod pack;
mod repertoire;
pub mod unused_bindings;

pub use arc_record::ArcRecord;
pub use bare::BareFile;
#[cfg(feature = "disk")]
pub use disk::Disk;
pub use error::{LoadError, choices};
pub use files::{FileKind, Files};
pub use memory_files::MemoryFiles;
pub use options::{LevelMode, NewNumber, OptionError, Options, Setting, number_to_set};
#[cfg(feature = "lints")]
pub use pack::Picture;
pub use pack::{EnclosingPack, ManifestChange, Pack, PackId, Personality};
pub use repertoire::Repertoire;
