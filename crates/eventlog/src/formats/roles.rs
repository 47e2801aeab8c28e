//! Which cell of a row is what. The keys of a JSON object are headings too, so both share it.

use kennel_ir::TimeUnit;

use super::heading::{self, Heading, Rank};
use super::named::{column_number, named_columns, not_plain, one_named, several_columns};
use super::time_column::{SECONDS, TimeColumn};
use crate::context::Context;
use crate::names::field_name;
use crate::options::{Role, RowKind, Settings, WantedColumn};
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::time::{Bare, Unit};

const NANOSECONDS: Bare = Bare::In(Unit::NANOSECOND);

/// What the headings are those of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Table,
    /// A table with no header, and the columns that its first row has shown.
    Headless {
        time: TimeColumn,
        event: usize,
    },
    /// An object may lack the keys that flags name, since another may have them.
    Object,
    /// An object that has the time of its message, and its event under this key.
    Message {
        event: usize,
    },
}

/// The columns that make a [`Row`](crate::row::Row).
#[derive(Clone, Debug, Default)]
pub(super) struct Roles {
    /// The role of each column, and whether a flag gave it.
    all: Vec<Option<(Role, bool)>>,
    /// What each heading says.
    pub(super) kinds: Vec<Heading>,
    pub(super) time: Option<TimeColumn>,
    /// The end or the duration.
    pub(super) length: Option<(Role, TimeColumn)>,
    pub(super) event: Option<usize>,
    pub(super) value: Option<usize>,
    pub(super) actions: Vec<usize>,
    pub(super) subjects: Vec<usize>,
    pub(super) session: Option<usize>,
    /// The columns that are sampled: those whose headings are events, in a table with no event
    /// column, or all those of a table of frames.
    pub(super) sensors: Vec<usize>,
    /// Each `--where`, with its column if there is one.
    pub(super) filters: Vec<(Option<usize>, WantedColumn)>,
    /// Another column that could have been the time, unless a flag chose.
    pub(super) alternative_time: Option<usize>,
}

impl Roles {
    /// The user's flags choose first, then the layout's, and then the headings.
    pub(super) fn find(headings: &[&str], shape: Shape, context: &Context) -> RecordResult<Self> {
        let settings = &context.settings;
        let kinds = headings.iter().map(|text| Heading::of(text)).collect();
        let mut roles = Self { all: vec![None; headings.len()], kinds, ..Self::default() };
        let (of_layout, of_user): (Vec<_>, Vec<_>) =
            settings.columns.iter().partition(|wanted| wanted.is_from_layout);
        for wanted in of_user.into_iter().chain(of_layout) {
            roles.give(headings, wanted, shape)?;
        }
        match shape {
            Shape::Headless { time, event } => {
                roles.set_time(roles.time.unwrap_or(time));
                roles.take(Role::Event, event);
            }
            Shape::Message { event } => {
                roles.time = None;
                roles.take(Role::Event, event);
            }
            _ if roles.time.is_none() => roles.find_time(headings)?,
            _ => {}
        }
        if settings.rows == Some(RowKind::Frames) {
            let has_none = roles.event.is_none() && roles.actions.is_empty();
            let is_coded =
                |at: usize| has_none && roles.is_free(at) && roles.kinds[at] != Heading::Unused;
            let has_names = |at| matches!(roles.of(at), Some(Role::Event | Role::Action));
            roles.sensors =
                (0..headings.len()).filter(|&at| is_coded(at) || has_names(at)).collect();
            (roles.event, roles.actions) = Default::default();
        } else {
            roles.find_names(headings, shape, context)?;
        }
        for &at in &roles.sensors {
            roles.all[at].get_or_insert((Role::Event, false));
        }
        if settings.ignores_the_rest() {
            roles.all.iter_mut().for_each(|role| _ = role.get_or_insert((Role::Ignore, true)));
            roles.alternative_time = None;
        } else {
            roles.find_others(headings, context)?;
        }
        if let Some((_, length)) = &mut roles.length
            && let Some(time) = roles.time
        {
            length.date = time.date.or(time.rest.map(|_| time.index));
            length.bare = if length.bare == Bare::Unknown { time.bare } else { length.bare };
        }
        Ok(roles)
    }

    /// The role of a column.
    pub(super) fn of(&self, index: usize) -> Option<Role> {
        self.all.get(index).copied().flatten().map(|(role, _)| role)
    }

    /// Whether a flag gave a column its role.
    pub(super) fn is_named(&self, index: usize) -> bool {
        matches!(self.all.get(index), Some(Some((_, true))))
    }

    fn is(&self, index: usize, role: Role) -> bool {
        self.of(index) == Some(role)
    }

    fn is_free(&self, index: usize) -> bool {
        self.of(index).is_none()
    }

    /// Gives the role to the columns that a flag names.
    fn give(&mut self, headings: &[&str], wanted: &WantedColumn, shape: Shape) -> RecordResult {
        let WantedColumn { role, ref name, is_from_layout, .. } = *wanted;
        let mut found = named_columns(headings, name);
        if role == Role::Time
            && found.is_empty()
            && let Some((first, rest)) = name.split_once('+')
        {
            let (first, rest) =
                (one_named(headings, role, first)?, one_named(headings, role, rest)?);
            // Without units in the headings, they are seconds and nanoseconds, as ROS writes them.
            let [own, other] = [first, rest].map(|at| heading::bare_under(headings[at]));
            let unit = if let Bare::In(unit) = other { unit } else { Unit::NANOSECOND };
            self.set_time(TimeColumn { rest: Some((rest, unit)), ..TimeColumn::at(first, own) });
            return Ok(());
        }
        let takes_several = matches!(role, Role::Subject | Role::Ignore | Role::Field);
        if is_from_layout && !takes_several {
            // A study's own variables stand before the tool's columns, and may have their names.
            found.drain(..found.len().saturating_sub(1));
        }
        let is_optional = (is_from_layout && matches!(role, Role::Subject | Role::Session))
            || (role == Role::Ignore && (name == "*" || column_number(name).is_some()))
            || (matches!(shape, Shape::Object | Shape::Message { .. }) && role != Role::Time);
        if (found.is_empty() && !is_optional) || (found.len() > 1 && !takes_several) {
            one_named(headings, role, name)?;
        }
        let is_the_users = |(at, other): &(Option<usize>, WantedColumn)| {
            !other.is_from_layout && at.as_ref() == found.first()
        };
        if role == Role::Where && !(is_from_layout && self.filters.iter().any(is_the_users)) {
            self.filters.push((found.first().copied(), wanted.clone()));
        }
        for at in found.into_iter().filter(|_| name != "*") {
            let is_taken = self.of(at).is_some_and(|other| other != Role::Where);
            if !(is_taken && (is_from_layout || role == Role::Where)) {
                self.assign(role, at, headings[at]);
                self.all[at] = Some((role, true));
            }
        }
        let is_date = |&at: &usize| self.is_free(at) && self.kinds[at] == Heading::Date;
        if role == Role::Time
            && let Some(time) = self.time
            && let Some(date) = (0..headings.len()).find(is_date).filter(|_| !is_from_layout)
        {
            self.set_time(TimeColumn { date: Some(date), ..time });
        }
        Ok(())
    }

    /// Gives the role to a column that its heading or its place has shown.
    pub(super) fn take(&mut self, role: Role, at: usize) {
        if self.all[at].is_none_or(|(role, _)| role == Role::Where) {
            self.assign(role, at, "");
            self.all[at] = Some((role, false));
        }
    }

    fn assign(&mut self, role: Role, at: usize, heading: &str) {
        let column = TimeColumn::at(at, heading::bare_under(heading));
        match role {
            Role::Time => self.time = Some(column),
            Role::End | Role::Duration => self.length = Some((role, column)),
            Role::Event => self.event = Some(at),
            Role::Value => self.value = Some(at),
            Role::Action => self.actions.push(at),
            Role::Subject => self.subjects.push(at),
            Role::Session => self.session = Some(at),
            Role::Field | Role::Ignore | Role::Where => {}
        }
    }

    fn set_time(&mut self, time: TimeColumn) {
        for at in [time.date, Some(time.index), time.rest.map(|(at, _)| at)].into_iter().flatten() {
            self.all[at].get_or_insert((Role::Time, false));
        }
        self.time = Some(time);
    }

    /// The one column without a role that `fits`, if there is any.
    fn only(
        &self,
        headings: &[&str],
        role: Role,
        fits: impl Fn(usize) -> bool,
    ) -> RecordResult<Option<usize>> {
        let is_open = |at: usize| self.is_free(at) || self.is(at, Role::Where);
        match Vec::from_iter((0..headings.len()).filter(|&at| is_open(at) && fits(at)))[..] {
            [] => Ok(None),
            [at] => Ok(Some(at)),
            ref several => Err(several_columns(headings, role, several)),
        }
    }

    fn find_time(&mut self, headings: &[&str]) -> RecordResult {
        let rank = |at: usize| match self.kinds[at] {
            Heading::Time(rank, _) if self.is_free(at) => Some(rank),
            _ => None,
        };
        let date =
            (0..headings.len()).find(|&at| self.kinds[at] == Heading::Date && self.is_free(at));
        let best = (0..headings.len()).filter_map(rank).min();
        let best = best.filter(|&best| best <= Rank::Suffixed || date.is_none());
        let is_time =
            |at| if best.is_some() { rank(at) == best } else { self.kinds[at] == Heading::Date };
        let found = self.only(headings, Role::Time, is_time);
        let found = found.and_then(|at| at.ok_or_else(|| not_plain(headings, Role::Time)));
        let index = found.map_err(|fault| {
            let is_the_rest =
                |&at: &usize| match [at - 1, at].map(|at| heading::bare_under(headings[at])) {
                    [Bare::In(first), Bare::In(rest)] => first.seconds() > rest.seconds(),
                    [_, rest] => rest == NANOSECONDS,
                };
            (1..headings.len()).rfind(is_the_rest).into_iter().fold(fault, |fault, at| {
                let both = argument(&format!("{}+{}", headings[at - 1], headings[at]));
                fault.hint(format!(
                    "name it with --time-column, or add two up: --time-column {both}"
                ))
            })
        })?;
        let is_alternative =
            |&at: &usize| at != index && rank(at).is_some_and(|rank| rank <= Rank::Plain);
        self.alternative_time = (0..headings.len()).find(is_alternative);
        let (date, bare) =
            (date.filter(|&date| date != index), heading::bare_under(headings[index]));
        self.set_time(TimeColumn { date, ..TimeColumn::at(index, bare) });
        Ok(())
    }

    /// Finds the columns of the event and of the action, or else those of the sensors.
    fn find_names(&mut self, headings: &[&str], shape: Shape, context: &Context) -> RecordResult {
        let is_missing = |role| context.settings.wanted(role).any(|wanted| !wanted.is_from_layout);
        for (role, kind) in [(Role::Event, Heading::Event), (Role::Action, Heading::Action)] {
            let is_settled = (0..headings.len()).any(|at| self.is(at, role))
                || is_missing(role)
                || (context.settings.ignores_the_rest() && self.event.is_some());
            if !is_settled
                && let Some(at) = self.only(headings, role, |at| self.kinds[at] == kind)?
            {
                self.take(role, at);
            }
        }
        if self.event.is_none() {
            let is_sensor =
                |&at: &usize| self.is_free(at) && context.names.is_expected(headings[at]);
            self.sensors = (0..headings.len()).filter(is_sensor).collect();
            let is_observation = !self.actions.is_empty() && shape == Shape::Object;
            if let Some(wanted) =
                context.settings.wanted(Role::Event).next().filter(|_| !is_observation)
            {
                one_named(headings, Role::Event, &wanted.name)?;
            }
            if self.actions.is_empty() && self.sensors.is_empty() {
                return Err(not_plain(headings, Role::Event));
            }
        }
        Ok(())
    }

    /// Finds the roles that go with a name, and refuses the columns that would be misread.
    fn find_others(&mut self, headings: &[&str], context: &Context) -> RecordResult {
        let Context { settings, names, .. } = context;
        let field = |at: usize| field_name(heading::field_name(headings[at]));
        let is_guarded = |at: usize| names.lexicon.guarded_fields.contains(&field(at).as_str());
        if self.sensors.is_empty() {
            // `Status` says more than a `value` beside it.
            let values = (0..headings.len())
                .filter(|&at| self.kinds[at] == Heading::Value && self.is_free(at));
            let value = values.min_by_key(|&at| headings[at].eq_ignore_ascii_case("value"));
            if let Some(at) = value.filter(|_| self.value.is_none()) {
                self.take(Role::Value, at);
            }
            for (role, kind) in [(Role::End, Heading::End), (Role::Duration, Heading::Duration)] {
                if self.length.is_none()
                    && self.time.is_some()
                    && let Some(at) =
                        self.only(headings, role, |at| self.kinds[at] == kind && !is_guarded(at))?
                {
                    self.assign(role, at, headings[at]);
                    self.all[at] = Some((role, false));
                }
            }
        }
        let free = Vec::from_iter((0..headings.len()).filter(|&at| self.is_free(at)));
        self.alternative_time = self.alternative_time.filter(|at| free.contains(at));
        for at in free {
            match self.kinds[at] {
                // It may be a field as well.
                Heading::Subject => self.subjects.push(at),
                // Only sorting could blend sessions unnoticed.
                Heading::Session if settings.sort && self.session.is_none() => {
                    self.take(Role::Session, at)
                }
                _ => self.check_part_of_time(headings, at, settings)?,
            }
        }
        Ok(())
    }

    /// Refuses a column that looks like the minutes or the nanoseconds of a time in seconds.
    fn check_part_of_time(
        &self,
        headings: &[&str],
        at: usize,
        settings: &Settings,
    ) -> RecordResult {
        let Some(time @ TimeColumn { rest: None, .. }) = self.time else { return Ok(()) };
        let is_in_seconds = time.bare == SECONDS || settings.clock.unit == Some(TimeUnit::Second);
        let (unit, [first, rest]) = match self.kinds[at] {
            Heading::Time(_, NANOSECONDS) if is_in_seconds => ("nanoseconds", [time.index, at]),
            Heading::Time(_, Bare::In(Unit::Minute)) if is_in_seconds && at + 1 == time.index => {
                ("minutes", [at, time.index])
            }
            _ => return Ok(()),
        };
        let message =
            format!("the {unit} under {} are not added to the time", quoted(headings[at]));
        let both = argument(&format!("{}+{}", headings[first], headings[rest]));
        let hint = format!(
            "add them with --time-column {both}, or else --ignore-column {}",
            argument(headings[at])
        );
        Err(RecordError::doubt(message, headings[at], hint))
    }
}
