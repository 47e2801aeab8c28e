//! The log that `--record` writes.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use kennel_eventlog::{END_MARK, START_MARK};
use kennel_ir::{Event, Tick, TimedEvent};
use kennel_session::RunSpec;
use kennel_text::printable;

use crate::failure::{Failure, Result};
use crate::overwriting::{Destination, OutputKind};

pub(crate) struct Recorder {
    path: PathBuf,
    file: BufWriter<Box<dyn Write>>,
}

impl Recorder {
    /// Begins a log. A dog that `is_saved` moves on, so its file is copied for the replay to start from.
    pub(crate) fn create(path: &Path, mut spec: RunSpec, is_saved: bool) -> Result<Self> {
        if path == "-" {
            return Err(Failure::call("--record needs a file", "standard output has the trace"));
        }
        let log = Destination::reserve(path, OutputKind::Recording)?;
        if let Some(dog) = spec.dog.as_mut().filter(|_| is_saved) {
            let copy = path.with_added_extension("dog");
            let bytes = fs::read(&dog).map_err(|cause| Failure::file("read", dog, &cause))?;
            Destination::reserve(&copy, OutputKind::RecordedDog)?.write(&bytes)?;
            *dog = copy;
        }
        spec.logs = vec![path.to_owned()];
        let mut recorder = Self { path: path.to_owned(), file: BufWriter::new(log.create()?) };
        let command = spec.command("replay", &[]);
        recorder.line(format_args!("# Recorded by kennel live, for: {}", printable(&command)))?;
        recorder.flush()?;
        Ok(recorder)
    }

    /// Notes the date of tick 0, from which a replay knows how long the dog was off.
    pub(crate) fn write_start(&mut self, date: &ZonedDateTime) -> Result {
        self.line(format_args!("{START_MARK}{date}"))
    }

    pub(super) fn write(&mut self, tick: Tick, event: Event) -> Result {
        self.line(TimedEvent { tick, event })
    }

    pub(super) fn flush(&mut self) -> Result {
        self.file.flush().map_err(|cause| self.failed(&cause))
    }

    /// Notes the run's last tick, which is seldom that of its last event.
    pub(super) fn finish(mut self, end: Tick) -> Result {
        self.line(format_args!("{END_MARK}{}", end.0))?;
        self.flush()
    }

    fn line(&mut self, line: impl std::fmt::Display) -> Result {
        // In one piece, so that a full buffer never leaves half a line in the file.
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|cause| self.failed(&cause))
    }

    fn failed(&self, cause: &io::Error) -> Failure {
        Failure::file("write", &self.path, cause)
    }
}
