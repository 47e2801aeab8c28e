//! A column that has no role. It gives fields, and raises a doubt if it seems to say more.

use foldhash::HashMap;

use super::heading::{self, FIELD_PREFIX, Heading};
use super::roles::Roles;
use crate::context::Context;
use crate::names::{field_name, hidden_field};
use crate::number::is_number;
use crate::options::{Role, RowKind};
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::row::{Row, key_of};
use crate::switch::{Switch, loose_word};
use crate::time::{Style, is_date, resembles_time};
use crate::{event, spelling};

/// So many ones and zeros with nothing else are no count and no measurement.
const BITS_ENOUGH: u32 = 4;

/// So many cells show whether a column goes on and off.
const CELLS_WATCHED: u32 = 1000;

#[derive(Default)]
pub(super) struct Column {
    pub(super) heading: String,
    /// What a flag would call it: its heading, or else its number.
    pub(super) flag_name: String,
    pub(super) kind: Heading,
    /// Whether it is said to be a field, so that its words raise no doubt.
    is_field: bool,
    /// Whether it stands before the event, where an unnamed number is an index.
    is_leading: bool,
    /// Whether it stands after the time of a row that has no end.
    may_be_an_end: bool,
    /// Whether the table has a column for each sensor, and this is not one of them.
    is_among_sensors: bool,
    /// Whether ones and zeros in it would most likely mean on and off.
    may_switch: bool,
    /// Whether they might: it is the only field, and no coordinate or id.
    is_lone_field: bool,
    pub(super) has_fields: bool,
    pub(super) has_values: bool,
    had_text: bool,
    /// What a flag would call the column of the time, and this one's first day or offset from UTC.
    time_name: String,
    first_day: Option<String>,
    /// As a sensor that is no level, how often it has been on.
    times_on: u32,
    had_on: bool,
    had_off: bool,
    switches: u32,
    /// Whether it had anything but on and off.
    had_others: bool,
    /// Whether each name has gone on here, or on and then off. None once it had anything else.
    pairs: HashMap<u64, Option<Switch>>,
    cells_watched: u32,
}

impl Column {
    /// Messages use the headings as they are `written`.
    pub(super) fn new(index: usize, heading: &str, written: &[&str], roles: &Roles) -> Self {
        let flag_name = |at: usize| match written[at] {
            "" => (at + 1).to_string(),
            heading => heading.to_owned(),
        };
        let kind = roles.kinds[index];
        let is_among_sensors = !roles.sensors.is_empty();
        let says_on = Switch::of_word(heading).is_some_and(Switch::begins);
        Self {
            heading: heading.to_owned(),
            flag_name: flag_name(index),
            kind,
            is_field: roles.of(index) == Some(Role::Field) || heading.starts_with(FIELD_PREFIX),
            is_leading: Some(index) < roles.event,
            may_be_an_end: roles.length.is_none()
                && roles.time.is_some_and(|time| index > time.index),
            is_among_sensors,
            may_switch: is_among_sensors
                || says_on
                || kind == Heading::Value
                || heading.eq_ignore_ascii_case("level"),
            is_lone_field: kind == Heading::Other
                && roles.kinds.iter().filter(|&&other| other == kind).count() == 1
                && heading.len() > 1
                && !heading.to_lowercase().ends_with("id"),
            time_name: roles.time.map(|time| flag_name(time.index)).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// The heading, or else `column 3`.
    pub(super) fn name(&self) -> String {
        format!("{}{}", if self.heading.is_empty() { "column " } else { "" }, self.flag_name)
    }

    /// The flags that say that it holds just numbers or actions, or nothing of use.
    pub(super) fn field_or_ignore(&self) -> String {
        let column = argument(&self.flag_name);
        let role = if self.kind == Heading::Action { Role::Action } else { Role::Field };
        match self.heading.is_empty() {
            true => format!("--ignore-column {column}"),
            false => format!("{} {column} or --ignore-column {column}", role.flag()),
        }
    }

    /// Takes a cell that is not empty.
    pub(super) fn read<'a>(
        &mut self,
        text: &'a str,
        row: &mut Row<'a>,
        context: &mut Context,
    ) -> RecordResult {
        if !self.has_fields && !self.had_text {
            let name = field_name(heading::field_name(&self.heading));
            self.is_field |= context.names.lexicon.guarded_fields.contains(&name.as_str());
            if context.names.lexicon.guarded_gauges.contains(&name.as_str()) {
                return Err(self.doubt(hidden_field(&name), text, "give it another heading"));
            }
        }
        if !self.is_field {
            self.watch_switches(text)?;
            self.watch_days(text, context)?;
            if row.value.is_none() && row.end.is_none() {
                self.watch_pairs(row.name, text)?;
            }
            // Other names may have measurements in the same column.
            if self.may_switch && self.had_on && text == "0" && context.names.is_level(row.name) {
                return Err(self.unread_switches(text));
            }
        }
        let number = match self.kind {
            Heading::Unused | Heading::Date if !self.is_field => return Ok(()),
            Heading::Fields | Heading::Blank if spelling::split_field(text).is_some() => {
                self.has_fields = true;
                let Context { names, numbers, .. } = context;
                return event::parse_fields(text, &mut row.fields, names, numbers);
            }
            Heading::Blank => return self.pass_unnamed(text, row, context),
            _ => context.numbers.value(text)?.or_else(|| event::truth(text)),
        };
        let under = || format!("{} under {}", quoted(text), quoted(&self.name()));
        let (message, cure) = match number {
            // Among readings, a sensor may be unavailable, and another may say on and off.
            None if self.kind == Heading::Value
                && context.settings.rows == Some(RowKind::Samples)
                && row.value.is_none()
                && Switch::of_word(text).is_some() =>
            {
                row.value = Some(text);
                return Ok(());
            }
            None if (self.is_field || self.kind == Heading::Fields)
                && Switch::of_word(text).is_some() =>
            {
                return Err(self.unread_switches(text));
            }
            // Subjects and other times are of many forms, and no event is lost with them.
            None if matches!(
                self.kind,
                Heading::Time(..) | Heading::Subject | Heading::Session
            ) =>
            {
                return Ok(());
            }
            Some(_) if self.had_text => {
                (format!("{} is a number, but there is text above it", under()), "mend that text")
            }
            Some(value) => {
                self.has_fields = true;
                let name = context.names.field(heading::field_name(&self.heading))?;
                return event::add_field(&mut row.fields, name, value);
            }
            None if self.kind == Heading::Fields && text.contains(char::is_alphanumeric) => (
                format!("{} cannot be read", under()),
                "write a field as `size=320`, and an argument as `TRACKING(BALL)`",
            ),
            None if self.has_fields || self.is_field || is_amount(text) => {
                (format!("{} is not a number", under()), "write a bare number")
            }
            None => {
                self.had_text = true;
                return Ok(());
            }
        };
        Err(self.doubt(message, text, cure))
    }

    fn pass_unnamed(&mut self, text: &str, row: &Row, context: &mut Context) -> RecordResult {
        self.had_text = true;
        let names = &mut context.names;
        let (is_lost, flag) = match is_number(text) {
            _ if !self.is_leading => {
                (is_number(text) || names.lexicon.vocabulary.knows_text(text), Role::Value)
            }
            // Only a level would be the worse for a lost end.
            true if self.may_be_an_end => (names.is_level(row.name), Role::End),
            _ => return Ok(()),
        };
        let message = format!("{} has no heading, so {} would be lost", self.name(), quoted(text));
        let cure = format!("add a header, or name it as in {} {}", flag.flag(), self.flag_name);
        if is_lost { Err(self.doubt(message, text, &cure)) } else { Ok(()) }
    }

    /// Refuses a day or an offset from UTC that changes, beside times that have none.
    fn watch_days(&mut self, text: &str, context: &Context) -> RecordResult {
        let is_day = || {
            (resembles_time(text) && is_date(text) && !text.contains(':'))
                || self.flag_name.eq_ignore_ascii_case("day")
        };
        let what = match context.clock.styles.first() {
            Some(Style::Clock) if is_day() => "day",
            Some(Style::LocalDate) if text.starts_with(['+', '-']) && text.contains(':') => {
                "offset"
            }
            _ => return Ok(()),
        };
        if self.is_first_day(text) {
            return Ok(());
        }
        let (own, time) = (&self.flag_name, &self.time_name);
        let both = if what == "day" { format!("{own}+{time}") } else { format!("{time}+{own}") };
        let cure = match what == "day" && !is_date(text) {
            true => self.days_as_sessions(),
            false => format!("add it with --time-column {}", argument(&both)),
        };
        Err(self.unread_change(what, text, &cure))
    }

    pub(super) fn is_first_day(&mut self, text: &str) -> bool {
        self.first_day.get_or_insert_with(|| text.to_owned()) == text
    }

    pub(super) fn days_as_sessions(&self) -> String {
        format!("take each day as a session with --session-column {}", argument(&self.flag_name))
    }

    pub(super) fn unread_change(&self, what: &str, text: &str, cure: &str) -> RecordError {
        let name = quoted(&self.name());
        let message =
            format!("the {what} under {name} changes, but is not read as part of the time");
        self.doubt(message, text, cure)
    }

    /// Takes a sample of a sensor that has this column.
    pub(super) fn note_sample(&mut self, text: &str, context: &mut Context) {
        if !self.had_off && context.settings.rows.is_none() {
            self.had_off = Switch::of(text).is_some_and(Switch::ends);
            if !self.had_off && self.times_on < 2 && !context.names.is_level(&self.heading) {
                self.times_on += 1;
            }
        }
    }

    /// Takes a cell that only its heading calls an action, and that no loaded file plays. A column
    /// `action` as often holds the events, or their starts and stops.
    pub(super) fn check_action(
        &mut self,
        text: &str,
        has_events: bool,
        context: &Context,
    ) -> RecordResult {
        let is_event = || context.names.matters(text) && spelling::observed_action(text).is_none();
        self.watch_pairs("", text)?;
        let (what, role) = match Switch::of_word(text) {
            _ if !self.heading.eq_ignore_ascii_case("action") => return self.watch_switches(text),
            Some(_) => ("says on or off", Role::Value),
            None if !has_events && is_event() => ("is an event", Role::Event),
            None => return Ok(()),
        };
        let (cell, heading, column) =
            (quoted(text), quoted(&self.heading), argument(&self.flag_name));
        let message = format!("{cell} under {heading} {what}, but is read as what the dog played");
        let hint = format!("add {} {column}, or else --action-column {column}", role.flag());
        Err(RecordError::doubt(message, text, hint))
    }

    /// Takes a cell of a table with a column for each sensor, where this column is none of them.
    pub(super) fn pass_over(&mut self, text: &str, context: &mut Context) -> RecordResult {
        let is_read = self.kind == Heading::Other && !self.had_others && !text.is_empty();
        self.watch_days(text, context)?;
        let is_watched = is_read && !context.drops(&self.heading, None, true);
        if is_watched { self.watch_switches(text) } else { Ok(()) }
    }

    /// An on-word changes nothing, but a row that says off must not be read as an event.
    fn watch_switches(&mut self, text: &str) -> RecordResult {
        let word = text.starts_with(char::is_alphabetic).then(|| Switch::of_word(text)).flatten();
        match word.or_else(|| Switch::of(text).filter(|_| self.may_switch)) {
            Some(switch) => {
                self.had_on |= switch.begins();
                self.had_off |= switch.ends();
                self.switches = self.switches.saturating_add(1);
            }
            None => self.had_others = true,
        }
        let has_both = self.had_on && self.had_off;
        let is_certain = match (word, self.kind) {
            // A note may happen to be `no`, and an action `STOP`.
            (Some(_), Heading::Unused | Heading::Action) => has_both && !self.had_others,
            (Some(_), _) => has_both || self.is_misread(),
            (None, _) => has_both && !self.had_others && self.switches >= BITS_ENOUGH,
        };
        if is_certain { Err(self.unread_switches(text)) } else { Ok(()) }
    }

    /// Ones, zeros and loose words are as often data. They are a doubt if some name has had nothing
    /// else, and has gone on and then off.
    fn watch_pairs(&mut self, name: &str, text: &str) -> RecordResult {
        if self.cells_watched == CELLS_WATCHED {
            return Ok(());
        }
        self.cells_watched += 1;
        let is_bit = self.is_lone_field && is_number(text);
        let switch = loose_word(text).or(is_bit.then_some(text)).and_then(Switch::of);
        if is_bit && switch.is_none() {
            (self.pairs, self.cells_watched) = (HashMap::default(), CELLS_WATCHED);
        } else if switch != Some(Switch::Off) || self.pairs.contains_key(&key_of(name)) {
            let state = self.pairs.entry(key_of(name)).or_insert(switch);
            *state = state.zip(switch).map(|(old, new)| if old.ends() { old } else { new });
        }
        if self.cells_watched == CELLS_WATCHED { self.check_pairs() } else { Ok(()) }
    }

    fn check_pairs(&self) -> RecordResult {
        let has_a_pair = self.pairs.values().any(|&state| state == Some(Switch::Off));
        if has_a_pair { Err(self.unread_switches("")) } else { Ok(()) }
    }

    fn is_misread(&self) -> bool {
        let matters = if self.is_among_sensors { self.had_on } else { self.had_off };
        matters && !self.had_others && !matches!(self.kind, Heading::Unused | Heading::Action)
    }

    /// Refuses a column that had nothing but ones and zeros, though too few to be sure sooner.
    pub(super) fn check_end(&self) -> RecordResult {
        if self.times_on > 1 && !self.had_off {
            let message = format!("{} is on in several rows, and never off", quoted(&self.name()));
            let hint =
                "if each is an event, add --rows events; if they are one, add --rows samples";
            return Err(RecordError::doubt(message, "", hint));
        }
        if self.is_misread() { Err(self.unread_switches("")) } else { self.check_pairs() }
    }

    fn unread_switches(&self, culprit: &str) -> RecordError {
        let name = quoted(&self.name());
        if self.is_among_sensors {
            let rule = argument(&format!("{}=PAT", self.heading));
            let cure = format!("say which it stands for with --map {rule}");
            return self.doubt(format!("{name} says on and off, but is no event"), culprit, &cure);
        }
        let message = format!("{name} says on and off, but every row would be read as an event");
        let column = argument(&self.flag_name);
        let can_be_kept =
            self.has_fields || event::truth(culprit).is_some() || self.kind == Heading::Action;
        let other =
            if can_be_kept { self.field_or_ignore() } else { format!("--ignore-column {column}") };
        let hint =
            format!("read it with --value-column {column}; if it says something else, add {other}");
        RecordError::doubt(message, culprit, hint)
    }

    pub(super) fn doubt(&self, message: String, culprit: &str, cure: &str) -> RecordError {
        let column = argument(&self.flag_name);
        let hint = format!("{cure}, or leave it out with --ignore-column {column}");
        RecordError::doubt(message, culprit, hint)
    }
}

/// `320 px` or a spreadsheet's `#DIV/0!`: a value that was meant to be read.
fn is_amount(text: &str) -> bool {
    let unit =
        text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '-'));
    let is_short = unit.trim().chars().count() <= 3 && !unit.contains(|c: char| c.is_ascii_digit());
    (text.starts_with(|c: char| c.is_ascii_digit())
        && !unit.is_empty()
        && is_short
        && !text.contains('-'))
        || (text.starts_with('#') && text.ends_with(['!', '?', '#']))
}
