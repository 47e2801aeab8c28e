//! A run as its readers get it: every step in words or as JSON, or the totals.

mod advice;
mod bookkeeping;
mod json;
mod line;
mod milestones;
mod record;
mod records;
#[cfg(feature = "schema")]
mod schema;
mod state;
mod summary;

pub use advice::{advice, stays_note, unbound_advice, unbound_wait};
pub use bookkeeping::{is_bookkeeping, is_bookkeeping_action, line_without_bookkeeping};
pub use json::JsonTrace;
pub use line::{StepText, Tone};
pub use milestones::{EndRecord, SampleRecord, StartRecord};
pub use record::{Record, RecordKind, RecordValue};
pub use records::RecordMaker;
pub use state::{ArcWeight, DogState};
pub use summary::Summary;
