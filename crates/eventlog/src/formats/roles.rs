//! Which cell of a row is what. The keys of a JSON object are headings too, so both share it.

use kennel_ir::TimeUnit;

use super::heading::{self, Heading, Rank};
use crate::fault::{Fault, argument, listed, quoted};
use crate::names::Names;
use crate::number::{Numbers, is_digits};
use crate::options::Options;
use crate::time::{Bare, Clock, Time, Unit};

pub(super) const NANOSECONDS: Bare = Bare::In(Unit::Of(TimeUnit::Nanosecond));

/// The columns that make a [`Row`](crate::row::Row).
#[derive(Clone, Debug, Default)]
pub(super) struct Roles {
    /// None in a recording, whose messages have their own times.
    pub(super) time: Option<TimeColumn>,
    pub(super) end: Option<TimeColumn>,
    pub(super) event: Option<usize>,
    pub(super) value: Option<usize>,
    pub(super) action: Option<usize>,
    /// In a table with no event column, those whose headings are events.
    pub(super) sensors: Vec<usize>,
    /// The column of each `--where`, if there is one.
    pub(super) filters: Vec<Option<usize>>,
}

/// Where a time is.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeColumn {
    pub(super) index: usize,
    pub(super) bare: Bare,
    /// The day, if it has a column of its own.
    pub(super) date: Option<usize>,
    /// Nanoseconds to add, as ROS writes them beside the seconds.
    pub(super) nanos: Option<usize>,
    /// Another column that could have been the time, unless the user chose.
    pub(super) rival: Option<usize>,
}

/// Whether every row must have the columns that the user named, as in a table and unlike in JSON.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Columns {
    Fixed,
    Optional,
}

impl Roles {
    /// Gives the roles besides that of the `time`. `event` is its column, if that is known already.
    pub(super) fn find(
        headings: &[&str],
        (time, event): (Option<TimeColumn>, Option<usize>),
        columns: Columns,
        options: &Options,
        names: &Names,
    ) -> Result<Self, Fault> {
        let named = |flag: &str, wanted: Option<&String>| match wanted {
            Some(wanted) => match find(flag, headings, Some(wanted), |_| false) {
                Err(_) if columns == Columns::Optional => Ok(None),
                found => found.map(Some),
            },
            None => Ok(None),
        };
        let end = named("--end-column", options.end_column.as_ref())?.zip(time);
        let end = end.map(|(index, time)| {
            let bare = Some(heading::bare_under(headings[index])).filter(|&it| it != Bare::Unknown);
            TimeColumn { index, bare: bare.unwrap_or(time.bare), nanos: None, rival: None, ..time }
        });
        let filters = options.filters.iter().map(|(column, _)| named("--where", Some(column)));
        let mut roles = Self {
            time,
            end,
            event,
            value: named("--value-column", options.value_column.as_ref())?,
            action: named("--action-column", options.action_column.as_ref())?,
            sensors: Vec::new(),
            filters: filters.collect::<Result<_, _>>()?,
        };

        let wanted = options.event_column.as_deref();
        let event = event.map_or_else(|| find_event(headings, wanted), Ok);
        roles.event = event.as_ref().ok().copied();
        // Of several, the first in this order: `Status` says more than a `value` beside it.
        let free = |roles: &Self, kind| {
            let fitting = (0..headings.len())
                .filter(|&at| Heading::of(headings[at]) == kind && !roles.has(at));
            fitting.min_by_key(|&at| headings[at].eq_ignore_ascii_case("value"))
        };
        roles.action = roles.action.or_else(|| free(&roles, Heading::Action));
        match event {
            Ok(_) => roles.value = roles.value.or_else(|| free(&roles, Heading::Value)),
            Err(fault) => {
                let is_sensor = |&at: &usize| !roles.has(at) && names.is_expected(headings[at]);
                roles.sensors = (0..headings.len()).filter(is_sensor).collect();
                let has_none = !headings.iter().any(|text| Heading::of(text) == Heading::Event);
                let is_observation = roles.action.is_some() && columns == Columns::Optional;
                let has_another_use = roles.action.is_some() || !roles.sensors.is_empty();
                if !(has_none && has_another_use && (wanted.is_none() || is_observation)) {
                    return Err(fault);
                }
            }
        }
        Ok(roles)
    }

    /// Whether a column has a role.
    pub(super) fn has(&self, index: usize) -> bool {
        let times =
            self.time.iter().chain(&self.end).flat_map(|it| [Some(it.index), it.date, it.nanos]);
        let mut all =
            times.chain([self.event, self.value, self.action]).chain(self.filters.iter().copied());
        all.any(|role| role == Some(index)) || self.sensors.contains(&index)
    }
}

impl TimeColumn {
    pub(super) fn at(index: usize, bare: Bare) -> Self {
        Self { index, bare, date: None, nanos: None, rival: None }
    }

    pub(super) fn find(headings: &[&str], wanted: Option<&str>) -> Result<Self, Fault> {
        let by_name = |name| find("--time-column", headings, Some(name), |_| false);
        if let Some((first, second)) =
            wanted.filter(|&it| by_name(it).is_err()).and_then(|it| it.split_once('+'))
        {
            let (first, second) = (by_name(first)?, by_name(second)?);
            return Ok(Self {
                nanos: Some(second),
                ..Self::at(first, Bare::In(Unit::Of(TimeUnit::Second)))
            });
        }
        let kinds: Vec<_> = headings.iter().map(|text| Heading::of(text)).collect();
        let rank =
            |kind: &Heading| if let Heading::Time(rank, _) = kind { Some(*rank) } else { None };
        let date = kinds.iter().position(|&kind| kind == Heading::Date);
        let best = kinds.iter().filter_map(rank).min();
        let best = best.filter(|&best| best <= Rank::Suffixed || date.is_none());
        let is_time = |kind: &Heading| {
            if best.is_some() { rank(kind) == best } else { *kind == Heading::Date }
        };
        let index = find("--time-column", headings, wanted, is_time).map_err(|fault| {
            match (0..headings.len()).find(|&at| at > 0 && heading::bare_under(headings[at]) == NANOSECONDS) {
                Some(at) if wanted.is_none() => fault.hint(format!(
                    "give its name or its number with --time-column, or add two up: --time-column {}",
                    argument(&format!("{}+{}", headings[at - 1], headings[at]))
                )),
                _ => fault,
            }
        })?;
        let is_rival = |&other: &usize| {
            other != index && rank(&kinds[other]).is_some_and(|rank| rank <= Rank::Plain)
        };
        let rival = (0..kinds.len()).find(is_rival).filter(|_| wanted.is_none());
        let date = date.filter(|&date| date != index);
        Ok(Self { date, rival, ..Self::at(index, heading::bare_under(headings[index])) })
    }

    #[inline]
    pub(super) fn read(
        self,
        cells: &[&str],
        clock: &mut Clock,
        numbers: &mut Numbers,
    ) -> Result<Time, Fault> {
        self.with_text(cells, |text| clock.read(text, self.bare, numbers))
    }

    /// Hands `read` the time as one text.
    #[inline]
    pub(super) fn with_text(
        self,
        cells: &[&str],
        read: impl FnOnce(&str) -> Result<Time, Fault>,
    ) -> Result<Time, Fault> {
        let (time, day) = (cell(cells, self.index), self.date.map_or("", |date| cell(cells, date)));
        let is_time_of_day = || time.split_once(':').is_some_and(|(hour, _)| hour.len() <= 2);
        match self.nanos.map(|nanos| cell(cells, nanos)) {
            _ if time.is_empty() => Err(Fault::error("this event has no time", "")),
            Some(nanos) if is_digits(time) && is_digits(nanos) => {
                read(&format!("{time}s{nanos}ns"))
            }
            // Two columns that are no numbers are a day and its time.
            Some(rest) => read(&format!("{time} {rest}")),
            None if !day.is_empty() && is_time_of_day() => read(&format!("{day} {time}")),
            None => read(time),
        }
    }
}

pub(super) fn find_event(headings: &[&str], wanted: Option<&str>) -> Result<usize, Fault> {
    find("--event-column", headings, wanted, |&kind| kind == Heading::Event)
}

/// The column that the user `wanted` with this flag, or else the one whose heading `fits`.
fn find(
    flag: &str,
    headings: &[&str],
    wanted: Option<&str>,
    fits: impl Fn(&Heading) -> bool,
) -> Result<usize, Fault> {
    let is_it = |text: &str| match wanted {
        Some(wanted) => text.to_lowercase() == wanted.trim().to_lowercase(),
        None => fits(&Heading::of(text)),
    };
    let found: Vec<_> = (0..headings.len()).filter(|&index| is_it(headings[index])).collect();
    let numbered = wanted.and_then(column_number).filter(|&index| index < headings.len());
    let what = flag.trim_start_matches('-').trim_end_matches("-column").replace("where", "column");
    let all = || listed(headings.iter().filter(|text| !text.is_empty()));
    let message = match (&found[..], numbered, wanted) {
        (&[index], ..) | (_, Some(index), _) => return Ok(index),
        ([], _, Some(wanted)) if headings.iter().all(|text| text.is_empty()) => {
            let hint =
                format!("this table has no header, so give {flag} a column's number, from 1");
            return Err(
                Fault::error(format!("there is no column {}", quoted(wanted)), "").hint(hint)
            );
        }
        ([], _, Some(wanted)) => format!("there is no {} among {}", quoted(wanted), all()),
        ([], _, None) => format!("the {what} is not plain to see among {}", all()),
        _ => format!(
            "the {what} may be any of {}",
            listed(found.iter().map(|&index| headings[index]))
        ),
    };
    Err(Fault::error(message, "").hint(format!("give its name or its number with {flag}")))
}

/// The index of a column that the user gave by its number.
pub(super) fn column_number(text: &str) -> Option<usize> {
    text.trim().parse::<usize>().ok()?.checked_sub(1)
}

#[inline]
pub(super) fn cell<'a>(cells: &[&'a str], index: usize) -> &'a str {
    cells.get(index).copied().unwrap_or_default()
}
