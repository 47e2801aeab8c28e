//! The columns of a table without a header, from the look of its first row.

use super::layout::{Layout, ValueKind};
use super::roles::{Columns, Roles, TimeColumn, column_number};
use crate::fault::{Fault, listed, quoted};
use crate::names::Names;
use crate::number::is_in_number;
use crate::options::Options;
use crate::spelling::resembles_event;
use crate::time::{Bare, resembles_time};

/// Spare columns past those of the first row, for notes and fields that only later rows have.
const SPARE_COLUMNS: usize = 16;

/// The first cell that `is_event`, in a row that has a time as well.
pub(super) fn event_column(cells: &[&str], is_event: &dyn Fn(&str) -> bool) -> Option<usize> {
    let event = cells.iter().position(|text| is_event(text))?;
    (0..cells.len()).any(|index| index != event && resembles_time(cells[index])).then_some(event)
}

/// `known_event` is the column that has a name from the vocabulary, if one has.
pub(super) fn layout(
    cells: &[&str],
    known_event: Option<usize>,
    options: &Options,
    names: &Names,
) -> Result<Layout, Fault> {
    let event = match &options.event_column {
        Some(wanted) => numbered(wanted, cells)?,
        None => known_event.or_else(|| event_column(cells, &resembles_event)).unwrap_or_default(),
    };
    let end = options.end_column.as_deref().and_then(column_number);
    let time = match options.time_column.as_deref() {
        Some(wanted) if wanted.contains('+') => {
            TimeColumn::find(&vec![""; cells.len()], Some(wanted))?
        }
        Some(wanted) => TimeColumn::at(numbered(wanted, cells)?, Bare::Ticks),
        None => time_column(cells, &[Some(event), end])?,
    };
    // After a time, one more cell may be the other half of `0,5`.
    let spare = if time.index + 1 == cells.len() { 0 } else { SPARE_COLUMNS };
    let headings = vec![""; cells.len() + spare];
    let mut roles =
        Roles::find(&headings, (Some(time), Some(event)), Columns::Fixed, options, names)?;
    let next = Some(event + 1)
        .filter(|&at| roles.value.is_none() && at < headings.len() && !roles.has(at));
    roles.value = roles.value.or(next);
    let mut layout = Layout::new(&headings, roles, options);
    if next.is_some() {
        layout.value_kind = ValueKind::Unproven;
    }
    Ok(layout)
}

fn numbered(wanted: &str, cells: &[&str]) -> Result<usize, Fault> {
    column_number(wanted).filter(|&index| index < cells.len()).ok_or_else(|| {
        Fault::error(format!("there is no column {}", quoted(wanted)), "")
            .hint(format!("this table has no header, so give a number from 1 to {}", cells.len()))
    })
}

/// `taken` begins with the column of the event.
fn time_column(cells: &[&str], taken: &[Option<usize>]) -> Result<TimeColumn, Fault> {
    let is_free = |index: usize| !taken.contains(&Some(index));
    let mut times: Vec<_> =
        (0..cells.len()).filter(|&index| is_free(index) && resembles_time(cells[index])).collect();
    let shows_its_unit = |index: usize| {
        !cells[index].chars().all(is_in_number) || cells[index].matches('.').count() == 2
    };
    // Notes and fields come after the event, and an index is a bare number.
    for is_likelier in
        [&(|index| Some(index) < taken[0]) as &dyn Fn(usize) -> bool, &shows_its_unit]
    {
        if times.iter().any(|&index| is_likelier(index)) {
            times.retain(|&index| is_likelier(index));
        }
    }
    match times[..] {
        [time] => Ok(TimeColumn::at(time, Bare::Ticks)),
        [day, time] if !cells[day].contains(':') && cells[time].contains(':') => {
            Ok(TimeColumn { date: Some(day), ..TimeColumn::at(time, Bare::Ticks) })
        }
        _ => {
            let message = format!(
                "the time may be any of {}",
                listed(times.iter().map(|&index| cells[index]))
            );
            Err(Fault::error(message, "")
                .hint("add a header, or give the column's number with --time-column"))
        }
    }
}
