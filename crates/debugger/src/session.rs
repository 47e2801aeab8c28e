use kennel_session::history::Bookmark;
use serde::{Deserialize, Serialize};

use crate::NumberedBreakpoint;

/// What has been done in a [`Debugger`](crate::Debugger), so that another can take it up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Session {
    /// The inputs that were made by hand, and the position.
    pub bookmark: Bookmark,
    /// The breakpoints.
    pub breakpoints: Vec<NumberedBreakpoint>,
}
