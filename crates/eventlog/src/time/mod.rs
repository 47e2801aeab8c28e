//! The times of a log, from text to ticks.

mod amount;
mod clock;
mod date;
mod midnight;
mod style;
mod unit;

use jiff::{Timestamp, ZonedDateTime};
use kennel_ir::Tick;

pub(crate) use clock::Clock;
pub(crate) use style::Style;
pub(crate) use unit::{Bare, Unit};

/// When a record says that it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Time {
    /// Since the start of the log.
    Elapsed(Tick),
    Date(Timestamp),
}

impl Time {
    /// Its tick, if tick 0 begins at `origin`. None if it is before that.
    pub(crate) fn tick(self, origin: Option<&ZonedDateTime>) -> Option<Tick> {
        match self {
            Self::Elapsed(tick) => Some(tick),
            Self::Date(date) => {
                let nanos = date.as_nanosecond() - origin?.timestamp().as_nanosecond();
                Tick::from_nanos(nanos.try_into().ok()?).ok()
            }
        }
    }

    /// Since the start of the log or since 1970, for comparisons that need not be exact.
    pub(crate) fn seconds(self) -> f64 {
        match self {
            Self::Elapsed(tick) => tick.0 as f64 * Unit::TICK.seconds(),
            Self::Date(date) => date.as_duration().as_secs_f64(),
        }
    }
}

/// Whether `text` could be meant as a time, well written or not.
pub(crate) fn resembles_time(text: &str) -> bool {
    let text = text.trim_start_matches(['[', '+', '-', '.']);
    (text.starts_with(|c: char| c.is_ascii_digit()) && !text.ends_with([',', ';', '|']))
        || (text.contains(':') && date::is_date(text))
}
