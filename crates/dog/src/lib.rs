//! A whole virtual AIBO: a [`Pack`] of behavior files, run and trained as one [`Dog`].
//!
//! ```
//! use kennel_dog::{Dog, Options, Pack, Summary};
//! use kennel_ir::{EventKind, Tick};
//!
//! let pack = Pack::builtin(&Options::default())?;
//! let mut dog = Dog::new(&pack, Some("ers-111a"), Some("rumble-child"), 7)?;
//! let mut summary = Summary::default();
//!
//! dog.advance(Tick::MINUTE, &mut |step, _| summary.observe(step));
//! dog.send(&EventKind::Ball.into(), &mut |step, _| summary.observe(step));
//! dog.advance(Tick::HOUR, &mut |step, _| summary.observe(step));
//! assert!(summary.actions().len() >= 12);
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

#[doc(hidden)]
pub mod backup;
mod bare;
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod document;
mod dog;
mod error;
mod file;
pub mod history;
mod options;
mod overlay;
mod pack;
mod reading;
mod repertoire;
mod trace;

pub use dog::{Dog, Observer};
pub use error::LoadError;
pub use file::{Claim, SaveError, SavedDog};
pub use options::{LevelMode, OptionError, Options, Setting};
pub use pack::{Pack, PackId, Personality};
pub use reading::Reading;
pub use repertoire::Repertoire;
pub use trace::{JsonTrace, Line, Summary, Tone};

/// Makes the manual's examples tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
