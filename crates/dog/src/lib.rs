//! A whole virtual AIBO: a [`Pack`] of behavior files, run and trained as one [`Dog`].
//!
//! ```
//! use kennel_dog::{Dog, Options, Pack, Summary};
//! use kennel_ir::{EventName, Tick};
//!
//! let pack = Pack::builtin(&Options::default())?;
//! let mut dog = Dog::new(&pack, Some("ers-111a"), Some("rumble-child"), 7)?;
//! let mut summary = Summary::default();
//!
//! dog.advance(Tick::MINUTE, &mut |step, _| summary.observe(step));
//! dog.send(&EventName::new("BALL").into(), &mut |step, _| summary.observe(step));
//! dog.advance(Tick::HOUR, &mut |step, _| summary.observe(step));
//! assert!(summary.actions().len() >= 12);
//! # Ok::<(), kennel_dog::LoadError>(())
//! ```

#[cfg(feature = "disk")]
#[doc(hidden)]
pub mod backup;
mod bare;
#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "lints")]
pub mod check;
#[cfg(feature = "disk")]
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod document;
mod dog;
mod driver;
mod error;
#[doc(hidden)]
pub mod file_name;
mod files;
pub mod history;
mod input;
mod logs;
mod memory_files;
mod options;
mod overlay;
mod pack;
mod reading;
mod recording;
mod repertoire;
mod run_spec;
mod saved;
mod trace;
mod unused_bindings;

pub use bare::BareFile;
#[cfg(feature = "disk")]
pub use disk::{Disk, SaveError, SaveLock};
pub use dog::{Dog, Forced, Observer, PresentAction, SetAside, Steering, UnboundWait};
pub use driver::{Driver, Move, Watcher};
pub use error::LoadError;
pub use files::{FileKind, Files};
pub use input::{Assignment, Input};
pub use memory_files::MemoryFiles;
pub use options::{LevelMode, OptionError, Options, Setting};
pub use pack::{EnclosingPack, ManifestChange, Pack, PackId, Personality};
pub use reading::{Gauge, Reading};
pub use recording::RecordedLog;
pub use repertoire::Repertoire;
pub use run_spec::{Flag, Loaded, RunSpec};
pub use saved::SavedDog;
pub use trace::{
    JsonTrace, Line, Record, RecordKind, RecordMaker, RecordValue, Summary, Tone, advice,
    is_bookkeeping, line_without_bookkeeping, stays_note, unbound_advice, unbound_wait,
};

// All that the signatures above use, so that an embedder needs no other crate.
#[doc(no_inline)]
pub use kennel_eventlog::{Log, parse_event};
#[doc(no_inline)]
pub use kennel_ir::{
    Action, ArcId, Binding, Catalog, Ending, Event, EventName, Field, FileId, NamePattern, Origin,
    Outcome, Power, StateId, Step, StepKind, Symbol, Table, Tables, Tick, TimedEvent, Transition,
    Trigger, Vocabulary, Weight,
};
#[doc(no_inline)]
pub use kennel_learning::{Growth, GrowthRules, Trainer};
#[doc(no_inline)]
pub use kennel_parser::Strictness;
#[doc(no_inline)]
pub use kennel_runtime::{Engine, Playing, Points, Setup};
#[doc(no_inline)]
pub use kennel_text::{Diagnostic, Diagnostics, Shell, Source};
pub use logs::{open_logs, read_flag_files, read_sessions};
pub use {
    jiff, kennel_eventlog as eventlog, kennel_ir as ir, kennel_learning as learning,
    kennel_parser as parser, kennel_runtime as runtime, kennel_text as text, serde_json,
};

/// Makes the manual's examples tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
