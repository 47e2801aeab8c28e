use std::path::PathBuf;

use kennel_ir::{Tick, TimedEvent};

use super::dog::collect;
use super::{HostedDog, Refusal, Result};
use crate::RunSpec;
use kennel_dog::Record;
use kennel_pack::Files;

impl HostedDog {
    /// Plays logs as `kennel replay` does, with their tick 0 in the present tick. `flags` say how
    /// they are read. Returns the logs' warnings.
    pub fn replay(
        &mut self,
        files: &dyn Files,
        logs: Vec<PathBuf>,
        until: Option<&str>,
        flags: &[(String, String)],
        records: &mut Vec<Record>,
    ) -> Result<Vec<String>> {
        let read = |text: &str| {
            text.parse().map_err(|error| Refusal::new(format!("`{text}` is no time: {error}")))
        };
        let until: Option<Tick> = until.map(read).transpose()?;
        let (mut copy, start) = (self.clone(), self.dog.now());
        let mut spec = RunSpec { logs, ..RunSpec::default() };
        flags.iter().try_for_each(|(flag, value)| spec.reading.set(flag, value))?;
        // The dog was made with its `after`, which outranks the dates of a log.
        if self.recipe.options.after()?.is_some() && !copy.dog.has_begun {
            copy.dog.date = None;
        }
        let mut log = spec.open_logs(files, &mut copy.dog)?;
        let observer = &mut collect(records);
        let mut last = Tick::ZERO;
        for timed in &mut log {
            let TimedEvent { tick, event } = timed?;
            if until.is_some_and(|until| tick > until) {
                break;
            }
            let timed = TimedEvent { tick: start + tick, event };
            copy.dog.play(&timed, observer);
            copy.note(|| Some(timed.event));
            last = tick;
        }
        let end = until.unwrap_or(last.max(log.stated_end().unwrap_or_default()));
        copy.dog.advance(start + end, observer);
        *self = copy;
        Ok(log.take_warnings().iter().map(ToString::to_string).collect())
    }
}
