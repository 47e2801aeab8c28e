//! Reads the cells of a table's row, or the members of a JSON object, as a [`Row`].

use kennel_ir::{Field, TimeUnit};
use kennel_text::Diagnostic;

use super::column::Column;
use super::heading::{self, Heading};
use super::rival::Rival;
use super::roles::{NANOSECONDS, Roles, TimeColumn, cell};
use crate::fault::{Fault, argument, quoted};
use crate::number::Numbers;
use crate::options::Options;
use crate::reading::Reading;
use crate::row::{Context, Row};
use crate::spelling;
use crate::switch::Switch;
use crate::time::{Bare, Clock, Time, Unit};

/// What spreadsheets and data frames write for no value.
const NO_VALUE: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];

pub(super) struct Layout {
    pub(super) roles: Roles,
    /// Why the value column is one.
    pub(super) value_kind: ValueKind,
    is_action_named: bool,
    /// The value of each `--where`, in lower case.
    wanted_values: Vec<String>,
    columns: Vec<Column>,
    /// Those that have no role.
    others: Vec<usize>,
    /// The most cells that a row has had.
    widest_row: usize,
    rival: Option<Rival>,
    /// For the first row.
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueKind {
    /// The user named it, so 1 and 0 are on and off.
    Named,
    /// It is headed `state`, say. A number in it is a field.
    Headed,
    /// It follows the name, and holds notes until it shows an on- or off-word.
    Unproven,
    /// It follows the name, and has shown one.
    Proven,
}

impl Layout {
    pub(super) fn new(headings: &[&str], roles: Roles, options: &Options) -> Self {
        let column = |(index, text): (usize, &&str)| {
            Column::new(index, text, roles.has(index) && roles.value != Some(index))
        };
        let rival = roles.time.and_then(|time| time.rival).filter(|&index| !roles.has(index));
        let others: Vec<_> = (0..headings.len()).filter(|&index| !roles.has(index)).collect();
        let unread = |&index: &usize| unread_time(headings, roles.time?, index, options);
        Self {
            value_kind: if options.value_column.is_some() {
                ValueKind::Named
            } else {
                ValueKind::Headed
            },
            is_action_named: options.action_column.is_some(),
            wanted_values: options.filters.iter().map(|(_, value)| value.to_lowercase()).collect(),
            columns: headings.iter().enumerate().map(column).collect(),
            widest_row: 0,
            rival: rival.map(|index| Rival::new(index, heading::bare_under(headings[index]))),
            warnings: others.iter().filter_map(unread).collect(),
            others,
            roles,
        }
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    /// Whether these cells are the headings over again, as in files that were joined.
    #[inline]
    pub(super) fn is_header(&self, cells: &[&str]) -> bool {
        self.columns.iter().enumerate().all(|(index, column)| column.heading == cell(cells, index))
    }

    /// Hands the row to the `context`. Without a time column, its time is left at zero.
    #[inline]
    pub(super) fn read(
        &mut self,
        (cells, position): (&[&str], u32),
        clock: &mut Clock,
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<(), Fault> {
        self.widest_row = self.widest_row.max(cells.len());
        if !self.warnings.is_empty() {
            context.unplaced.extend(self.warnings.drain(..).map(Fault::from));
        }
        if !self.wanted_values.is_empty() && !self.is_kept(cells, context) {
            return Ok(());
        }
        let filled =
            |column: Option<usize>| column.map(|at| cell(cells, at)).filter(|it| has_value(it));
        let is_field = |text: &&str| !self.is_action_named && text.parse::<f64>().is_ok();
        let (value, action) =
            (filled(self.roles.value), filled(self.roles.action).filter(|it| !is_field(it)));
        let name = self.roles.event.map(|at| cell(cells, at));
        // Beside an observation, a dash or `NA` is no event.
        let name = name.filter(|name| !name.is_empty() && (action.is_none() || has_value(name)));
        if name.is_none() && self.roles.sensors.is_empty() {
            self.warn_of_no_event(action, context);
        }
        let name = name.filter(|name| !context.names.drops(name, value));
        let action = action.filter(|_| context.wants_observations);
        if name.is_none() && action.is_none() && self.roles.sensors.is_empty() {
            return Ok(());
        }

        let time =
            self.roles.time.map_or(Ok(Time::ZERO), |time| time.read(cells, clock, numbers))?;
        if self.rival.is_some() {
            self.compare_times(time, cells, context);
        }
        if let Some(name) = name {
            let mut row = Row::new(time, name, position);
            if let Some(end) = self.roles.end.filter(|end| has_value(cell(cells, end.index))) {
                row.end = Some(end.with_text(cells, |text| clock.peek(text, end.bare, numbers))?);
                if row.end < Some(time) {
                    return Err(Fault::error(
                        "this interval ends before it begins",
                        cell(cells, end.index),
                    ));
                }
            }
            row.value = value.filter(|value| self.is_value(name, value, context));
            let as_field = self.roles.value.filter(|_| row.value.is_none());
            let action_as_field = self
                .roles
                .action
                .filter(|&at| !self.is_action_named && cell(cells, at).parse::<f64>().is_ok());
            self.read_fields(
                cells,
                [as_field, action_as_field],
                &mut row.fields,
                numbers,
                context,
            )?;
            context.add(row, numbers)?;
        }
        if !self.roles.sensors.is_empty() {
            self.read_samples((cells, position), time, numbers, context)?;
        }
        action.into_iter().for_each(|action| context.observe(time, action, position));
        Ok(())
    }

    /// Whether the row has, in each column of a `--where`, one of the values given for it.
    fn is_kept(&self, cells: &[&str], context: &mut Context) -> bool {
        let filters = || self.roles.filters.iter().copied().zip(&self.wanted_values);
        let is_met = |(column, value): (Option<usize>, &String)| {
            column.is_some_and(|at| {
                cell(cells, at).chars().flat_map(char::to_lowercase).eq(value.chars())
            })
        };
        for (index, (column, value)) in filters().enumerate() {
            if let Some(at) = column {
                context.skipped.filtered(index, cell(cells, at), is_met((column, value)));
            }
        }
        filters().all(|(column, _)| filters().any(|other| other.0 == column && is_met(other)))
    }

    #[cold]
    fn warn_of_no_event(&self, action: Option<&str>, context: &mut Context) {
        match action {
            None => context
                .unplaced
                .push(Diagnostic::warning("this row has no event, and is skipped").into()),
            Some(action)
                if self.roles.event.is_none()
                    && !self.is_action_named
                    && (!context.wants_observations || context.names.is_expected(action)) =>
            {
                context.warn_once("only observations", action, || {
                    Diagnostic::warning("this is read as what the dog played, and not as an event")
                        .hint("if the column holds events, name it with --event-column")
                });
            }
            Some(_) => {}
        }
    }

    /// Whether a cell of the value column is a value, and not a field or a note.
    fn is_value(&mut self, name: &str, text: &str, context: &Context) -> bool {
        let is_number = || {
            text.trim_start_matches(['-', '+', '.', '−']).starts_with(|c: char| c.is_ascii_digit())
        };
        let is_meant = Switch::of_word(text).is_some() || context.names.pair(name, text).is_some();
        let is_value = match self.value_kind {
            ValueKind::Unproven if is_meant => {
                self.value_kind = ValueKind::Proven;
                true
            }
            _ if is_meant => true,
            ValueKind::Named => Switch::of(text).is_some() || !is_number(),
            ValueKind::Headed => !is_number(),
            ValueKind::Unproven => false,
            ValueKind::Proven => spelling::split_field(text).is_none(),
        };
        if let Some(at) = self.roles.value {
            self.columns[at].is_used |= is_value;
        }
        is_value
    }

    /// Reads the columns that have no role, and those of `also`, in their order.
    #[inline]
    fn read_fields(
        &mut self,
        cells: &[&str],
        also: [Option<usize>; 2],
        fields: &mut Vec<Field>,
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<(), Fault> {
        if self.others.is_empty() && also == [None; 2] {
            return Ok(());
        }
        let mut others = self.others.iter().copied().peekable();
        for (index, (column, text)) in self.columns.iter_mut().zip(cells).enumerate() {
            if (others.next_if_eq(&index).is_some() || also.contains(&Some(index)))
                && has_value(text)
            {
                column.read(text, Some(index) < self.roles.event, fields, numbers, context)?;
            }
        }
        Ok(())
    }

    fn read_samples(
        &mut self,
        (cells, position): (&[&str], u32),
        time: Time,
        numbers: &mut Numbers,
        context: &mut Context,
    ) -> Result<(), Fault> {
        for &index in &self.roles.sensors {
            let (name, text) = (&self.columns[index].heading, cell(cells, index));
            if has_value(text) && !context.names.drops(name, Some(text)) {
                context.add(
                    Row { value: Some(text), is_sample: true, ..Row::new(time, name, position) },
                    numbers,
                )?;
            }
        }
        self.others
            .iter()
            .for_each(|&index| self.columns[index].pass_over(cell(cells, index), context));
        Ok(())
    }

    /// Warns, once, if another column does not keep pace with the `time` that was read.
    fn compare_times(&mut self, time: Time, cells: &[&str], context: &mut Context) {
        let disagrees = |rival: &mut Rival| rival.contradicts(time, cell(cells, rival.index));
        let Some((rival, column)) = self.rival.take_if(disagrees).zip(self.roles.time) else {
            return;
        };
        let [used, other] = [column.index, rival.index].map(|at| quoted(&self.columns[at].heading));
        let warning = Diagnostic::warning(format!(
            "{used} is read as the time, but {other} runs at another pace"
        ));
        let hint = "a tick is 0.1 s; name the right one with --time-column";
        context.unplaced.push(Fault::new(warning, cell(cells, rival.index)).hint(hint));
    }

    pub(super) fn last_words(&self) -> impl Iterator<Item = Diagnostic> {
        self.columns.iter().filter_map(Column::last_words)
    }

    pub(super) fn describe(&self, reading: &mut Reading) {
        let name = |index: usize| self.columns[index].name.clone();
        let names = |all: &mut dyn Iterator<Item = usize>| {
            Some(Vec::from_iter(all.map(name)).join(" and ")).filter(|it| !it.is_empty())
        };
        let time = |time: TimeColumn| {
            names(&mut time.date.into_iter().chain([time.index]).chain(time.nanos))
        };
        reading.time_column = self.roles.time.and_then(time);
        reading.end_column = self.roles.end.and_then(time);
        reading.event_column =
            names(&mut self.roles.event.iter().chain(&self.roles.sensors).copied());
        reading.value_column = self.roles.value.filter(|&at| self.columns[at].is_used).map(name);
        reading.action_column = self.roles.action.map(name);
        let exists = |at: usize| at < self.widest_row || !self.columns[at].heading.is_empty();
        reading.unused = (0..self.width())
            .filter(|&at| exists(at) && !self.columns[at].is_used)
            .map(name)
            .collect();
    }
}

#[inline]
fn has_value(text: &str) -> bool {
    !NO_VALUE.iter().any(|none| none.eq_ignore_ascii_case(text))
}

/// A warning, if the column at `index` looks like a part of the time that is not read as one.
fn unread_time(
    headings: &[&str],
    time: TimeColumn,
    index: usize,
    options: &Options,
) -> Option<Diagnostic> {
    let (heading, read) = (headings[index], headings[time.index]);
    let is_seconds = |at: usize| match heading::bare_under(headings[at]) {
        Bare::In(unit) => unit == Unit::Of(TimeUnit::Second),
        _ => options.time_unit == Some(TimeUnit::Second) && at == time.index,
    };
    if heading::bare_under(heading) == NANOSECONDS && is_seconds(time.index) && time.nanos.is_none()
    {
        let message =
            format!("the nanoseconds under {} are not added to the time", quoted(heading));
        let both = argument(&format!("{read}+{heading}"));
        return Some(
            Diagnostic::warning(message).hint(format!("add them with --time-column {both}")),
        );
    }
    let is_end = options.end_column.is_none()
        && heading::is_an_end(heading)
        && Heading::of(heading) == Heading::Other;
    let warning =
        Diagnostic::warning(format!("{} is not read as the end of an interval", quoted(heading)));
    let hint = format!("if it is one, say so with --end-column {}", argument(heading));
    is_end.then(|| warning.hint(hint))
}
