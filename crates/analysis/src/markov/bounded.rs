//! The chance of reaching some states within a number of steps.

use super::dense::{add_rows, square};
use super::rows::Rows;

/// A probability that adds nothing to any sum, and would soon be a slow subnormal number.
pub(crate) const NEGLIGIBLE: f64 = 1e-280;
/// The most arcs to follow before giving up, which takes about ten seconds.
const MOST_WORK: u64 = 4_000_000_000;
/// The most states for which a matrix is squared.
const MOST_DENSE: usize = 1500;

/// What a state means for a run that is in it.
#[derive(Clone, Copy, PartialEq)]
enum StateClass {
    Reached,
    Missed,
    Undecided,
}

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
    let outcome = |state| match is_final(state) {
        true if wanted(state) => StateClass::Reached,
        true => StateClass::Missed,
        false => StateClass::Undecided,
    };
    let outcomes: Vec<_> = (0..size).map(outcome).collect();
    if size > MOST_DENSE {
        return by_stepping(steps, count, &outcomes, MOST_WORK);
    }
    // Stepping often ends early, so it is tried for about as long as squaring would take.
    by_stepping(steps, count, &outcomes, (size as u64).pow(3) / 2 + 1000)
        .or_else(|| Some(by_squaring(steps, count, &outcomes)))
}

fn by_stepping(steps: &Rows<f64>, count: u64, outcomes: &[StateClass], budget: u64) -> Option<f64> {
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
            if outcomes[state] == StateClass::Reached {
                reached += mass;
            } else if outcomes[state] == StateClass::Undecided && mass > NEGLIGIBLE {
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

fn by_squaring(steps: &Rows<f64>, mut count: u64, outcomes: &[StateClass]) -> f64 {
    let size = steps.len();
    let mut power = vec![vec![0.0; size]; size];
    for (from, row) in steps.iter().enumerate() {
        let row = if outcomes[from] == StateClass::Undecided { row } else { &[(from, 1.0)] };
        row.iter().for_each(|&(to, chance)| power[from][to] = chance);
    }
    let mass = |present: &[f64], wanted: StateClass| {
        let masses = present.iter().zip(outcomes).filter(|(_, outcome)| **outcome == wanted);
        masses.map(|(mass, _)| mass).sum::<f64>()
    };
    let is_decided = |present: &[f64]| {
        mass(present, StateClass::Undecided) <= mass(present, StateClass::Reached) * f64::EPSILON
    };
    let mut present = Vec::from_iter((0..size).map(|state| f64::from(state == 0)));
    // What is left to do is `count` times `power`.
    while count > 0 {
        // Row 0 is where a run stands after one `power`. If that is decided, so is any longer run.
        if is_decided(&power[0]) {
            return mass(&power[0], StateClass::Reached).min(1.0);
        }
        // A squaring halves the number of applications, and costs about as much as `size` of them.
        if count.is_multiple_of(2) && count > size as u64 {
            power = square(&power);
            power.iter_mut().for_each(|row| normalise(row));
            count /= 2;
        } else {
            let before = std::mem::replace(&mut present, vec![0.0; size]);
            add_rows(&mut present, &before, &power);
            present.iter_mut().filter(|mass| **mass < NEGLIGIBLE).for_each(|mass| *mass = 0.0);
            count -= 1;
        }
    }
    mass(&present, StateClass::Reached).min(1.0)
}

/// Makes chances add up to 1 again, since squaring would double the rounding error of their sum.
/// Drops those whose products would be subnormal numbers, which are slow.
fn normalise(chances: &mut [f64]) {
    let sum: f64 = chances.iter().sum();
    chances
        .iter_mut()
        .for_each(|chance| *chance = if *chance < 1e-140 { 0.0 } else { *chance / sum });
}
