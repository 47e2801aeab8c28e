use std::io::Write;
use std::path::PathBuf;

use kennel_matching::{Surprise, Verdict};
use kennel_text::counted;

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::study::{self, StudyArgs};
use crate::{grid, progress};

/// Say whether the tables could have done what a real dog was seen to do
///
/// The logs hold what you did, and what it played: `42 play WAG`, or a column headed `action`.
/// Exits 1, and names the line, if nothing explains one.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel match seen.log --behavior b_demo
  kennel match sheet.csv --pack dumps --timing order -o seen.scenario")]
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
    if args.output.as_ref().is_some_and(|path| !study::has_extension(path, "scenario")) {
        return Err(Failure::call("-o must name a .scenario file", "as in -o seen.scenario"));
    }
    if args.output.is_some() && args.study.each && args.logs.len() > 1 {
        return Err(Failure::call(
            "a scenario holds one run, and --each makes several",
            "match one log at a time",
        ));
    }
    let (study, spec) = (args.study.open(&args.logs)?, args.study.subject.spec());
    let scenario =
        args.output.as_ref().map(|path| study::reserve_scenario(path, &spec)).transpose()?;
    let verdict = progress::show(|progress| kennel_matching::explain(&study, progress))?;
    if let Some((file, moves)) = scenario.as_ref().zip(verdict.explanation.as_ref()) {
        let about = format!(
            "match: the likeliest explanation of {}.",
            counted(verdict.observations, "observation")
        );
        study::write_scenario(file, &about, (&spec, study.dog()), moves)?;
    }
    // The exit code is the answer, even if nobody reads to the end.
    output.outlive_reader();
    match &verdict.first_failure {
        _ if output.is_json() => output.json(&verdict)?,
        Some(failure) => args.study.write_failure(failure, verdict.exact, output)?,
        None => write_success(&verdict, &args.study, output)?,
    }
    if verdict.consistent { Ok(()) } else { Err(Failure::Found) }
}

fn write_success(verdict: &Verdict, args: &StudyArgs, output: &mut Output) -> Result {
    writeln!(
        output,
        "Consistent: the tables explain {}.",
        counted(verdict.observations, "observation")
    )?;
    let of = if args.is_by_order() { " of the likeliest explanation" } else { "" };
    let (least, figure) =
        (if verdict.exact { "" } else { "at least " }, verdict.log_likelihood.unwrap_or_default());
    writeln!(output, "The log likelihood{of} is {least}{figure:.3}.")?;
    if !verdict.exact {
        writeln!(output, "{}", args.past_the_bound())?;
    }
    if verdict.least_likely.is_empty() {
        return Ok(());
    }
    writeln!(output, "\nThe least likely observations:")?;
    let row = |it: &Surprise| {
        let chance = match it.probability {
            0.001.. => format!("{:.1}%", it.probability * 100.0),
            tiny => format!("{tiny:.1e}"),
        };
        [chance, it.action.clone(), it.tick.clock(), format!("{}:{}", it.file, it.line)]
    };
    grid::write(["chance", "action", "time", "line"], verdict.least_likely.iter().map(row), output)
}
