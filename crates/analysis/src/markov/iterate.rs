//! The balance of a well-connected chain, by restarted GMRES over Gauss-Seidel sweeps.

use super::dense::norm;
use super::gmres::{self, BASIS_SIZE};
use super::rows::{Rows, places};
use super::wide::Wide;

const SWEEPS: usize = 3;
/// The relative residual that rounding alone leaves, and the largest that is accepted.
const NOISE: f64 = 4e-16;
const MOST_RESIDUAL: f64 = 1e-12;
/// How far two solutions may differ, relative to each state's value.
const MOST_DISAGREEMENT: f64 = 1e-8;
/// What one class may cost, in arcs swept: about twenty seconds.
const MOST_WORK: u64 = 3_200_000_000;
/// However large the chain, it gets this many cycles of GMRES.
const LEAST_CYCLES: u64 = 32;
/// What keeping the basis orthogonal costs for each state, in the same unit.
const WORK_PER_STATE: usize = 8;

/// How long to keep at it.
#[derive(Clone, Copy)]
pub(super) enum Effort {
    /// While it is quick, since elimination may still be tried.
    Brief,
    /// While the error falls at all, up to [`MOST_WORK`].
    Full,
}

impl Effort {
    /// Whether another cycle is worth it, given the error before each one so far.
    fn should_continue(self, errors: &[f64]) -> bool {
        let fell = |cycles: usize, factor: f64| {
            let (earlier, recent) = errors.split_at(errors.len().saturating_sub(cycles));
            let least = |errors: &[f64]| errors.iter().copied().fold(f64::INFINITY, f64::min);
            least(recent) < factor * least(earlier)
        };
        match (self, errors) {
            (_, [.., error]) if *error <= 4.0 * NOISE => false,
            (Self::Brief, _) => errors.len() <= 8 && fell(1, 0.5),
            (Self::Full, [.., error]) if *error <= MOST_RESIDUAL => fell(1, 0.9),
            // Still nowhere near: the other start will do better.
            (Self::Full, _) if errors.iter().all(|&error| error > 0.5) => errors.len() <= 2,
            (Self::Full, _) => fell(12, 0.8),
        }
    }
}

/// Sweeps in the order `downstream`, and failing that, outward from the first state.
pub(super) fn balance(
    rates: &Rows<Wide>,
    downstream: &[usize],
    effort: Effort,
) -> Option<Vec<Wide>> {
    let cycle = BASIS_SIZE * (rates.entry_count() + WORK_PER_STATE * rates.len());
    let mut budget = Budget { effort, cycles: LEAST_CYCLES.max(MOST_WORK / cycle as u64) };
    let outward: Vec<_> = (0..rates.len()).collect();
    // Where most states are very rare, an even start takes too long to drain.
    [(downstream, Wide::ONE), (&outward, Wide::TINY)].into_iter().find_map(|(order, others)| {
        let mut start = vec![others; rates.len()];
        start[0] = Wide::ONE;
        let balance = Equations::new(rates, order).solve_twice(start, &mut budget)?;
        Some(places(order).into_iter().map(|place| balance[place]).collect())
    })
}

/// Work is counted, not timed, so that every machine gives the same answer.
struct Budget {
    effort: Effort,
    cycles: u64,
}

/// In balance, as much flows into each state as out of it.
struct Equations {
    arriving: Rows<Wide>,
    leaving: Vec<Wide>,
}

impl Equations {
    /// With the states numbered in `order`.
    fn new(rates: &Rows<Wide>, order: &[usize]) -> Self {
        let leaving = |&state: &usize| rates.row(state).iter().map(|&(_, rate)| rate).sum();
        Self { arriving: rates.transposed(order), leaving: order.iter().map(leaving).collect() }
    }

    /// Solves, perturbs the answer and solves again; `None` unless both agree. A small residual is no
    /// proof: in a chain of two loosely joined halves, any split between the halves has one.
    fn solve_twice(&self, start: Vec<Wide>, budget: &mut Budget) -> Option<Vec<Wide>> {
        let (first, error) = self.solve(start, budget, |_| false);
        if error.is_nan() || error > MOST_RESIDUAL {
            return None;
        }
        let perturbed = first.iter().zip(1..).map(|(&value, n)| value * f64::from(n).into());
        let agree = |(&a, &b): (&Wide, &Wide)| ((a / b).narrow() - 1.0).abs() <= MOST_DISAGREEMENT;
        let agrees = |second: &[Wide]| first.iter().zip(second).all(agree);
        agrees(&self.solve(perturbed.collect(), budget, agrees).0).then_some(first)
    }

    /// Improves a guess until it `is_good_enough` or the budget says stop. Returns it, adding up to 1, with
    /// its relative residual.
    fn solve(
        &self,
        mut guess: Vec<Wide>,
        budget: &mut Budget,
        is_good_enough: impl Fn(&[Wide]) -> bool,
    ) -> (Vec<Wide>, f64) {
        let (ones, mut errors) = (vec![1.0; guess.len()], Vec::new());
        loop {
            (0..SWEEPS).for_each(|_| self.sweep(&mut guess));
            let total: Wide = guess.iter().copied().sum();
            guess.iter_mut().for_each(|value| *value = *value / total);
            let scaled = self.scaled_by(&guess);
            let excess = defect(&scaled, &ones);
            let error = norm(&excess) / norm(&ones);
            errors.push(error);
            if budget.cycles == 0
                || !budget.effort.should_continue(&errors)
                || is_good_enough(&guess)
            {
                return (guess, error);
            }
            budget.cycles -= 1;
            let apply = |factors: &[f64]| defect(&scaled, factors);
            let cuts = gmres::solve(apply, &excess, NOISE * norm(&ones));
            for (value, cut) in guess.iter_mut().zip(cuts) {
                // A correction may overshoot, and a share must stay positive.
                let factor = if cut.is_finite() { (1.0 - cut).max(1e-3) } else { 1.0 };
                *value = *value * factor.into();
            }
        }
    }

    fn sweep(&self, guess: &mut [Wide]) {
        for state in sweep_order(guess.len()) {
            let flows = self.arriving.row(state).iter().map(|&(from, rate)| guess[from] * rate);
            guess[state] = flows.sum::<Wide>() / self.leaving[state];
        }
    }

    /// The equations for the factors by which a guess is off. Those are all near 1, so they fit an
    /// `f64`, and a rare state comes out as accurately as a common one.
    fn scaled_by(&self, guess: &[Wide]) -> Rows<f64> {
        let outflow = |state: usize| guess[state] * self.leaving[state];
        self.arriving.map(|to, from, rate| (guess[from] * rate / outflow(to)).narrow())
    }
}

/// The first state comes last, so that a guess which has only that one can spread.
fn sweep_order(size: usize) -> impl Iterator<Item = usize> {
    (1..size).chain([0])
}

/// What a sweep of the [scaled](Equations::scaled_by) equations takes away from `factors`.
fn defect(scaled: &Rows<f64>, factors: &[f64]) -> Vec<f64> {
    let mut swept = factors.to_vec();
    for state in sweep_order(swept.len()) {
        swept[state] = scaled.row(state).iter().map(|&(from, part)| swept[from] * part).sum();
    }
    swept.iter_mut().zip(factors).for_each(|(swept, factor)| *swept = factor - *swept);
    swept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_effort_lasts_while_the_error_falls() {
        let falling = |factor: f64| Vec::from_iter((0..50).map(|cycle| factor.powi(cycle)));
        assert!(
            Effort::Full.should_continue(&falling(0.9))
                && !Effort::Brief.should_continue(&falling(0.9))
        );
        assert!(!Effort::Full.should_continue(&falling(0.999)));
        assert!(!Effort::Full.should_continue(&[f64::NAN]));
    }

    #[test]
    fn a_spent_budget_gives_no_answer() {
        let (mut rates, order) = (Rows::new(), Vec::from_iter(0..20));
        (0..20).for_each(|n| rates.push_row([1, 19].map(|step| ((n + step) % 20, Wide::ONE))));
        let solve = |cycles| {
            let mut budget = Budget { effort: Effort::Full, cycles };
            Equations::new(&rates, &order).solve_twice(vec![Wide::ONE; 20], &mut budget)
        };
        assert_eq!(solve(0), None);
        assert!(solve(9).unwrap().iter().all(|share| (share.narrow() - 0.05).abs() < 1e-12));
    }
}
