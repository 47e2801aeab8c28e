//! Which moment of a log is tick 0.

use jiff::{SignedDuration, ZonedDateTime};
use kennel_ir::Tick;

use super::moment::{Moment, Time};

#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// For times that are dates.
    pub(crate) date: Option<ZonedDateTime>,
    /// For those that are not.
    pub(crate) elapsed: Moment,
}

impl Origin {
    /// The origin for `--start TIME`. `date` is that time in its zone, and `first` the logs' earliest.
    pub(crate) fn at(
        start: Time,
        date: Option<ZonedDateTime>,
        first: Option<ZonedDateTime>,
        has_clock_times: bool,
    ) -> Self {
        let midnight = |date: &ZonedDateTime| date.start_of_day().ok();
        match start {
            // Beside dates, a time by itself is on the day of the first.
            Time::Elapsed(elapsed) => {
                let time = SignedDuration::from_nanos(elapsed.nanos().min(i64::MAX as u128) as i64);
                let on_the_clock = |day: ZonedDateTime| {
                    day.datetime()
                        .checked_add(time)
                        .ok()?
                        .to_zoned_datetime(day.time_zone().clone())
                        .ok()
                };
                Self { date: first.as_ref().and_then(midnight).and_then(on_the_clock), elapsed }
            }
            // Beside clock times, a date gives its time of day too.
            Time::Date(_) => {
                let time = date
                    .as_ref()
                    .map(|date| date.time().duration_since(jiff::civil::Time::midnight()));
                let elapsed =
                    time.and_then(|time| Moment::from_nanos(time.as_nanos().unsigned_abs()).ok());
                Self { date, elapsed: elapsed.filter(|_| has_clock_times).unwrap_or_default() }
            }
        }
    }

    /// Whether times without a date count as they are written.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.elapsed == Moment::at(Tick::ZERO)
    }

    /// How long after tick 0 began `time` is. None if it is before that.
    #[inline]
    pub(crate) fn moment(&self, time: Time) -> Option<Moment> {
        let nanos = match time {
            Time::Elapsed(moment) if self.is_plain() => return Some(moment),
            Time::Elapsed(moment) => moment.nanos().checked_sub(self.elapsed.nanos())?,
            Time::Date(date) => {
                let nanos = date.as_nanosecond() - self.date.as_ref()?.timestamp().as_nanosecond();
                nanos.try_into().ok()?
            }
        };
        Moment::from_nanos(nanos).ok()
    }
}
