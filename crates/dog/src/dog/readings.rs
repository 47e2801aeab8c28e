//! Reading a number of a dog.

use kennel_text::Diagnostic;

use crate::{Dog, Reading};

impl Reading {
    /// Every reading that this dog has.
    pub fn of(dog: &Dog) -> impl Iterator<Item = Self> {
        let words = dog.engine().words();
        let own = words.numbers().filter(|&name| words.slot(name).is_some()).map(Self::Own);
        own.chain(Self::all()).filter(|reading| reading.read(dog).is_some())
    }

    /// The reading of this name, in any letter case, if this dog has it.
    pub fn find(name: &str, dog: &Dog) -> Result<Self, Diagnostic> {
        Self::among(name, Self::of(dog).collect()).map_err(|error| match name.parse::<Self>() {
            Ok(reading) if dog.pack().is_some() || matches!(reading, Self::Gauge(_)) => {
                Diagnostic::error(format!("this pet has no `{reading}`"))
                    .hint("its pack declares none")
            }
            Ok(reading) => Diagnostic::error(format!("a bare file has no `{reading}`"))
                .hint("only a whole dog counts and grows"),
            Err(_) => error,
        })
    }

    /// Its present value. A bare file has only gauges.
    pub fn read(self, dog: &Dog) -> Option<u64> {
        let progress = || dog.growth().map(|growth| growth.progress(dog.clock()));
        Some(match self {
            Self::Gauge(gauge) if !dog.engine().words().has(gauge) => return None,
            Self::Gauge(gauge) => dog.engine().gauges()[gauge].into(),
            Self::Own(name) => dog.engine().number(name)?,
            _ if !dog.pack()?.grows() => return None,
            Self::Counter(counter) => dog.growth()?.counter(counter, dog.clock()),
            Self::QualityTicks => progress()?.quality_ticks,
            Self::Experience => progress()?.experience,
            Self::RealSeconds => progress()?.real_seconds,
            Self::Days => progress()?.days,
        })
    }
}
