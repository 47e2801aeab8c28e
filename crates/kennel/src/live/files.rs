//! What keeps a live run in files.

use std::time::{Duration, Instant};

use kennel_dog::{Dog, SaveError, SaveLock};
use kennel_text::Diagnostic;

use super::calendar::dated_today;
use super::recorder::Recorder;
use crate::failure::Result;

pub(super) const SAVE_EVERY: Duration = Duration::from_secs(60);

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

    /// Flushes the log, and saves the dog if that is due. A save that fails is only a warning.
    ///
    /// It comes before showing, so that whatever was seen is in the log even after a kill.
    pub(super) fn keep(
        &mut self,
        dog: &Dog,
        now: Instant,
        next_save: &mut Instant,
    ) -> Result<Option<Diagnostic>> {
        self.recorder.as_mut().map_or(Ok(()), Recorder::flush)?;
        if now < *next_save {
            return Ok(None);
        }
        *next_save = now + SAVE_EVERY;
        let hint = "the dog runs on, and kennel tries again in a minute";
        Ok(self.save(dog).err().map(|error| Diagnostic::warning(error.to_string()).hint(hint)))
    }

    /// Saves the dog, and ends the log even if that fails.
    pub(super) fn close(mut self, dog: &Dog) -> Result {
        let saved = self.save(dog).map_err(Into::into);
        let recorded = self.recorder.map_or(Ok(()), |recorder| recorder.finish(dog.now()));
        saved.and(recorded)
    }
}
