//! Streams timed sensor events from text logs, tables, workbooks, JSON and ROS 2 bags.
//!
//! A [`Log`] recognises each [`Input`] by its content and merges them by time, in constant memory.
//!
//! ```
//! use kennel_eventlog::{Input, Log, Options};
//!
//! let head = Input::new("head.log", "12 PAT\n4.5s TOUCH ms=50\n".as_bytes());
//! let eyes = Input::new("eyes.log", "00:00:02 ball size=320\n".as_bytes());
//! let lines = Log::open([head, eyes], Options::default())?
//!     .map(|event| Ok(event?.to_string()))
//!     .collect::<Result<Vec<_>, kennel_text::Diagnostic>>()?;
//! assert_eq!(lines, ["12 PAT", "20 BALL size=320", "45 CLICK ms=50"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A reader in `formats` turns bytes into rows, by the flags of the user and of a layout. `row` says
//! what a row means by itself, `log` puts the rows in order, and `bouts` pairs starts with stops.

mod bouts;
mod context;
mod event;
mod flags;
mod formats;
mod input;
mod layout;
mod lexicon;
pub mod limits;
mod line_reader;
mod lines;
mod log;
mod names;
mod number;
mod observation;
mod options;
mod reading;
mod record_error;
mod row;
mod rules;
mod skipped;
mod spelling;
mod start;
mod stats;
mod switch;
mod time;
mod track;

pub use event::parse_event;
pub use flags::Flag;
pub use input::Input;
pub use layout::layout_names;
pub use lexicon::Lexicon;
pub use line_reader::LineReader;
pub use lines::{END_MARK, START_MARK};
pub use log::{Log, Session, Unseen};
pub use names::hidden_field;
pub use observation::Observation;
pub use options::Options;
pub use reading::{ColumnUse, Format, Reading};
pub use start::Until;
pub use stats::{EventStats, Stats};
