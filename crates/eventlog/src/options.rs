use jiff::tz::TimeZone;
use kennel_ir::{TimeUnit, TouchLimits, Trigger};

use crate::Renames;

/// What a log cannot say about itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The unit of every bare number. Without it, a whole number is a tick.
    pub time_unit: Option<TimeUnit>,
    /// The zone of dates that have no offset. Without it, their clock never changes.
    pub time_zone: Option<TimeZone>,
    /// How to read a date such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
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

/// Which comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// `31/12/2024`
    DayFirst,
    /// `12/31/2024`
    MonthFirst,
}
