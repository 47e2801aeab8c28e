use kennel_ir::TimeUnit;

/// The unit of bare numbers. A heading can name more units than [`TimeUnit`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Of(TimeUnit),
    Minute,
    Hour,
}

/// The words for each unit. Messages use the first.
const WORDS: [(Unit, &[&str]); 7] = [
    (Unit::TICK, &["ticks", "tick"]),
    (Unit::SECOND, &["seconds", "second", "s", "sec", "secs"]),
    (Unit::MILLISECOND, &["milliseconds", "millisecond", "ms", "msec", "msecs", "millis"]),
    (Unit::MICROSECOND, &["microseconds", "microsecond", "us", "µs", "μs", "usec", "micros"]),
    (Unit::NANOSECOND, &["nanoseconds", "nanosecond", "ns", "nsec", "nsecs", "nanos", "nanosec"]),
    (Unit::Minute, &["minutes", "minute", "min", "mins"]),
    (Unit::Hour, &["hours", "hour", "h", "hr", "hrs"]),
];

impl Unit {
    pub(crate) const TICK: Self = Self::Of(TimeUnit::Tick);
    pub(crate) const SECOND: Self = Self::Of(TimeUnit::Second);
    const MILLISECOND: Self = Self::Of(TimeUnit::Millisecond);
    const MICROSECOND: Self = Self::Of(TimeUnit::Microsecond);
    pub(crate) const NANOSECOND: Self = Self::Of(TimeUnit::Nanosecond);

    /// The unit that a lower-case word names.
    pub(crate) fn named(word: &str) -> Option<Self> {
        WORDS.iter().find(|(_, words)| words.contains(&word)).map(|&(unit, _)| unit)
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
        WORDS.iter().find(|&&(unit, _)| unit == self).map_or("", |(_, words)| words[0])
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
