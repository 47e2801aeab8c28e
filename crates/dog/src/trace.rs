//! A run as its readers get it: every step as JSON, or the totals.

mod json;
mod summary;

pub use json::JsonTrace;
pub use summary::Summary;
