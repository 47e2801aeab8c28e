//! Results for scripts, a record a line.

use kennel_testing::{FinishedTest, Gap, Kind, Part, Report, Suite, Tally};
use serde::Serialize;

use super::{Args, Totals};
use crate::failure::Result;
use crate::output::Output;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Record<'a> {
    #[serde(rename = "test")]
    Listed { kind: Kind, name: &'a str },
    Test {
        kind: Kind,
        name: &'a str,
        file: &'a str,
        result: &'a str,
        notes: &'a [String],
        #[serde(flatten)]
        problem: Option<ProblemRecord<'a>>,
    },
    Coverage {
        file: &'a str,
        unreached: Vec<Gap>,
        #[serde(flatten)]
        tallies: Tallies,
    },
    Summary {
        ok: bool,
        #[serde(flatten)]
        totals: Totals,
        #[serde(flatten)]
        tallies: Option<Tallies>,
    },
}

#[derive(Serialize)]
pub(super) struct ProblemRecord<'a> {
    message: &'a str,
    report: String,
    shrunk: Option<&'a [String]>,
    seed: Option<u64>,
    reproduce: Option<&'a str>,
}

#[derive(Serialize)]
pub(super) struct Tallies {
    states: Tally,
    patterns: Tally,
    arcs: Tally,
}

pub(super) fn run(suite: &Suite, args: &Args, output: &mut Output) -> Result<Report> {
    let report = super::stream(suite, output, |test, output| output.json(&record(test)))?;
    for file in report.coverage.files().filter(|_| args.coverage) {
        let (unreached, tallies) = (file.gaps().collect(), tallies(|part| file.tally(part)));
        output.json(&Record::Coverage { file: &file.name, unreached, tallies })?;
    }
    let (ok, totals) = (args.is_success(&report), super::totals(&report));
    let tallies = args.wants_totals().then(|| tallies(|part| report.coverage.tally(part)));
    output.json(&Record::Summary { ok, totals, tallies })?;
    Ok(report)
}

fn record(test: &FinishedTest) -> Record<'_> {
    let problem = test.problem().map(|problem| ProblemRecord {
        message: problem.message(),
        report: problem.render(false),
        shrunk: problem.shrunk.as_ref().map(|shrunk| &shrunk.events[..]),
        seed: problem.seed,
        reproduce: problem.reproduce.as_deref(),
    });
    let FinishedTest { kind, name, file, notes, .. } = test;
    Record::Test { kind: *kind, name, file, result: (&test.verdict).into(), notes, problem }
}

fn tallies(tally: impl Fn(Part) -> Tally) -> Tallies {
    Tallies { states: tally(Part::State), patterns: tally(Part::Pattern), arcs: tally(Part::Arc) }
}
