//! The files that a session came from.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use kennel_dog::{FileKind, Files, LoadError};
use kennel_session::{Loaded, RecordedLog, RunSpec};
use kennel_text::Diagnostic;

#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) spec: RunSpec,
    /// The date of tick 0, kept for a log that cannot be read twice.
    pub(crate) date: Option<ZonedDateTime>,
}

impl Origin {
    /// The dog at the start of its logs, and the logs.
    pub(crate) fn open(&mut self, files: &dyn Files) -> Result<(Loaded, RecordedLog), LoadError> {
        let mut loaded = self.spec.load(files, RunSpec::open_pack)?;
        let mut log = self.spec.open_logs(files, &mut loaded.dog)?;
        let recorded = RecordedLog::read(&mut log, usize::MAX)?;
        loaded.warnings.append(log.take_warnings());
        self.date = log.start_date();
        Ok((loaded, recorded))
    }

    /// The same dog, without reading the logs again.
    pub(crate) fn open_dog(&self, files: &dyn Files) -> Result<Loaded, LoadError> {
        let mut loaded = self.spec.load(files, RunSpec::open_pack)?;
        loaded.dog.resume(self.spec.after, self.date.as_ref())?;
        Ok(loaded)
    }

    pub(crate) fn check_behavior_is_a_file(&self, files: &dyn Files) -> Result<(), Diagnostic> {
        match self.spec.behavior.as_ref().and_then(|path| files.kind(path)) {
            Some(FileKind::Stream) => {
                Err(Diagnostic::error("the behavior came down a pipe, which is spent")
                    .hint("name a file with --behavior"))
            }
            _ => Ok(()),
        }
    }

    /// Whether the run was read from this file.
    pub(crate) fn includes(&self, files: &dyn Files, path: &Path) -> bool {
        let mut inputs = self.spec.logs.iter().chain(&self.spec.behavior).chain(&self.spec.dog);
        inputs.any(|input: &PathBuf| files.real(input) == files.real(path))
    }
}
