//! The times of a log, from text to ticks.

use jiff::{Timestamp, ZonedDateTime};
use kennel_ir::{Tick, TimeError, TimeUnit};

use crate::Options;
use crate::fault::{Fault, quoted};

/// When a record says that it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Time {
    /// Since the start of the log.
    Elapsed(Tick),
    #[expect(dead_code)]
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
}

/// Reads the times of one input.
pub(crate) struct Clock {
    unit: Option<TimeUnit>,
}

impl Clock {
    pub(crate) fn new(options: &Options) -> Self {
        Self { unit: options.time_unit }
    }

    pub(crate) fn read(&mut self, text: &str) -> Result<Time, Fault> {
        let tick = Tick::parse_nanos(text, self.unit).and_then(Tick::from_nanos);
        tick.map(Time::Elapsed).map_err(|error| match error {
            TimeError::BareDecimal => Fault::error(format!("{} has no unit", quoted(text)), text)
                .hint("give every bare number a unit with --time-unit tick|s|ms|us|ns"),
            _ => Fault::error(format!("{} is not a time", quoted(text)), text)
                .hint(error.to_string()),
        })
    }

    /// Whether a whole number stands for that very tick.
    pub(crate) fn counts_ticks(&self) -> bool {
        self.unit.is_none_or(|unit| unit == TimeUnit::Tick)
    }

    /// A time of this input as a date, if it is one.
    pub(crate) fn date(&self, time: Time) -> Option<ZonedDateTime> {
        match time {
            Time::Elapsed(_) => None,
            Time::Date(date) => Some(date.to_zoned_datetime(jiff::tz::TimeZone::UTC)),
        }
    }
}
