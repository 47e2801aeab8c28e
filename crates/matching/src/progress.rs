//! How long work reports on itself, and how it ends early.

use std::ops::ControlFlow;

use kennel_dog::LoadError;
use kennel_text::Diagnostic;

/// Is told the name of the stage in hand and how much of it is done, from 0 to 1, many times a
/// second. It cancels the work by breaking.
pub type Progress<'a> = &'a mut dyn FnMut(&str, f64) -> ControlFlow<()>;

/// A [`Progress`] that lets the work go on.
pub fn unwatched(_stage: &str, _done: f64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller's [`Progress`] broke.
    #[error("cancelled")]
    Cancelled,
    /// The dog, a log or the question is wrong.
    #[error(transparent)]
    Load(#[from] LoadError),
}

impl Error {
    pub(crate) fn request(error: Diagnostic) -> Self {
        Self::Load(LoadError::Request(error))
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Load(error.into())
    }
}

pub(crate) struct Meter<'a> {
    progress: Progress<'a>,
    pub(crate) stage: String,
    calls: u32,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(progress: Progress<'a>, stage: &str) -> Self {
        Self { progress, stage: stage.to_owned(), calls: 0 }
    }

    pub(crate) fn report(&mut self, done: f64) -> Result<(), Error> {
        let flow = (self.progress)(&self.stage, done.clamp(0.0, 1.0));
        flow.continue_value().ok_or(Error::Cancelled)
    }

    /// For a hot loop: it reports on only one call of many.
    #[inline]
    pub(crate) fn count(&mut self, done: impl FnOnce() -> f64) -> Result<(), Error> {
        self.calls = self.calls.wrapping_add(1);
        if self.calls % 1024 == 1 { self.report(done()) } else { Ok(()) }
    }
}
