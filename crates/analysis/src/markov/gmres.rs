//! One cycle of GMRES, the generalised minimal residual method for linear equations.

use super::dense::{add_rows, dot, norm};

/// The most directions that a cycle searches.
pub(super) const BASIS_SIZE: usize = 40;

/// The `x` that brings `apply(x)` nearest to `target`. It stops early once it is within `goal`.
pub(super) fn solve(apply: impl Fn(&[f64]) -> Vec<f64>, target: &[f64], goal: f64) -> Vec<f64> {
    let divided = |vector: &[f64], by: f64| Vec::from_iter(vector.iter().map(|value| value / by));
    let length = norm(target);
    let (mut basis, mut fit) = (vec![divided(target, length)], LeastSquares::new(length));
    for size in 1..=BASIS_SIZE {
        let (mut next, mut column) = (apply(&basis[size - 1]), vec![0.0; size]);
        // As the residual shrinks, one pass leaves the basis less and less orthogonal.
        for _ in 0..if fit.residual() < length * 1e-3 { 2 } else { 1 } {
            let removed = Vec::from_iter(basis.iter().map(|direction| -dot(direction, &next)));
            add_rows(&mut next, &removed, &basis);
            column.iter_mut().zip(removed).for_each(|(cell, removed)| *cell -= removed);
        }
        let rest = norm(&next);
        fit.push(column, rest);
        // Beyond ten digits a cycle, the basis is mostly rounding noise.
        if fit.residual() <= goal.max(length * 1e-10) {
            break;
        }
        basis.push(divided(&next, rest));
    }
    let mut solution = vec![0.0; target.len()];
    add_rows(&mut solution, &fit.solve(), &basis);
    solution
}

/// A least-squares problem that grows a column at a time. Each column has one cell below the
/// diagonal, which a Givens rotation removes.
struct LeastSquares {
    columns: Vec<Vec<f64>>,
    /// The cosine and sine of each rotation.
    rotations: Vec<(f64, f64)>,
    /// The right-hand side, which is one longer than there are columns.
    target: Vec<f64>,
}

impl LeastSquares {
    fn new(length: f64) -> Self {
        Self { columns: Vec::new(), rotations: Vec::new(), target: vec![length] }
    }

    fn residual(&self) -> f64 {
        self.target[self.columns.len()].abs()
    }

    fn push(&mut self, mut column: Vec<f64>, below_diagonal: f64) {
        let rotate =
            |(cos, sin): (f64, f64), a: f64, b: f64| (cos * a + sin * b, cos * b - sin * a);
        for (row, &rotation) in self.rotations.iter().enumerate() {
            (column[row], column[row + 1]) = rotate(rotation, column[row], column[row + 1]);
        }
        let last = self.columns.len();
        let diagonal = norm(&[column[last], below_diagonal]);
        let rotation = (column[last] / diagonal, below_diagonal / diagonal);
        let (fitted, left) = rotate(rotation, self.target[last], 0.0);
        (column[last], self.target[last]) = (diagonal, fitted);
        self.target.push(left);
        self.rotations.push(rotation);
        self.columns.push(column);
    }

    /// The factor of each column, by back substitution.
    fn solve(mut self) -> Vec<f64> {
        self.target.pop();
        for (last, column) in self.columns.iter().enumerate().rev() {
            self.target[last] /= column[last];
            (0..last).for_each(|row| self.target[row] -= column[row] * self.target[last]);
        }
        self.target
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_cycle_solves_a_small_system() {
        let matrix = [[2.0, 1.0, 0.0], [-1.0, 3.0, 5.0], [4.0, 0.0, 1.0]];
        let apply = |x: &[f64]| Vec::from_iter(matrix.iter().map(|row| dot(row, x)));
        let expected = [1.0, -2.0, 3.0];
        let found = solve(apply, &apply(&expected), 0.0);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
    }
}
