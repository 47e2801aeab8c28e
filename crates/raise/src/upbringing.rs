use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Symbol, Tick};
use kennel_learning::{Growth, Model};
use kennel_text::{Diagnostic, Diagnostics};
use rayon::prelude::*;

use crate::checkup::{Checkup, Findings};
use crate::life::Life;
use crate::owner::Owner;
use crate::population::Population;
use crate::routine::Routine;
use crate::simulation::{Simulation, growth_of};

/// A dog and a way of treating it, from which any number of lives can be lived.
///
/// Life 0 is the dog's own, with its own generator. Each other life has a seed that depends only on
/// the dog's seed and its number, so ranges of lives can be run apart and added up.
#[derive(Clone, Debug)]
pub struct Upbringing {
    pub(crate) dog: Dog,
    /// One for each personality of the model.
    pub(crate) routines: HashMap<Symbol, Routine>,
    /// Where a life ends, if before or within adulthood.
    pub(crate) target: Option<Symbol>,
    /// When a life is given up.
    pub(crate) time_limit: Tick,
    /// Whether a life goes on to that limit, whatever the dog becomes.
    pub(crate) is_timed: bool,
    /// Whether nothing is sent to the dog at all.
    pub(crate) is_alone: bool,
    warnings: Diagnostics,
}

/// What a dog that grows up has, and any other pet or a bare file lacks.
pub(crate) fn require_growth(dog: &Dog) -> Result<&Growth, Diagnostic> {
    if let Some(pack) = dog.pack().filter(|pack| !pack.grows()) {
        let error = Diagnostic::error(format!("the pets of {} do not grow up", pack.id().name));
        return Err(error
            .hint("give its manifest [stages], or see how it lives with `kennel raise --for 7d`"));
    }
    dog.growth().ok_or_else(|| Diagnostic::error("a bare file cannot grow up"))
}

impl Upbringing {
    /// The longest life, in years.
    pub const MAX_YEARS: u64 = 10;

    /// `owner` raises `dog`, which must be a whole one, until it is an adult.
    pub fn new(dog: Dog, owner: &Owner) -> Result<Self, Diagnostic> {
        require_growth(&dog)?;
        Self::under(dog, Some(owner))
    }

    /// A whole dog, which need not grow up, lives for `span`: with an owner, or left alone.
    pub fn lasting(dog: Dog, owner: Option<&Owner>, span: Tick) -> Result<Self, Diagnostic> {
        if span == Tick::ZERO || span.0 > Self::MAX_YEARS * Tick::YEAR.0 {
            let message = format!("a life lasts from a tick to {} years", Self::MAX_YEARS);
            return Err(Diagnostic::error(message));
        }
        let mut upbringing = Self::under(dog, owner)?;
        // A flat battery would hide all that the pet might have done.
        for routine in upbringing.routines.values_mut() {
            routine.has_spare_battery = owner.is_some();
        }
        Ok(Self { time_limit: span, is_timed: true, is_alone: owner.is_none(), ..upbringing })
    }

    fn under(dog: Dog, owner: Option<&Owner>) -> Result<Self, Diagnostic> {
        let whole = dog.pack().zip(dog.growth());
        let (pack, growth) =
            whole.ok_or_else(|| Diagnostic::error("a bare file cannot be raised"))?;
        if let Some(owner) = owner {
            owner.check_stages(pack)?;
            owner.check_words(&dog)?;
        }
        let model = growth.model();
        let (mut routines, mut repertoires) = (HashMap::default(), Vec::<&Repertoire>::new());
        for stage in &model.stages {
            for &personality in &stage.personalities {
                let repertoire =
                    pack.repertoire(model.name, personality).unwrap_or(dog.repertoire());
                let routine = owner.map(|owner| owner.routine(stage, personality, repertoire));
                routines.insert(personality, routine.transpose()?.unwrap_or_default());
                repertoires.push(repertoire);
            }
        }
        let warnings = owner.map(|owner| owner.unmatched_words(&repertoires)).unwrap_or_default();
        Ok(Self { warnings, ..Self::with(dog, routines) })
    }

    pub(crate) fn with(dog: Dog, routines: HashMap<Symbol, Routine>) -> Self {
        let (time_limit, warnings) = (Tick(Self::MAX_YEARS * Tick::YEAR.0), Diagnostics::default());
        Self { dog, routines, target: None, time_limit, is_timed: false, is_alone: false, warnings }
    }

    /// What in the owner's file has no effect on this dog.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The dog, before any of its lives.
    pub fn dog(&self) -> &Dog {
        &self.dog
    }

    /// The dog's model.
    pub fn model(&self) -> &Arc<Model> {
        growth_of(&self.dog).model()
    }

    /// One life in full, with its log and its counts of actions.
    pub fn life(&self, number: u64) -> Life {
        Simulation::new(self, self.nth_dog(number), 0).with_log().live()
    }

    /// Lives these lives on every thread of the current `rayon` pool, and calls `on_life` after each.
    pub fn population(&self, numbers: Range<u64>, on_life: impl Fn() + Sync) -> Population {
        let empty = || Population::new(Arc::clone(self.model()));
        (numbers.into_par_iter())
            .map(|number| {
                let mut population = empty();
                population.add(&Simulation::new(self, self.nth_dog(number), 0).live());
                on_life();
                population
            })
            .reduce(empty, Population::merge)
    }

    /// Lives these lives as [`population`](Self::population) does, and says what the dogs did with their time.
    pub fn findings(&self, numbers: Range<u64>, on_life: impl Fn() + Sync) -> Findings {
        (numbers.into_par_iter())
            .map(|number| Simulation::new(self, self.nth_dog(number), 0).check_up())
            .inspect(|_| on_life())
            .reduce(Checkup::default, Checkup::merge)
            .findings(&self.dog)
    }

    fn nth_dog(&self, number: u64) -> Dog {
        /// 2^64 over the golden ratio, which keeps the lives of nearby seeds far apart.
        const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut dog = self.dog.clone();
        if number > 0 {
            dog.reseed(dog.engine().seed().wrapping_add(number.wrapping_mul(STRIDE)));
        }
        dog
    }
}
