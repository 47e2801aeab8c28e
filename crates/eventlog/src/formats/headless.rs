//! The columns of a table without a header, from the look of its first row.

use super::layout::{Layout, TimeColumn, Wanted, column_number};
use crate::event::resembles_event;
use crate::fault::{Fault, listed, quoted};
use crate::number::is_in_number;
use crate::time::{Bare, resembles_time};

/// Spare columns past those of the first row, for notes and fields that only later rows have.
const SPARE_COLUMNS: usize = 16;

/// The first cell that `is_event`, in a row that has a time as well.
pub(super) fn event_column(cells: &[&str], is_event: &dyn Fn(&str) -> bool) -> Option<usize> {
    let event = cells.iter().position(|text| is_event(text))?;
    (0..cells.len()).any(|index| index != event && resembles_time(cells[index])).then_some(event)
}

/// `known_event` is the column that has a name from the vocabulary, if one has.
pub(super) fn columns(
    cells: &[&str],
    known_event: Option<usize>,
    wanted: &Wanted,
) -> Result<(TimeColumn, Layout), Fault> {
    let event = match &wanted.event {
        Some(wanted) => numbered(wanted, cells)?,
        None => known_event.or_else(|| event_column(cells, &resembles_event)).unwrap_or_default(),
    };
    let (index, date) = match &wanted.time {
        Some(wanted) => (numbered(wanted, cells)?, None),
        None => time_column(cells, event)?,
    };
    let time = TimeColumn { index, bare: Bare::Ticks, date, rival: None };
    // After a time, one more cell may be the other half of `0,5`.
    let spare = if index + 1 == cells.len() { 0 } else { SPARE_COLUMNS };
    Ok((time, Layout::new(&vec![""; cells.len() + spare], event, Some(time))))
}

fn numbered(wanted: &str, cells: &[&str]) -> Result<usize, Fault> {
    column_number(wanted).filter(|&index| index < cells.len()).ok_or_else(|| {
        Fault::error(format!("there is no column {}", quoted(wanted)), "")
            .hint(format!("this table has no header, so give a number from 1 to {}", cells.len()))
    })
}

/// The column of the time, and that of the day if it stands apart.
fn time_column(cells: &[&str], event: usize) -> Result<(usize, Option<usize>), Fault> {
    let mut times: Vec<_> =
        (0..cells.len()).filter(|&index| index != event && resembles_time(cells[index])).collect();
    let shows_its_unit = |index: usize| {
        !cells[index].chars().all(is_in_number) || cells[index].matches('.').count() == 2
    };
    // Notes and fields come after the event, and an index is a bare number.
    for is_likelier in [&(|index| index < event) as &dyn Fn(usize) -> bool, &shows_its_unit] {
        if times.iter().any(|&index| is_likelier(index)) {
            times.retain(|&index| is_likelier(index));
        }
    }
    match times[..] {
        [time] => Ok((time, None)),
        [day, time] if !cells[day].contains(':') && cells[time].contains(':') => {
            Ok((time, Some(day)))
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
