//! Runs ever more seeds, until a confidence interval settles each claim.

use super::{Claim, Estimate};
use crate::bound::Support;
use crate::outcome::TestResult;
use crate::run::RunWatcher;
use crate::trial::Trial;

const FIRST_RUNS: u64 = 500;
/// Each round doubles the runs.
const ROUNDS: u32 = 10;
/// The chance that any round's interval misses the truth.
const RISK: f64 = 0.001;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    runs: u64,
    hits: u64,
}

impl Sample {
    /// `remark` ends its text.
    pub(super) fn estimate(self, remark: &str) -> Estimate {
        let (runs, (low, high)) = (self.runs, self.interval());
        let (percent, confidence) = (self.percent(), 100.0 - 100.0 * RISK);
        let text = format!(
            "{percent:.2}% of {runs} sampled seeds ({low:.2}% to {high:.2}% with {confidence}% confidence){remark}"
        );
        Estimate { percent, interval: (low, high), text }
    }

    fn percent(self) -> f64 {
        100.0 * self.hits as f64 / self.runs as f64
    }

    /// The percentages that the Chernoff bound does not rule out. Unlike the normal approximation,
    /// it holds near 0% and 100% too.
    fn interval(self) -> (f64, f64) {
        let seen = self.percent() / 100.0;
        let term =
            |seen: f64, truth: f64| if seen == 0.0 { 0.0 } else { seen * (seen / truth).ln() };
        let most = (2.0 * f64::from(ROUNDS) / RISK).ln() / self.runs as f64;
        let edge = |mut outside: f64| {
            let mut inside = seen;
            for _ in 0..50 {
                let middle = inside.midpoint(outside);
                let divergence = term(seen, middle) + term(1.0 - seen, 1.0 - middle);
                *if divergence <= most { &mut inside } else { &mut outside } = middle;
            }
            100.0 * outside
        };
        (edge(0.0), edge(1.0))
    }
}

/// What one thread found.
#[derive(Default)]
struct Batch {
    /// By claim.
    hits: Vec<u64>,
    /// The first run that could not be finished.
    failed: Option<u64>,
}

pub(super) fn samples(trial: &Trial, claims: &[Claim]) -> TestResult<Vec<Sample>> {
    let (mut samples, mut runs) = (vec![Sample::default(); claims.len()], 0);
    let mut open = Vec::from_iter(claims.iter().copied().enumerate());
    for round in 0..ROUNDS {
        let wanted = (FIRST_RUNS << round).min(trial.most_runs());
        if open.is_empty() || wanted == runs {
            break;
        }
        let sample = |index, hits: &mut Vec<u64>, watcher: &mut dyn RunWatcher| {
            hits.resize(claims.len(), 0);
            let mut run = trial.start(index, watcher);
            for (number, claim) in &open {
                run.reach(claim.at, watcher)?;
                hits[*number] += u64::from(run.meets(claim.expectation)?);
            }
            Ok(())
        };
        for batch in trial.in_parallel(runs..wanted, |batch: &mut Batch, index, watcher| {
            let result = sample(index, &mut batch.hits, watcher);
            batch.failed = batch.failed.or(result.is_err().then_some(index));
        }) {
            if let Some(index) = batch.failed {
                trial.explain_failure(index, |trace| sample(index, &mut Vec::new(), trace))?;
            }
            samples.iter_mut().zip(batch.hits).for_each(|(sample, hits)| sample.hits += hits);
        }
        runs = wanted;
        open.retain(|&(number, claim)| {
            samples[number].runs = runs;
            let (low, high) = samples[number].interval();
            claim.percent.holds_between(low, high) == Support::Undecided
        });
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_hit_the_upper_edge_has_a_closed_form() {
        let (low, high) = Sample { runs: 500, hits: 0 }.interval();
        let expected = 100.0 * (1.0 - (RISK / 20.0).powf(1.0 / 500.0));
        assert!(low == 0.0 && (high - expected).abs() < 1e-9, "{high} against {expected}");
    }

    #[test]
    fn one_round_misses_the_truth_within_its_share_of_the_risk() {
        for truth in [0.002_f64, 0.1, 0.5] {
            let (mut binomial, mut missed) = ((1.0 - truth).powi(500), 0.0);
            for hits in 0..=500 {
                let (low, high) = Sample { runs: 500, hits }.interval();
                missed += if (low..=high).contains(&(100.0 * truth)) { 0.0 } else { binomial };
                binomial *= (500 - hits) as f64 / (hits + 1) as f64 * truth / (1.0 - truth);
            }
            let allowed = RISK / f64::from(ROUNDS);
            assert!((allowed / 100.0..allowed).contains(&missed), "{truth}: {missed}");
        }
    }
}
