use kennel_ir::Comparison;

/// What a number is expected to be: `3`, `>= 80` or `50 ± 2`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bound {
    pub(crate) comparison: Comparison,
    pub(crate) value: f64,
    /// How far off a number may be and still count as equal.
    pub(crate) tolerance: f64,
}

/// What the evidence says of a [`Bound`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    Holds,
    Fails,
    Undecided,
}

/// Sums of probabilities are a few bits off, which must not decide a claim.
const ROUNDING: f64 = 1e-9;

impl Bound {
    pub(crate) const AT_LEAST_ONE: Self =
        Self { comparison: Comparison::AtLeast, value: 1.0, tolerance: 0.0 };

    pub(crate) fn holds(self, number: f64) -> bool {
        let is_equal = (number - self.value).abs() <= self.tolerance + ROUNDING;
        self.comparison.holds(if is_equal { self.value } else { number }, self.value)
    }

    /// Whether it holds from `low` to `high`.
    pub(crate) fn holds_between(self, low: f64, high: f64) -> Support {
        match [low, self.value.clamp(low, high), high].map(|number| self.holds(number)) {
            [true, true, true] => Support::Holds,
            [false, false, false] => Support::Fails,
            _ => Support::Undecided,
        }
    }

    /// Whether it is a percentage that only "always" or only "never" meets.
    pub(crate) fn is_certainty(self) -> bool {
        const NEAR: f64 = 1e-6;
        (self.holds(100.0) && !self.holds(100.0 - NEAR)) || (self.holds(0.0) && !self.holds(NEAR))
    }

    /// The least count from which on all counts get the same verdict.
    pub(crate) fn settled_from(self) -> u64 {
        match self.comparison {
            Comparison::AtLeast | Comparison::Less => self.value.ceil() as u64,
            _ => ((self.value + self.tolerance) as u64).saturating_add(1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_decides_only_if_it_lies_on_one_side() {
        let about = Bound { comparison: Comparison::Equal, value: 50.0, tolerance: 2.0 };
        let cases = [(48.0, 52.0), (40.0, 47.9), (47.0, 49.0), (40.0, 60.0)];
        let verdicts = cases.map(|(low, high)| about.holds_between(low, high));
        assert_eq!(
            verdicts,
            [Support::Holds, Support::Fails, Support::Undecided, Support::Undecided]
        );
    }

    #[test]
    fn rounding_does_not_tip_a_comparison() {
        let over = Bound { comparison: Comparison::Greater, value: 0.3, tolerance: 0.0 };
        assert!(!over.holds(0.1 + 0.2) && over.holds(0.300_001));
    }
}
