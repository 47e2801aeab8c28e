//! The top of a table: its header and where its rows begin, or else what its first row shows.

use kennel_text::Diagnostic;

use super::cells::Splitter;
use super::columns::{Columns, ValueKind};
use super::named::{cell, column_number, one_named};
use super::roles::Shape;
use super::table::TableReader;
use super::time_column::TimeColumn;
use crate::context::Context;
use crate::limits;
use crate::lines::Lines;
use crate::number::{is_digits, is_in_number, is_number};
use crate::options::Role;
use crate::record_error::{RecordError, RecordResult, listed, quoted};
use crate::spelling::resembles_event;
use crate::switch::Switch;
use crate::time::{Bare, resembles_time};

/// Columns past those of the first row, for notes and fields that only later rows have.
pub(super) const SPARE_COLUMNS: usize = 16;

/// So many rows that count on are no times that happen to fall one in each second.
const ROWS_TO_BE_SURE: usize = 10;

/// A line that was looked at and not taken, by its offset in the unread text.
#[derive(Clone)]
pub(super) struct Peeked {
    pub(super) offset: usize,
    pub(super) text: String,
}

impl Peeked {
    pub(super) fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

/// An input, and what stands above its header or its first event.
pub(super) struct Top {
    pub(super) lines: Lines,
    /// The lines that are neither blank nor comments.
    pub(super) titles: Vec<Peeked>,
    /// The last comment, which may be the header.
    pub(super) comment: String,
}

impl Top {
    pub(super) fn below_header(
        mut self,
        delimiter: char,
        header: &Peeked,
        context: &mut Context,
    ) -> Result<TableReader, Diagnostic> {
        _ = self.lines.peek(header.end());
        let (splitter, rows) =
            (Splitter::of(delimiter, &header.text), &self.lines.unread()[header.end()..]);
        let columns = columns_below(&splitter.cells(), rows, delimiter, context);
        let columns = columns.map_err(|fault| self.lines.locate_ahead(fault, header.offset))?;
        self.lines.take_bytes(header.end());
        Ok(TableReader::new(self.lines, delimiter, Some(columns), context))
    }

    /// A table whose header, if it has one, is not in words that we know.
    pub(super) fn at_row(
        mut self,
        delimiter: char,
        row: &Peeked,
        context: &mut Context,
    ) -> Result<TableReader, Diagnostic> {
        let first_row = Splitter::of(delimiter, &row.text);
        let (cells, mut start) = (first_row.cells(), row.offset);
        let event = event_column(&cells, &|text| context.names.is_expected(text));
        while let Some(title) = self.titles.pop() {
            let above = Splitter::of(delimiter, &title.text);
            let mut words = title.text.split([' ', '\t', ',', ';', '|', '\n']);
            let has_an_event = words.any(|word| context.names.is_expected(word));
            if event.is_some_and(|event| context.names.is_expected(cell(&above.cells(), event)))
                || (has_an_event && resembles_time(title.text.trim().trim_end_matches([',', ';'])))
            {
                // It is a row with something wrong, which the reader will point out.
                start = title.offset;
            } else if start == row.offset && resembles_header(&above.cells()) {
                return self.below_header(delimiter, &title, context);
            }
        }
        let comment = Splitter::of(delimiter, &self.comment);
        let commented = Some(comment.cells()).filter(|headings| headings.len() == cells.len());
        let commented =
            commented.and_then(|headings| Columns::new(&headings, Shape::Table, context).ok());
        let columns = commented.map_or_else(|| headless(&cells, event, context), Ok);
        let mut columns = columns.map_err(|fault| self.lines.locate_ahead(fault, row.offset))?;
        self.lines.take_bytes(start);
        if let Some(at) = columns.roles.value.filter(|_| columns.value_kind == ValueKind::Unproven)
        {
            let rows = self.lines.unread().lines().take(limits::TITLE_LINES);
            let values =
                rows.filter_map(|row| Some(row.split(delimiter).nth(at)?.trim_matches([' ', '"'])));
            let values = Vec::from_iter(values);
            let are_bits = values.contains(&"0")
                && values.iter().all(|value| matches!(*value, "0" | "1" | ""));
            if are_bits || values.iter().any(|value| Switch::of_word(value).is_some()) {
                columns.value_kind = ValueKind::Proven;
            }
        }
        Ok(TableReader::new(self.lines, delimiter, Some(columns), context))
    }
}

/// The columns of a header that has these `rows` below it.
pub(super) fn columns_below(
    headings: &[&str],
    rows: &str,
    delimiter: char,
    context: &mut Context,
) -> RecordResult<Columns> {
    let first = rows.lines().next().unwrap_or_default();
    let first_row = Splitter::of(delimiter, first);
    let cells = first_row.cells();
    // R begins each row with a name that the header has no cell for.
    let may_have_row_names = cells.len() == headings.len() + 1
        && !cells[0].contains(':')
        && (first.starts_with('"')
            || delimiter != ','
            || !may_be_decimals(cells[1])
            || are_numbered(cell(headings, 0), rows, context));
    // Only a rule can make a number a name.
    let has_rules = context.names.rules.most_words > 0;
    let fits = |columns: &Columns| {
        let roles = &columns.roles;
        let is_name = |at: usize| !resembles_time(cell(&cells, at)) || at > 0 && has_rules;
        roles.time.is_some_and(|time| resembles_time(cell(&cells, time.index)))
            && roles.event.is_none_or(|at| is_name(at) && roles.of(at) == Some(Role::Event))
    };
    let plain = Columns::new(headings, Shape::Table, context);
    let is_an_extra_cell = plain.as_ref().is_ok_and(|columns| match columns.roles.event {
        Some(at) => {
            fits(columns)
                && resembles_event(cell(&cells, at))
                && (cells[headings.len().min(cells.len() - 1)].is_empty()
                    || context.names.is_expected(cell(&cells, at)))
        }
        None => !first.starts_with('"') && cell(&cells, 0) != "1",
    });
    if !may_have_row_names || is_an_extra_cell {
        return plain;
    }
    let shifted = [&[""], headings].concat();
    let fits_shifted = |columns: &Columns| fits(columns) && columns.roles.of(0).is_none();
    if let Some(columns) = Columns::new(&shifted, Shape::Table, context).ok().filter(fits_shifted) {
        return Ok(columns);
    }
    // A flag's number may count the header's cells, and not a row's.
    let given = context.settings.columns.clone();
    for wanted in &mut context.settings.columns {
        wanted.name =
            column_number(&wanted.name).map_or(wanted.name.clone(), |at| (at + 2).to_string());
    }
    let columns = Columns::new(&shifted, Shape::Table, context);
    context.settings.columns = given;
    columns.ok().filter(fits_shifted).map_or(plain, Ok)
}

/// Whether a cell may be the end of a number that a comma has split, as in `1,5` and `1,5s`.
pub(super) fn may_be_decimals(cell: &str) -> bool {
    is_digits(cell.trim_end_matches(char::is_alphabetic).trim_end())
}

/// Whether rows such as `1,5,PAT` surely begin with their own number, and not with 1.5 seconds.
fn are_numbered(time_heading: &str, rows: &str, context: &Context) -> bool {
    if let Some(mark) = context.settings.decimal_mark {
        return mark == '.';
    }
    let rows = rows.lines().take_while(|row| !row.trim().is_empty()).take(ROWS_TO_BE_SURE);
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split(','))));
    let column = |at: usize| {
        // Decimals may begin with a zero, and no row number or time does.
        let cells = rows.iter().map(|row| cell(row, at));
        let plain = cells.filter(|cell| *cell == "0" || !cell.starts_with('0'));
        Vec::from_iter(plain.filter_map(|cell| cell.parse::<u64>().ok()))
    };
    let (numbers, times) = (column(0), column(1));
    let has_a_point = |cell: &&str| cell.contains('.') && cell.parse::<f64>().is_ok();
    // Times rise from row to row, which decimals do not for long. A filter leaves gaps in the numbers.
    numbers.len() == rows.len()
        && numbers.is_sorted_by(|earlier, later| earlier < later)
        && (rows.iter().flatten().any(has_a_point)
            || time_heading.to_lowercase().starts_with("tick")
            || (times.len() == ROWS_TO_BE_SURE
                && times.is_sorted()
                && times.first() < times.last()))
}

pub(super) fn resembles_header(cells: &[&str]) -> bool {
    cells.iter().filter(|text| !text.is_empty()).count() > 1
        && !cells.iter().any(|text| resembles_time(text))
}

/// The first cell that `is_event`, in a row that has a time as well.
pub(super) fn event_column(cells: &[&str], is_event: &dyn Fn(&str) -> bool) -> Option<usize> {
    let event = cells.iter().position(|text| is_event(text))?;
    (0..cells.len()).any(|index| index != event && resembles_time(cells[index])).then_some(event)
}

/// The columns of a table without a header. `known_event` is the one that has a known name, if one has.
fn headless(
    cells: &[&str],
    known_event: Option<usize>,
    context: &Context,
) -> RecordResult<Columns> {
    let blank = vec![""; cells.len()];
    let numbered = |role| {
        let wanted = context.settings.wanted(role).next();
        let first = wanted.and_then(|wanted| wanted.name.split('+').next());
        first.map(|name| one_named(&blank, role, name)).transpose()
    };
    let event = numbered(Role::Event)?.or(known_event);
    let event = event.or_else(|| event_column(cells, &resembles_event)).unwrap_or_default();
    let is_named =
        |at| context.settings.columns.iter().any(|wanted| column_number(&wanted.name) == Some(at));
    let time = match numbered(Role::Time)? {
        Some(at) => TimeColumn::at(at, Bare::Unknown),
        None => time_column(cells, event, &is_named)?,
    };
    // Before the time, a number is an index. Between the time and the event, it is part of something.
    let is_chosen = numbered(Role::Time)?.is_some();
    let is_lost = |&at: &usize| {
        !is_named(at) && is_number(cells[at]) && (!is_chosen || lost_decimals(cells, at).is_some())
    };
    if let Some(at) = (time.index + 1..event).find(is_lost) {
        let message =
            format!("column {} has no heading, so {} would be lost", at + 1, quoted(cells[at]));
        let hint = format!(
            "name it with --end-column or --duration-column, or add --ignore-column {}",
            at + 1
        );
        return Err(lost_decimals(cells, at)
            .unwrap_or_else(|| RecordError::doubt(message, cells[at], hint)));
    }
    // After a time, one more cell may be the other half of `0,5`.
    let spare = if time.index + 1 == cells.len() { 0 } else { SPARE_COLUMNS };
    Columns::new(&vec![""; cells.len() + spare], Shape::Headless { time, event }, context)
}

/// The doubt about a cell that may be the decimals of the clock time before it, as in `10:00:00,923`.
pub(super) fn lost_decimals(cells: &[&str], at: usize) -> Option<RecordError> {
    let (clock, decimals) = (cell(cells, at - 1), cell(cells, at));
    let ends_in_seconds = clock.rsplit_once(':').is_some_and(|(_, seconds)| is_digits(seconds));
    (ends_in_seconds && decimals.len() >= 3 && is_digits(decimals)).then(|| {
        let message = format!("{} may be the decimals of {}", quoted(decimals), quoted(clock));
        let hint =
            format!("if so, add --decimal-mark comma; if not, add --ignore-column {}", at + 1);
        RecordError::doubt(message, decimals, hint)
    })
}

fn time_column(
    cells: &[&str],
    event: usize,
    is_named: &dyn Fn(usize) -> bool,
) -> RecordResult<TimeColumn> {
    let is_time = |&at: &usize| at != event && !is_named(at) && resembles_time(cells[at]);
    let mut times = Vec::from_iter((0..cells.len()).filter(is_time));
    let shows_its_unit =
        |at: usize| !cells[at].chars().all(is_in_number) || cells[at].matches('.').count() == 2;
    // Notes and fields come after the event, and an index is a bare number.
    for is_likelier in [&(|at| at < event) as &dyn Fn(usize) -> bool, &shows_its_unit] {
        if times.iter().any(|&at| is_likelier(at)) {
            times.retain(|&at| is_likelier(at));
        }
    }
    match times[..] {
        [time] => Ok(TimeColumn::at(time, Bare::Unknown)),
        [day, time] if !cells[day].contains(':') && cells[time].contains(':') => {
            Ok(TimeColumn { date: Some(day), ..TimeColumn::at(time, Bare::Unknown) })
        }
        _ => {
            let message =
                format!("the time may be any of {}", listed(times.iter().map(|&at| cells[at])));
            Err(RecordError::error(message, "")
                .hint("add a header, or give the column's number with --time-column"))
        }
    }
}
