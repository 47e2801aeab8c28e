//! Reads the cells of a table's row, or the members of a JSON object, as [`Row`]s.

mod describe;
mod doubts;
mod samples;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::alternative_time::AlternativeTime;
use super::frames::FrameWatch;
use super::heading;
use super::named::cell;
use super::roles::{Roles, Shape};
use super::spare::Column;
use super::time_column::TimeColumn;
use crate::context::Context;
use crate::number::is_number;
use crate::options::{Role, RowKind};
use crate::record_error::{RecordError, RecordResult, quoted};
use crate::row::{Row, key_of};
use crate::spelling;
use crate::switch::{Switch, loose_word};
use crate::time::resembles_time;

/// What spreadsheets and data frames write for no value.
const NO_VALUE: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];

pub(super) struct Columns {
    pub(super) roles: Roles,
    pub(super) value_kind: ValueKind,
    columns: Vec<Column>,
    /// Those that may give fields.
    spare: Vec<usize>,
    /// The most cells that a row has had.
    widest_row: usize,
    /// Whether every time so far has been a day with no clock.
    has_only_days: bool,
    alternative_time: Option<AlternativeTime>,
    frames: Option<FrameWatch>,
    /// By a key for each bout and column of actions: the action in the row that started it.
    opening_actions: HashMap<u64, u64>,
    /// What the sampled columns held in the row above, and a key for its session and subject.
    above: (Vec<String>, u64),
}

/// Why the value column is one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueKind {
    /// A flag named it, so 1 and 0 are on and off.
    Named,
    /// It is headed `state`, say. A number in it is a field.
    Headed,
    /// It follows the name, and holds notes until it shows an on- or off-word.
    Unproven,
    /// It follows the name, and has shown one.
    Proven,
}

impl Columns {
    pub(super) fn new(written: &[&str], shape: Shape, context: &Context) -> RecordResult<Self> {
        let is_json = matches!(shape, Shape::Object | Shape::Message { .. });
        let members =
            Vec::from_iter(written.iter().map(|key| heading::as_member(key).filter(|_| is_json)));
        let headings =
            members.iter().zip(written).map(|(member, key)| member.as_deref().unwrap_or(key));
        let headings = &Vec::from_iter(headings)[..];
        let mut roles = Roles::find(headings, shape, context)?;
        let is_named = roles.value.is_some_and(|at| roles.is_named(at));
        let has_samples = context.settings.rows == Some(RowKind::Samples);
        let mut value_kind =
            if is_named || has_samples { ValueKind::Named } else { ValueKind::Headed };
        if let Shape::Headless { event, .. } = shape
            && roles.value.is_none()
            && roles.sensors.is_empty()
            && event + 1 < headings.len()
        {
            roles.take(Role::Value, event + 1);
            value_kind = if has_samples { ValueKind::Named } else { ValueKind::Unproven };
        }
        let may_be_a_field = |&at: &usize| match roles.of(at) {
            Some(Role::Value | Role::Action) => !roles.is_named(at) || roles.value == Some(at),
            role => matches!(role, None | Some(Role::Field)),
        };
        let has_points =
            roles.value.is_none() && roles.length.is_none() && roles.sensors.is_empty();
        let may_be_frames = has_points && shape == Shape::Table && context.settings.rows.is_none();
        let time = roles.time.filter(|_| may_be_frames);
        Ok(Self {
            value_kind,
            columns: (0..headings.len())
                .map(|at| Column::new(at, headings[at], written, &roles))
                .collect(),
            spare: (0..headings.len()).filter(may_be_a_field).collect(),
            widest_row: 0,
            has_only_days: true,
            alternative_time: roles
                .alternative_time
                .map(|at| AlternativeTime::new(at, heading::bare_under(headings[at]))),
            frames: time.map(|time| FrameWatch::new(headings[time.index])),
            above: Default::default(),
            opening_actions: HashMap::default(),
            roles,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.columns.len()
    }

    /// How many cells a row needs to reach the last column that is read.
    pub(super) fn width_in_use(&self) -> usize {
        let is_in_use = |&at: &usize| {
            let Column { has_fields, has_values, .. } = self.columns[at];
            has_fields || has_values || self.roles.of(at).is_some_and(|role| role != Role::Value)
        };
        (0..self.width()).rfind(is_in_use).map_or(0, |at| at + 1)
    }

    pub(super) fn heading(&self, index: usize) -> &str {
        &self.columns[index].heading
    }

    /// The column of the time, if a row comes to the same wherever it stands.
    pub(super) fn time_of_repeatable_rows(&self) -> Option<usize> {
        let Roles { time, length, session, sensors, .. } = &self.roles;
        let is_repeatable = (length.is_none() && session.is_none() && sensors.is_empty())
            && (self.alternative_time.is_none() && self.frames.is_none());
        let time = time.filter(|time| is_repeatable && time.date.is_none() && time.rest.is_none());
        time.map(|time| time.index)
    }

    /// Hands the row to the `context`. Without a time column, its time is left at zero.
    pub(super) fn read(
        &mut self,
        cells: &[&str],
        position: u32,
        context: &mut Context,
    ) -> RecordResult {
        self.widest_row = self.widest_row.max(cells.len());
        context.has_rows = true;
        if !self.roles.filters.is_empty() && !self.is_kept(cells, context) {
            return Ok(());
        }
        if let Some(at) = self.roles.session {
            context.enter_session(&self.columns[at].flag_name, cell(cells, at));
        }
        self.watch_frames(cells)?;
        let filled = |at: usize| Some(cell(cells, at)).filter(|text| has_value(text));
        let value = self.roles.value.and_then(filled);
        // Under a heading that only may mean an action, a number is a field.
        let is_action = |&at: &usize| {
            filled(at).is_some_and(|text| self.roles.is_named(at) || text.parse::<f64>().is_err())
        };
        let mut actions =
            SmallVec::<[usize; 2]>::from_iter(self.roles.actions.iter().copied().filter(is_action));
        let name = self.roles.event.map(|at| cell(cells, at));
        let is_meant =
            |name: &&str| has_value(name) || (actions.is_empty() && context.names.matters(name));
        let name = name.filter(is_meant);
        if name.is_none() && actions.is_empty() && self.roles.sensors.is_empty() {
            return self.pass_nameless(cells, value, context);
        }
        let is_kept = name.is_some_and(|name| !context.drops(name, value, false));
        if !is_kept && actions.is_empty() && self.roles.sensors.is_empty() {
            return Ok(());
        }

        let read = |time: TimeColumn| time.read(cells, |text, bare| context.time(text, bare));
        let time = self.roles.time.map_or(Ok(0), read)?;
        if self.has_only_days {
            self.check_for_a_clock(cells)?;
        }
        self.watch_the_date(cells, context)?;
        if self.alternative_time.is_some() {
            self.compare_times(time, cells)?;
        }
        let subjects = self.roles.subjects.iter().map(|&at| key_of(cell(cells, at)));
        let subject = subjects.fold(0u64, |all, key| all.rotate_left(7) ^ key);
        let row = || Row { time, position, subject, ..Row::default() };
        if let Some(name) = name.filter(|_| is_kept) {
            let mut row = Row { name, value: self.value_of(name, cells, context)?, ..row() };
            if let Some((role, end)) =
                self.roles.length.filter(|(_, end)| filled(end.index).is_some())
            {
                let column = (&self.columns[end.index], role, self.roles.is_named(end.index));
                row.end = Some(end.read_end(cells, time, column, context)?);
            }
            for &at in &self.spare {
                let is_taken =
                    (row.value.is_some() && self.roles.value == Some(at)) || actions.contains(&at);
                if let Some(text) = filled(at).filter(|_| !is_taken) {
                    self.columns[at].read(text, &mut row, context)?;
                }
            }
            context.add(Row { value_column: self.value_column(), ..row })?;
        }
        if !self.roles.sensors.is_empty() {
            self.read_samples(cells, row(), context)?;
        }
        let is_named = self.value_kind == ValueKind::Named;
        let switch = value.filter(|_| !self.roles.actions.is_empty());
        if let Some(switch) = switch.and_then(|text| match is_named {
            true => Switch::of(loose_word(text).unwrap_or(text)),
            false => Switch::of_word(text),
        }) {
            // A stop that names the action of its start again is no second observation.
            for &at in &self.roles.actions {
                let bout = |name| (key_of(name) ^ subject).wrapping_add(at as u64);
                let (action, opening) = (cell(cells, at), &mut self.opening_actions);
                let (own, key) = (bout(action), bout(name.unwrap_or(action)));
                if switch.begins() {
                    opening.insert(key, own);
                } else if switch.ends()
                    && (opening.remove(&own).is_some() || opening.get(&key) == Some(&own))
                {
                    actions.retain(|other| *other != at);
                }
            }
        }
        for at in actions {
            let action = cell(cells, at);
            if !self.roles.is_named(at) && context.names.played(action).is_none() {
                self.columns[at].check_action(action, self.roles.event.is_some(), context)?;
            }
            // Beside an event, the value is the event's.
            let value = if name.is_none() { self.value_of(action, cells, context)? } else { None };
            let value_column = self.value_column();
            context.add(Row { name: action, is_action: true, value, value_column, ..row() })?;
        }
        Ok(())
    }

    fn value_column(&self) -> Option<&str> {
        self.roles.value.map(|at| &*self.columns[at].flag_name)
    }

    /// Whether the row has, in each column of a `--where`, one of the values given for it.
    fn is_kept(&self, cells: &[&str], context: &mut Context) -> bool {
        let fates = SmallVec::<[_; 4]>::from_iter(self.roles.filters.iter().filter_map(
            |(column, wanted)| {
                let ((value, is_wanted), text) =
                    (wanted.filter.as_ref()?, column.map(|at| cell(cells, at)));
                let is_met = text.is_some_and(|text| {
                    text == value || (!context.settings.match_case && key_of(text) == key_of(value))
                });
                Some((*column, *is_wanted, is_met))
            },
        ));
        for (index, &(column, _, is_met)) in fates.iter().enumerate() {
            if let Some(at) = column.filter(|_| !self.roles.filters[index].1.is_from_layout) {
                context.skipped.filtered(index, cell(cells, at), is_met);
            }
        }
        fates.iter().all(|&(column, is_wanted, is_met)| match is_wanted {
            true => fates.contains(&(column, true, true)),
            false => !is_met,
        })
    }

    /// The row's cell of the value column, unless that is a field or a note.
    fn value_of<'a>(
        &mut self,
        name: &str,
        cells: &[&'a str],
        context: &Context,
    ) -> RecordResult<Option<&'a str>> {
        let Some(at) = self.roles.value else { return Ok(None) };
        let text = cell(cells, at);
        let is_meant =
            || Switch::of_word(text).is_some() || context.names.pair(name, text).is_some();
        let is_value = match self.value_kind {
            _ if !has_value(text) && context.settings.rows == Some(RowKind::Samples) => {
                return Ok(Some(if is_meant() { text } else { "unknown" }));
            }
            // A tool fills this column in every row, and a stop would be taken for a second start.
            _ if !has_value(text) && context.is_of_a_tool() => {
                let message =
                    format!("this row has nothing under {}", quoted(&self.columns[at].heading));
                return Err(RecordError::error(message, name));
            }
            _ if !has_value(text) => is_meant(),
            // Beside switches, other sensors have readings there.
            ValueKind::Named if is_number(text) && Switch::of(text).is_none() => {
                is_meant()
                    || context.is_of_a_tool()
                    || context.settings.rows == Some(RowKind::Samples)
            }
            ValueKind::Named => true,
            ValueKind::Unproven if is_meant() => {
                self.value_kind = ValueKind::Proven;
                true
            }
            ValueKind::Unproven => false,
            ValueKind::Headed => is_meant() || !resembles_time(text),
            ValueKind::Proven => spelling::split_field(text).is_none(),
        };
        self.columns[at].has_values |= is_value;
        let is_loose = is_value && self.roles.is_named(at) && !context.is_of_a_tool();
        let word = is_loose.then(|| loose_word(text)).flatten().filter(|_| !is_meant());
        Ok(is_value.then_some(word.unwrap_or(text)))
    }

    /// Whether a column has this role by a flag.
    pub(super) fn has_named(&self, role: Role) -> bool {
        (0..self.width()).any(|at| self.roles.of(at) == Some(role) && self.roles.is_named(at))
    }
}

fn has_value(text: &str) -> bool {
    text.len() > 4 || !NO_VALUE.iter().any(|none| none.eq_ignore_ascii_case(text))
}
