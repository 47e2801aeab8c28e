//! The times of a log, from text to ticks.

mod amount;
mod clock;
mod date;
mod midnight;
mod moment;
mod origin;
mod style;
mod unit;

pub(crate) use clock::{Clock, stamped_zero};
pub(crate) use date::resembles_time;
pub(crate) use moment::{Moment, Time};
pub(crate) use origin::Origin;
pub(crate) use style::Style;
pub(crate) use unit::{Bare, Unit};
