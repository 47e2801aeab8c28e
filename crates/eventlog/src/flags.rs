//! The flags for reading logs. The command line, scenarios, the packages and layouts all go through this table.

use jiff::fmt::temporal::DateTimeParser;
use kennel_text::{Diagnostic, joined};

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
}

/// [`Settings::apply`] says what each does.
pub(crate) const FLAGS: &[Flag] = &[
    Flag::new(
        "layout",
        "NAME|FILE",
        "Read as this tool writes (boris, home-assistant, elan, observer, jwatcher, bids, solomon, audacity, none), or by a file of these flags",
    ),
    Flag::new(
        "map",
        "OLD=NEW|FILE",
        "Say what a recorder's name stands for (head=PAT, 'M007 OFF=BALL_LOST', 'twirl=play SPIN'), drop one (T004=), or name a file of such lines",
    )
    .repeated(),
    Flag::switch("only-mapped", "Drop the rows that no --map rule names"),
    Flag::switch("match-case", "Let --map rules tell capital letters from small ones"),
    Flag::new(
        "where",
        "COLUMN=VALUE",
        "Keep only the rows with this value in this column, such as one session's; != keeps the others",
    )
    .repeated(),
    Flag::new("sheet", "SHEET", "The sheet of a workbook: its name, or its number from 1"),
    Flag::new("topic", "TOPIC", "Read only this topic of a bag; repeat for more").repeated(),
    Flag::switch("skip-bad", "Skip the rows that cannot be read, and say how many"),
    Flag::switch("sort", "Put the events in order of time first, which holds them all in memory"),
    Flag::new(
        "rows",
        "KIND",
        "What a row is: an event, a sample of a sensor's state, or a video frame whose cells name what goes on",
    )
    .one_of(&["events", "samples", "frames"]),
    Flag::column(
        "time-column",
        "The column or JSON key that holds the time: its name, its number from 1, or two as in sec+nanosec",
    ),
    Flag::column("event-column", "The column that holds the event"),
    Flag::column("value-column", "The column that says on or off, start or stop"),
    Flag::column("end-column", "The column that holds the time at which a bout ends"),
    Flag::column("duration-column", "The column that holds how long a bout lasts"),
    Flag::column("action-column", "A column that holds what the dog was seen to play").repeated(),
    Flag::column(
        "subject-column",
        "A column that tells bouts of one name apart, such as who pressed",
    )
    .repeated(),
    Flag::column("session-column", "The column that tells a file's sessions apart"),
    Flag::column("field-column", "A column of numbers that is a field of the event").repeated(),
    Flag::column(
        "ignore-column",
        "A column that is not to be read; * is every column that no flag names",
    )
    .repeated(),
    Flag::new(
        "start",
        "first|TIME",
        "The moment that is tick 0: the first row, or a time such as 14:00:00",
    ),
    Flag::new(
        "time-unit",
        "UNIT",
        "The unit of times that are bare numbers, Unix times too: tick, s, ms, us or ns",
    ),
    Flag::new("time-format", "FORMAT", "What the two numbers of a time such as 14:30 count")
        .one_of(&["mm:ss", "hh:mm"]),
    Flag::new(
        "time-wrap",
        "AFTER",
        "After how long the clock starts again: a stopwatch's hour, a dial's 12 hours, or at midnight",
    )
    .one_of(&["1h", "12h", "24h", "never"]),
    Flag::new(
        "time-zone",
        "ZONE",
        "The zone of dates that have no offset, such as Europe/Berlin or +09:00",
    ),
    Flag::new(
        "date-order",
        "ORDER",
        "The order of day, month and year in dates such as 01/02/2024",
    )
    .one_of(&["dmy", "mdy", "ymd"]),
    Flag::new(
        "decimal-mark",
        "MARK",
        "The mark for decimals in numbers such as 1,200, and in times such as 10:00:00,923",
    )
    .one_of(&["point", "comma"]),
];

impl Flag {
    /// The flag of this name, which may have its dashes.
    pub fn named(name: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name == name.strip_prefix("--").unwrap_or(name))
    }

    /// What `value` stands for. The `meanings` are in the order of the choices.
    fn meaning<T: Copy>(&self, value: &str, meanings: &[T]) -> Result<T, Diagnostic> {
        match self.choices.iter().position(|&word| word == value) {
            Some(at) => Ok(meanings[at]),
            None => Err(wrong(format!("{} is not one of {}", quoted(value), joined(self.choices)))),
        }
    }

    const fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, value_name: None, choices: &[], repeats: false, help }
    }

    const fn new(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { value_name: Some(value_name), ..Self::switch(name, help) }
    }

    const fn column(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "COLUMN", help)
    }

    const fn one_of(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }

    const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }
}

impl Settings {
    pub(crate) fn apply(&mut self, flag: &Flag, value: &str) -> Result<(), Diagnostic> {
        use DateOrder::{Day, Month, Year};
        use RowKind::{Events, Frames, Samples};
        use Wrap::{AfterHours, Never};
        let (value, is_from_layout) = (value.trim(), self.is_reading_layout);
        match flag.name {
            "layout" => self.layout = Some(value.to_lowercase()),
            "map" => self.rules.push(Rule { is_from_layout, ..value.parse()? }),
            "only-mapped" => self.only_mapped = true,
            "match-case" => self.match_case = true,
            "sheet" => self.sheet = Some(value.to_owned()),
            "topic" => self.topics.push(value.to_owned()),
            "skip-bad" => self.skip_bad = true,
            "sort" => self.sort = true,
            "rows" => self.rows = Some(flag.meaning(value, &[Events, Samples, Frames])?),
            "start" => self.start = Some(value.to_owned()),
            "time-unit" => self.clock.unit = Some(value.parse().map_err(wrong)?),
            "time-format" => {
                let formats = [ShortTimes::MinutesSeconds, ShortTimes::HoursMinutes];
                self.clock.short_times = Some(flag.meaning(value, &formats)?);
            }
            "time-wrap" => {
                let wraps = [AfterHours(1), AfterHours(12), AfterHours(24), Never];
                self.clock.wrap = Some(flag.meaning(value, &wraps)?);
            }
            "time-zone" => {
                self.clock.zone = Some(DateTimeParser::new().parse_time_zone(value).map_err(wrong)?)
            }
            "date-order" => self.clock.date_order = Some(flag.meaning(value, &[Day, Month, Year])?),
            "decimal-mark" => self.decimal_mark = Some(flag.meaning(value, &['.', ','])?),
            _ => self.add_column(flag, value)?,
        }
        Ok(())
    }

    /// Applies a flag that is named after a [`Role`].
    fn add_column(&mut self, flag: &Flag, text: &str) -> Result<(), Diagnostic> {
        let role: Role = flag.name.trim_end_matches("-column").parse().map_err(wrong)?;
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
        self.columns.retain(|other| flag.repeats || !is_replaced(other.role));
        let (name, is_from_layout) = (name.to_owned(), self.is_reading_layout);
        self.columns.push(WantedColumn { role, name, is_from_layout, filter });
        Ok(())
    }
}

fn wrong(error: impl ToString) -> Diagnostic {
    Diagnostic::error(error.to_string())
}
