mod json;
mod text;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kennel_pack::{Disk, disk};
use kennel_testing::{Config, FinishedTest, Part, Report, Suite, Verdict, Writer};
use kennel_text::{Diagnostic, Diagnostics, counted};

use crate::dumps::DumpArgs;
use crate::failure::{Failure, Result};
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::progress;

/// Run regression tests: table goldens, trace goldens and scenarios
///
/// Each b_* file is compared with its golden, in a `goldens` folder. Each *.scenario file is run.
/// Exits 1 if a test fails, if a golden is missing, or if a path has no tests.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel test dumps --bless
  kennel test dumps --coverage --junit results.xml

A scenario, such as dumps/pat.scenario:
  behavior b_demo
  PAT
  expect action WAG 50% +- 2
  wait 3s
  expect state 0")]
pub(crate) struct Args {
    /// Behavior files, scenarios, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the goldens that are missing or differ, and remove those whose file is gone
    #[arg(long)]
    bless: bool,

    /// Pass over learned weights when a behavior file is compared with its golden
    #[arg(long)]
    ignore_learned: bool,

    /// Run only the tests whose name holds this text; repeat for more
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,

    /// Name the tests, and run none
    #[arg(long, conflicts_with_all = ["bless", "junit", "coverage", "lcov", "require"])]
    list: bool,

    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// List the states, patterns and arcs that no test reached
    #[arg(long)]
    coverage: bool,

    /// Write the coverage as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,

    /// Fail unless all of these were reached
    #[arg(long, value_name = "PARTS", value_parser = parts())]
    require: Option<Part>,

    /// Use this many threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    dump: DumpArgs,
}

fn parts() -> impl TypedValueParser<Value = Part> {
    PossibleValuesParser::new(["states", "patterns", "arcs"]).map(|name| match name.as_str() {
        "states" => Part::State,
        "patterns" => Part::Pattern,
        _ => Part::Arc,
    })
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let config = Config {
        bless: args.bless,
        ignore_learned: args.ignore_learned,
        coverage: args.wants_totals(),
        strictness: args.dump.strictness(),
        filters: args.filter.clone(),
        writer: Writer::DISK,
    };
    let suite = Suite::find(Disk, &args.paths, config)?;
    // A dump is read only when its test runs.
    args.paths.iter().for_each(|path| disk::note_use(path, disk::Use::Read));
    let junit = Destination::reserve_if(args.junit.as_deref(), OutputKind::JUNIT)?;
    let lcov = Destination::reserve_if(args.lcov.as_deref(), OutputKind::Lcov)?;
    if args.list {
        return list(&suite, output);
    }
    progress::use_threads(args.jobs.map(|jobs| jobs.get().min(256)))?;
    // The verdict and the files matter even if nobody reads to the end.
    output.outlive_reader();
    let report = match output.is_json() {
        true => json::run(&suite, &args, output)?,
        false => text::run(&suite, &args, output)?,
    };
    output.flush()?;
    output::report(&report.warnings);
    if let Some(file) = junit {
        let mut report = report.clone();
        let name = if report.outcomes.is_empty() { "--filter" } else { "--require" };
        args.shortfall(&report).into_iter().for_each(|errors| report.add_requirement(name, errors));
        file.write(report.junit().as_bytes())?;
    }
    if let Some(file) = lcov {
        let lcov = report.coverage.lcov();
        if lcov.is_empty() {
            output::note("the LCOV file is empty, since it leaves out the built-in files");
        }
        file.write(lcov.as_bytes())?;
    }
    match args.shortfall(&report) {
        Some(errors) => Err(errors.into()),
        None if report.failures().next().is_some() => Err(Failure::Found),
        None => Ok(()),
    }
}

impl Args {
    fn wants_totals(&self) -> bool {
        self.coverage || self.lcov.is_some() || self.require.is_some()
    }

    fn is_success(&self, report: &Report) -> bool {
        report.failures().next().is_none() && self.shortfall(report).is_none()
    }

    /// What is wrong with the run as a whole.
    fn shortfall(&self, report: &Report) -> Option<Diagnostics> {
        if report.outcomes.is_empty() {
            let error = Diagnostic::error("no test has a name that holds the filter");
            return Some(error.hint("--list shows the names").into());
        }
        Some(report.coverage.require(self.require?)).filter(Diagnostics::has_errors)
    }
}

fn list(suite: &Suite, output: &mut Output) -> Result {
    if output.is_json() {
        let record = |(kind, name)| json::Record::Listed { kind, name };
        return suite.tests().try_for_each(|test| output.json(&record(test)));
    }
    output.lines(suite.tests().map(|(kind, name)| format!("{kind} {name}")))?;
    writeln!(output, "\n{}", counted(suite.tests().len(), "test"))
}

/// Runs the suite, and shows each outcome as it comes.
fn stream(
    suite: &Suite,
    output: &mut Output,
    show: fn(&FinishedTest, &mut Output) -> Result,
) -> Result<Report> {
    let mut shown = Ok(());
    let report = suite.run(|outcome| {
        if shown.is_ok() {
            shown = show(outcome, output).and_then(|()| output.flush());
        }
    });
    shown.map(|()| report)
}

/// How many tests came to each verdict.
#[derive(serde::Serialize)]
pub(super) struct Totals {
    passed: usize,
    failed: usize,
    blessed: usize,
    removed: usize,
    filtered_out: usize,
}

fn totals(report: &Report) -> Totals {
    let count = |verdict| report.outcomes.iter().filter(|test| test.verdict == verdict).count();
    let [passed, blessed, removed] =
        [Verdict::Passed, Verdict::Blessed, Verdict::Removed].map(count);
    let (failed, filtered_out) = (report.failures().count(), report.filtered_out);
    Totals { passed, failed, blessed, removed, filtered_out }
}
