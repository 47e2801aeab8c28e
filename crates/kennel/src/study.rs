//! What `match`, `fit` and `find` share: their flags, their answers and their scenarios.

use std::path::{Path, PathBuf};

use kennel_dog::Dog;
use kennel_matching::{Options, Study};
use kennel_session::{Move, RunSpec};

use kennel_text::{counted, printable};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::run_args::RunArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Observations", about = None, long_about = None)]
pub(crate) struct StudyArgs {
    /// How far a row may be from what it notes; 0 says that a machine wrote the sheet [default: 2s]
    #[arg(long, value_name = "TIME")]
    tolerance: Option<String>,
    /// The probability that a played action goes unnoted [default: 0.1, and `fit` estimates it]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    missed: Option<String>,
    /// The rate of wrong names, notes of nothing and unnoted stimuli; with it, a plausible sheet
    /// passes `match` [default: 0.03, and `fit` estimates it; none with --tolerance 0]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    slips: Option<String>,
    /// Whether timers run as in a replay, or times only order the lines [default: clock]
    #[arg(long, value_parser = ["clock", "order"])]
    timing: Option<String>,
    /// End the run at this time [default: the tolerance after the last line]
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
    /// Take each log as a run of its own, rather than merge them
    #[arg(long)]
    each: bool,
    /// Be exact while at most this many different runs fit; past that, keep the likeliest [default: 2000]
    #[arg(long, value_name = "N")]
    max_runs: Option<String>,
    #[command(flatten)]
    pub(crate) subject: RunArgs,
    #[command(flatten)]
    reading: LogArgs,
}

impl StudyArgs {
    pub(crate) fn options(&self) -> Result<Options> {
        let mut options = Options { each: self.each, ..Options::default() };
        for (flag, value) in [
            ("tolerance", &self.tolerance),
            ("missed", &self.missed),
            ("slips", &self.slips),
            ("timing", &self.timing),
            ("until", &self.until),
            ("max-runs", &self.max_runs),
        ] {
            value.iter().try_for_each(|value| options.set(flag, value)).map_err(Failure::Call)?;
        }
        Ok(options)
    }

    pub(crate) fn spec(&self, logs: &[PathBuf]) -> Result<RunSpec> {
        self.reading.applied_to(self.subject.spec(), logs)
    }

    /// Loads what runs, reads the logs, and prints the warnings.
    pub(crate) fn open(&self, logs: &[PathBuf]) -> Result<Study> {
        let study = Study::open(&self.spec(logs)?, &CommandFiles, self.options()?)?;
        output::report(study.warnings());
        Ok(study)
    }
}

/// Prints an answer as JSON or as its lines. The exit code is part of it, even if nobody reads to
/// the end.
pub(crate) fn write_answer(
    record: &impl Serialize,
    lines: &[String],
    output: &mut Output,
) -> Result {
    output.outlive_reader();
    match output.is_json() {
        true => output.json(record)?,
        false => output.lines(lines)?,
    }
    output.flush()
}

/// Says which outputs a failure leaves unwritten, since an earlier file may pass for its result.
pub(crate) fn note_unwritten<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, reason: &str) {
    for path in paths {
        output::note(format!("nothing is written to {}, since {reason}", path.display()));
    }
}

/// Reserves the file for a scenario, which has to name what runs.
pub(crate) fn reserve_scenario(path: &Path, spec: &RunSpec) -> Result<Destination> {
    if spec.behavior.iter().chain(&spec.dog).any(|path| path == "-") {
        return Err(Failure::call("a scenario cannot name standard input", "give the file's path"));
    }
    Destination::reserve(path, OutputKind::FOUND_SCENARIO)
}

/// Writes the scenario that makes these moves. `about` ends its first line.
pub(crate) fn write_scenario(
    file: &Destination,
    about: &str,
    (spec, dog): (&RunSpec, &Dog),
    moves: &[Move],
) -> Result {
    let text = kennel_testing::record(spec, &CommandFiles, &file.path, dog, moves);
    let about = printable(about);
    file.write(format!("{}{about}\n{text}", OutputKind::FOUND_MARK).as_bytes())?;
    let lines = counted(text.lines().count() + 1, "line");
    output::inform(format!("wrote {} ({lines})", file.path.display()));
    Ok(())
}

/// Writes a synthetic log. Returns the command that replays it, which is also its first line.
pub(crate) fn write_log(file: &Destination, spec: RunSpec, text: &str) -> Result<String> {
    let spec = RunSpec { logs: vec![file.path.clone()], ..spec };
    let command = printable(&spec.command("replay", &[])).into_owned();
    file.write(format!("# A synthetic log, for: {command}\n{text}").as_bytes())?;
    Ok(command)
}
