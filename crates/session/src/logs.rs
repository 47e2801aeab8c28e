//! The one way from paths and flags to a log, for the command, scenarios, the packages and the playroom.

use std::io;
use std::path::PathBuf;

use kennel_dog::Dog;
use kennel_eventlog::{Input, Log, Options, Session, limits};
use kennel_pack::{FileKind, Files, LoadError};
use kennel_text::{Diagnostic, Diagnostics};

use crate::RunSpec;
use crate::run_spec::folder_for_pack;

/// `options`, with what the files of `--map FILE` and `--layout FILE` say.
pub fn read_flag_files(files: &dyn Files, options: &Options) -> Result<Options, LoadError> {
    let is_file = |path: &_| files.kind(path) == Some(FileKind::File);
    options.with_files(is_file, |path| files.read(path, limits::FLAG_FILE_MIB))
}

/// Opens logs, of which there may be none, merged by time.
pub fn open_logs(
    files: &dyn Files,
    paths: &[PathBuf],
    options: &Options,
) -> Result<Log, LoadError> {
    let options = read_flag_files(files, options)?;
    Ok(Log::open(inputs(files, paths)?, options)?)
}

/// Reads logs whole, and gives each of their sessions and the warnings.
pub fn read_sessions(
    files: &dyn Files,
    paths: &[PathBuf],
    options: &Options,
) -> Result<(Vec<Session>, Diagnostics), LoadError> {
    let options = read_flag_files(files, options)?;
    Ok(Session::read_all(inputs(files, paths)?, &options)?)
}

fn inputs(files: &dyn Files, paths: &[PathBuf]) -> Result<Vec<Input>, LoadError> {
    let open = |path: &PathBuf| {
        files.open_log(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::IsADirectory => folder_for_pack(path, "a log or a ROS bag"),
            io::ErrorKind::InvalidData => {
                Diagnostic::error(cause.to_string()).in_file(files.name(path)).into()
            }
            _ => LoadError::unreadable(path)(cause),
        })
    };
    paths.iter().map(open).collect()
}

impl RunSpec {
    /// Opens the logs, of which there may be none, and [resumes](Dog::resume) the dog at their start.
    pub fn open_logs(&self, files: &dyn Files, dog: &mut Dog) -> Result<Log, LoadError> {
        let log = open_logs(files, &self.logs, &dog.repertoire().reading(self.reading.clone()))?;
        dog.resume(self.after, log.start_date().as_ref())?;
        Ok(log)
    }

    /// Reads the logs as [sessions](read_sessions). Resuming a copy of the dog for each is left to the caller.
    pub fn read_sessions(
        &self,
        files: &dyn Files,
        dog: &Dog,
    ) -> Result<(Vec<Session>, Diagnostics), LoadError> {
        read_sessions(files, &self.logs, &dog.repertoire().reading(self.reading.clone()))
    }
}
