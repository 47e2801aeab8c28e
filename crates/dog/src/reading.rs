//! The numbers of a dog that people read and set by name.

use std::{fmt, str};

use kennel_ir::{StateName, Symbol};
use kennel_pack::{Pack, Repertoire, number_to_set};
use kennel_text::{Diagnostic, joined};

use crate::Dog;

/// A number in a dog, as a scenario, a breakpoint or a host names it.
///
/// ```
/// use kennel_dog::{Dog, Options, Pack, Reading};
///
/// let dog = Dog::new(&Pack::builtin(&Options::default())?, None, None, 0)?;
/// assert_eq!(Reading::find("Battery", &dog)?.read(&dog), Some(100.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A gauge, a counter or a value, by its name as it is shown or in lower case.
    Number(Symbol),
    /// The quality time of this stage.
    QualityTicks,
    /// The experience points of this stage.
    Experience,
    /// The time switched on in this stage.
    RealSeconds,
    /// The days of this stage with any play.
    Days,
}

impl Reading {
    /// The totals by which a dog grows.
    pub const TOTALS: [Self; 4] =
        [Self::QualityTicks, Self::Experience, Self::RealSeconds, Self::Days];

    fn of_files(files: &Repertoire) -> impl Iterator<Item = Self> {
        let numbers = files.vocabulary().number_names().map(Self::Number);
        numbers.chain(Self::TOTALS.into_iter().filter(|_| files.personality().is_some()))
    }

    /// The reading of this name, in any letter case, if this dog has it.
    pub fn find(name: &str, dog: &Dog) -> Result<Self, Diagnostic> {
        let reading = Self::named(name, dog.repertoire())?;
        let lacks =
            || Diagnostic::error(format!("this pet has no `{reading}`")).hint("it does not grow");
        reading.read(dog).map(|_| reading).ok_or_else(lacks)
    }

    /// The same, if a dog with these files could have it.
    pub fn named(name: &str, files: &Repertoire) -> Result<Self, Diagnostic> {
        let lower = name.trim().to_lowercase();
        let all = || Self::of_files(files);
        if let Some(reading) = all().find(|reading| reading.name().to_lowercase() == lower) {
            return Ok(reading);
        }
        let aibo = kennel_behaviors::aibo();
        let of_an_aibo =
            aibo.find_number(name).map(|id| (aibo[id].name.name(), aibo[id].is_gauge()));
        let total = Self::TOTALS.map(Self::name).into_iter().find(|&total| total == lower);
        let choices = match joined(all()) {
            names if names.is_empty() => "it has none".to_owned(),
            names => format!("those are {names}"),
        };
        Err(match of_an_aibo.or(total.zip(Some(false))) {
            Some((name, is_gauge)) if is_gauge || files.personality().is_some() => {
                Diagnostic::error(format!("this pet has no `{name}`"))
                    .hint("its pack declares none")
            }
            Some((name, _)) => Diagnostic::error(format!("a bare file has no `{name}`"))
                .hint("only a whole dog counts and grows"),
            None if name.is_empty() => {
                Diagnostic::error("the name of a mood or a counter is missing").hint(choices)
            }
            None => Diagnostic::error(format!("`{name}` is not a mood or a counter"))
                .hint(choices)
                .suggest(name, all().map(Self::name)),
        })
    }

    /// What it is now, if this dog has it.
    pub fn read(self, dog: &Dog) -> Option<f64> {
        match self {
            Self::Number(name) if let Some(id) = dog.vocabulary().value_id(name) => {
                Some(dog.engine().values()[id.index()])
            }
            _ => self.count(dog).map(|count| count as f64),
        }
    }

    /// The same, for any but a value.
    pub fn count(self, dog: &Dog) -> Option<u64> {
        let growth = dog.growth().filter(|_| dog.pack().is_some_and(Pack::grows));
        let progress = || growth.map(|growth| growth.progress(dog.clock()));
        Some(match self {
            Self::Number(name) => dog.engine().number(dog.vocabulary().number_id(name)?),
            Self::QualityTicks => progress()?.quality_ticks,
            Self::Experience => progress()?.experience,
            Self::RealSeconds => progress()?.real_seconds,
            Self::Days => progress()?.days,
        })
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        let [quality_ticks, experience, real_seconds, days] =
            kennel_learning::StageProgress::TOTALS;
        match self {
            Self::Number(name) => name.name(),
            Self::QualityTicks => quality_ticks,
            Self::Experience => experience,
            Self::RealSeconds => real_seconds,
            Self::Days => days,
        }
    }
}

/// Reads any name that a pet could have. With a dog at hand, [`Reading::find`] is the one to use.
impl str::FromStr for Reading {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        let name = name.trim().to_lowercase();
        let total = Self::TOTALS.into_iter().find(|total| total.name() == name);
        let number = || StateName::is_word(&name).then(|| Self::Number(Symbol::new(&name)));
        total
            .or_else(number)
            .ok_or_else(|| Diagnostic::error(format!("`{name}` is not a mood or a counter")))
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Dog {
    /// Whether it has a gauge, a counter or a value of this name, in any letter case.
    pub(crate) fn has_number(&self, name: &str) -> bool {
        let vocabulary = self.vocabulary();
        vocabulary.find_number(name).is_some() || vocabulary.find_value(name).is_some()
    }

    /// Sets a gauge or a counter, by its name in any letter case.
    pub(crate) fn set_number(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        number_to_set(self.vocabulary(), name, value)?.apply(&mut self.engine);
        Ok(())
    }
}

/// The names of an AIBO's gauges, for [`Dog::set_gauge`].
#[derive(Clone, Copy, Debug)]
pub struct Gauge;

#[expect(
    non_upper_case_globals,
    missing_docs,
    reason = "each is only its name, as the manual writes it"
)]
impl Gauge {
    pub const Joy: &str = "joy";
    pub const Sadness: &str = "sadness";
    pub const Anger: &str = "anger";
    pub const Surprise: &str = "surprise";
    pub const Fear: &str = "fear";
    pub const Discontent: &str = "discontent";
    pub const Love: &str = "love";
    pub const Curiosity: &str = "curiosity";
    pub const Movement: &str = "movement";
    pub const Hunger: &str = "hunger";
    pub const Sleep: &str = "sleep";
    pub const Battery: &str = "battery";
}
