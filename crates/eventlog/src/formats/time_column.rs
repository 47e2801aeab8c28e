//! The cells that hold a row's time, and the end of its bout.

use super::heading;
use super::named::cell;
use super::spare::Column;
use crate::context::Context;
use crate::number::{is_digits, is_number};
use crate::options::Role;
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::time::{Bare, DAY, HOUR, Time, Unit, is_date};

pub(super) const SECONDS: Bare = Bare::In(Unit::SECOND);

/// A day, which spreadsheets and databases often write with a time of zero.
pub(super) fn without_midnight(text: &str) -> &str {
    let is_zero = |time: &str| time.contains(':') && time.chars().all(|c| "0:.".contains(c));
    text.rsplit_once([' ', 'T']).filter(|(_, time)| is_zero(time)).map_or(text, |(day, _)| day)
}

/// Where a time is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TimeColumn {
    pub(super) index: usize,
    pub(super) bare: Bare,
    /// The day, if it has a column of its own.
    pub(super) date: Option<usize>,
    /// What is added to it, with its unit: seconds beside minutes, say, or the clock beside a day.
    pub(super) rest: Option<(usize, Unit)>,
}

impl TimeColumn {
    pub(super) fn at(index: usize, bare: Bare) -> Self {
        Self { index, bare, date: None, rest: None }
    }

    /// Hands `read` the time as one text.
    pub(super) fn read<T>(
        self,
        cells: &[&str],
        read: impl FnOnce(&str, Bare) -> RecordResult<T>,
    ) -> RecordResult<T> {
        let (time, day) = (cell(cells, self.index), self.date.map_or("", |date| cell(cells, date)));
        let is_time_of_day = || time.split_once(':').is_some_and(|(hour, _)| hour.len() <= 2);
        let joined = match self.rest.map(|(rest, unit)| (cell(cells, rest), unit)) {
            _ if time.is_empty() => return Err(RecordError::error("this event has no time", "")),
            Some((rest, unit)) if is_digits(time) && is_number(rest) => {
                let first = if let Bare::In(first) = self.bare { first } else { Unit::SECOND };
                format!("{time}{}{}{}", first.symbol(), rest.replace(',', "."), unit.symbol())
            }
            Some((rest, unit)) if time.contains(':') && is_digits(rest) && unit.seconds() < 0.1 => {
                format!("{time}.{rest:0>0$}", -unit.seconds().log10().round() as usize)
            }
            // Two columns that are no numbers are a day and its time, or a time and its offset.
            Some((rest, _)) if rest.starts_with(['+', '-']) => format!("{time} {rest}"),
            Some((rest, _)) => format!("{} {rest}", without_midnight(time)),
            None if !day.is_empty() && is_time_of_day() => {
                format!("{} {time}", without_midnight(day))
            }
            None => return read(time, self.bare),
        };
        read(&joined, self.bare)
    }

    /// When a bout that begins at `start` ends. The `column` has the role of its end or its
    /// duration, by a flag if it `is_named` and else by its heading.
    pub(super) fn read_end(
        self,
        cells: &[&str],
        start: Time,
        (column, role, is_named): (&Column, Role, bool),
        context: &mut Context,
    ) -> RecordResult<Time> {
        let (text, heading) = (cell(cells, self.index), &column.heading);
        let (mut clock, from) = match role {
            Role::End => (context.clock.aside(), 0),
            _ => (context.clock.for_durations(), start),
        };
        // Beside ticks or milliseconds, a duration is as often in another unit.
        let has_a_unit = || {
            self.bare == SECONDS
                || context.settings.clock.unit.is_some()
                || heading::bare_under(heading) != Bare::Unknown
                || !is_number(text)
        };
        if role == Role::Duration && !is_named && !has_a_unit() {
            let name = argument(&column.flag_name);
            let cure = match self.bare {
                Bare::In(_) => format!("if it is that of the times, add --duration-column {name}"),
                _ => "if it is in seconds, add --time-unit s".to_owned(),
            };
            let hint = format!(
                "{cure}; else write it in the heading, as in `duration (ms)`, or add --field-column {name}"
            );
            return Err(RecordError::doubt("this duration has no unit", text, hint));
        }
        // An end is on the day of its start, or just past its midnight. A duration has no day.
        let date = self.date.filter(|&at| role == Role::End && is_date(cell(cells, at)));
        let read = |text: &str, bare| clock.read(text, bare, &mut context.numbers);
        let fault = match (Self { date, ..self }).read(cells, read) {
            Ok(end) if from + end >= start => return Ok(from + end),
            Ok(end) if date.is_some() && !is_date(text) && start - end > DAY - HOUR => {
                return Ok(end + DAY);
            }
            Ok(_) => RecordError::error("this bout ends before it begins", text),
            Err(fault) => fault,
        };
        if is_named || fault.is_doubt {
            return Err(fault);
        }
        let (heading, flags) = (quoted(heading), column.field_or_ignore());
        Err(fault
            .into_doubt()
            .hint(format!("{heading} is read as a bout's {role}; if it is none, add {flags}")))
    }
}
