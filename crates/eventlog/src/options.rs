use jiff::tz::TimeZone;
use kennel_ir::{EventName, TimeUnit, TouchLimits, Trigger};

use crate::renames::Renames;

/// What a log cannot say about itself.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The unit of every bare number. Without it, a whole number is a tick.
    pub time_unit: Option<TimeUnit>,
    /// The zone of dates that have no offset. Without it, their clock never changes.
    pub time_zone: Option<TimeZone>,
    /// How to read a date such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
    /// How to read a number such as `1,200`.
    pub decimal_mark: Option<DecimalMark>,
    /// Whether to order the events by time, which holds them all in memory.
    pub sort: bool,
    /// A recorder's names for events.
    pub renames: Renames,
    /// The MCAP topics to read. With none, all that hold events are read.
    pub topics: Vec<String>,
    /// The column or JSON key of the time: its name, or a column's number from 1.
    pub time_column: Option<String>,
    /// The column or JSON key of the event: its name, or a column's number from 1.
    pub event_column: Option<String>,
    /// The column or JSON key that says whether a row's sensor is on or off.
    pub value_column: Option<String>,
    /// The column or JSON key of the time at which a row's interval ends.
    pub end_column: Option<String>,
    /// The column or JSON key of what the dog was seen to play.
    pub action_column: Option<String>,
    /// Columns and values. A row is kept if it has one of the values in each of the columns.
    pub filters: Vec<(String, String)>,
    /// Whether to drop the rows that no rename names.
    pub only_mapped: bool,
    /// Whether to skip and count the rows that cannot be read.
    pub skip_bad: bool,
    /// The moment that is tick 0: `first`, or a time as a log would write it.
    pub start: Option<String>,
    /// How to read a time such as `14:30`.
    pub short_times: Option<ShortTimes>,
    /// Whether to keep observations, for [`Log::take_observations`](crate::Log::take_observations).
    pub observations: bool,
    /// A pet's own levels: pairs of events, each of which ends the other.
    pub opposites: Vec<(EventName, EventName)>,
    /// What the loaded files wait for. Any other name outside the vocabulary gets a warning.
    pub known: Vec<Trigger>,
    /// The gauges that the loaded files' guards read. A field of such a name gets a warning.
    pub guarded_gauges: Vec<&'static str>,
    /// How raw `TOUCH ms=N` presses are classified.
    pub touch: TouchLimits,
}

/// What the two numbers of a time such as `14:30` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortTimes {
    /// As a stopwatch shows them.
    MinutesSeconds,
    /// As a wall clock does.
    HoursMinutes,
}

/// Which comes first in a date that does not show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/12/2024`
    DayFirst,
    /// `12/31/2024`
    MonthFirst,
    /// `24/12/31`
    YearFirst,
}

/// What sets off the decimals of a number. The other mark sets off thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}
