use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul};

/// A non-negative number with the digits of an `f64` and no practical limit to its size.
///
/// The two ends of a thousand-state walk with a bias of three to one differ by 10^477, so `f64`
/// would answer with zero over zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wide {
    /// Zero, or within the square root of [`STEP`] of 1.
    digits: f64,
    /// The value is `digits * STEP.powi(steps)`.
    steps: i32,
}

const HALF_STEP: f64 = u128::MAX as f64;
/// 2^256. A power of two, so that scaling by it is exact.
const STEP: f64 = HALF_STEP * HALF_STEP;

impl Wide {
    pub(crate) const ZERO: Self = Self { digits: 0.0, steps: i32::MIN / 4 };
    /// Above zero, and below any probability that a chain can have.
    pub(crate) const TINY: Self = Self { digits: 1.0, steps: i32::MIN / 64 };
    pub(crate) const ONE: Self = Self { digits: 1.0, steps: 0 };

    #[inline]
    fn new(mut digits: f64, mut steps: i32) -> Self {
        if digits == 0.0 {
            return Self::ZERO;
        }
        while digits < 1.0 / HALF_STEP {
            (digits, steps) = (digits * STEP, steps - 1);
        }
        while digits >= HALF_STEP && digits.is_finite() {
            (digits, steps) = (digits / STEP, steps + 1);
        }
        Self { digits, steps }
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.digits == 0.0
    }

    /// Adds `a * b`, if that takes no change of scale, which it never does in a zero.
    #[inline]
    pub(crate) fn try_add_product(&mut self, a: Self, b: Self) -> bool {
        let sum = self.digits + a.digits * b.digits;
        let fits = self.steps == a.steps + b.steps && sum < HALF_STEP;
        if fits {
            self.digits = sum;
        }
        fits
    }

    /// Zero or infinity where it is out of range.
    pub(crate) fn narrow(self) -> f64 {
        let steps = self.steps.clamp(-6, 6);
        self.digits * STEP.powi(steps / 2) * STEP.powi(steps - steps / 2)
    }
}

impl From<f64> for Wide {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value.abs(), 0)
    }
}

impl Add for Wide {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (large, small) = if self.steps >= other.steps { (self, other) } else { (other, self) };
        match large.steps - small.steps {
            0 => Self::new(large.digits + small.digits, large.steps),
            1 => Self::new(large.digits + small.digits / STEP, large.steps),
            _ => large,
        }
    }
}

impl AddAssign for Wide {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Wide {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.steps + other.steps)
    }
}

impl Div for Wide {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        Self::new(self.digits / other.digits, self.steps - other.steps)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_comes_back_from_beyond_the_range_of_f64() {
        let tiny = (0..1000).fold(Wide::ONE, |product, _| product * Wide::from(0.125));
        assert_eq!((tiny.narrow(), (Wide::ONE / tiny).narrow()), (0.0, f64::INFINITY));
        assert_eq!(((tiny + tiny + tiny + Wide::ZERO) / tiny).narrow(), 3.0);
        assert_eq!(Wide::ONE + tiny, Wide::ONE);
        for value in [0.0, 1e-300, 1e-39, 0.3, 1e39, 1e300] {
            assert_eq!(Wide::from(value).narrow(), value);
        }
    }
}
