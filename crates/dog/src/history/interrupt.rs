//! How a caller stops a long move.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Beats between two calls of the callback: about a millisecond's worth.
const POLL_INTERVAL: u64 = 4096;

/// The caller wants the move to stop.
pub(super) struct Interrupted;

#[derive(Default)]
pub(super) struct Interrupt {
    pub(super) flag: Arc<AtomicBool>,
    pub(super) callback: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl Interrupt {
    #[inline]
    pub(super) fn is_raised(&self, beats: u64) -> bool {
        let asks = || self.callback.as_ref().is_some_and(|is_wanted| is_wanted());
        self.flag.load(Ordering::Relaxed) || (beats.is_multiple_of(POLL_INTERVAL) && asks())
    }
}

impl fmt::Debug for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.flag.fmt(f)
    }
}
