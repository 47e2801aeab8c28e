use std::ops::{Add, AddAssign, Sub};
use std::{fmt, str};

use serde::{Deserialize, Serialize};

use crate::ParseError;

/// A time, or a length of time, in tenths of a second.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Tick(pub u64);

/// The unit of a bare number.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(ascii_case_insensitive, parse_err_ty = ParseError, parse_err_fn = no_unit)]
pub enum TimeUnit {
    /// `tick`
    #[strum(serialize = "tick")]
    Tick,
    /// `s`
    #[strum(serialize = "s")]
    Second,
    /// `ms`
    #[strum(serialize = "ms")]
    Millisecond,
    /// `us`
    #[strum(serialize = "us")]
    Microsecond,
    /// `ns`
    #[strum(serialize = "ns")]
    Nanosecond,
}

fn no_unit(text: &str) -> ParseError {
    ParseError::new(text, "a time unit: tick, s, ms, us or ns")
}

format_as_name!(Display for TimeUnit);
serde_as_text!(TimeUnit);

impl TimeUnit {
    /// Its abbreviation.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its length in nanoseconds.
    pub const fn nanos(self) -> u64 {
        match self {
            Self::Tick => 100_000_000,
            Self::Second => 1_000_000_000,
            Self::Millisecond => 1_000_000,
            Self::Microsecond => 1_000,
            Self::Nanosecond => 1,
        }
    }
}

/// Why some text is not a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    /// `1.5`: ticks or seconds?
    #[error("a decimal needs a unit, as in 1.5s")]
    BareDecimal,
    /// Past [`Tick::MAX`].
    #[error("this is more than 30,000 years")]
    TooLarge,
    /// Anything else.
    #[error("expected ticks (45), a time with units (4.5s, 1h30m) or HH:MM:SS")]
    Malformed,
}

impl Tick {
    /// The first tick; no time at all.
    pub const ZERO: Self = Self(0);
    /// One second.
    pub const SECOND: Self = Self(10);
    /// One minute.
    pub const MINUTE: Self = Self(600);
    /// One hour.
    pub const HOUR: Self = Self(36_000);
    /// One day.
    pub const DAY: Self = Self(864_000);
    /// 365 days.
    pub const YEAR: Self = Self(315_360_000);
    /// The latest time that can be read. Far below `u64::MAX`, so that sums of times cannot overflow.
    pub const MAX: Self = Self(10_000_000_000_000);
    /// A deadline that never comes.
    pub const NEVER: Self = Self(u64::MAX);

    /// The tick in which a time falls.
    pub fn from_nanos(nanos: u128) -> Result<Self, TimeError> {
        let ticks = u64::try_from(nanos / u128::from(TimeUnit::Tick.nanos())).map(Self);
        ticks.ok().filter(|&tick| tick <= Self::MAX).ok_or(TimeError::TooLarge)
    }

    /// A warning's words, if `text` is a time, or a range, that falls between two ticks.
    pub fn rounding(text: &str) -> Option<String> {
        text.split("..").find_map(|time| {
            let nanos = Self::parse_nanos(time, None).ok()?;
            let ticks = Self::from_nanos(nanos).ok()?;
            let is_whole = nanos.is_multiple_of(TimeUnit::Tick.nanos().into());
            (!is_whole).then(|| format!("`{}` is rounded down to {ticks}", time.trim()))
        })
    }

    /// Reads `45`, `4.5s`, `1h30m` or `00:01:10.5` as nanoseconds, by exact decimal arithmetic.
    ///
    /// A bare number is in `unit`. Without one it is in ticks, and must be whole.
    pub fn parse_nanos(text: &str, unit: Option<TimeUnit>) -> Result<u128, TimeError> {
        let text = text.trim();
        if text.contains(':') {
            return clock_nanos(text);
        }
        if !text.chars().all(in_a_number) {
            return unit_nanos(text);
        }
        let nanos = decimal_nanos(text, unit.unwrap_or(TimeUnit::Tick).nanos())?;
        if unit.is_none() && text.contains('.') { Err(TimeError::BareDecimal) } else { Ok(nanos) }
    }

    /// As `HH:MM:SS.f`, where the hours go past 24.
    pub fn clock(self) -> String {
        let (hours, minutes, seconds) = (self.0 / 36_000, self.0 / 600 % 60, self.0 / 10 % 60);
        format!("{hours:02}:{minutes:02}:{seconds:02}.{}", self.0 % 10)
    }
}

/// In nanoseconds.
const SECOND: u64 = TimeUnit::Second.nanos();

fn in_a_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

fn decimal_nanos(number: &str, unit_nanos: u64) -> Result<u128, TimeError> {
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    if whole.len() + decimals.len() == 0
        || !whole.bytes().chain(decimals.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return Err(TimeError::Malformed);
    }
    let (unit, digit) = (u128::from(unit_nanos), |byte: u8| u128::from(byte - b'0'));
    // Long multiplication from the last decimal rounds down once, however many decimals there are.
    let fraction = decimals.bytes().rev().fold(0, |carry, byte| (carry + digit(byte) * unit) / 10);
    let whole = whole
        .bytes()
        .try_fold(0u128, |value, byte| value.checked_mul(10)?.checked_add(digit(byte)));
    let nanos = whole.and_then(|whole| whole.checked_mul(unit)?.checked_add(fraction));
    nanos.filter(|&nanos| nanos < 1 << 100).ok_or(TimeError::TooLarge)
}

fn clock_nanos(text: &str) -> Result<u128, TimeError> {
    let mut parts = text.split(':');
    let (Some(hours), Some(minutes), Some(seconds), None) =
        (parts.next(), parts.next(), parts.next(), parts.next())
    else {
        return Err(TimeError::Malformed);
    };
    let (minute_nanos, second_nanos) =
        (decimal_nanos(minutes, 60 * SECOND)?, decimal_nanos(seconds, SECOND)?);
    let in_range =
        minute_nanos < u128::from(3600 * SECOND) && second_nanos < u128::from(60 * SECOND);
    if !in_range || hours.contains('.') || minutes.contains('.') {
        return Err(TimeError::Malformed);
    }
    Ok(decimal_nanos(hours, 3600 * SECOND)? + minute_nanos + second_nanos)
}

fn unit_nanos(mut text: &str) -> Result<u128, TimeError> {
    let (mut total, mut last_unit) = (0, u64::MAX);
    while !text.is_empty() {
        let (number, rest) = text.split_at(text.find(|c| !in_a_number(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(in_a_number).unwrap_or(rest.len()));
        let unit = match unit.trim().to_ascii_lowercase().as_str() {
            "d" | "day" | "days" => 86_400 * SECOND,
            "h" | "hr" | "hour" | "hours" => 3600 * SECOND,
            "m" | "min" | "minute" | "minutes" => 60 * SECOND,
            "sec" | "second" | "seconds" => SECOND,
            "t" | "ticks" => TimeUnit::Tick.nanos(),
            "µs" | "μs" => TimeUnit::Microsecond.nanos(),
            other => other.parse::<TimeUnit>().map_err(|_| TimeError::Malformed)?.nanos(),
        };
        if unit >= last_unit {
            return Err(TimeError::Malformed);
        }
        total += decimal_nanos(number, unit)?;
        (text, last_unit) = (rest, unit);
    }
    Ok(total)
}

impl str::FromStr for Tick {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        Self::from_nanos(Self::parse_nanos(text, None)?)
    }
}

/// As a length of time that reads back exactly: `4.5s`, `1h30m`.
impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (hours, minutes, tenths) = (self.0 / 36_000, self.0 / 600 % 60, self.0 % 600);
        let part = |count, unit| if count == 0 { String::new() } else { format!("{count}{unit}") };
        let mut text = part(hours, 'h') + &part(minutes, 'm');
        if tenths != 0 || text.is_empty() {
            text += &format!("{}s", tenths as f64 / 10.0);
        }
        f.pad(&text)
    }
}

/// Saturates, so that [`Tick::NEVER`] stays never.
impl Add for Tick {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Tick {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Stops at zero.
impl Sub for Tick {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_belongs_to_the_tick_that_it_falls_in() {
        for (text, tick) in [
            ("12", 12),
            ("0.3s", 3),
            ("0.29999999999999999999999999999999999999999s", 2),
            ("250ms", 2),
            ("2m", 1200),
            ("1h30m", 54_000),
            ("1 H 30 min", 54_000),
            ("2d", 1_728_000),
            ("00:01:10.5", 705),
            ("100:00:00", 3_600_000),
        ] {
            assert_eq!(text.parse(), Ok(Tick(tick)), "{text}");
        }
    }

    #[test]
    fn what_is_no_time_is_told_apart() {
        assert_eq!("1.5".parse::<Tick>(), Err(TimeError::BareDecimal));
        assert_eq!("9".repeat(60).parse::<Tick>(), Err(TimeError::TooLarge));
        for text in
            ["", "-1", "s", "1x", "1s1h", "1h30", "1:30", "0:60:00", "0:00:60", "1..2s", "1e3"]
        {
            assert_eq!(text.parse::<Tick>(), Err(TimeError::Malformed), "{text}");
        }
    }

    #[test]
    fn both_printed_forms_read_back() {
        for tick in (0..3_000_000).step_by(997).map(Tick) {
            assert_eq!((tick.to_string().parse(), tick.clock().parse()), (Ok(tick), Ok(tick)));
        }
    }
}
