//! How long work reports on itself, and how it ends early.

use std::ops::ControlFlow;

/// Is told the name of the stage in hand and how much of it is done, from 0 to 1, many times a
/// second. If it breaks, the work ends soon with the best answer so far.
pub type OnProgress<'a> = &'a mut dyn FnMut(&str, f64) -> ControlFlow<()>;

/// An [`OnProgress`] that lets the work go on.
pub fn unwatched(_stage: &str, _done: f64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

pub(crate) struct Meter<'a> {
    on_progress: OnProgress<'a>,
    pub(crate) stage: String,
    /// Once set, it stays so.
    pub(crate) is_interrupted: bool,
    calls: u32,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(on_progress: OnProgress<'a>, stage: &str) -> Self {
        Self { on_progress, stage: stage.to_owned(), is_interrupted: false, calls: 0 }
    }

    /// Reports progress, and says whether the work should go on.
    pub(crate) fn goes_on(&mut self, done: f64) -> bool {
        self.is_interrupted =
            self.is_interrupted || (self.on_progress)(&self.stage, done.clamp(0.0, 1.0)).is_break();
        !self.is_interrupted
    }

    /// For a hot loop: it reports on only one call of many.
    pub(crate) fn still_goes_on(&mut self, done: impl FnOnce() -> f64) -> bool {
        self.calls = self.calls.wrapping_add(1);
        if self.calls % 32 == 1 { self.goes_on(done()) } else { !self.is_interrupted }
    }
}
