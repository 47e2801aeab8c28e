//! Claims of probability: decided exactly while that is cheap, and by sampling beyond.

mod exact;
mod sampling;

use kennel_text::Diagnostic;

use crate::bound::{Bound, Support};
use crate::check::Expectation;
use crate::outcome::TestResult;
use crate::trial::Trial;

/// How many claims of one test get a note.
const NOTES: usize = 20;
/// How many seeds are tried for a run that shows why a claim fails.
const EXAMPLES: u64 = 200;

#[derive(Clone, Copy)]
struct Claim<'a> {
    /// Its place among the test's lines.
    at: usize,
    expectation: &'a Expectation,
    percent: Bound,
}

/// A probability, in percent.
struct Estimate {
    percent: f64,
    /// The least and the most that it may truly be.
    interval: (f64, f64),
    /// The same in words, with how it was found.
    text: String,
}

impl Estimate {
    fn exact(percent: f64) -> Self {
        let text = format!("exactly {}%", (percent * 1e6).round() / 1e6);
        Self { percent, interval: (percent, percent), text }
    }

    fn supports(&self, claim: &Claim) -> Support {
        claim.percent.holds_between(self.interval.0, self.interval.1)
    }
}

/// Decides every claim of a test, and notes how.
pub(crate) fn decide(trial: &Trial, notes: &mut Vec<String>) -> TestResult<()> {
    let claims: Vec<_> = (trial.plan.lines.iter().enumerate())
        .filter_map(|(at, line)| {
            let expectation = line.expectation()?;
            Some(Claim { at, expectation, percent: expectation.chance? })
        })
        .collect();
    let (exact, range) =
        trial.with_coverage(|watcher| exact::percentages(trial, &claims, watcher))?;
    let why = range.map(|range| format!("{range} is a range, so it cannot be exact"));
    if let Some(claim) = claims[exact.len()..].iter().find(|claim| claim.percent.is_certainty()) {
        let error = Diagnostic::error("this needs sampling, which can never prove 100% or 0%")
            .hint("leave out the percentage and add `seeds 1000` to require it of every seed, or claim `>= 99%` or `<= 1%`");
        return Err(trial.plan.place(error, claim.at).label(why.unwrap_or_default()).into());
    }
    let sampled = sampling::samples(trial, &claims[exact.len()..])?;
    let why = why.map(|why| format!("; {why}")).unwrap_or_default();
    let sampled = sampled.into_iter().map(|sample| sample.estimate(&why));
    let estimates = exact.into_iter().map(Estimate::exact).chain(sampled);
    for (index, (claim, estimate)) in claims.iter().zip(estimates).enumerate() {
        if estimate.supports(claim) != Support::Holds {
            return refute(trial, claim, &estimate);
        }
        let line = trial.plan.lines[claim.at].span.line;
        notes.extend((index < NOTES).then(|| format!("line {line}: {}", estimate.text)));
    }
    Ok(())
}

/// Fails, with a run of the sort that there are too many of.
fn refute(trial: &Trial, claim: &Claim, estimate: &Estimate) -> TestResult<()> {
    let error = match estimate.supports(claim) {
        Support::Holds | Support::Fails => Diagnostic::error("this probability is wrong"),
        Support::Undecided => {
            Diagnostic::error("this probability is too close to call by sampling")
                .hint("give it a wider tolerance, as in 50% ± 2, or shorten the steps above it")
        }
    };
    let is_too_likely = estimate.percent > claim.percent.value;
    let is_example = |&index: &u64| {
        let mut run = trial.start(index, &mut ());
        run.reach(claim.at, &mut ()).is_ok() && run.meets(claim.expectation) == Ok(is_too_likely)
    };
    let index = (0..EXAMPLES.min(trial.most_runs())).find(is_example).unwrap_or(0);
    trial.explain_failure(index, |trace| {
        trial.start(index, trace).reach(claim.at, trace)?;
        Err(trial.plan.place(error, claim.at).label(format!("it is {}", estimate.text)))
    })
}
