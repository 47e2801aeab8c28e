//! From a manifest as it is written to models that can be trusted.

use std::sync::Arc;

use kennel_ir::{Symbol, Vocabulary, suggest};

use super::error::{RuleProblem, list};
use super::limit::{Basis, GrowsBy, Limit};
use super::manifest::{GrowthManifest, WrittenLimit, WrittenModel, WrittenRule, WrittenStage};
use super::model::{GrowthRules, Model, Stage};
use super::rule::{Candidate, Rule};
use super::term::Measure;

impl GrowthRules {
    /// Checks a manifest's rules, and reports all that is wrong with them.
    pub fn new(
        manifest: &GrowthManifest,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Vec<RuleProblem>> {
        let mut resolver = Resolver { manifest, vocabulary, problems: Vec::new() };
        resolver.check_settings();
        manifest.rules.iter().for_each(|(&name, rule)| resolver.check_names(name, rule));
        let models: Vec<_> = (manifest.models.iter())
            .map(|(&name, model)| Arc::new(resolver.model(name, model)))
            .collect();
        match models.iter().position(|model| model.name == manifest.growth.default_model) {
            Some(default_model) if resolver.problems.is_empty() => {
                Ok(Self { models, default_model })
            }
            _ => Err(resolver.problems),
        }
    }
}

struct Resolver<'a> {
    manifest: &'a GrowthManifest,
    vocabulary: &'a Vocabulary,
    problems: Vec<RuleProblem>,
}

type Named<'a, T> = (Symbol, &'a T);

impl<'a> Resolver<'a> {
    /// Models share stages and rules, so each problem is met several times and kept once.
    fn report(&mut self, path: &[&str], message: impl Into<String>) {
        let path = path.iter().map(|&key| key.to_owned()).collect();
        let problem = RuleProblem { path, message: message.into() };
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn expect_among(&mut self, path: &[&str], name: Symbol, what: &str, known: &[Symbol]) {
        if !known.contains(&name) {
            self.report(path, format!("`{name}` is not {what}: {}", list(known)));
        }
    }

    fn expect_model(&mut self, path: &[&str], name: Symbol) {
        let models: Vec<_> = self.manifest.models.keys().copied().collect();
        self.expect_among(path, name, "one of the models", &models);
    }

    fn check_settings(&mut self) {
        let settings = &self.manifest.growth;
        self.expect_model(&["growth", "default_model"], settings.default_model);
        for (path, percent) in [
            (&["growth", "ignored_percent"][..], settings.ignored_percent),
            (&["growth", "treatment", "most_percent"], settings.treatment.most_percent),
        ] {
            if percent > 100 {
                self.report(path, "expected a percentage from 0 to 100");
            }
        }
        for (path, triggers) in [
            (&["growth", "interactions"][..], &settings.interactions),
            (&["growth", "treatment", "novelties"], &settings.treatment.novelties),
        ] {
            let vocabulary = self.vocabulary;
            for trigger in triggers.iter().filter(|&&trigger| !vocabulary.can_meet(trigger)) {
                let hint =
                    vocabulary.hint(trigger.name()).unwrap_or("declare it under [events]".into());
                self.report(path, format!("unknown event `{trigger}`: {hint}"));
            }
        }
        for &measure in settings.measures.keys() {
            self.expect_measure(&["growth", "measures", measure.name()], measure);
        }
    }

    fn expect_measure(&mut self, path: &[&str], measure: Measure) {
        if measure.number().is_some_and(|name| self.vocabulary.number_id(name).is_none()) {
            let numbers = self.vocabulary.numbers().map(|(_, number)| number.name.name());
            let known = Vec::from_iter(numbers.chain(Measure::TREATMENT.map(Measure::name)));
            let meant = suggest(measure.name(), known.iter().copied());
            let meant = meant.map(|name| format!(": did you mean `{name}`?")).unwrap_or_default();
            self.report(path, format!("`{measure}` is not one of {}{meant}", known.join(", ")));
        }
    }

    /// A misspelt name would otherwise leave a rule silently unused.
    fn check_names(&mut self, name: Symbol, rule: &WrittenRule) {
        let mut stages = self.manifest.stages.iter();
        if !stages.any(|(&key, stage)| key == name || stage.personalities.contains(&name)) {
            self.report(&["rules", name.name()], format!("`{name}` is no stage or personality"));
        }
        for (&model, measures) in &rule.without {
            let path = ["rules", name.name(), "without", model.name()];
            self.expect_model(&path, model);
            measures.iter().for_each(|&measure| self.expect_measure(&path, measure));
        }
    }

    fn model(&mut self, name: Symbol, written: &'a WrittenModel) -> Model {
        let stages = self.stages_of((name, written));
        let stages = (0..stages.len())
            .map(|at| self.stage((name, written), stages[at], stages.get(at + 1).copied()))
            .collect();
        let mut settings = self.manifest.growth.clone();
        for (measure, wording) in std::mem::take(&mut settings.measures) {
            settings.measures.insert(measure.spelt(self.vocabulary), wording);
        }
        let named = settings.interactions.iter().chain(&settings.treatment.novelties);
        let vocabulary = self.vocabulary.using(named.copied()).into();
        let &WrittenModel { title, grows_by, .. } = written;
        let (absent, first) = (Vec::new(), None);
        Model { name, title, grows_by, stages, settings, vocabulary, absent, first }
    }

    fn stages_of(&mut self, (name, model): Named<WrittenModel>) -> Vec<Named<'a, WrittenStage>> {
        let path = ["models", name.name(), "stages"];
        if model.stages.is_empty() {
            self.report(&path, "a model needs at least one stage");
        }
        for &key in model.limits.keys() {
            let path = ["models", name.name(), "limits", key.name()];
            self.expect_among(&path, key, "one of this model's stages", &model.stages);
        }
        let (mut stages, mut personalities) = (Vec::new(), Vec::new());
        for &key in &model.stages {
            match self.manifest.stages.get(&key) {
                None => self.report(&path, format!("there is no [stages.{key}]")),
                Some(stage) if stage.personalities.is_empty() => {
                    let path = ["stages", key.name(), "personalities"];
                    self.report(&path, "a stage needs at least one personality");
                }
                Some(stage) => stages.push((key, stage)),
            }
        }
        for &personality in stages.iter().flat_map(|(_, stage)| &stage.personalities) {
            if personalities.contains(&personality) {
                self.report(&path, format!("these stages have `{personality}` twice"));
            }
            personalities.push(personality);
        }
        stages
    }

    fn stage(
        &mut self,
        model: Named<WrittenModel>,
        (name, written): Named<WrittenStage>,
        next: Option<Named<WrittenStage>>,
    ) -> Stage {
        let by_experience = model.1.grows_by == GrowsBy::Experience;
        let mut exits = Vec::new();
        if let Some((next_name, next)) = next {
            for &personality in &written.personalities {
                let key = if by_experience { next_name } else { personality };
                exits.push(self.rule(model, key, next));
            }
        }
        let has_choice = written.personalities.len() > 1;
        Stage {
            name,
            title: written.title,
            letter: written.letter,
            personalities: written.personalities.clone(),
            learning_percent: written.learning_percent,
            limit: next.and_then(|_| self.limit(model, (name, written))),
            exits,
            reboot: (by_experience && has_choice).then(|| self.rule(model, name, written)),
        }
    }

    fn limit(
        &mut self,
        (model_name, model): Named<WrittenModel>,
        (name, stage): Named<WrittenStage>,
    ) -> Option<(Limit, Basis)> {
        let (path, written) = match model.limits.get(&name) {
            Some(&limit) => (vec!["models", model_name.name(), "limits", name.name()], Some(limit)),
            None => (vec!["stages", name.name(), "limit"], stage.limit),
        };
        let limit = written.and_then(|written| Some((written.on(model.grows_by)?, written.basis)));
        if limit.is_none() {
            let keys = match model.grows_by {
                GrowsBy::QualityTime => "`quality_ticks`",
                GrowsBy::Experience => "`experience`, `real_seconds` and `days`",
            };
            let message = format!("this stage needs a limit with {keys}, and no other number");
            self.report(&path, message);
        }
        limit
    }

    /// The rule called `key`, which picks among the personalities of `stage`.
    fn rule(&mut self, model: Named<WrittenModel>, key: Symbol, stage: &WrittenStage) -> Rule {
        let known = &stage.personalities;
        let Some(written) = self.manifest.rules.get(&key) else {
            if known.len() > 1 {
                let message = format!("a rule is needed here, to choose among {}", list(known));
                self.report(&["rules", key.name()], message);
            }
            let (candidates, typical) = Default::default();
            // Nothing is published about a pet of somebody's own.
            let basis =
                if self.vocabulary.lists_all_fields { Basis::Assumed } else { Basis::Documented };
            return Rule { basis, candidates, otherwise: known[0], typical };
        };
        self.check_rule(model, (key, written), known);
        let dropped = written.without.get(&model.0).map_or(&[][..], Vec::as_slice);
        let candidate = |&personality: &Symbol| {
            let terms = written.becomes.get(&personality)?;
            let kept = terms.iter().filter(|term| !dropped.contains(&term.measure));
            let terms = kept.map(|term| term.spelt(self.vocabulary)).collect();
            Some(Candidate { personality, terms })
        };
        Rule {
            basis: written.basis,
            candidates: known.iter().filter_map(candidate).collect(),
            otherwise: written.otherwise,
            typical: written.typical.clone(),
        }
    }

    fn check_rule(
        &mut self,
        (_, model): Named<WrittenModel>,
        (key, rule): Named<WrittenRule>,
        known: &[Symbol],
    ) {
        let what = "a personality of the stage that this rule decides";
        self.expect_among(&["rules", key.name(), "otherwise"], rule.otherwise, what, known);
        for &name in rule.typical.keys() {
            self.expect_among(&["rules", key.name(), "typical", name.name()], name, what, known);
        }
        for (&name, terms) in &rule.becomes {
            let path = ["rules", key.name(), "becomes", name.name()];
            self.expect_among(&path, name, what, known);
            for measure in terms.iter().flat_map(|term| term.measures()) {
                self.expect_measure(&path, measure);
                if model.grows_by == GrowsBy::QualityTime && measure.is_average() {
                    let message = format!("only a dog that grows by experience has `{measure}`");
                    self.report(&path, message);
                }
            }
        }
    }
}

impl WrittenLimit {
    fn on(self, grows_by: GrowsBy) -> Option<Limit> {
        match (grows_by, self.quality_ticks, self.experience, self.real_seconds, self.days) {
            (GrowsBy::QualityTime, Some(ticks), None, None, None) => {
                Some(Limit::QualityTime { quality_ticks: ticks.get().into() })
            }
            (GrowsBy::Experience, None, Some(experience), Some(seconds), Some(days)) => {
                Some(Limit::Experience {
                    experience: experience.into(),
                    real_seconds: seconds.get().into(),
                    days: days.get().into(),
                })
            }
            _ => None,
        }
    }
}
