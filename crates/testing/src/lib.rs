//! Regression tests for behavior tables: goldens, scenarios and coverage.

mod recorder;
mod subject;

pub use recorder::Recorder;
pub use subject::Subject;
