//! Dates with their time of day: ISO 8601, and what spreadsheets make of it.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{Offset, TimeZone};

use crate::number::is_digits;
use crate::options::DateOrder;
use crate::record_error::{RecordError, RecordResult, quoted};

/// A date as it is written.
pub(super) struct Written {
    pub(super) local: DateTime,
    pub(super) offset: Option<Offset>,
    pub(super) zone: Option<TimeZone>,
}

/// Whether a time is meant as a date: it begins with a name, or with three numbers.
pub(crate) fn is_date(text: &str) -> bool {
    let before_clock = text.split(':').next().unwrap_or(text);
    let is_compact_iso = text.split_once(['T', 't']).is_some_and(|(day, rest)| {
        day.len() == 8 && is_digits(day) && rest.starts_with(|c: char| c.is_ascii_digit())
    });
    is_compact_iso
        || (text.starts_with(|c: char| c.is_ascii_digit())
            && before_clock.matches(['-', '/', '.', '年', '月']).count() >= 2
            && !before_clock.ends_with(char::is_alphabetic))
        || words(before_clock).any(|word| month(word).is_some())
}

/// `order` is that of day and month, as far as it is known. A date that shows it settles it.
pub(super) fn parse(text: &str, order: &mut Option<DateOrder>) -> RecordResult<Written> {
    let refuse = || {
        RecordError::error(format!("{} is not a valid date and time", quoted(text)), text)
            .hint("write it as 2024-05-01T10:30:00, perhaps with an offset such as +02:00")
    };
    if let Ok(pieces) = Pieces::parse(text) {
        let zone =
            pieces.to_time_zone().map_err(|error| RecordError::error(error.to_string(), text))?;
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        return Ok(Written { local, offset: pieces.to_numeric_offset(), zone });
    }
    let clock_start = text.find(':').map_or(text.len(), |colon| {
        text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()
    });
    let (day, clock) = text.split_at(clock_start);
    let (time, offset) = time_of_day(clock).ok_or_else(refuse)?;
    let date = calendar_day(day.trim_end_matches('T'), order)?.ok_or_else(refuse)?;
    Ok(Written { local: date.to_datetime(time), offset, zone: None })
}

/// `9:05`, `9:05:30,5 PM` or `21:05:30 UTC+2`. No text at all is midnight.
pub(super) fn time_of_day(text: &str) -> Option<(Time, Option<Offset>)> {
    if text.is_empty() {
        return Some((Time::midnight(), None));
    }
    let in_clock = |c: char| c.is_ascii_digit() || matches!(c, ':' | '.' | ',');
    let (clock, rest) = text.split_at(text.find(|c| !in_clock(c)).unwrap_or(text.len()));
    let (hour, after_hour) = clock.split_once(':')?;
    let rest = rest.to_ascii_uppercase().replace(|c: char| c == '.' || c.is_whitespace(), "");
    let (hour, zone) = match (hour.parse::<i8>().ok()?, rest.split_at_checked(2)) {
        (hour @ 1..=12, Some(("AM", zone))) => (hour % 12, zone),
        (hour @ 1..=12, Some(("PM", zone))) => (hour % 12 + 12, zone),
        (hour, _) => (hour, rest.as_str()),
    };
    let offset = if zone.is_empty() { None } else { Some(offset(zone)?) };
    // One digit is a slip, which could mean two things.
    if after_hour.split(['.', ',']).next()?.split(':').any(|part| part.len() != 2) {
        return None;
    }
    let read = |form| strtime::parse(form, after_hour.replace(',', ".")).ok();
    let mut time = ["%M:%S%.f", "%M"].into_iter().find_map(read)?;
    time.set_hour(Some(hour)).ok()?;
    Some((time.to_time().ok()?, offset))
}

fn offset(zone: &str) -> Option<Offset> {
    let shift = ["UTC", "GMT", "Z"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    match shift.split_at_checked(1) {
        _ if shift.is_empty() => Some(Offset::UTC),
        Some((sign @ ("+" | "-"), amount)) => {
            let zone = DateTimeParser::new().parse_time_zone(format!("{sign}{amount:0>2}"));
            zone.ok()?.to_fixed_offset().ok()
        }
        _ => None,
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn named(word: &str, formats: [&str; 2]) -> Option<strtime::BrokenDownTime> {
    let is_name = word.len() >= 3 && word.starts_with(|c: char| c.is_ascii_alphabetic());
    formats.iter().filter(|_| is_name).find_map(|format| strtime::parse(format, word).ok())
}

fn month(word: &str) -> Option<i8> {
    named(word, ["%b", "%B"])?.month()
}

fn calendar_day(text: &str, order: &mut Option<DateOrder>) -> RecordResult<Option<Date>> {
    use DateOrder::{Day, Month, Year};
    let parts: Vec<_> = words(text).filter(|word| named(word, ["%a", "%A"]).is_none()).collect();
    let Ok(parts) = <[&str; 3]>::try_from(parts) else { return Ok(None) };
    let shown = match parts {
        [year, ..] if year.len() == 4 && is_digits(year) => Some(Year),
        [first, ..] if month(first).is_some() => Some(Month),
        [_, second, _] if month(second).is_some() => Some(Day),
        _ => *order,
    };
    if let Some(order) = shown {
        return Ok(in_order(parts, order));
    }
    let orders = [Day, Month, Year].into_iter();
    let readings: Vec<_> =
        orders.filter_map(|order| Some((order, in_order(parts, order)?))).collect();
    match readings[..] {
        [] => Ok(None),
        [(only, date)] => {
            *order = Some(only);
            Ok(Some(date))
        }
        [(_, date), ..] if readings.iter().all(|&(_, other)| other == date) => Ok(Some(date)),
        _ => {
            let dates: Vec<_> =
                readings.iter().map(|(_, date)| date.strftime("%-d %B %Y").to_string()).collect();
            let text = text.trim_end_matches(|c: char| !c.is_ascii_digit());
            let hint = "say in which order day, month and year stand with --date-order dmy|mdy|ymd";
            let message = format!("{} may be {}", quoted(text), dates.join(" or "));
            Err(RecordError::doubt(message, text, hint))
        }
    }
}

fn in_order([first, second, third]: [&str; 3], order: DateOrder) -> Option<Date> {
    let (year, month_text, day) = match order {
        DateOrder::Day => (third, second, first),
        DateOrder::Month => (third, first, second),
        DateOrder::Year => (first, second, third),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        // The century is that of POSIX.
        (2, year @ 69..) => 1900 + year,
        (2, year) => 2000 + year,
        _ => return None,
    };
    Date::new(year, month_text.parse().ok().or_else(|| month(month_text))?, day.parse().ok()?).ok()
}

/// Whether `text` could be meant as a time, well written or not.
pub(crate) fn resembles_time(text: &str) -> bool {
    let text = text.trim_start_matches(['[', '+', '-', '−', '.']);
    (text.starts_with(|c: char| c.is_ascii_digit()) && !text.ends_with([',', ';', '|']))
        || (text.contains(':') && is_date(text))
}
