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

/// `None` unless two different starts lead to the same answer. A small residual is no proof: in a
/// chain of two loosely joined halves, any split between the halves has one.
pub(super) fn balance(rates: &Rows<Wide>) -> Option<Vec<Wide>> {
    let leaving: Vec<Wide> = rates.iter().map(|row| row.iter().map(|cell| cell.1).sum()).collect();
    let arrivals = Arrivals(rates.transposed(|from, rate| (rate / leaving[from]).narrow()));
    let size = rates.len();
    let flat = arrivals.solve(Col::ones(size))?;
    let sloped = arrivals.solve(Col::from_fn(size, |state| (state + 1) as f64))?;
    let agree = |(a, b): (&f64, &f64)| (a / b - 1.0).abs() <= MOST_DISAGREEMENT;
    let balance = flat.iter().zip(leaving).map(|(&flow, leaving)| Wide::from(flow) / leaving);
    flat.iter().zip(sloped.iter()).all(agree).then(|| balance.collect())
}

/// For each state, the share of each other state's outflow that comes to it.
struct Arrivals(Rows<f64>);

impl Arrivals {
    /// The flow through each state, adding up to 1.
    fn solve(&self, mut flow: Col<f64>) -> Option<Col<f64>> {
        let (ones, mut last_error) = (Col::ones(flow.nrows()), f64::INFINITY);
        for restart in 0..=RESTARTS {
            (0..SWEEPS).for_each(|_| self.sweep(&mut flow));
            flow *= Scale(1.0 / flow.sum());
            let residual = -self.relative_change(&flow, ones.as_ref());
            let error = residual.norm_l2() / ones.norm_l2();
            let is_improving = error < last_error / 2.0 && restart < RESTARTS;
            if !is_improving || error <= 4.0 * NOISE {
                return (error <= MOST_RESIDUAL).then_some(flow);
            }
            let factors = self.correction(&flow, residual);
            // A correction may overshoot, and a flow must stay positive.
            flow.iter_mut().zip(factors.iter()).for_each(|(x, y)| *x *= (1.0 + y).max(1e-3));
            last_error = error;
        }
        None
    }

    fn sweep(&self, flow: &mut Col<f64>) {
        let flow = flow.try_as_col_major_mut().expect("a column is contiguous").as_slice_mut();
        for (state, row) in self.0.iter().enumerate() {
            flow[state] = row.iter().map(|&(from, share)| flow[from] * share).sum();
        }
    }

    /// What a sweep takes from `flow` times `factors`, relative to `flow`. Working with relative
    /// values makes a rare state as accurate as a common one.
    fn relative_change(&self, flow: &Col<f64>, factors: ColRef<f64>) -> Col<f64> {
        let mut swept = Col::from_fn(flow.nrows(), |state| flow[state] * factors[state]);
        self.sweep(&mut swept);
        Col::from_fn(flow.nrows(), |state| factors[state] - swept[state] / flow[state])
    }

    /// One cycle of GMRES: the relative change to `flow` that best removes `residual`.
    fn correction(&self, flow: &Col<f64>, residual: Col<f64>) -> Col<f64> {
        let (norm, goal) = (residual.norm_l2(), NOISE * (flow.nrows() as f64).sqrt());
        let mut basis = Mat::zeros(flow.nrows(), BASIS_SIZE + 1);
        let mut hessenberg = Mat::zeros(BASIS_SIZE + 1, BASIS_SIZE);
        let mut best = Col::zeros(0);
        basis.col_mut(0).copy_from(residual * Scale(1.0 / norm));
        for size in 1..=BASIS_SIZE {
            let mut next = self.relative_change(flow, basis.col(size - 1));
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
