//! The shared words of kennel: tables, events, ticks, weights and steps.
//!
//! Text becomes a [`Table`]; tables and [`Event`]s become [`Step`]s; everything else consumes steps.
//! What an event means to a pet is in its [`Vocabulary`].
//!
//! ```
//! use kennel_ir::{EventName, Tick};
//!
//! let heard: EventName = "whistle ( high )".parse()?;
//! assert_eq!((heard.name(), heard.base().name()), ("WHISTLE(HIGH)", "WHISTLE"));
//! assert_eq!("4.5s".parse::<Tick>()?, Tick(45));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod macros;

mod binding;
mod catalog;
mod event;
mod event_name;
mod expression;
mod guard;
mod name_pattern;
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

pub use binding::Binding;
pub use catalog::{ActionSpec, Catalog};
pub use event::{Event, Field, Fields, TimedEvent};
pub use event_name::{EventName, folded};
pub use expression::{
    AnyPet, ExpressionError, ExpressionProblem, Formula, MAX_NESTING, Operand, Scope, Syntax,
};
pub use guard::{Comparison, Guard};
pub use macros::ParseError;
pub use name_pattern::NamePattern;
pub use state_name::{StateId, StateName};
pub use step::{
    Draw, Ending, Lesson, Mood, NoLessonReason, Origin, Outcome, Power, Step, StepKind, Transition,
};
pub use suggest::suggest;
pub use symbol::Symbol;
pub use symbol_map::SymbolMap;
pub use table::{Action, Arc, ArcExtras, Pattern, Span, State, Table};
pub use tables::{ArcId, FileId, PatternId, Tables};
pub use tick::{Tick, TimeError, TimeUnit};
pub use trigger::{Condition, Trigger};
pub use vocabulary::{
    Counting, Effect, EventId, EventWord, Feedback, LevelId, Levels, NumberId, NumberKind,
    NumberWord, Sender, Standing, Uses, ValueId, ValueWord, Vocabulary,
};
pub use weight::Weight;
