//! Rows that show a table to be other than its headings say.

use super::{Columns, has_value};
use crate::context::Context;
use crate::formats::alternative_time::AlternativeTime;
use crate::formats::heading::Heading;
use crate::formats::named::cell;
use crate::formats::spare::Column;
use crate::formats::time_column::without_midnight;
use crate::number::is_number;
use crate::options::Role;
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::switch::Switch;
use crate::time::{Time, is_date, resembles_time};

impl Columns {
    pub(super) fn watch_frames(&mut self, cells: &[&str]) -> RecordResult {
        if let Some((frames, time)) = self.frames.as_mut().zip(self.roles.time) {
            let mut names =
                self.roles.event.iter().chain(&self.roles.actions).map(|&at| cell(cells, at));
            let name = names.find(|name| has_value(name)).unwrap_or_default();
            if !frames.watch(cell(cells, time.index), name)? {
                self.frames = None;
            }
        }
        Ok(())
    }

    /// Skips a row with no event, unless that would lose one.
    #[cold]
    pub(super) fn pass_nameless(
        &self,
        cells: &[&str],
        value: Option<&str>,
        context: &mut Context,
    ) -> RecordResult {
        let is_unread =
            |at: usize| self.roles.of(at).is_none() && self.columns[at].kind != Heading::Unused;
        let mut others = (0..self.width()).filter(|&at| is_unread(at)).map(|at| cell(cells, at));
        let is_event = |text: &&str| has_value(text) && context.names.is_expected(text);
        let is_edge = |value: &&str| {
            Switch::of_word(value).is_some_and(|switch| switch.begins() || switch.ends())
        };
        if let Some(text) = value.filter(is_edge).or_else(|| others.find(is_event)) {
            let message = format!("this row has {}, but no event in its column", quoted(text));
            return Err(RecordError::error(message, text));
        }
        let is_filled =
            |at: usize| self.roles.of(at) != Some(Role::Time) && has_value(cell(cells, at));
        context.skipped.nameless_rows += usize::from((0..self.width()).any(is_filled));
        Ok(())
    }

    /// Refuses an unread time of day beside a time that is only a day.
    pub(super) fn check_for_a_clock(&mut self, cells: &[&str]) -> RecordResult {
        let is_a_day = |text: &str| is_date(text) && !without_midnight(text).contains([':', 'T']);
        let day = self.roles.time.filter(|time| time.rest.is_none()).map(|time| time.index);
        let Some(day) = day.filter(|&at| is_a_day(cell(cells, at))) else {
            self.has_only_days = false;
            return Ok(());
        };
        let is_clock = |at: usize| resembles_time(cell(cells, at)) && cell(cells, at).contains(':');
        let Some(&at) = self.spare.iter().find(|&&at| is_clock(at)) else { return Ok(()) };
        let (text, clock) = (cell(cells, at), &self.columns[at]);
        let day = if is_date(text) { "" } else { &format!("{}+", self.columns[day].flag_name) };
        let cure = format!(
            "read it with --time-column {}",
            argument(&format!("{day}{}", clock.flag_name))
        );
        let message = format!("the time of day under {} is not read", quoted(&clock.name()));
        Err(clock.doubt(message, text, &cure))
    }

    /// Refuses a date that changes beside bare numbers, which may count from each day's start.
    pub(super) fn watch_the_date(&mut self, cells: &[&str], context: &Context) -> RecordResult {
        let Some((time, at)) = self.roles.time.and_then(|time| Some((time.index, time.date?)))
        else {
            return Ok(());
        };
        let day = cell(cells, at).split([' ', 'T']).next().unwrap_or_default();
        let is_unread = !context.clock.is_dated() && is_number(cell(cells, time)) && is_date(day);
        let column = &mut self.columns[at];
        if !is_unread || column.is_first_day(day) {
            return Ok(());
        }
        Err(column.unread_change("day", day, &column.days_as_sessions()))
    }

    /// Refuses a second column of times that does not keep pace with the one that is read.
    pub(super) fn compare_times(&mut self, time: Time, cells: &[&str]) -> RecordResult {
        let disagrees =
            |other: &mut AlternativeTime| other.contradicts(time, cell(cells, other.index));
        let Some((other, used)) = self.alternative_time.take_if(disagrees).zip(self.roles.time)
        else {
            return Ok(());
        };
        let culprit = cell(cells, other.index);
        let [used, other] = [used.index, other.index].map(|at| quoted(self.heading(at)));
        let message = format!("{used} is read as the time, but {other} runs at another pace");
        let hint = "a tick is 0.1 s; name the right one with --time-column";
        Err(RecordError::doubt(message, culprit, hint))
    }

    pub(in crate::formats) fn check_end(&self) -> RecordResult {
        self.columns.iter().try_for_each(Column::check_end)
    }
}
