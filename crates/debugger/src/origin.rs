//! The files that a session came from.

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use kennel_dog::{Dog, FileKind, Files, LoadError};
use kennel_session::{RecordedLog, RunSpec};
use kennel_text::{Diagnostic, Diagnostics};

#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) spec: RunSpec,
    /// The date of tick 0, kept for a log that cannot be read twice.
    pub(crate) date: Option<ZonedDateTime>,
}

impl Origin {
    pub(crate) fn open(
        &mut self,
        files: &dyn Files,
        warnings: &mut Diagnostics,
    ) -> Result<(Dog, RecordedLog), LoadError> {
        let mut dog = self.load(files, warnings)?;
        let mut log = self.spec.open_logs(files, &mut dog)?;
        let recorded = RecordedLog::read(&mut log, usize::MAX)?;
        warnings.append(log.take_warnings());
        self.date = log.start_date();
        Ok((dog, recorded))
    }

    /// Reads everything again, but for a log that came down a pipe.
    pub(crate) fn reopen(
        &mut self,
        files: &dyn Files,
        warnings: &mut Diagnostics,
    ) -> Result<(Dog, Option<RecordedLog>), LoadError> {
        self.check_behavior_is_a_file(files)?;
        if self.spec.logs.iter().all(|log| files.is_file(log)) {
            return self.open(files, warnings).map(|(dog, log)| (dog, Some(log)));
        }
        Ok((self.resumed_dog(files, warnings)?, None))
    }

    /// The dog at the start of the logs, which are not read again.
    pub(crate) fn resumed_dog(
        &self,
        files: &dyn Files,
        warnings: &mut Diagnostics,
    ) -> Result<Dog, LoadError> {
        let mut dog = self.load(files, warnings)?;
        dog.resume(self.spec.after, self.date.as_ref())?;
        Ok(dog)
    }

    /// The dog as the files give it now.
    pub(crate) fn load(
        &self,
        files: &dyn Files,
        warnings: &mut Diagnostics,
    ) -> Result<Dog, LoadError> {
        let loaded = self.spec.load(files, RunSpec::open_pack)?;
        warnings.append(loaded.warnings);
        Ok(loaded.dog)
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
