//! How sure a weight is.
//!
//! An interval is Wilson's, for as many plainly seen draws as would give the same precision. That
//! precision comes from the curvature of the likelihood, so hidden draws count for less.

use super::{Choice, Draws, EXTRA_DRAWS, Slopes};
use crate::progress::Meter;

/// Standard deviations in half a 95% interval.
const Z: f64 = 1.959_964;
/// With more weights than this, each choice's interval takes the other choices as known.
const MOST_TOGETHER: usize = 1500;

/// The variance of each arc's share. The parameters are the logs of the shares, but for the first
/// of each choice, and the curvature in them is measured by nudging each. There are none after an interruption.
pub(super) fn variances(
    draws: &Draws,
    choices: &[Choice],
    shares: &[f64],
    meter: &mut Meter,
) -> Option<Vec<f64>> {
    const NUDGE: f64 = 1e-4;
    let count: usize = choices.iter().map(|arcs| arcs.len() - 1).sum();
    let (mut variances, mut done) = (vec![f64::INFINITY; shares.len()], 0);
    for group in choices.chunks(if count <= MOST_TOGETHER { choices.len().max(1) } else { 1 }) {
        let slopes = |shares: &[f64]| {
            let Slopes { gained, lost, .. } = draws.tally(shares);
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
            meter.goes_on(done as f64 / count as f64).then_some(())?;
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
        for arcs in group {
            for &arc in arcs {
                let slope =
                    |&other: &usize| shares[arc] * (f64::from(other == arc) - shares[other]);
                variances[arc] = spread(&factor, start, arcs[1..].iter().map(slope).collect());
            }
            start += arcs.len() - 1;
        }
    }
    Some(variances)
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

pub(super) fn wilson(share: f64, draws: f64) -> (f64, f64) {
    if draws.is_nan() || draws < 1e-6 {
        return (0.0, 1.0);
    }
    let middle = (draws * share + Z * Z / 2.0) / (draws + Z * Z);
    let half = Z * (draws * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (draws + Z * Z);
    ((middle - half).max(0.0), (middle + half).min(1.0))
}
