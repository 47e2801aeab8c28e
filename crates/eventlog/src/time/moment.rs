use jiff::Timestamp;
use kennel_ir::{Tick, TimeError, TimeUnit};

const TICK: u64 = TimeUnit::Tick.nanos();

/// A time since some start, finer than a tick so that rows keep their true order within one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment {
    pub(crate) tick: Tick,
    nanos_into_tick: u32,
}

impl Moment {
    pub(crate) const NEVER: Self = Self::at(Tick::NEVER);

    pub(crate) const fn at(tick: Tick) -> Self {
        Self { tick, nanos_into_tick: 0 }
    }

    #[inline]
    pub(crate) fn from_nanos(nanos: u128) -> Result<Self, TimeError> {
        // Dividing 128 bits is slow, and only needed past 584 years.
        Ok(match u64::try_from(nanos) {
            Ok(nanos) => Self { tick: Tick(nanos / TICK), nanos_into_tick: (nanos % TICK) as u32 },
            Err(_) => Self {
                tick: Tick::from_nanos(nanos)?,
                nanos_into_tick: (nanos % u128::from(TICK)) as u32,
            },
        })
    }

    pub(crate) fn nanos(self) -> u128 {
        u128::from(self.tick.0) * u128::from(TICK) + u128::from(self.nanos_into_tick)
    }
}

/// When a row says that it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Time {
    /// Since the start of the log.
    Elapsed(Moment),
    Date(Timestamp),
}

impl Time {
    pub(crate) const ZERO: Self = Self::Elapsed(Moment::at(Tick::ZERO));

    pub(crate) fn after(nanos: u128) -> Result<Self, TimeError> {
        Moment::from_nanos(nanos).map(Self::Elapsed)
    }

    /// Whether it is what a recorder writes before its clock is set.
    pub(crate) fn is_zero(self) -> bool {
        self == Self::ZERO || self == Self::Date(Timestamp::UNIX_EPOCH)
    }

    /// Since the start of the log or since 1970, for comparisons that need not be exact.
    pub(crate) fn seconds(self) -> f64 {
        match self {
            Self::Elapsed(moment) => moment.nanos() as f64 / 1e9,
            Self::Date(date) => date.as_duration().as_secs_f64(),
        }
    }
}
