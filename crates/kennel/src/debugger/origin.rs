//! The files that a session came from.

use std::path::PathBuf;

use jiff::ZonedDateTime;
use kennel_dog::Dog;
use kennel_dog::history::Recording;
use kennel_text::Diagnostic;

use crate::failure::Result;
use crate::feed::Feed;
use crate::log_args::LogArgs;
use crate::subject::SubjectArgs;

pub(crate) struct Origin {
    pub(super) subject: SubjectArgs,
    logs: Vec<PathBuf>,
    reading: LogArgs,
    /// The date of tick 0, kept for a log that cannot be read twice.
    date: Option<ZonedDateTime>,
}

impl Origin {
    pub(crate) fn new(subject: SubjectArgs, logs: Vec<PathBuf>, reading: LogArgs) -> Self {
        Self { subject, logs, reading, date: None }
    }

    pub(super) fn open(&mut self) -> Result<(Dog, Recording)> {
        let (dog, log) = self.subject.start(&self.logs, &self.reading)?;
        let (date, feed, mut recording) = (log.start_date(), Feed::new(log), Recording::default());
        while let events @ [_, ..] = feed.next()?.as_slice() {
            events.iter().for_each(|event| recording.push(event));
        }
        feed.stated_end().into_iter().for_each(|end| recording.extend_to(end));
        self.date = date;
        Ok((dog, recording))
    }

    /// Reads everything again, but for a log that came down a pipe.
    pub(super) fn reopen(&mut self) -> Result<(Dog, Option<Recording>)> {
        self.check_behavior_is_a_file()?;
        if self.logs.iter().all(|log| log.is_file()) {
            return self.open().map(|(dog, log)| (dog, Some(log)));
        }
        Ok((self.fresh_dog(self.date.as_ref())?, None))
    }

    /// The dog at its start, from the files as they are now.
    pub(super) fn fresh_dog(&self, date: Option<&ZonedDateTime>) -> Result<Dog> {
        self.check_behavior_is_a_file()?;
        let mut dog = self.subject.load()?;
        dog.resume(self.subject.after, date)?;
        Ok(dog)
    }

    fn check_behavior_is_a_file(&self) -> Result {
        match &self.subject.behavior {
            Some(path) if path == "-" || (path.exists() && !path.is_file()) => {
                let error = Diagnostic::error("the behavior came down a pipe, which is spent");
                Err(error.hint("name a file with --behavior").into())
            }
            _ => Ok(()),
        }
    }
}
