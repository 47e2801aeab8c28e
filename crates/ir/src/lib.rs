//! The shared words of kennel: tables, events, ticks, weights and steps.
//!
//! Text becomes a [`Table`]; tables and [`Event`]s become [`Step`]s; everything else consumes steps.
//!
//! ```
//! use kennel_ir::{EventName, Tick, Trigger};
//!
//! let heard: EventName = "scmd_sit".parse()?;
//! assert!("SCMD_*".parse::<Trigger>()?.matches(heard));
//! assert_eq!("4.5s".parse::<Tick>()?, Tick(45));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod macros;

mod catalog;
mod event;
mod event_name;
mod gauge;
mod guard;
mod known_events;
mod levels;
mod name_pattern;
mod own_words;
mod state_name;
mod step;
mod suggest;
mod symbol;
mod symbol_map;
mod table;
mod tables;
mod tick;
mod trigger;
mod vocabulary;
mod weight;

pub use catalog::{ActionSpec, ActionSpecs, Catalog, Counter};
pub use event::{Event, Field, TimedEvent, TouchLimits};
pub use event_name::EventName;
pub use gauge::{Gauge, Gauges};
pub use guard::{Comparison, Guard, Quantity};
pub use known_events::KnownEvents;
pub use levels::{Level, Levels, Posture};
pub use macros::ParseError;
pub use name_pattern::NamePattern;
pub use own_words::{OwnEvent, OwnWords};
pub use state_name::{StateId, StateName};
pub use step::{Draw, Ending, Lesson, Origin, Outcome, Power, Step, StepKind, Transition};
#[doc(hidden)]
pub use suggest::suggest;
pub use symbol::Symbol;
pub use symbol_map::SymbolMap;
pub use table::{Action, Arc, Pattern, Span, State, Table};
pub use tables::{ArcId, FileId, PatternId, Tables};
pub use tick::{Tick, TimeError, TimeUnit};
pub use trigger::{Binding, Condition, Trigger};
pub use vocabulary::{EventKind, EventKinds};
pub use weight::Weight;
