//! A whole dog's growth, and the change of files that comes with a new personality.

use std::sync::Arc;

use kennel_ir::{Step, Symbol, Vocabulary};
use kennel_learning::{Evolution, Growth, GrowthError, GrowthStatus};
use kennel_pack::{LoadError, Pack, Repertoire, Setting};
use kennel_runtime::Engine;
use kennel_text::Diagnostic;

use super::{Dog, Observer, Stored};

/// What a whole dog has and a bare file lacks.
#[derive(Clone, Debug)]
pub(crate) struct Life {
    pub(crate) pack: Pack,
    pub(crate) growth: Growth,
    pub(crate) stored: Arc<Stored>,
}

impl Life {
    pub(crate) fn repertoire(&self) -> Arc<Repertoire> {
        let repertoire = self.pack.repertoire(self.growth.model().name, self.growth.personality());
        Arc::clone(repertoire.expect("growth only names personalities of its model"))
    }
}

/// Reads the gauges and counters, for growth rules.
pub(super) fn numbers_of(engine: &Engine) -> impl Fn(Symbol) -> u64 {
    |name| engine.vocabulary().number_id(name).map_or(0, |id| engine.number(id))
}

/// Growth knows nothing of gauges and counters, which can be set too.
fn with_gauges(mut error: GrowthError, vocabulary: &Vocabulary) -> LoadError {
    let mut hint = None;
    if let GrowthError::UnknownKey { key, known, .. } = &mut error {
        known.extend(vocabulary.number_names());
        hint = kennel_text::did_you_mean(key, known.iter().map(|name| name.name()));
        known.extend(["weight.ACTION", "set_aside"].map(Symbol::new));
    }
    LoadError::Request(Diagnostic::error(error.to_string()).maybe_hint(hint))
}

impl Dog {
    /// All that an owner asks about a whole dog's growth.
    pub fn growth_status(&self) -> Option<GrowthStatus> {
        Some(self.growth()?.status(self.clock(), &numbers_of(&self.engine)))
    }

    fn restart_counters(&mut self) {
        if self.growth().is_some_and(|growth| growth.model().restarts_counters()) {
            let counters = self.repertoire.vocabulary().counters();
            counters.for_each(|(counter, _)| self.engine.set_number(counter, 0));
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
        let (new, learning_percent) = (life.repertoire(), life.growth.stage().learning_percent);
        self.work(|engine, context| engine.swap(new.setup().clone(), context));
        self.publish(observer);
        self.steering.iter_mut().for_each(|steering| steering.forget_offers());
        self.trainer.swap(
            self.repertoire.tables(),
            new.tables(),
            learning_percent,
            self.engine.now(),
        );
        self.repertoire = new;
    }

    /// "Brain surgery" on a whole dog: sets its `personality`, which is applied first and, if it is
    /// another, restarts the stage; a counter, a total such as `quality_ticks`, a remembered measure,
    /// a gauge, a value, or a weight as `weight.ACTION`. `set_aside=drop` drops what is
    /// [set aside](Self::set_aside). An error changes nothing.
    pub fn set(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let is_weight = |change: &Setting| change.path[0].eq_ignore_ascii_case("weight");
        let (weights, others): (Vec<_>, Vec<_>) = changes.iter().cloned().partition(is_weight);
        let is_number = |change: &Setting| self.has_number(&change.key());
        let (numbers, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_number);
        let (mut dog, now) = (self.clone(), self.clock());
        let is_drop = |change: &Setting| change.path[0].eq_ignore_ascii_case("set_aside");
        let (drops, others): (Vec<_>, Vec<_>) = others.into_iter().partition(is_drop);
        drops.iter().try_for_each(|order| dog.drop_set_aside(order))?;
        if !others.is_empty() {
            dog.set_growth(&others)?;
        }
        for change in numbers {
            dog.set_number(&change.key(), &change.value_text()).map_err(LoadError::Request)?;
        }
        for weight in weights {
            let (arc, percent) = (weight.path[1..].join("."), weight.value_text());
            dog.trainer
                .set(dog.repertoire.tables(), &arc, &percent, now)
                .map_err(LoadError::request)?;
        }
        *self = dog;
        Ok(())
    }

    fn set_growth(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let Some(Life { pack, growth, .. }) = &mut self.life else {
            return Err(LoadError::request("a bare file has no growth to set"));
        };
        let personality = Setting::personality(changes)
            .filter(|name| !name.eq_ignore_ascii_case(growth.personality().name()));
        let (now, refuse) = (self.engine.now(), |error| with_gauges(error, pack.vocabulary()));
        if let Some(name) = &personality {
            growth.set("personality", name, now).map_err(refuse)?;
        }
        for change in changes.iter().filter(|change| !change.is_personality()) {
            growth.set(&change.key(), &change.value_text(), now).map_err(refuse)?;
        }
        if personality.is_some() {
            self.change_files(&mut |_, _| {});
            self.restart_counters();
        }
        Ok(())
    }
}
