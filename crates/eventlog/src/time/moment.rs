use kennel_ir::{Tick, TimeUnit};

/// When a row says that it happened, in nanoseconds: since 1970 if its log has dates, and else
/// since the recorder's own zero.
pub(crate) type Time = i128;

pub(crate) const SECOND: Time = TimeUnit::Second.nanos() as Time;
pub(crate) const HOUR: Time = 3600 * SECOND;
pub(crate) const DAY: Time = 24 * HOUR;
const TICK: u64 = TimeUnit::Tick.nanos();

/// A time since tick 0, finer than a tick so that rows keep their true order within one.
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

    /// None before tick 0, and past the last tick that there is.
    pub(crate) fn after(nanos: Time) -> Option<Self> {
        // Dividing 128 bits is slow, and only needed past 584 years.
        Some(match u64::try_from(nanos) {
            Ok(nanos) => Self { tick: Tick(nanos / TICK), nanos_into_tick: (nanos % TICK) as u32 },
            Err(_) => Self {
                tick: Tick::from_nanos(nanos.try_into().ok()?).ok()?,
                nanos_into_tick: (nanos % Time::from(TICK)) as u32,
            },
        })
    }

    pub(crate) fn nanos(self) -> Time {
        Time::from(self.tick.0) * Time::from(TICK) + Time::from(self.nanos_into_tick)
    }
}
