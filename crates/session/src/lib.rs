//! A run of a dog: what runs, and who moves it on.
//!
//! A [`RunSpec`] says what runs, and opens it. A [`Driver`] plays a [`RecordedLog`] into the dog a
//! transition at a time, and a [`History`](history::History) can also go back.

#[cfg(feature = "bindings")]
pub mod bindings;
mod driver;
pub mod history;
mod host;
mod logs;
mod recording;
mod run_spec;
mod slips;

pub use driver::{Driver, Move, Watcher};
pub use host::{Host, read_host_time};
pub use logs::{open_logs, read_flag_files, read_sessions};
pub use recording::RecordedLog;
pub use run_spec::{Flag, Loaded, RunSpec};
pub use slips::Slips;
