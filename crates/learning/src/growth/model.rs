use std::cmp::Reverse;
use std::sync::Arc;

use kennel_ir::{NumberId, Symbol, Tick, Trigger, Vocabulary};

use super::error::GrowthError;
use super::limit::{Basis, GrowsBy, Limit};
use super::rule::Rule;
use super::settings::Settings;
use super::term::Measure;

/// Checked growth rules: every model of a pack.
#[derive(Clone, Debug)]
pub struct GrowthRules {
    pub(super) models: Vec<Arc<Model>>,
    pub(super) default_model: usize,
}

/// How one model of dog grows up.
#[derive(Debug)]
pub struct Model {
    /// As on the command line: `ers-111a`.
    pub name: Symbol,
    /// As in a sentence: `ERS-111A`.
    pub title: Symbol,
    /// What ends its stages.
    pub grows_by: GrowsBy,
    /// From birth. There is at least one.
    pub stages: Vec<Stage>,
    pub(super) settings: Settings,
    pub(super) vocabulary: Arc<Vocabulary>,
    /// The personalities that its pack has no file of.
    pub(super) absent: Vec<Symbol>,
    /// What a fresh dog is, unless it is told.
    pub(super) first: Option<Symbol>,
}

/// One age of a dog's life.
#[derive(Debug)]
pub struct Stage {
    /// Its key in the manifest: `child-b`.
    pub name: Symbol,
    /// As in a sentence: `Child B`.
    pub title: Symbol,
    /// The end of the names of the files that its personalities share: the `c` of `b_ea_c`.
    pub letter: Symbol,
    /// At least one.
    pub personalities: Vec<Symbol>,
    /// How fast a dog learns in it, where an adult has 100.
    pub learning_percent: u32,
    /// What ends it, and how we know. The last stage never ends.
    pub limit: Option<(Limit, Basis)>,
    /// What each personality grows into, in their order. The last stage has none.
    pub(super) exits: Vec<Rule>,
    /// What decides the personality again at a reboot.
    pub(super) reboot: Option<Rule>,
}

impl GrowthRules {
    /// Every model, by name.
    pub fn models(&self) -> &[Arc<Model>] {
        &self.models
    }

    /// Keeps dogs to the personalities that a pack has files of. `fit` says how well the files suit
    /// a model's personality, if at all. A fresh dog is of the best suited model, and of the best suited
    /// personality in its youngest stage that has any. With stand-ins, it can still grow into all.
    /// Call it before the rules are shared.
    pub fn keep_to<F: Ord>(
        &mut self,
        fit: impl Fn(Symbol, Symbol) -> Option<F>,
        has_stand_ins: bool,
    ) {
        let mut best_fits = Vec::new();
        for model in self.models.iter_mut().filter_map(Arc::get_mut) {
            let model_name = model.name;
            let fit = |name| fit(model_name, name);
            let is_absent = |&name: &Symbol| fit(name).is_none() && !has_stand_ins;
            model.absent = model.personalities().filter(is_absent).collect();
            model.first = model.stages.iter().find_map(|stage| {
                let present =
                    stage.personalities.iter().copied().filter(|&name| fit(name).is_some());
                present.min_by_key(|&name| Reverse(fit(name)))
            });
            best_fits.push(model.personalities().filter_map(fit).max());
        }
        let rank = |&index: &usize| (Reverse(&best_fits[index]), index != self.default_model);
        self.default_model = (0..best_fits.len()).min_by_key(rank).unwrap_or(self.default_model);
    }

    /// The model of a dog for which none is named.
    pub fn default_model(&self) -> &Arc<Model> {
        &self.models[self.default_model]
    }

    /// The default model if it has this personality, or else the first that does.
    pub fn model_with(&self, personality: &str) -> Option<&Arc<Model>> {
        let mut models = std::iter::once(self.default_model()).chain(&self.models);
        models.find(|model| model.personality(personality).is_ok())
    }

    /// The model of this name, in any letter case.
    pub fn model(&self, name: &str) -> Result<&Arc<Model>, GrowthError> {
        let found = self.models.iter().find(|model| model.name.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| GrowthError::UnknownModel {
            name: name.to_owned(),
            known: self.models.iter().map(|model| model.name).collect(),
        })
    }
}

impl Model {
    /// Every personality, youngest first.
    pub fn personalities(&self) -> impl Iterator<Item = Symbol> {
        self.stages.iter().flat_map(|stage| stage.personalities.iter().copied())
    }

    /// The personality of this name, in any letter case.
    pub fn personality(&self, name: &str) -> Result<Symbol, GrowthError> {
        let found = self.personalities().find(|known| known.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| GrowthError::UnknownPersonality {
            model: self.title,
            name: name.to_owned(),
            known: self.personalities().collect(),
        })
    }

    /// The personality that it is born with: the youngest that its pack has files of.
    pub fn newborn(&self) -> Symbol {
        self.first.unwrap_or(self.stages[0].personalities[0])
    }

    /// Whether its pack has files of a personality, so that a dog can grow into it.
    pub fn can_become(&self, personality: Symbol) -> bool {
        !self.absent.contains(&personality)
    }

    /// Where a personality's stage stands in [`stages`](Self::stages).
    pub fn stage_index(&self, personality: Symbol) -> Option<usize> {
        self.stages.iter().position(|stage| stage.personalities.contains(&personality))
    }

    /// A personality's stage.
    pub fn stage_of(&self, personality: Symbol) -> Option<&Stage> {
        self.stage_index(personality).map(|index| &self.stages[index])
    }

    /// The rule that says what a personality grows into. An adult has none.
    pub fn exit_rule(&self, personality: Symbol) -> Option<&Rule> {
        let stage = self.stage_of(personality)?;
        stage.exits.get(stage.personalities.iter().position(|&known| known == personality)?)
    }

    /// The rule that decides the personality again at each reboot, where the stage has a choice.
    pub fn reboot_rule(&self, personality: Symbol) -> Option<&Rule> {
        self.stage_of(personality)?.reboot.as_ref()
    }

    /// The counters that a personality's rules read, each once.
    pub fn counters_needed(&self, personality: Symbol) -> Vec<NumberId> {
        let rules = self.exit_rule(personality).into_iter().chain(self.reboot_rule(personality));
        let terms = rules.flat_map(|rule| &rule.candidates).flat_map(|candidate| &candidate.terms);
        let names = terms.flat_map(|term| term.measures()).filter_map(Measure::number);
        let read = Vec::from_iter(names.filter_map(|name| self.vocabulary.number_id(name)));
        self.vocabulary.counters().map(|(id, _)| id).filter(|id| read.contains(id)).collect()
    }

    /// The events that count as playing with the dog, and how long each counts for.
    pub fn interactions(&self) -> (&[Trigger], Tick) {
        (&self.settings.interactions, Tick(self.settings.interaction_ticks.into()))
    }

    /// The kinds of experience that [`Measure::Variety`] counts.
    pub fn novelties(&self) -> &[Trigger] {
        &self.settings.treatment.novelties
    }

    /// The pace of quality time when nobody plays.
    pub fn ignored_percent(&self) -> u32 {
        self.settings.ignored_percent
    }

    /// Whether the counters start each stage at zero.
    pub fn restarts_counters(&self) -> bool {
        self.settings.restart_counters
    }

    /// The quality factor of unbroken play.
    pub fn best_quality_factor(&self) -> f64 {
        (100 * Tick::SECOND.0) as f64 / self.ticks_per_point() as f64
    }

    pub(super) fn ticks_per_point(&self) -> u64 {
        self.settings.ticks_per_point.get().into()
    }
}
