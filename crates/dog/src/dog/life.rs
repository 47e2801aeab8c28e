//! A whole dog's growth, and the change of files that comes with a new personality.

use std::sync::Arc;

use kennel_ir::{OwnWords, Step, Symbol};
use kennel_learning::{Evolution, Growth, GrowthError, GrowthStatus};
use kennel_runtime::Engine;
use kennel_text::Diagnostic;

use super::{Dog, Observer, Stored};
use crate::options::number_to_set;
use crate::{LoadError, Pack, Repertoire, Setting};

/// What a whole dog has and a bare file lacks.
#[derive(Clone, Debug)]
pub(crate) struct Life {
    pub(crate) pack: Pack,
    pub(crate) growth: Growth,
    pub(crate) stored: Arc<Stored>,
}

impl Life {
    #[inline]
    pub(super) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        repertoire.catalog().into_iter().for_each(|catalog| self.growth.observe(step, catalog));
    }

    /// Its growth, once that has been told the numbers that only the runtime keeps.
    pub(super) fn growth_with(&mut self, engine: &Engine) -> &mut Growth {
        let gauges = engine.named_gauges().map(|(name, points)| (name, points.into()));
        self.growth.tell(gauges.chain(engine.counters()));
        &mut self.growth
    }

    pub(crate) fn repertoire(&self) -> Arc<Repertoire> {
        let repertoire = self.pack.repertoire(self.growth.model().name, self.growth.personality());
        Arc::clone(repertoire.expect("growth only names personalities of its model"))
    }
}

pub(super) fn bad_request(error: GrowthError) -> LoadError {
    LoadError::Request(Diagnostic::error(error.to_string()))
}

/// Growth knows nothing of gauges, which can be set too.
fn with_gauges(mut error: GrowthError, words: &OwnWords) -> LoadError {
    let mut hint = None;
    if let GrowthError::UnknownKey { key, known, .. } = &mut error {
        known.extend(words.numbers());
        hint = kennel_text::did_you_mean(key, known.iter().map(|name| name.name()));
        known.extend(["weight.ACTION", "set_aside"].map(Symbol::new));
    }
    LoadError::Request(
        hint.into_iter().fold(Diagnostic::error(error.to_string()), Diagnostic::hint),
    )
}

impl Setting {
    /// The personality that these changes give a dog, if they name one.
    pub fn personality(changes: &[Self]) -> Option<String> {
        changes.iter().rfind(|change| change.is_personality()).map(Self::value_text)
    }

    fn is_personality(&self) -> bool {
        self.key().eq_ignore_ascii_case("personality")
    }
}

impl Dog {
    /// All that an owner asks about a whole dog's growth. Unlike [`Growth::status`], it knows the
    /// present gauges and the pack's own counters.
    pub fn growth_status(&self) -> Option<GrowthStatus> {
        Some(self.life.clone()?.growth_with(&self.engine).status(self.clock()))
    }

    fn restart_counters(&mut self) {
        if self.growth().is_some_and(|growth| growth.model().restarts_counters()) {
            let names = Vec::from_iter(self.engine.counters().map(|(name, _)| name));
            names.into_iter().for_each(|name| self.engine.set_number(name, 0));
        }
    }

    pub(super) fn evolve(&mut self, evolution: &Evolution, observer: Observer<'_>) {
        self.change_files(observer);
        if evolution.new_stage {
            self.restart_counters();
        }
        self.steps.push(Step { tick: self.engine.now(), kind: evolution.step_kind() });
        self.publish(observer);
    }

    /// Takes up the files of the personality that growth now names.
    fn change_files(&mut self, observer: Observer<'_>) {
        let Some(life) = &self.life else { return };
        let (new, learner) = (life.repertoire(), life.growth.stage().learner());
        self.engine.swap(new.setup.clone(), &mut self.steps);
        self.publish(observer);
        self.trainer.swap(self.repertoire.tables(), new.tables(), learner, self.engine.now());
        self.repertoire = new;
    }

    /// "Brain surgery" on a whole dog: sets its `personality`, which is applied first and, if it is
    /// another, restarts the stage; a counter, a total such as `quality_ticks`, a remembered measure,
    /// a gauge, or a weight as `weight.ACTION`. `set_aside=drop` drops what is
    /// [set aside](Self::set_aside). An error changes nothing.
    pub fn set(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let is_weight = |change: &Setting| change.path[0].eq_ignore_ascii_case("weight");
        let (weights, others): (Vec<_>, Vec<_>) = changes.iter().cloned().partition(is_weight);
        let is_number = |change: &Setting| self.engine.words().number(&change.key()).is_some();
        let (numbers, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_number);
        let (mut dog, now) = (self.clone(), self.clock());
        let is_drop = |change: &Setting| change.path[0].eq_ignore_ascii_case("set_aside");
        let (drops, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_drop);
        drops.iter().try_for_each(|order| dog.drop_set_aside(order))?;
        if !others.is_empty() {
            dog.set_growth(&others)?;
        }
        for change in numbers {
            let number = number_to_set(dog.engine.words(), &change.key(), &change.value_text());
            let (name, value) = number.map_err(LoadError::Request)?;
            dog.engine.set_number(name, value);
        }
        for weight in weights {
            let (arc, percent) = (weight.path[1..].join("."), weight.value_text());
            (dog.trainer.set(dog.repertoire.tables(), &arc, &percent, now))
                .map_err(|error| LoadError::Request(Diagnostic::error(error.to_string())))?;
        }
        *self = dog;
        Ok(())
    }

    fn set_growth(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let no_growth =
            || LoadError::Request(Diagnostic::error("a bare file has no growth to set"));
        let life = self.life.as_mut().ok_or_else(no_growth)?;
        let (mut growth, now) = (life.growth.clone(), self.engine.now());
        let words = life.pack.words().clone();
        let personality = Setting::personality(changes)
            .filter(|name| !name.eq_ignore_ascii_case(growth.personality().name()));
        let others = changes.iter().filter(|change| !change.is_personality());
        let first = personality.clone().map(|name| ("personality".to_owned(), name));
        for (key, value) in
            first.into_iter().chain(others.map(|change| (change.key(), change.value_text())))
        {
            growth.set(&key, &value, now).map_err(|error| with_gauges(error, &words))?;
        }
        life.growth = growth;
        if personality.is_some() {
            self.change_files(&mut |_, _| {});
            self.restart_counters();
        }
        Ok(())
    }
}
