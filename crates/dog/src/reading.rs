//! The numbers of a dog that people ask for by name.

use std::{fmt, str};

use kennel_ir::{Counter, Gauge, Symbol};
use kennel_text::{Diagnostic, did_you_mean};

/// A number in a dog, as a scenario, a breakpoint or a host names it.
///
/// ```
/// use kennel_dog::{Dog, Options, Pack, Reading};
///
/// let dog = Dog::new(&Pack::builtin(&Options::default())?, None, None, 0)?;
/// assert_eq!(Reading::find("Battery", &dog)?.read(&dog), Some(100));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// An emotion, an instinct or the battery.
    Gauge(Gauge),
    /// A growth counter.
    Counter(Counter),
    /// The quality time of this stage.
    QualityTicks,
    /// The experience points of this stage.
    Experience,
    /// The time switched on in this stage.
    RealSeconds,
    /// The days of this stage with any play.
    Days,
    /// One of the pack's own gauges or counters, by its lower-case name.
    Own(Symbol),
}

impl Reading {
    /// The totals by which a dog grows.
    pub const TOTALS: [Self; 4] =
        [Self::QualityTicks, Self::Experience, Self::RealSeconds, Self::Days];

    /// Every built-in reading.
    pub fn all() -> impl Iterator<Item = Self> {
        let gauges = Gauge::ALL.iter().copied().map(Self::Gauge);
        gauges.chain(Counter::ALL.iter().copied().map(Self::Counter)).chain(Self::TOTALS)
    }

    pub(crate) fn among(name: &str, readings: Vec<Self>) -> Result<Self, Diagnostic> {
        readings
            .iter()
            .copied()
            .find(|it| it.name().to_lowercase() == name.to_lowercase())
            .ok_or_else(|| {
                let names: Vec<_> = readings.iter().map(|it| it.name()).collect();
                let hint = did_you_mean(name, names.iter().copied());
                let message = match name {
                    "" => "the name of a mood or a counter is missing".to_owned(),
                    _ => format!("`{name}` is not a mood or a counter"),
                };
                Diagnostic::error(message)
                    .hint(hint.unwrap_or_else(|| format!("those are {}", names.join(", "))))
            })
    }

    /// The canonical spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gauge(gauge) => gauge.name(),
            Self::Counter(counter) => counter.name(),
            Self::QualityTicks => "quality_ticks",
            Self::Experience => "experience",
            Self::RealSeconds => "real_seconds",
            Self::Days => "days",
            Self::Own(name) => name.name(),
        }
    }
}

/// Reads a built-in name. With a dog at hand, [`Reading::find`] is the one to use.
impl str::FromStr for Reading {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        Self::among(name, Self::all().collect())
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
