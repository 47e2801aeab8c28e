//! The balance of a well-connected chain, by restarted GMRES over Gauss-Seidel sweeps.

use faer::linalg::solvers::SolveLstsq;
use faer::{Col, ColRef, Mat, Scale};

use super::Rows;
use super::wide::Wide;

const SWEEPS: usize = 3;
const RESTARTS: usize = 8;
const BASIS_SIZE: usize = 40;
/// The relative residual that rounding alone leaves, and the largest that is accepted.
const NOISE: f64 = 4e-16;
const MOST_RESIDUAL: f64 = 1e-12;
/// How far two solutions may differ, relative to each state's value.
const MOST_DISAGREEMENT: f64 = 1e-8;

/// `None` unless the answer comes back after being knocked askew. A small residual is no proof: in
/// a chain of two loosely joined halves, any split between the halves has one.
pub(super) fn balance(rates: &Rows<Wide>) -> Option<Vec<Wide>> {
    let leaving = rates.iter().map(|row| row.iter().map(|&(_, rate)| rate).sum()).collect();
    let equations = Equations { arriving: rates.transposed(), leaving };
    // Where most states are very rare, an even start takes too long to drain.
    [Wide::ONE, Wide::TINY].into_iter().find_map(|others| {
        let mut start = vec![others; rates.len()];
        start[0] = Wide::ONE;
        let first = equations.solve(start)?;
        let askew = first.iter().zip(1..).map(|(&value, n)| value * f64::from(n).into());
        let second = equations.solve(askew.collect())?;
        let agree = |(&a, &b): (&Wide, &Wide)| ((a / b).narrow() - 1.0).abs() <= MOST_DISAGREEMENT;
        first.iter().zip(&second).all(agree).then_some(first)
    })
}

/// In balance, as much flows into each state as out of it.
struct Equations {
    arriving: Rows<Wide>,
    leaving: Vec<Wide>,
}

impl Equations {
    /// Improves a guess until it is a solution that adds up to 1.
    fn solve(&self, mut guess: Vec<Wide>) -> Option<Vec<Wide>> {
        let (ones, mut last_error) = (Col::ones(guess.len()), f64::INFINITY);
        for restart in 0..=RESTARTS {
            (0..SWEEPS).for_each(|_| self.sweep(&mut guess));
            let scaled = self.scaled_by(&guess);
            let residual = -scaled.defect(ones.as_ref());
            let error = residual.norm_l2() / ones.norm_l2();
            let is_improving = error < last_error / 2.0 && restart < RESTARTS;
            if !is_improving || error <= 4.0 * NOISE {
                let total: Wide = guess.iter().copied().sum();
                guess.iter_mut().for_each(|value| *value = *value / total);
                return (error <= MOST_RESIDUAL).then_some(guess);
            }
            for (value, change) in guess.iter_mut().zip(scaled.correction(residual).iter()) {
                // A correction may overshoot, and a share must stay positive.
                let factor = if change.is_finite() { (1.0 + change).max(1e-3) } else { 1.0 };
                *value = *value * factor.into();
            }
            last_error = error;
        }
        None
    }

    fn sweep(&self, guess: &mut [Wide]) {
        for state in sweep_order(guess.len()) {
            let flows = self.arriving.row(state).iter().map(|&(from, rate)| guess[from] * rate);
            guess[state] = flows.sum::<Wide>() / self.leaving[state];
        }
    }

    fn scaled_by(&self, guess: &[Wide]) -> Scaled {
        let outflow = |state: usize| guess[state] * self.leaving[state];
        Scaled(self.arriving.map(|to, from, rate| (guess[from] * rate / outflow(to)).narrow()))
    }
}

/// The first state comes last, so that a guess which has only that one can spread.
fn sweep_order(size: usize) -> impl Iterator<Item = usize> {
    (1..size).chain([0])
}

/// The equations for the factors by which a guess is off. Those are all near 1, so they fit an
/// `f64`, and a rare state comes out as accurately as a common one.
struct Scaled(Rows<f64>);

impl Scaled {
    /// What a sweep takes away from `factors`.
    fn defect(&self, factors: ColRef<f64>) -> Col<f64> {
        let mut swept: Vec<_> = factors.iter().copied().collect();
        for state in sweep_order(swept.len()) {
            swept[state] = self.0.row(state).iter().map(|&(from, part)| swept[from] * part).sum();
        }
        factors - ColRef::from_slice(&swept)
    }

    /// One cycle of GMRES: the change to the factors that best removes `residual`.
    fn correction(&self, residual: Col<f64>) -> Col<f64> {
        let (norm, goal) = (residual.norm_l2(), NOISE * (self.0.len() as f64).sqrt());
        let mut basis = Mat::zeros(self.0.len(), BASIS_SIZE + 1);
        let mut hessenberg = Mat::zeros(BASIS_SIZE + 1, BASIS_SIZE);
        let mut best = Col::zeros(0);
        basis.col_mut(0).copy_from(residual * Scale(1.0 / norm));
        for size in 1..=BASIS_SIZE {
            let mut next = self.defect(basis.col(size - 1));
            // Twice, since once leaves the basis less orthogonal with each step.
            for _ in 0..2 {
                let overlap = basis.subcols(0, size).transpose() * &next;
                next -= basis.subcols(0, size) * &overlap;
                let mut column = hessenberg.col_mut(size - 1).subrows_mut(0, size);
                column += overlap;
            }
            hessenberg[(size, size - 1)] = next.norm_l2();
            let system = hessenberg.submatrix(0, 0, size + 1, size);
            let target = Col::from_fn(size + 1, |row| if row == 0 { norm } else { 0.0 });
            best = system.qr().solve_lstsq(&target);
            // Beyond ten digits a cycle, the basis is mostly rounding noise.
            if (system * &best - target).norm_l2() <= goal.max(norm * 1e-10) {
                break;
            }
            basis.col_mut(size).copy_from(&next * Scale(1.0 / next.norm_l2()));
        }
        basis.subcols(0, best.nrows()) * best
    }
}
