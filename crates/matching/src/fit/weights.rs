//! The weights that make the observations likeliest, by expectation-maximisation.
//!
//! An interval is Wilson's, for as many plainly seen draws as would give the same precision. That
//! precision comes from the curvature of the likelihood, so hidden draws count for less.

use std::ops::Range;

use kennel_dog::Dog;
use kennel_ir::{Action, StateId, Symbol, Weight};
use serde::Serialize;

use super::lattice::{Lattice, Tally};
use crate::Error;
use crate::follow::trail::Trail;
use crate::progress::Meter;

/// Standard deviations in half a 95% interval.
const Z: f64 = 1.959_964;
/// The curvature is measured as if each arc had been drawn this much more, which keeps it finite
/// for an arc that never was.
const EXTRA_DRAWS: f64 = 0.5;
const MOST_ROUNDS: usize = 2000;
/// The most edges that are weighed in all rounds together.
const MOST_WORK: usize = 50_000_000;
/// With more weights than this, each choice's interval takes the other choices as known.
const MOST_TOGETHER: usize = 1500;

/// The estimate for one arc, in percent, as it stood before the run's own learning.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FittedWeight {
    /// Its file.
    pub file: Symbol,
    /// Its state.
    pub state: StateId,
    /// That state's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_name: Option<&'static str>,
    /// The condition of its pattern.
    pub condition: String,
    /// Its action.
    pub action: Option<Action>,
    /// Its target.
    pub goto: StateId,
    /// That state's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goto_name: Option<&'static str>,
    /// Its line.
    pub line: u32,
    /// The weight that the dog was taken to have.
    pub before: Weight,
    /// The likeliest weight. If the choice was never drawn, it is the one before.
    pub weight: f64,
    /// The low end of the 95% interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
    /// How often its choice was drawn. A hidden draw counts by its probability.
    pub draws: f64,
}

/// The arcs of one choice that can be drawn.
type Choice = Vec<usize>;

/// Also puts the estimates in `learned`.
pub(super) fn estimate(
    dog: &Dog,
    trail: Trail,
    learned: &mut [Weight],
    meter: &mut Meter,
) -> Result<Vec<FittedWeight>, Error> {
    let (tables, before) = (dog.tables(), dog.weights());
    let total = |arcs: Range<usize>| before[arcs].iter().copied().sum::<Weight>();
    let (mut first, mut choices) = (vec![0.0; before.len()], Vec::new());
    for pattern in tables.patterns() {
        let (arcs, total) = (tables.arc_range(pattern), total(tables.arc_range(pattern)).percent());
        let live = Choice::from_iter(arcs.filter(|&arc| before[arc] != Weight::ZERO));
        live.iter().for_each(|&arc| first[arc] = before[arc].percent() / total);
        choices.extend((live.len() > 1).then_some((pattern, live)));
    }
    let lattice = Lattice::new(trail, tables, &first);
    let draws = lattice.tally(&first).draws;
    let drawn =
        Vec::from_iter(choices.iter().map(|it| &it.1).filter(|arcs| draws[arcs[0]] >= 0.005));
    meter.stage = "fitting weights".to_owned();
    let smoothed = maximise(&lattice, &drawn, first.clone(), EXTRA_DRAWS, meter)?;
    let best = maximise(&lattice, &drawn, smoothed.clone(), 0.0, meter)?;
    meter.stage = "measuring intervals".to_owned();
    let (variances, draws) =
        (variances(&lattice, &drawn, &smoothed, meter)?, lattice.tally(&best).draws);

    let mut fitted = Vec::new();
    for (pattern, arcs) in choices {
        let (total, state) = (total(tables.arc_range(pattern)), tables.state_of(pattern));
        for &id in &arcs {
            let as_plain = smoothed[id] * (1.0 - smoothed[id]) / variances[id]
                - EXTRA_DRAWS * arcs.len() as f64;
            let (low, high) = wilson(best[id], as_plain.min(draws[id]));
            let [weight, low, high] =
                [best[id], low, high].map(|it| (it * f64::from(total.0)).round() / 100.0);
            let arc = &tables.pattern(pattern).arcs[id - tables.arc_range(pattern).start];
            // An arc of weight 0 could never be seen again.
            learned[id] = Weight(((weight * 100.0).round() as u32).max(1));
            fitted.push(FittedWeight {
                file: tables.file(tables.file_of(pattern)).name,
                state: state.id,
                state_name: state.name.word(),
                condition: tables.pattern(pattern).condition.to_string(),
                action: arc.action,
                goto: arc.target,
                goto_name: arc.target_name.word(),
                line: arc.span.line,
                before: before[id],
                weight,
                low,
                high,
                draws: (draws[id] * 100.0).round() / 100.0,
            });
        }
        // Rounding must not change the total.
        let sum: u32 = arcs.iter().map(|&arc| learned[arc].0).sum();
        if let Some(&largest) = arcs.iter().max_by_key(|&&arc| learned[arc]) {
            learned[largest].0 = (learned[largest].0 + total.0).saturating_sub(sum).max(1);
        }
    }
    Ok(fitted)
}

fn maximise(
    lattice: &Lattice,
    choices: &[&Choice],
    mut shares: Vec<f64>,
    extra: f64,
    meter: &mut Meter,
) -> Result<Vec<f64>, Error> {
    let rounds = (MOST_WORK / lattice.edges().max(1)).clamp(30, MOST_ROUNDS);
    for round in 0..rounds {
        meter.report(round as f64 / rounds as f64)?;
        let (Tally { gained, lost, .. }, mut moved) = (lattice.tally(&shares), 0.0_f64);
        for &arcs in choices {
            // This is the Lagrange multiplier that keeps the shares' sum at 1.
            let pull: f64 =
                arcs.iter().map(|&it| shares[it] * (gained[it] - lost[it]) + extra).sum();
            let step =
                |&arc: &usize| (shares[arc] * gained[arc] + extra) / (lost[arc] + pull).max(1e-12);
            let next = Vec::from_iter(arcs.iter().map(step));
            let sum: f64 = next.iter().sum();
            for (&arc, next) in arcs.iter().zip(next).filter(|_| sum > 1e-9) {
                moved = moved.max((next / sum - shares[arc]).abs());
                shares[arc] = next / sum;
            }
        }
        if moved < 1e-6 {
            break;
        }
    }
    Ok(shares)
}

/// The variance of each arc's share. The parameters are the logs of the shares, but for the first
/// of each choice, and the curvature in them is measured by nudging each.
fn variances(
    lattice: &Lattice,
    choices: &[&Choice],
    shares: &[f64],
    meter: &mut Meter,
) -> Result<Vec<f64>, Error> {
    const NUDGE: f64 = 1e-4;
    let count: usize = choices.iter().map(|arcs| arcs.len() - 1).sum();
    let (mut variances, mut done) = (vec![f64::INFINITY; shares.len()], 0);
    for group in choices.chunks(if count <= MOST_TOGETHER { choices.len().max(1) } else { 1 }) {
        let slopes = |shares: &[f64]| {
            let Tally { gained, lost, .. } = lattice.tally(shares);
            let pull = |arc: usize| shares[arc] * (gained[arc] - lost[arc]) + EXTRA_DRAWS;
            Vec::from_iter(group.iter().flat_map(|arcs| {
                let sum: f64 = arcs.iter().map(|&arc| pull(arc)).sum();
                arcs[1..].iter().map(move |&arc| pull(arc) - shares[arc] * sum)
            }))
        };
        let (level, mut curvature) = (slopes(shares), Vec::new());
        for (arcs, &arc) in
            group.iter().flat_map(|arcs| arcs[1..].iter().map(move |arc| (arcs, arc)))
        {
            meter.report(done as f64 / count as f64)?;
            done += 1;
            let mut nudged = shares.to_vec();
            nudged[arc] *= NUDGE.exp();
            let sum: f64 = arcs.iter().map(|&arc| nudged[arc]).sum();
            arcs.iter().for_each(|&arc| nudged[arc] /= sum);
            let bend =
                level.iter().zip(slopes(&nudged)).map(|(before, after)| (before - after) / NUDGE);
            curvature.push(Vec::from_iter(bend));
        }
        let (factor, mut start) = (cholesky(curvature), 0);
        for &arcs in group {
            for &arc in arcs {
                let slope =
                    |&other: &usize| shares[arc] * (f64::from(other == arc) - shares[other]);
                variances[arc] = spread(&factor, start, arcs[1..].iter().map(slope).collect());
            }
            start += arcs.len() - 1;
        }
    }
    Ok(variances)
}

/// Puts the Cholesky factor in the lower triangle. A direction that is flat is given a tiny curvature.
fn cholesky(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..rows.len() {
        let (above, rest) = rows.split_at_mut(at);
        let row = &mut rest[0];
        for (column, earlier) in above.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], earlier)) / earlier[column];
        }
        row[at] = (row[at] - dot(&row[..at], row)).max(1e-3).sqrt();
    }
    rows
}

/// The variance of a value whose slopes in the parameters from `start` on are these, and else 0.
fn spread(factor: &[Vec<f64>], start: usize, mut slopes: Vec<f64>) -> f64 {
    slopes.resize(factor.len() - start, 0.0);
    for (at, row) in factor[start..].iter().enumerate() {
        slopes[at] = (slopes[at] - dot(&slopes[..at], &row[start..])) / row[start + at];
    }
    dot(&slopes, &slopes)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn wilson(share: f64, draws: f64) -> (f64, f64) {
    if draws.is_nan() || draws < 1e-6 {
        return (0.0, 1.0);
    }
    let middle = (draws * share + Z * Z / 2.0) / (draws + Z * Z);
    let half = Z * (draws * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (draws + Z * Z);
    ((middle - half).max(0.0), (middle + half).min(1.0))
}
