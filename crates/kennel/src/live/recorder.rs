//! The log that `--record` writes.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use kennel_eventlog::{END_MARK, START_MARK};
use kennel_ir::{Event, Tick, TimedEvent};
use kennel_text::printable;

use crate::failure::{Failure, Result};
use crate::overwriting::{self, Precious};
use crate::subject::SubjectArgs;
use crate::{files, output};

pub(crate) struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Recorder {
    /// Begins a log. A dog that `is_saved` moves on, so its file is copied for the replay to start from.
    pub(crate) fn create(path: &Path, subject: &SubjectArgs, is_saved: bool) -> Result<Self> {
        if path == "-" {
            return Err(Failure::call("--record needs a file", "standard output has the trace"));
        }
        let dog_copy = subject.dog.as_ref().filter(|_| is_saved);
        let dog_copy = dog_copy.map(|dog| (dog, path.with_added_extension("dog")));
        let inputs = || subject.dog.iter().chain(&subject.behavior);
        overwriting::check(path, inputs())?;
        if let Some((_, copy)) = &dog_copy {
            overwriting::check_but(Some(Precious::Dog), copy, inputs())?;
        }
        dog_copy.iter().map(|(_, copy)| &**copy).chain([path]).try_for_each(set_aside)?;

        let file = File::create(path).map_err(|cause| Failure::file("write", path, &cause))?;
        let mut recorder = Self { path: path.to_owned(), file: BufWriter::new(file) };
        recorder.line("# Recorded by kennel live. Replay it with the flags that it ran with.")?;
        if let Some((dog, copy)) = &dog_copy {
            let bytes = fs::read(dog).map_err(|cause| Failure::file("read", dog, &cause))?;
            files::write(copy, &bytes)?;
            let copy = copy.to_string_lossy();
            recorder.line(format_args!("# The dog as it began: --dog {}", printable(&copy)))?;
        }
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

/// Keeps an earlier recording, which could not be made again.
fn set_aside(path: &Path) -> Result {
    if path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        let kept = path.with_added_extension("bak");
        fs::rename(path, &kept).map_err(|cause| Failure::file("set aside", path, &cause))?;
        let note = format!("note: the earlier {} is now {}", path.display(), kept.display());
        output::note(printable(&note));
    }
    Ok(())
}
