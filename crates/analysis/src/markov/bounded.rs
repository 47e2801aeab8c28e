//! The chance of reaching some states within a number of steps.

use faer::{Mat, Row};

use super::{NEGLIGIBLE, Rows};

/// The most arcs to follow before giving up, which takes about ten seconds.
const MOST_WORK: u64 = 4_000_000_000;
/// The most states for which a matrix is squared.
const MOST_DENSE: usize = 1500;

/// `is_final` is true of the `wanted` states, and of any from which they cannot be reached.
/// `None` if the answer would take too long.
pub(crate) fn reach_within(
    steps: &Rows<f64>,
    count: u64,
    wanted: impl Fn(usize) -> bool,
    is_final: impl Fn(usize) -> bool,
) -> Option<f64> {
    if is_final(0) {
        return Some(f64::from(wanted(0)));
    }
    let size = steps.len();
    let ends: Vec<_> = (0..size).map(|state| is_final(state).then(|| wanted(state))).collect();
    if size > MOST_DENSE {
        return by_stepping(steps, count, &ends, MOST_WORK);
    }
    // Stepping often ends early, so it is tried for about as long as squaring would take.
    by_stepping(steps, count, &ends, (size as u64).pow(3) / 2 + 1000)
        .or_else(|| Some(by_squaring(steps, count, &ends)))
}

/// `ends` says of each final state whether it is wanted.
fn by_stepping(steps: &Rows<f64>, count: u64, ends: &[Option<bool>], budget: u64) -> Option<f64> {
    let (mut present, mut next) = (vec![(0, 1.0)], vec![0.0; steps.len()]);
    let (mut reached, mut work, mut touched) = (0.0, 0, Vec::new());
    for _ in 0..count {
        for (state, mass) in present.drain(..) {
            work += steps.row(state).len() as u64 + 2;
            for &(to, chance) in steps.row(state) {
                touched.extend((next[to] == 0.0).then_some(to));
                next[to] += mass * chance;
            }
        }
        let mut moving = 0.0;
        for state in touched.drain(..) {
            let mass = std::mem::take(&mut next[state]);
            if ends[state] == Some(true) {
                reached += mass;
            } else if ends[state].is_none() && mass > NEGLIGIBLE {
                present.push((state, mass));
                moving += mass;
            }
        }
        if moving <= reached * f64::EPSILON {
            break;
        }
        if work > budget {
            return None;
        }
    }
    Some(reached.min(1.0))
}

fn by_squaring(steps: &Rows<f64>, count: u64, ends: &[Option<bool>]) -> f64 {
    let mut power = Mat::<f64>::zeros(steps.len(), steps.len());
    for (from, row) in steps.iter().enumerate() {
        let row = if ends[from].is_some() { &[(from, 1.0)] } else { row };
        row.iter().for_each(|&(to, chance)| power[(from, to)] = chance);
    }
    let mut present = Row::from_fn(steps.len(), |state| f64::from(state == 0));
    for bit in 0..=count.ilog2() {
        if count >> bit & 1 == 1 {
            present = &present * &power;
        }
        power = &power * &power;
        // Squaring would double the rounding error of each row's sum.
        for row in power.row_iter_mut() {
            let sum = row.as_ref().sum();
            row.iter_mut().for_each(|cell| *cell = if *cell < 1e-140 { 0.0 } else { *cell / sum });
        }
    }
    let reached = present.iter().zip(ends).filter(|(_, end)| **end == Some(true));
    reached.map(|(mass, _)| mass).sum::<f64>().min(1.0)
}
