//! The times of a log, from text to nanoseconds.

mod amount;
mod clock;
mod date;
mod laps;
mod moment;
mod style;
mod unit;

pub(crate) use clock::{Clock, UnitConflict, stamped_zero};
pub(crate) use date::{is_date, resembles_time};
pub(crate) use moment::{DAY, HOUR, Moment, SECOND, Time};
pub(crate) use style::Style;
pub(crate) use unit::{Bare, Unit};
