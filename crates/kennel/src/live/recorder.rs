//! The log that `--record` writes.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use kennel_eventlog::{END_MARK, START_MARK};
use kennel_ir::Tick;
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
    /// From the `date` of tick 0, a replay knows how long the dog was off.
    pub(crate) fn create(
        path: &Path,
        mut spec: RunSpec,
        is_saved: bool,
        date: Option<&ZonedDateTime>,
    ) -> Result<Self> {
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
        date.map_or(Ok(()), |date| recorder.line(format_args!("{START_MARK}{date}")))?;
        recorder.flush()?;
        Ok(recorder)
    }

    pub(super) fn flush(&mut self) -> Result {
        self.file.flush().map_err(|cause| self.failed(&cause))
    }

    /// Notes the run's last tick, which is seldom that of its last event.
    pub(super) fn finish(mut self, end: Tick) -> Result {
        self.line(format_args!("{END_MARK}{}", end.0))?;
        self.flush()
    }

    pub(super) fn line(&mut self, line: impl std::fmt::Display) -> Result {
        // In one piece, so that a full buffer never leaves half a line in the file.
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|cause| self.failed(&cause))
    }

    fn failed(&self, cause: &io::Error) -> Failure {
        Failure::file("write", &self.path, cause)
    }
}
