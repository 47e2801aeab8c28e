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

mod dog;
mod input;
mod reading;
mod saved;
mod state_times;
mod trace;

pub use dog::{Dog, Forced, Midway, Observer, PresentAction, SetAside, Steering, UnboundWait};
pub use input::{Assignment, Input};
pub use kennel_runtime::Finish;
pub use reading::{Gauge, Reading};
pub use saved::SavedDog;
#[cfg(feature = "disk")]
pub use saved::{SaveError, SaveLock};
pub use state_times::StateTimes;
pub use trace::{
    ArcWeight, DogState, EndRecord, JsonTrace, Record, RecordKind, RecordMaker, RecordValue,
    SampleRecord, StartRecord, StepText, Summary, Tone, advice, is_bookkeeping,
    is_bookkeeping_action, line_without_bookkeeping, stays_note, unbound_advice, unbound_wait,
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
#[cfg(feature = "disk")]
#[doc(no_inline)]
pub use kennel_pack::Disk;
#[doc(no_inline)]
pub use kennel_pack::{
    BareFile, FileKind, Files, LevelMode, LoadError, MemoryFiles, Options, Pack, PackId,
    Personality, Repertoire, Setting,
};
#[doc(no_inline)]
pub use kennel_parser::Strictness;
#[doc(no_inline)]
pub use kennel_runtime::{Engine, Playing, Points, Setup};
#[doc(no_inline)]
pub use kennel_text::{Diagnostic, Diagnostics, Shell, Source};
pub use {
    jiff, kennel_eventlog as eventlog, kennel_ir as ir, kennel_learning as learning,
    kennel_parser as parser, kennel_runtime as runtime, kennel_text as text, serde_json,
};

/// Makes the manual's examples tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
