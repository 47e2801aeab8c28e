//! What keeps a live run in files.

use kennel_dog::{Dog, SaveError, SaveLock};

use super::calendar::dated_today;
use super::recorder::Recorder;
use crate::failure::Result;

#[derive(Default)]
pub(crate) struct SessionFiles {
    pub(crate) recorder: Option<Recorder>,
    pub(crate) lock: Option<SaveLock>,
    /// Whether the dog is saved with the real date.
    pub(crate) has_calendar: bool,
}

impl SessionFiles {
    pub(super) fn save(&mut self, dog: &Dog) -> std::result::Result<(), SaveError> {
        match &mut self.lock {
            Some(lock) if self.has_calendar => lock.save(&dated_today(dog)),
            Some(lock) => lock.save(dog),
            None => Ok(()),
        }
    }

    /// Saves the dog, and ends the log even if that fails.
    pub(super) fn close(mut self, dog: &Dog) -> Result {
        let saved = self.save(dog).map_err(Into::into);
        let recorded = self.recorder.map_or(Ok(()), |recorder| recorder.finish(dog.now()));
        saved.and(recorded)
    }
}
