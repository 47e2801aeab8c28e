//! A whole dog's growth, and the change of files that comes with a new personality.

use std::sync::Arc;

use kennel_ir::{Gauge, Step, Symbol};
use kennel_learning::{Evolution, Growth, GrowthError};
use kennel_text::Diagnostic;

use super::{Dog, Observer};
use crate::{LoadError, Pack, Repertoire, Setting};

/// What a whole dog has and a bare file lacks.
#[derive(Clone, Debug)]
pub(crate) struct Life {
    pub(crate) pack: Pack,
    pub(crate) growth: Growth,
}

impl Life {
    pub(super) fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        repertoire.catalog().into_iter().for_each(|catalog| self.growth.observe(step, catalog));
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
fn with_gauges(mut error: GrowthError) -> LoadError {
    if let GrowthError::UnknownKey { known, .. } = &mut error {
        known.extend(Gauge::ALL.iter().map(|gauge| Symbol::new(gauge.name())));
        known.push(Symbol::new("weight.ACTION"));
    }
    bad_request(error)
}

impl Dog {
    pub(super) fn evolve(&mut self, evolution: &Evolution, observer: Observer<'_>) {
        self.change_files(evolution.new_stage, observer);
        self.steps.push(Step { tick: self.engine.now(), kind: evolution.step_kind() });
        self.publish(observer);
    }

    /// Takes up the files of the personality that growth now names.
    fn change_files(&mut self, new_stage: bool, observer: Observer<'_>) {
        let Some(life) = &self.life else { return };
        let (new, learner) = (life.repertoire(), life.growth.stage().learner());
        self.engine.swap(new.setup.clone(), &mut self.steps);
        self.publish(observer);
        self.trainer.swap(
            self.repertoire.tables(),
            new.tables(),
            learner,
            new_stage,
            self.engine.now(),
        );
        self.repertoire = new;
    }

    /// "Brain surgery" on a whole dog: sets its `personality`, which restarts the stage and is applied
    /// first, a counter, a total such as `quality_ticks`, a remembered measure, a gauge, or a weight
    /// as `weight.ACTION`. An error changes nothing.
    pub fn set(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        let is_weight = |change: &Setting| change.path[0].eq_ignore_ascii_case("weight");
        let (weights, others): (Vec<_>, Vec<_>) = changes.iter().cloned().partition(is_weight);
        let (mut dog, now) = (self.clone(), self.clock());
        dog.set_growth_and_gauges(&others)?;
        for weight in weights {
            let (arc, percent) = (weight.path[1..].join("."), weight.value_text());
            (dog.trainer.set(dog.repertoire.tables(), &arc, &percent, now))
                .map_err(|error| LoadError::Request(Diagnostic::error(error.to_string())))?;
        }
        *self = dog;
        Ok(())
    }

    fn set_growth_and_gauges(&mut self, changes: &[Setting]) -> Result<(), LoadError> {
        if changes.iter().all(|change| change.gauge().is_some()) {
            crate::options::gauges(changes)
                .for_each(|(gauge, points)| self.engine.set_gauge(gauge, points));
            return Ok(());
        }
        let no_growth =
            || LoadError::Request(Diagnostic::error("a bare file has no growth to set"));
        let life = self.life.as_mut().ok_or_else(no_growth)?;
        let (mut growth, now) = (life.growth.clone(), self.engine.now());
        let mut in_order: Vec<_> = changes.iter().filter(|it| it.gauge().is_none()).collect();
        in_order.sort_by_key(|change| !change.key().eq_ignore_ascii_case("personality"));
        for change in in_order {
            growth.set(&change.key(), &change.value_text(), now).map_err(with_gauges)?;
        }
        let old = std::mem::replace(&mut life.growth, growth);
        if old.personality() != life.growth.personality() {
            let new_stage = old.stage().name != life.growth.stage().name;
            self.change_files(new_stage, &mut |_, _| {});
        }
        crate::options::gauges(changes)
            .for_each(|(gauge, points)| self.engine.set_gauge(gauge, points));
        Ok(())
    }
}
