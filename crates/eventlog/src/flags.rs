//! Each option as a flag. The command line, scenarios and other front ends all go through this table.

use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use kennel_text::Diagnostic;

use crate::fault::quoted;
use crate::options::{DateOrder, DecimalMark, Options, ShortTimes};

/// One of the [`Options`], as a person gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    set: fn(&mut Options, &str) -> Result<(), Diagnostic>,
    /// One value for each time that the flag has to be given.
    get: fn(&Options) -> Vec<String>,
}

/// A flag that stores its text as it is.
macro_rules! column {
    ($name:literal, $field:ident, $help:literal) => {
        Flag {
            name: $name,
            value_name: Some("COLUMN"),
            choices: &[],
            repeats: false,
            help: $help,
            set: |options, text| store(&mut options.$field, text.to_owned()),
            get: |options| options.$field.iter().cloned().collect(),
        }
    };
}

macro_rules! switch {
    ($name:literal, $field:ident, $help:literal) => {
        Flag {
            name: $name,
            value_name: None,
            choices: &[],
            repeats: false,
            help: $help,
            set: |options, _| {
                options.$field = true;
                Ok(())
            },
            get: |options| options.$field.then(String::new).into_iter().collect(),
        }
    };
}

/// A flag with a word for each variant of an enum.
macro_rules! choice {
    ($name:literal, $value:literal, $field:ident, $help:literal, $($word:literal => $variant:path),*) => {
        Flag {
            name: $name,
            value_name: Some($value),
            choices: &[$($word),*],
            repeats: false,
            help: $help,
            set: |options, text| match text {
                $($word => store(&mut options.$field, $variant),)*
                _ => Err(wrong(format!("{} is not one of {}", quoted(text), [$($word),*].join(", ")))),
            },
            get: |options| {
                let word = |value| match value { $($variant => $word.to_owned()),* };
                options.$field.map(word).into_iter().collect()
            },
        }
    };
}

const FLAGS: &[Flag] = &[
    Flag {
        name: "time-unit",
        value_name: Some("UNIT"),
        choices: &[],
        repeats: false,
        help: "The unit of times that are bare numbers, Unix times too: tick, s, ms, us or ns",
        set: |options, text| store(&mut options.time_unit, text.parse().map_err(wrong)?),
        get: |options| options.time_unit.iter().map(ToString::to_string).collect(),
    },
    Flag {
        name: "time-zone",
        value_name: Some("ZONE"),
        choices: &[],
        repeats: false,
        help: "The zone of dates that have no offset, such as Europe/Berlin or +09:00",
        set: |options, text| {
            let zone = DateTimeParser::new().parse_time_zone(text).map_err(wrong)?;
            store(&mut options.time_zone, zone)
        },
        get: |options| {
            let zones = options.time_zone.iter();
            zones.filter_map(|it| DateTimePrinter::new().time_zone_to_string(it).ok()).collect()
        },
    },
    choice!(
        "date-order", "ORDER", date_order,
        "The order of day, month and year in dates such as 01/02/2024",
        "dmy" => DateOrder::DayFirst, "mdy" => DateOrder::MonthFirst, "ymd" => DateOrder::YearFirst
    ),
    choice!(
        "decimal-mark", "MARK", decimal_mark,
        "The mark for decimals in numbers such as 1,200",
        "point" => DecimalMark::Point, "comma" => DecimalMark::Comma
    ),
    choice!(
        "time-format", "FORMAT", short_times,
        "What the two numbers of a time such as 14:30 count",
        "mm:ss" => ShortTimes::MinutesSeconds, "hh:mm" => ShortTimes::HoursMinutes
    ),
    Flag {
        name: "start",
        value_name: Some("first|TIME"),
        choices: &[],
        repeats: false,
        help: "The moment that is tick 0: the first row, or a time such as 14:00:00",
        set: |options, text| store(&mut options.start, text.trim().to_owned()),
        get: |options| options.start.iter().cloned().collect(),
    },
    switch!("sort", sort, "Put the events in order of time first, which holds them all in memory"),
    Flag {
        name: "map",
        value_name: Some("OLD=NEW|FILE"),
        choices: &[],
        repeats: true,
        help: "Rename a recorder's event (head_touch=PAT, 'M007 OFF=BALL_LOST'), drop one (T004=), or name a file of such lines",
        set: |options, rule| options.renames.add(rule),
        get: |options| options.renames.rules().map(str::to_owned).collect(),
    },
    switch!("only-mapped", only_mapped, "Drop the rows that no --map rule names"),
    Flag {
        name: "where",
        value_name: Some("COLUMN=VALUE"),
        choices: &[],
        repeats: true,
        help: "Keep only the rows with this value in this column, such as one subject's",
        set: |options, text| {
            let sides = text.split_once('=').filter(|(column, _)| !column.trim().is_empty());
            let (column, value) =
                sides.ok_or_else(|| wrong("expected COLUMN=VALUE, as in Subject=rex"))?;
            options.filters.push((column.trim().to_owned(), value.trim().to_owned()));
            Ok(())
        },
        get: |options| {
            options.filters.iter().map(|(column, value)| format!("{column}={value}")).collect()
        },
    },
    switch!("skip-bad", skip_bad, "Skip the rows that cannot be read, and say how many"),
    Flag {
        name: "topic",
        value_name: Some("TOPIC"),
        choices: &[],
        repeats: true,
        help: "Read only this topic of an MCAP recording; repeat for more",
        set: |options, topic| {
            options.topics.push(topic.to_owned());
            Ok(())
        },
        get: |options| options.topics.clone(),
    },
    column!(
        "time-column",
        time_column,
        "The column or JSON key that holds the time: its name, its number from 1, or two as in sec+nanosec"
    ),
    column!(
        "event-column",
        event_column,
        "The column or JSON key that holds the event: its name, or its number from 1"
    ),
    column!("value-column", value_column, "The column that says on or off, start or stop"),
    column!("end-column", end_column, "The column that holds the time at which an interval ends"),
    column!("action-column", action_column, "The column that holds what the dog was seen to play"),
];

impl Flag {
    /// The flag of this name, which may have its dashes.
    pub fn named(name: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name == name.strip_prefix("--").unwrap_or(name))
    }
}

impl Options {
    /// Every flag, in the order of `--help`.
    pub const FLAGS: &[Flag] = FLAGS;

    /// Applies one flag. A switch ignores `value`, and `map` takes a rule. The error has no place.
    ///
    /// ```
    /// let mut options = kennel_eventlog::Options::default();
    /// options.set("map", "head_touch=PAT")?;
    /// options.set("--sort", "")?;
    /// assert_eq!(options.flags(), [("sort", None), ("map", Some("head_touch=PAT".to_owned()))]);
    /// # Ok::<(), kennel_text::Diagnostic>(())
    /// ```
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), Diagnostic> {
        let unknown = || wrong(format!("{} is not an option for logs", quoted(flag)));
        (Flag::named(flag).ok_or_else(unknown)?.set)(self, value)
    }

    /// The names and values that [`set`](Self::set) turns back into these options. A switch has no
    /// value, and a file of rules comes as its rules.
    pub fn flags(&self) -> Vec<(&'static str, Option<String>)> {
        let given = |flag: &'static Flag| {
            (flag.get)(self).into_iter().map(|value| (flag.name, flag.value_name.map(|_| value)))
        };
        FLAGS.iter().flat_map(given).collect()
    }
}

fn store<T>(field: &mut Option<T>, value: T) -> Result<(), Diagnostic> {
    *field = Some(value);
    Ok(())
}

fn wrong(error: impl ToString) -> Diagnostic {
    Diagnostic::error(error.to_string())
}
