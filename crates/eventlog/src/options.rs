use jiff::tz::TimeZone;
use kennel_ir::{TimeUnit, TouchLimits, Trigger};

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
    /// What the loaded files wait for. Any other name outside the vocabulary gets a warning.
    pub known: Vec<Trigger>,
    /// How raw `TOUCH ms=N` presses are classified.
    pub touch: TouchLimits,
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
