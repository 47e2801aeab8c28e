//! The flags for reading logs. The command line, scenarios, the packages and layouts all go through this table.

use jiff::fmt::temporal::DateTimeParser;
use kennel_text::Diagnostic;

use crate::options::{DateOrder, Role, RowKind, Settings, ShortTimes, WantedColumn, Wrap};
use crate::record_error::quoted;
use crate::rules::Rule;

/// One of the [`Options`](crate::Options), as a person gives it.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// Without the dashes: `time-unit`.
    pub name: &'static str,
    /// What help calls its value. None for a switch, which takes no value.
    pub value_name: Option<&'static str>,
    /// Its values, if it has only a few.
    pub choices: &'static [&'static str],
    /// Whether giving it again adds to it.
    pub repeats: bool,
    /// One line for `--help`.
    pub help: &'static str,
    effect: Effect,
}

#[derive(Clone, Copy, Debug)]
enum Effect {
    Switch(fn(&mut Settings)),
    /// Gets the value's place among the choices.
    Choice(fn(&mut Settings, usize)),
    Text(fn(&mut Settings, &str) -> Result<(), Diagnostic>),
    Column(Role),
}

pub(crate) const FLAGS: &[Flag] = &[
    Flag::new(
        "layout",
        "Read as this tool writes (boris, home-assistant, elan, observer, jwatcher, bids, solomon, audacity, none), or by a file of these flags",
        Effect::Text(|to, name| store(&mut to.layout, name.to_lowercase())),
    )
    .value("NAME|FILE"),
    Flag::new(
        "map",
        "Say what a recorder's name stands for (head=PAT, 'M007 OFF=BALL_LOST', 'twirl=play SPIN'), drop one (T004=), or name a file of such lines",
        Effect::Text(|to, rule| {
            to.rules.push(Rule { is_from_layout: to.is_reading_layout, ..rule.parse()? });
            Ok(())
        }),
    )
    .value("OLD=NEW|FILE")
    .repeated(),
    Flag::new(
        "only-mapped",
        "Drop the rows that no --map rule names",
        Effect::Switch(|to| to.only_mapped = true),
    ),
    Flag::new(
        "match-case",
        "Let --map rules tell capital letters from small ones",
        Effect::Switch(|to| to.match_case = true),
    ),
    Flag::column(
        "where",
        Role::Where,
        "Keep only the rows with this value in this column, such as one session's; != keeps the others",
    )
    .value("COLUMN=VALUE")
    .repeated(),
    Flag::new(
        "sheet",
        "The sheet of a workbook: its name, or its number from 1",
        Effect::Text(|to, name| store(&mut to.sheet, name.to_owned())),
    )
    .value("SHEET"),
    Flag::new(
        "topic",
        "Read only this topic of a bag; repeat for more",
        Effect::Text(|to, topic| {
            to.topics.push(topic.to_owned());
            Ok(())
        }),
    )
    .value("TOPIC")
    .repeated(),
    Flag::new(
        "skip-bad",
        "Skip the rows that cannot be read, and say how many",
        Effect::Switch(|to| to.skip_bad = true),
    ),
    Flag::new(
        "sort",
        "Put the events in order of time first, which holds them all in memory",
        Effect::Switch(|to| to.sort = true),
    ),
    Flag::new(
        "rows",
        "What a row is: an event, a sample of a sensor's state, or a video frame whose cells name what goes on",
        Effect::Choice(|to, at| {
            to.rows = Some([RowKind::Events, RowKind::Samples, RowKind::Frames][at]);
        }),
    )
    .one_of("KIND", &["events", "samples", "frames"]),
    Flag::column(
        "time-column",
        Role::Time,
        "The column or JSON key that holds the time: its name, its number from 1, or two as in sec+nanosec",
    ),
    Flag::column("event-column", Role::Event, "The column that holds the event"),
    Flag::column("value-column", Role::Value, "The column that says on or off, start or stop"),
    Flag::column("end-column", Role::End, "The column that holds the time at which a bout ends"),
    Flag::column("duration-column", Role::Duration, "The column that holds how long a bout lasts"),
    Flag::column("action-column", Role::Action, "A column that holds what the dog was seen to play")
        .repeated(),
    Flag::column(
        "subject-column",
        Role::Subject,
        "A column that tells bouts of one name apart, such as who pressed",
    )
    .repeated(),
    Flag::column("session-column", Role::Session, "The column that tells a file's sessions apart"),
    Flag::column("field-column", Role::Field, "A column of numbers that is a field of the event")
        .repeated(),
    Flag::column(
        "ignore-column",
        Role::Ignore,
        "A column that is not to be read; * is every column that no flag names",
    )
    .repeated(),
    Flag::new(
        "start",
        "The moment that is tick 0: the first row, or a time such as 14:00:00",
        Effect::Text(|to, time| store(&mut to.start, time.to_owned())),
    )
    .value("first|TIME"),
    Flag::new(
        "time-unit",
        "The unit of times that are bare numbers, Unix times too: tick, s, ms, us or ns",
        Effect::Text(|to, unit| store(&mut to.time_unit, unit.parse().map_err(wrong)?)),
    )
    .value("UNIT"),
    Flag::new(
        "time-format",
        "What the two numbers of a time such as 14:30 count",
        Effect::Choice(|to, at| {
            to.short_times = Some([ShortTimes::MinutesSeconds, ShortTimes::HoursMinutes][at]);
        }),
    )
    .one_of("FORMAT", &["mm:ss", "hh:mm"]),
    Flag::new(
        "time-wrap",
        "After how long the clock starts again: a stopwatch's hour, a dial's 12 hours, or at midnight",
        Effect::Choice(|to, at| {
            to.wrap = Some([1, 12, 24].get(at).map_or(Wrap::Never, |&hours| Wrap::AfterHours(hours)));
        }),
    )
    .one_of("AFTER", &["1h", "12h", "24h", "never"]),
    Flag::new(
        "time-zone",
        "The zone of dates that have no offset, such as Europe/Berlin or +09:00",
        Effect::Text(|to, zone| {
            store(&mut to.time_zone, DateTimeParser::new().parse_time_zone(zone).map_err(wrong)?)
        }),
    )
    .value("ZONE"),
    Flag::new(
        "date-order",
        "The order of day, month and year in dates such as 01/02/2024",
        Effect::Choice(|to, at| {
            to.date_order = Some([DateOrder::Day, DateOrder::Month, DateOrder::Year][at]);
        }),
    )
    .one_of("ORDER", &["dmy", "mdy", "ymd"]),
    Flag::new(
        "decimal-mark",
        "The mark for decimals in numbers such as 1,200, and in times such as 10:00:00,923",
        Effect::Choice(|to, at| to.decimal_mark = Some(['.', ','][at])),
    )
    .one_of("MARK", &["point", "comma"]),
];

impl Flag {
    /// The flag of this name, which may have its dashes.
    pub fn named(name: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name == name.strip_prefix("--").unwrap_or(name))
    }

    pub(crate) fn apply(&self, settings: &mut Settings, value: &str) -> Result<(), Diagnostic> {
        let value = value.trim();
        match self.effect {
            Effect::Switch(apply) => apply(settings),
            Effect::Text(apply) => apply(settings, value)?,
            Effect::Choice(apply) => {
                let (typed, choices) = (quoted(value), self.choices.join(", "));
                let place = self.choices.iter().position(|&word| word == value);
                apply(
                    settings,
                    place.ok_or_else(|| wrong(format!("{typed} is not one of {choices}")))?,
                );
            }
            Effect::Column(role) => self.add_column(settings, role, value)?,
        }
        Ok(())
    }

    fn add_column(
        &self,
        settings: &mut Settings,
        role: Role,
        text: &str,
    ) -> Result<(), Diagnostic> {
        let (mut name, mut filter) = (text, None);
        if role == Role::Where {
            let sides = text.split_once('=').filter(|(column, _)| !column.is_empty());
            let (column, value) =
                sides.ok_or_else(|| wrong("expected COLUMN=VALUE, as in Subject=rex"))?;
            name = column.trim_end_matches('!').trim();
            filter = Some((value.trim().to_owned(), !column.ends_with('!')));
        }
        let is_length = |role| matches!(role, Role::End | Role::Duration);
        let is_replaced = |other: Role| other == role || (is_length(other) && is_length(role));
        settings.columns.retain(|other| self.repeats || !is_replaced(other.role));
        let (name, is_from_layout) = (name.to_owned(), settings.is_reading_layout);
        settings.columns.push(WantedColumn { role, name, is_from_layout, filter });
        Ok(())
    }

    const fn new(name: &'static str, help: &'static str, effect: Effect) -> Self {
        Self { name, value_name: None, choices: &[], repeats: false, help, effect }
    }

    const fn column(name: &'static str, role: Role, help: &'static str) -> Self {
        Self::new(name, help, Effect::Column(role)).value("COLUMN")
    }

    const fn value(self, name: &'static str) -> Self {
        Self { value_name: Some(name), ..self }
    }

    const fn one_of(self, name: &'static str, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self.value(name) }
    }

    const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }
}

fn store<T>(field: &mut Option<T>, value: T) -> Result<(), Diagnostic> {
    *field = Some(value);
    Ok(())
}

fn wrong(error: impl ToString) -> Diagnostic {
    Diagnostic::error(error.to_string())
}
