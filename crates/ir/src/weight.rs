use std::{fmt, str};

use crate::ParseError;

/// An arc's weight in hundredths of a percent. Whole numbers keep draws and learning the same on
/// every platform, and two decimals are all that a dump prints.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Weight(pub u32);

impl Weight {
    /// 0%: never drawn.
    pub const ZERO: Self = Self(0);
    /// 100%: what a lone arc has.
    pub const FULL: Self = Self(10_000);
    /// 1,000,000%: the most that one pattern's weights may add up to, so that a 32-bit roll covers them.
    pub const MAX_TOTAL: Self = Self(100_000_000);

    /// In percent.
    pub fn percent(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

/// Saturates, so that no table can overflow it.
impl std::iter::Sum for Weight {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(weights: I) -> Self {
        Self(weights.fold(0, |total, weight| total.saturating_add(weight.0)))
    }
}

/// In percent, without the sign and without needless decimals: `50`, `12.5`.
impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.percent().fmt(f)
    }
}

/// Reads what `Display` writes.
impl str::FromStr for Weight {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
        let has_digits = !whole.is_empty() || !decimals.is_empty();
        let decimals = decimals.trim_end_matches('0');
        let digits = whole.bytes().chain(decimals.bytes().chain(*b"00").take(2));
        digits
            .map(|byte| char::from(byte).to_digit(10))
            .try_fold(0u32, |value, digit| value.checked_mul(10)?.checked_add(digit?))
            .map(Self)
            .filter(|&weight| has_digits && decimals.len() <= 2 && weight <= Self::MAX_TOTAL)
            .ok_or_else(|| {
                ParseError::new(text, "a weight from 0 to 1000000 with at most two decimals")
            })
    }
}

/// As a number of percent: `50`, not `50.0`.
impl serde::Serialize for Weight {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 100 {
            0 => serializer.serialize_u32(self.0 / 100),
            _ => serializer.serialize_f64(self.percent()),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Weight {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer)?.to_string().parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_up_to_200_percent_reads_back() {
        for weight in (0..=20_000).map(Weight) {
            assert_eq!(weight.to_string().parse(), Ok(weight));
        }
    }

    #[test]
    fn spellings() {
        assert_eq!(
            ["50.500", ".5", "7."].map(|text| text.parse().ok()),
            [5050, 50, 700].map(|n| Some(Weight(n)))
        );
        for text in ["", ".", "1.234", "-1", "1e3", "1000000.01", "99999999999"] {
            assert!(text.parse::<Weight>().is_err(), "{text}");
        }
    }
}
