//! What `match`, `fit` and `find` share: their flags, their scenarios and their account of a failure.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use kennel_dog::Dog;
use kennel_ir::Tick;
use kennel_matching::{Mismatch, Options, Play, Study, Timing};
use kennel_session::{Move, RunSpec};
use kennel_testing::Recorder;
use kennel_text::{counted, printable};

use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::run_args::RunArgs;

/// How many states or arcs a failure lists.
const LISTED: usize = 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Observations", about = None, long_about = None)]
pub(crate) struct StudyArgs {
    /// How far an observation may be from its action
    #[arg(long, value_name = "TIME", default_value = "2s")]
    tolerance: Tick,
    /// The probability that a played action goes unnoted
    #[arg(long, value_name = "P", default_value_t = 0.1, allow_negative_numbers = true)]
    missed: f64,
    /// What the times say
    #[arg(long, value_enum, default_value_t = TimingArg::Clock)]
    timing: TimingArg,
    /// End the run at this time [default: the tolerance after the last line]
    #[arg(long, value_name = "TIME")]
    until: Option<Tick>,
    /// Take each log as a run of its own, rather than merge them
    #[arg(long)]
    pub(crate) each: bool,
    /// Be exact while at most this many different runs fit; past that, keep the likeliest
    #[arg(long, value_name = "N", default_value = "2000")]
    max_runs: NonZeroUsize,
    #[command(flatten)]
    pub(crate) subject: RunArgs,
    #[command(flatten)]
    reading: LogArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TimingArg {
    /// Timers run as in a replay
    Clock,
    /// Times only order the lines, and a running timer may fire at any moment between them
    Order,
}

impl StudyArgs {
    /// Loads what runs, reads the logs, and prints the warnings.
    pub(crate) fn open(&self, logs: &[PathBuf]) -> Result<Study> {
        let mut options = Options::default();
        (options.tolerance, options.missed, options.until) =
            (self.tolerance, self.missed, self.until);
        (options.each, options.most_runs) = (self.each, self.max_runs.get());
        options.timing = if self.is_by_order() { Timing::Order } else { Timing::Clock };
        let study =
            Study::open(&self.subject.spec_with(logs, &self.reading)?, &CommandFiles, options)?;
        output::report(study.warnings());
        Ok(study)
    }

    pub(crate) fn is_by_order(&self) -> bool {
        self.timing == TimingArg::Order
    }

    /// Says that the answer is not exact.
    pub(crate) fn past_the_bound(&self) -> String {
        format!(
            "More runs fitted than the bound of {} allows, so only the likeliest were followed.",
            self.max_runs
        )
    }

    pub(crate) fn write_failure(
        &self,
        failure: &Mismatch,
        is_exact: bool,
        output: &mut Output,
    ) -> Result {
        let verdict = if is_exact {
            "Impossible: nothing explains"
        } else {
            "Not found: no run that was followed explains"
        };
        let mut lines = vec![match (&failure.file, failure.line, &failure.action) {
            (Some(file), Some(line), Some(action)) => {
                format!("{verdict} {file}:{line}, {action} at {}.", failure.tick.clock())
            }
            _ => format!("{verdict} that no line notes an action at {}.", failure.tick.clock()),
        }];
        let mut list = |heading: &str, rows: Vec<[String; 2]>| {
            let width =
                rows.iter().take(LISTED).map(|row| row[0].chars().count()).max().unwrap_or(0);
            lines.extend((!rows.is_empty()).then(|| format!("{heading}:")));
            lines.extend(
                rows.iter().take(LISTED).map(|[what, place]| format!("  {what:width$}  {place}")),
            );
            lines.extend(
                (rows.len() > LISTED).then(|| format!("  ... and {} more", rows.len() - LISTED)),
            );
        };
        let states = failure.states.iter().map(|it| {
            let state = it.name.map_or(it.state.to_string(), str::to_owned);
            let line = it.line.map(|line| format!(":{line}")).unwrap_or_default();
            [format!("state {state} of {}", it.file), format!("{}{line}", it.source)]
        });
        let arc = |it: &Play| {
            [
                format!("{}, on {} at {}", it.action, it.condition, it.tick.clock()),
                format!("{}:{}", it.source, it.line),
            ]
        };
        list("The dog could have been in", states.collect());
        list("It could have played", failure.arcs.iter().map(arc).collect());
        list("It would have played what no line notes", failure.unnoted.iter().map(arc).collect());
        if failure.arcs.is_empty() && failure.action.is_some() {
            lines.push("It could have played nothing then.".to_owned());
        }
        lines.extend((!is_exact).then(|| self.past_the_bound() + " --max-runs raises it."));
        lines.extend(failure.hint.clone());
        if !self.is_by_order() && failure.hint.is_none() {
            lines.push(
                "If only the times are off, try --timing order, or a wider --tolerance.".to_owned(),
            );
        }
        lines.iter().try_for_each(|line| Ok(writeln!(output, "{}", printable(line))?))
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Reserves the file for a scenario, which has to name what runs.
pub(crate) fn reserve_scenario(path: &Path, spec: &RunSpec) -> Result<Destination> {
    if spec.behavior.iter().chain(&spec.dog).any(|it| it == "-") {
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
    let text = Recorder::of(spec, &CommandFiles, file.path()).finish_after(dog.clone(), moves);
    let about = printable(about).replace('\n', " ");
    file.write(format!("{}{about}\n{text}", OutputKind::FOUND_MARK).as_bytes())?;
    let lines = counted(text.lines().count() + 1, "line");
    output::note(printable(&format!("wrote {} ({lines})", file.path().display())));
    Ok(())
}
