//! Results for scripts, a record a line.

use kennel_testing::{FinishedTest, Part, Report, Suite, Tally, Verdict};
use serde_json::{Value, json};

use super::{Args, PARTS};
use crate::failure::Result;
use crate::output::Output;

pub(super) fn run(suite: &Suite, args: &Args, output: &mut Output) -> Result<Report> {
    let report = super::stream(suite, output, |outcome, output| output.json(&record(outcome)))?;
    for file in report.coverage.files().filter(|_| args.coverage) {
        let unreached = Vec::from_iter(file.gaps());
        let record = json!({"type": "coverage", "file": file.name(), "unreached": unreached});
        output.json(&with_tallies(record, |part| file.tally(part)))?;
    }
    let [passed, failed, blessed, removed] = super::totals(&report);
    let mut summary = json!({
        "type": "summary", "ok": args.is_success(&report),
        "passed": passed, "failed": failed, "blessed": blessed, "removed": removed,
        "filtered_out": report.filtered_out,
    });
    if args.wants_totals() {
        summary = with_tallies(summary, |part| report.coverage.tally(part));
    }
    output.json(&summary)?;
    Ok(report)
}

fn record(outcome: &FinishedTest) -> Value {
    let result = match outcome.verdict {
        Verdict::Passed => "ok",
        Verdict::Blessed => "blessed",
        Verdict::Removed => "removed",
        Verdict::Failed(_) => "failed",
    };
    let mut record = json!({
        "type": "test", "kind": outcome.kind, "name": outcome.name, "file": outcome.file,
        "result": result, "notes": outcome.notes,
    });
    if let Some(problem) = outcome.problem() {
        record["message"] = json!(problem.message());
        record["report"] = json!(problem.render(false));
        record["shrunk"] = json!(problem.shrunk.as_ref().map(|it| &it.events));
        record["seed"] = json!(problem.seed);
        record["reproduce"] = json!(problem.reproduce);
    }
    record
}

fn with_tallies(mut record: Value, tally: impl Fn(Part) -> Tally) -> Value {
    PARTS.into_iter().for_each(|part| record[format!("{part}s")] = json!(tally(part)));
    record
}
