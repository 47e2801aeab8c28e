//! Which cell of a row is what. The keys of a JSON object are headings too, so both share it.

use kennel_ir::{Event, Field};
use kennel_text::Diagnostic;

use super::Context;
use super::heading::{self, Heading, Rank};
use super::rival::Rival;
use crate::fault::{Fault, listed, quoted};
use crate::number::Numbers;
use crate::time::{Bare, Clock, Time};
use crate::{Options, Reading, event};

/// What spreadsheets and data frames write for no value.
const NO_VALUE: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];

/// The columns that the user named.
#[derive(Clone, Debug, Default)]
pub(super) struct Wanted {
    pub(super) time: Option<String>,
    pub(super) event: Option<String>,
}

impl Wanted {
    pub(super) fn new(options: &Options) -> Self {
        Self { time: options.time_column.clone(), event: options.event_column.clone() }
    }
}

/// Where the time of a row is.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeColumn {
    pub(super) index: usize,
    pub(super) bare: Bare,
    /// The day, if it has a column of its own.
    pub(super) date: Option<usize>,
    /// Another column that could have been the time, unless the user chose.
    pub(super) rival: Option<usize>,
}

impl TimeColumn {
    pub(super) fn find(headings: &[&str], wanted: Option<&str>) -> Result<Self, Fault> {
        let kinds: Vec<_> = headings.iter().map(|text| Heading::of(text)).collect();
        let rank =
            |kind: &Heading| if let Heading::Time(rank, _) = kind { Some(*rank) } else { None };
        let date = kinds.iter().position(|&kind| kind == Heading::Date);
        let best = kinds
            .iter()
            .filter_map(rank)
            .min()
            .filter(|&best| best <= Rank::Plain || date.is_none());
        let is_time = |kind: &Heading| {
            if best.is_some() { rank(kind) == best } else { *kind == Heading::Date }
        };
        let index = find("time", headings, wanted, is_time)?;
        let bare = heading::bare_under(headings[index]);
        let is_rival = |&other: &usize| {
            other != index && rank(&kinds[other]).is_some_and(|rank| rank <= Rank::Plain)
        };
        let rival = (0..kinds.len()).find(is_rival).filter(|_| wanted.is_none());
        Ok(Self { index, bare, date: date.filter(|&date| date != index), rival })
    }

    pub(super) fn read(
        self,
        cells: &[&str],
        clock: &mut Clock,
        numbers: &mut Numbers,
    ) -> Result<Time, Fault> {
        let (time, day) = (cell(cells, self.index), self.date.map_or("", |date| cell(cells, date)));
        let is_time_of_day = || time.split_once(':').is_some_and(|(hour, _)| hour.len() <= 2);
        if time.is_empty() {
            Err(Fault::error("this event has no time", ""))
        } else if !day.is_empty() && is_time_of_day() {
            clock.read(&format!("{day} {time}"), self.bare, numbers)
        } else {
            clock.read(time, self.bare, numbers)
        }
    }
}

pub(super) fn find_event(headings: &[&str], wanted: Option<&str>) -> Result<usize, Fault> {
    find("event", headings, wanted, |&kind| kind == Heading::Event)
}

/// The column that the user `wanted`, or else the one whose heading `fits`.
fn find(
    what: &str,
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
    let all = || listed(headings.iter().filter(|text| !text.is_empty()));
    let message = match (&found[..], numbered, wanted) {
        (&[index], ..) | (_, Some(index), _) => return Ok(index),
        ([], _, Some(wanted)) => format!("there is no {} among {}", quoted(wanted), all()),
        ([], _, None) => format!("the {what} is not plain to see among {}", all()),
        _ => format!(
            "the {what} may be any of {}",
            listed(found.iter().map(|&index| headings[index]))
        ),
    };
    Err(Fault::error(message, "").hint(format!("give its name or its number with --{what}-column")))
}

/// The index of a column that the user gave by its number.
pub(super) fn column_number(text: &str) -> Option<usize> {
    text.trim().parse::<usize>().ok()?.checked_sub(1)
}

pub(super) fn cell<'a>(cells: &[&'a str], index: usize) -> &'a str {
    cells.get(index).copied().unwrap_or_default()
}

/// Reads the event of a row, with the fields that its other cells give.
pub(super) struct Layout {
    pub(super) event: usize,
    columns: Vec<Column>,
    rival: Option<Rival>,
}

struct Column {
    heading: String,
    kind: Heading,
    is_used: bool,
    /// Whether it had text that was no number.
    had_text: bool,
    has_warned: bool,
}

impl Layout {
    pub(super) fn new(headings: &[&str], event: usize, time: Option<TimeColumn>) -> Self {
        let taken = [Some(event), time.map(|time| time.index), time.and_then(|time| time.date)];
        let column = |(index, &text): (usize, &&str)| {
            let is_used = taken.contains(&Some(index));
            let kind = if is_used { Heading::Unused } else { Heading::of(text) };
            Column { heading: text.to_owned(), kind, is_used, had_text: false, has_warned: false }
        };
        let rival = time.and_then(|time| time.rival);
        let rival = rival.map(|index| Rival::new(index, heading::bare_under(headings[index])));
        Self { event, columns: headings.iter().enumerate().map(column).collect(), rival }
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether these cells are the headings over again, as in files that were joined.
    pub(super) fn is_header(&self, cells: &[&str]) -> bool {
        self.columns.iter().enumerate().all(|(index, column)| column.heading == cell(cells, index))
    }

    pub(super) fn read(
        &mut self,
        cells: &[&str],
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<Event, Fault> {
        let (name, mut fields) =
            event::parse(cell(cells, self.event), &mut context.names, numbers)?;
        for (index, (column, text)) in self.columns.iter_mut().zip(cells).enumerate() {
            if !NO_VALUE.iter().any(|none| none.eq_ignore_ascii_case(text)) {
                column.read(text, index < self.event, &mut fields, numbers, context)?;
            }
        }
        context.event(name, fields)
    }

    /// Warns, once, if another column does not keep pace with the `time` that was read from `column`.
    pub(super) fn compare_times(
        &mut self,
        (column, time): (TimeColumn, Time),
        cells: &[&str],
        context: &mut Context,
    ) {
        let disagrees = |rival: &mut Rival| rival.contradicts(time, cell(cells, rival.index));
        let Some(rival) = self.rival.take_if(disagrees) else { return };
        let [used, other] = [column.index, rival.index].map(|at| quoted(&self.columns[at].heading));
        let warning = Diagnostic::warning(format!(
            "{used} is read as the time, but {other} runs at another pace"
        ));
        let hint = "a tick is 0.1 s; name the right one with --time-column";
        context.unplaced.push(Fault::new(warning, cell(cells, rival.index)).hint(hint));
    }

    pub(super) fn describe(&self, time: Option<TimeColumn>, reading: &mut Reading) {
        let name = |index: usize| match self.columns[index].heading.as_str() {
            "" => format!("column {}", index + 1),
            heading => heading.to_owned(),
        };
        let both = |time: TimeColumn| {
            time.date.into_iter().chain([time.index]).map(name).collect::<Vec<_>>()
        };
        reading.time_column = time.map(|time| both(time).join(" and "));
        reading.event_column = Some(name(self.event));
        reading.unused =
            (0..self.width()).filter(|&index| !self.columns[index].is_used).map(name).collect();
    }
}

impl Column {
    fn read(
        &mut self,
        text: &str,
        is_leading: bool,
        fields: &mut Vec<Field>,
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let is_fields = || event::split_field(text).is_some();
        match self.kind {
            Heading::Unused | Heading::Date => {}
            Heading::Fields | Heading::Blank if is_fields() => {
                self.is_used = true;
                event::parse_fields(text, fields, &mut context.names, numbers)?;
            }
            // Before the event, that is an index.
            Heading::Blank if !is_leading && matches!(numbers.value(text), Ok(Some(_))) => {
                self.warn(context, text, "this column has no name, so its numbers are not read");
            }
            Heading::Blank => {}
            _ => match numbers.value(text)?.or_else(|| event::truth(text)) {
                Some(value) => {
                    if self.had_text && !self.is_used {
                        let message = format!(
                            "{} has text above this number, which was not read",
                            quoted(&self.heading)
                        );
                        self.warn(context, text, &message);
                    }
                    self.is_used = true;
                    event::add_field(
                        fields,
                        context.names.field(heading::field_name(&self.heading))?,
                        value,
                    )?;
                }
                None if self.is_used || (self.kind == Heading::Other && is_amount(text)) => {
                    let message = format!(
                        "{} under {} is not a number, so it is not read",
                        quoted(text),
                        quoted(&self.heading)
                    );
                    self.warn(context, text, &message);
                }
                None if self.kind == Heading::Fields && text.contains(char::is_alphanumeric) => {
                    let message = format!(
                        "{} under {} is not read: a field is written as `size=320`, and an \
                         argument as `TRACKING(BALL)`",
                        quoted(text),
                        quoted(&self.heading)
                    );
                    self.warn(context, text, &message);
                }
                None => self.had_text = true,
            },
        }
        Ok(())
    }

    /// Once for each column.
    fn warn(&mut self, context: &mut Context, culprit: &str, message: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            context.unplaced.push(Fault::new(Diagnostic::warning(message), culprit));
        }
    }
}

/// `320 px`, `about 5` or a spreadsheet's `#DIV/0!`: a value that was meant to be read.
fn is_amount(text: &str) -> bool {
    let is_value = |word: &str| {
        word.starts_with(|c: char| c.is_numeric() || c == '#') && !word.contains([':', '-'])
    };
    text.split_whitespace().count() <= 2 && text.split_whitespace().any(is_value)
}
