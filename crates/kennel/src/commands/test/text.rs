//! Results for people, laid out as `cargo test` does.

use anstyle::AnsiColor;
use kennel_testing::{Coverage, FinishedTest, Gap, Part, Report, Suite, Tally, Verdict};
use kennel_text::{counted, printable};

use super::{Args, Totals};
use crate::failure::Result;
use crate::output::Output;

/// In one file. JSON and LCOV have them all.
const GAPS_SHOWN: usize = 100;

pub(super) fn run(suite: &Suite, args: &Args, output: &mut Output) -> Result<Report> {
    writeln!(output, "running {}", counted(suite.tests().len(), "test"))?;
    let report = super::stream(suite, output, outcome)?;
    failures(&report, output)?;
    if args.coverage {
        gaps(&report.coverage, output)?;
    }
    if args.wants_totals() {
        writeln!(output, "\ncoverage: {}", tallies(|part| report.coverage.tally(part)))?;
    }
    let Totals { passed, failed, blessed, removed, filtered_out } = super::totals(&report);
    let result = ok_or_failed(args.is_success(&report), output);
    let removed = if removed > 0 { format!("{removed} removed; ") } else { String::new() };
    let counts = format!("{passed} passed; {failed} failed; {blessed} blessed; {removed}");
    let end =
        format!("{filtered_out} filtered out; finished in {:.2}s", report.duration.as_secs_f64());
    writeln!(output, "\ntest result: {result}. {counts}{end}")?;
    Ok(report)
}

fn ok_or_failed(is_ok: bool, output: &Output) -> String {
    let (color, word) = if is_ok { (AnsiColor::Green, "ok") } else { (AnsiColor::Red, "FAILED") };
    output.paint(color.on_default(), word)
}

fn title(outcome: &FinishedTest) -> String {
    format!("{} {}", outcome.kind, printable(&outcome.name))
}

fn outcome(outcome: &FinishedTest, output: &mut Output) -> Result {
    let verdict = match outcome.verdict {
        Verdict::Passed => ok_or_failed(true, output),
        Verdict::Blessed | Verdict::Removed => {
            output.paint(AnsiColor::Yellow.on_default(), <&str>::from(&outcome.verdict))
        }
        Verdict::Failed(_) => ok_or_failed(false, output),
    };
    writeln!(output, "test {} ... {verdict}", title(outcome))?;
    output.lines(outcome.notes.iter().map(|note| format!("    {note}")))
}

fn failures(report: &Report, output: &mut Output) -> Result {
    if report.failures().next().is_none() {
        return Ok(());
    }
    writeln!(output, "\nfailures:")?;
    for (outcome, problem) in report.failures() {
        let text = problem.render(output.has_color);
        write!(output, "\n---- {} ----\n{text}", title(outcome))?;
    }
    writeln!(output, "\nfailures:")?;
    output.lines(report.failures().map(|(outcome, _)| format!("    {}", title(outcome))))
}

fn gaps(coverage: &Coverage, output: &mut Output) -> Result {
    for file in coverage.files() {
        let (name, mut gaps) = (printable(&file.name), file.gaps());
        writeln!(output, "\n{name}: {}", tallies(|part| file.tally(part)))?;
        for Gap { line, part, text } in gaps.by_ref().take(GAPS_SHOWN) {
            output.line(format!("    {name}:{line}: {part} not reached: {text}"))?;
        }
        if let more @ 1.. = gaps.count() {
            writeln!(output, "    ... and {more} more, which --lcov or --format json gives")?;
        }
    }
    Ok(())
}

/// `2 of 3 states, 4 of 5 patterns, 4 of 9 arcs`
fn tallies(tally: impl Fn(Part) -> Tally) -> String {
    let show = |part| {
        let Tally { reached, total } = tally(part);
        format!("{reached} of {}", counted(total, &part.to_string()))
    };
    [Part::State, Part::Pattern, Part::Arc].map(show).join(", ")
}
