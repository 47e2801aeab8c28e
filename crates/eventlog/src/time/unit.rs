use kennel_ir::TimeUnit;

/// The unit of bare numbers. A heading can name more units than [`TimeUnit`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Of(TimeUnit),
    Minute,
    Hour,
}

impl Unit {
    pub(crate) const TICK: Self = Self::Of(TimeUnit::Tick);
    pub(crate) const SECOND: Self = Self::Of(TimeUnit::Second);

    /// The unit that a lower-case word names.
    pub(crate) fn named(word: &str) -> Option<Self> {
        Some(Self::Of(match word {
            "tick" | "ticks" => TimeUnit::Tick,
            "s" | "sec" | "secs" | "second" | "seconds" => TimeUnit::Second,
            "ms" | "msec" | "msecs" | "millis" | "millisecond" | "milliseconds" => {
                TimeUnit::Millisecond
            }
            "us" | "µs" | "μs" | "usec" | "micros" | "microsecond" | "microseconds" => {
                TimeUnit::Microsecond
            }
            "ns" | "nsec" | "nsecs" | "nanos" | "nanosec" | "nanosecond" | "nanoseconds" => {
                TimeUnit::Nanosecond
            }
            "min" | "mins" | "minute" | "minutes" => return Some(Self::Minute),
            "h" | "hr" | "hrs" | "hour" | "hours" => return Some(Self::Hour),
            _ => return None,
        }))
    }

    /// As so many of a [`TimeUnit`].
    pub(crate) fn multiple(self) -> (u128, TimeUnit) {
        match self {
            Self::Of(unit) => (1, unit),
            Self::Minute => (60, TimeUnit::Second),
            Self::Hour => (3600, TimeUnit::Second),
        }
    }

    /// Its length, for comparisons that need not be exact.
    pub(crate) fn seconds(self) -> f64 {
        let (count, unit) = self.multiple();
        count as f64 * unit.nanos() as f64 / 1e9
    }

    /// As it is written after a number.
    pub(crate) fn symbol(self) -> String {
        if let Self::Of(unit) = self { unit.to_string() } else { self.plural().to_owned() }
    }

    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Of(TimeUnit::Tick) => "ticks",
            Self::Of(TimeUnit::Second) => "seconds",
            Self::Of(TimeUnit::Millisecond) => "milliseconds",
            Self::Of(TimeUnit::Microsecond) => "microseconds",
            Self::Of(TimeUnit::Nanosecond) => "nanoseconds",
            Self::Minute => "minutes",
            Self::Hour => "hours",
        }
    }
}

/// What a bare number means where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bare {
    /// A text log: a whole number is a tick.
    Ticks,
    /// No heading, or one such as `time`, which could mean any unit.
    Unknown,
    /// A heading such as `seconds`.
    In(Unit),
}
