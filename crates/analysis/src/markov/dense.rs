//! Dense vectors, and matrices as lists of rows. Sums are taken in a fixed order, so every machine
//! gets the same digits.

/// How many sums are kept apart, so that the processor can work on them at once.
const LANES: usize = 8;
/// How many rows of a large matrix fit in the cache together.
const ROWS_IN_CACHE: usize = 32;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

/// The Euclidean length, also of values whose squares are too large for an `f64`.
pub(super) fn norm(values: &[f64]) -> f64 {
    match dot(values, values) {
        f64::INFINITY => values.iter().copied().fold(0.0, f64::hypot),
        squares => squares.sqrt(),
    }
}

/// Adds each row, times its factor, to `sum`.
pub(super) fn add_rows(sum: &mut [f64], factors: &[f64], rows: &[Vec<f64>]) {
    // Four rows in one pass, since memory is slower than arithmetic.
    let (fours, rest) = factors.as_chunks::<4>();
    for (&[p, q, r, s], rows) in fours.iter().zip(rows.chunks(4)) {
        if [p, q, r, s] != [0.0; 4] {
            let columns = rows[0].iter().zip(&rows[1]).zip(&rows[2]).zip(&rows[3]);
            for (sum, (((a, b), c), d)) in sum.iter_mut().zip(columns) {
                *sum += (p * a + q * b) + (r * c + s * d);
            }
        }
    }
    for (factor, row) in rest.iter().zip(&rows[4 * fours.len()..]) {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += factor * value);
    }
}

/// A square matrix times itself.
pub(super) fn square(matrix: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut product = vec![vec![0.0; matrix.len()]; matrix.len()];
    for (first, rows) in (0..).step_by(ROWS_IN_CACHE).zip(matrix.chunks(ROWS_IN_CACHE)) {
        for (sum, factors) in product.iter_mut().zip(matrix) {
            add_rows(sum, &factors[first..][..rows.len()], rows);
        }
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_made_of_dot_products_at_every_size() {
        for size in [1, 3, 4, 9, ROWS_IN_CACHE + 7] {
            let cell = |row: usize, column: usize| ((row * 7 + column * column) % 5) as f64;
            let row = |row| Vec::from_iter((0..size).map(|column| cell(row, column)));
            let squared = square(&Vec::from_iter((0..size).map(row)));
            for (i, j) in (0..size * size).map(|n| (n / size, n % size)) {
                let column = Vec::from_iter((0..size).map(|row| cell(row, j)));
                let expected: f64 = (0..size).map(|k| cell(i, k) * cell(k, j)).sum();
                assert_eq!((squared[i][j], dot(&row(i), &column)), (expected, expected));
            }
        }
    }

    #[test]
    fn a_norm_does_not_overflow() {
        assert_eq!(norm(&[3.0, -4.0]), 5.0);
        assert!((norm(&[3e200, -4e200]) / 5e200 - 1.0).abs() < 1e-15);
    }
}
