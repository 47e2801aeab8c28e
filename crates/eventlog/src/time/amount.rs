//! Times that are amounts: bare numbers, numbers with units, and readings of a clock.

use std::ops::Range;

use kennel_ir::{Tick, TimeError, TimeUnit};
use strum::VariantArray;

use super::date;
use super::moment::Time;
use super::style::Style;
use super::unit::Unit;
use crate::number::{self, Numbers, Scale};
use crate::options::ShortTimes;
use crate::record_error::{RecordError, RecordResult, quoted};

const SECOND: u128 = TimeUnit::Second.nanos() as u128;

/// The years 1990 to 2199. No log runs that long, and a Unix time in the wrong unit falls outside.
const UNIX_TIMES: Range<u128> = 631_152_000 * SECOND..7_258_118_400 * SECOND;

pub(super) fn bare_number(plain: &str, unit: Unit) -> Result<(Time, Style), TimeError> {
    let (count, base) = unit.multiple();
    let nanos = count * Tick::parse_nanos(&number::without_exponent(plain), Some(base))?;
    if unit == Unit::TICK {
        return Tick::from_nanos(nanos).map(|_| (nanos as Time, Style::Bare(unit)));
    }
    elapsed_or_unix(nanos, Style::Bare(unit))
}

pub(super) fn elapsed_or_unix(nanos: u128, style: Style) -> Result<(Time, Style), TimeError> {
    if nanos > u64::MAX.into() {
        Tick::from_nanos(nanos)?;
    }
    Ok((nanos as Time, if UNIX_TIMES.contains(&nanos) { Style::Unix } else { style }))
}

/// `45` or `4.5` in a unit of so many nanoseconds, if 64 bits will do. Most times are like that.
pub(super) fn plain_nanos(text: &str, unit: u64, has_decimal_point: bool) -> Option<u128> {
    let (mut whole, mut fraction, mut scale) = (0u64, 0u64, 0u64);
    if text.len() > 19 || !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    for byte in text.bytes() {
        match (byte, scale) {
            (b'0'..=b'9', 0) => whole = whole * 10 + u64::from(byte - b'0'),
            (b'0'..=b'9', _) => {
                (fraction, scale) = (fraction * 10 + u64::from(byte - b'0'), scale * 10)
            }
            (b'.', 0) if has_decimal_point => scale = 1,
            _ => return None,
        }
    }
    let fraction = fraction.checked_mul(unit)? / scale.max(1);
    Some(whole.checked_mul(unit)?.checked_add(fraction)?.into())
}

/// `1.71456E+12`: a Unix time needs ten digits to give its second.
pub(super) fn was_rounded(text: &str) -> bool {
    text.split_once('E')
        .is_some_and(|(digits, _)| digits.bytes().filter(u8::is_ascii_digit).count() < 10)
}

/// `4,5s` as `4.5s`.
pub(super) fn with_point(text: &str, numbers: &mut Numbers) -> RecordResult<String> {
    let (amount, unit) =
        text.split_at(text.find(|c| !number::is_in_number(c)).unwrap_or(text.len()));
    if !amount.contains(',') {
        return Ok(text.to_owned());
    }
    let plain = numbers.plain(amount.trim_end(), Scale::Coarse)?;
    Ok(format!("{}{unit}", plain.as_deref().unwrap_or(amount)))
}

pub(super) fn on_the_clock(
    text: &str,
    short: Option<ShortTimes>,
) -> Result<(Time, Style), TimeError> {
    let read = |text: &str| Tick::parse_nanos(text, None).map(|nanos| nanos as Time);
    // Python prints a length of time as `1 day, 0:00:05` or `1 days 00:00:05`.
    if let Some((days, rest)) = text.split_once("day") {
        let time = read(&format!("{days}d"))? + read(rest.trim_start_matches(['s', '.']))?;
        return Ok((time, Style::WithUnits));
    }
    if let Some((first, second)) = text.split_once(':')
        && number::is_digits(first)
        && second.split('.').all(number::is_digits)
    {
        // Only seconds have decimals, so `01:30.5` is a stopwatch's.
        if second.contains('.') || short == Some(ShortTimes::MinutesSeconds) {
            let time = read(&format!("{first}m"))? + read(&format!("00:00:{second}"))?;
            return Ok((time, Style::Stopwatch));
        }
        if short.is_some() {
            return Ok((read(&format!("{text}:00"))?, Style::Clock));
        }
    }
    if !text.contains(['m', 'M']) {
        return Ok((read(text)?, Style::Clock));
    }
    let (time, _) = date::time_of_day(text)
        .filter(|(_, offset)| offset.is_none())
        .ok_or(TimeError::Malformed)?;
    Ok((time.duration_since(jiff::civil::Time::midnight()).as_nanos(), Style::Clock))
}

pub(super) fn no_unit(text: &str, plain: &str) -> RecordError {
    let mut hint = String::from("give every bare number a unit with --time-unit tick|s|ms|us|ns");
    let is_unix = |unit: &&TimeUnit| {
        Tick::parse_nanos(plain, Some(**unit)).is_ok_and(|nanos| UNIX_TIMES.contains(&nanos))
    };
    if let Some(unit) =
        TimeUnit::VARIANTS.iter().filter(|&&unit| unit != TimeUnit::Tick).find(is_unix)
    {
        hint += &format!("; with `{unit}`, this is a date in Unix time");
    }
    // A spreadsheet counts days from 1900, and these are the years 1998 to 2064.
    if plain.parse().is_ok_and(|days: f64| (36_000.0..60_000.0).contains(&days)) {
        hint += "; but if this is a spreadsheet's number for a date, format the column as dates";
    }
    RecordError::doubt(format!("the time {} has no unit", quoted(text)), text, hint)
}

pub(super) fn refuse(text: &str, error: TimeError) -> RecordError {
    let is_past_59 =
        |part: &str| part.replace(',', ".").parse().is_ok_and(|count: f64| count >= 60.0);
    let (problem, hint) = match error {
        TimeError::TooLarge => (
            "is far past the limit of a year between events",
            "the times may be in another unit: name it with --time-unit s|ms|us|ns",
        ),
        _ if text.matches(':').count() <= 2 && text.split(':').skip(1).any(is_past_59) => {
            ("has minutes or seconds past 59", "the minute after 00:59 is 01:00")
        }
        _ if text.matches(':').count() == 1
            && text.split(':').all(|part| number::is_digits(part) && part.len() <= 3) =>
        {
            let message =
                format!("{} may be hours and minutes, or minutes and seconds", quoted(text));
            let hint =
                "say which with --time-format mm:ss or --time-format hh:mm, or write HH:MM:SS";
            return RecordError::doubt(message, text, hint);
        }
        _ => (
            "is not a time",
            "a time is ticks (45), has units (4.5s, 1h30m), or is HH:MM:SS or an ISO 8601 date; \
             a comment begins with #",
        ),
    };
    RecordError::error(format!("{} {problem}", quoted(text)), text).hint(hint)
}
