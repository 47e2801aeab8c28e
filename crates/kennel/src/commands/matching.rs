use std::path::PathBuf;

use kennel_pack::file_name::has_extension;
use kennel_text::counted;

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::progress;
use crate::study::{self, StudyArgs};

/// Say whether the tables could have done what a real dog was seen to do
///
/// The logs hold what you did, and what it played: `42 play WAG`, or a column headed `action`.
/// Exits 1 if that takes a slip of the observer's, and lists the likeliest. With --slips, it exits 1
/// only if there are more than a person would make.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel match seen.log --behavior b_demo
  kennel match sheet.csv --pack fitted --slips 0.03 -o seen.scenario")]
pub(crate) struct Args {
    /// Logs with observations, merged by time; `-` is standard input
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// Write the likeliest explanation, for `step` and `test`
    #[arg(long, short, value_name = "FILE.scenario")]
    output: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    if args.output.as_ref().is_some_and(|path| !has_extension(path, "scenario")) {
        return Err(Failure::call("-o must name a .scenario file", "as in -o seen.scenario"));
    }
    let (study, spec) = (args.study.open(&args.logs)?, args.study.subject.spec());
    if args.output.is_some() && study.runs() > 1 {
        return Err(Failure::call(
            format!("a scenario holds one run, and the logs hold {}", study.runs()),
            "match one log at a time, or pick a session with --where",
        ));
    }
    let scenario =
        args.output.as_ref().map(|path| study::reserve_scenario(path, &spec)).transpose()?;
    let verdict = progress::show(|on_progress| kennel_matching::explain(&study, on_progress));
    study::write_answer(&verdict, &verdict.lines(), output)?;
    if !verdict.passes() {
        study::note_unwritten(&args.output, "the sheet has not passed");
        return Err(if verdict.interrupted { Failure::Interrupted } else { Failure::Found });
    }
    let Some(file) = scenario else { return Ok(()) };
    let Some(moves) = &verdict.explanation else {
        return Err(Failure::call(
            "no scenario can repeat a run in which more than the state of one file is unknown",
            "leave out -o: a whole dog can be repeated only by the clock, and up to its first [unseen] or lost track",
        ));
    };
    let observations = counted(verdict.observations, "observation");
    let about = format!("match: the likeliest explanation of {observations}.");
    study::write_scenario(&file, &about, (&spec, study.dog()), moves)
}
