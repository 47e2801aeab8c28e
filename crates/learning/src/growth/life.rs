use std::sync::Arc;

use kennel_ir::{Origin, Step, StepKind, Symbol, Tick, Weight};
use serde::{Deserialize, Serialize};

use super::error::GrowthError;
use super::limit::GrowsBy;
use super::model::{GrowthRules, Model, Stage};
use super::rule::{Decision, Evolution};
use super::term::Measure;
use super::totals::{Numbers, Totals};

/// One dog's way from birth to adulthood.
///
/// Pass it every step. Call [`advance`](Self::advance) when [`next_deadline`](Self::next_deadline)
/// is due: before a tick's events, and again after them, since an interaction can complete an
/// ERS-210's day count. Call [`reboot`](Self::reboot) when the dog is switched on.
#[derive(Clone, Debug)]
pub struct Growth {
    pub(super) model: Arc<Model>,
    pub(super) totals: Totals,
    personality: Symbol,
    stage: usize,
    /// What it would have become, if its pack had files of that.
    missed: Option<Symbol>,
    /// What it was until its pack lost that personality, and is again if that returns.
    former: Option<Symbol>,
    deadline: Tick,
    evolutions: Vec<Evolution>,
}

/// All of a [`Growth`] but its rules.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedGrowth {
    model: Symbol,
    personality: Symbol,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missed: Option<Symbol>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    former: Option<Symbol>,
    stage: Totals,
}

impl SavedGrowth {
    /// The name of the dog's model.
    pub fn model(&self) -> Symbol {
        self.model
    }

    /// Its personality.
    pub fn personality(&self) -> Symbol {
        self.personality
    }

    /// What it is under rules that may have renamed its model or its personality: the one of the same
    /// name, or else the only one that it can be.
    fn identify<'a>(
        &self,
        rules: &'a GrowthRules,
    ) -> Result<(&'a Arc<Model>, Symbol), GrowthError> {
        let (models, name) = (rules.models(), self.personality.name());
        let model = rules.model(self.model.name()).or_else(|error| {
            let with_it = models.iter().filter(|model| model.personality(name).is_ok());
            only(with_it).or(only(models.iter())).ok_or(error)
        })?;
        let returned = self.former.and_then(|former| model.personality(former.name()).ok());
        let personality = (returned.map_or_else(|| model.personality(name), Ok))
            .or_else(|error| only(model.personalities()).ok_or(error))?;
        Ok((model, personality))
    }

    /// If the rules leave it unclear what the dog is, says that it is this personality. It keeps its
    /// progress, since that is most often a new name for the one that it was.
    pub fn mend(&mut self, rules: &GrowthRules, personality: &str) -> Result<(), GrowthError> {
        if self.identify(rules).is_err() {
            let own = rules.model(self.model.name()).ok();
            let model = own.filter(|model| model.personality(personality).is_ok());
            let model =
                model.or(rules.model_with(personality)).or(own).unwrap_or(rules.default_model());
            (self.model, self.personality) = (model.name, model.personality(personality)?);
            self.former = None;
        }
        Ok(())
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

/// The most that [`Growth::set`] takes.
const MOST: u64 = 1_000_000_000_000;

impl Growth {
    /// A running dog at the start of a personality's stage: a newborn, unless one is named.
    pub fn new(
        model: &Arc<Model>,
        personality: Option<&str>,
        now: Tick,
    ) -> Result<Self, GrowthError> {
        let mut growth = Self::with(model, model.newborn(), Totals::new(now));
        growth.set("personality", personality.unwrap_or(model.newborn().name()), now)?;
        Ok(growth)
    }

    fn with(model: &Arc<Model>, personality: Symbol, totals: Totals) -> Self {
        let stage = model.stage_index(personality).unwrap_or_default();
        let (model, evolutions) = (Arc::clone(model), Vec::new());
        Self {
            model,
            totals,
            personality,
            stage,
            missed: None,
            former: None,
            deadline: Tick::NEVER,
            evolutions,
        }
    }

    /// Everything that it knows, at the end of tick `now`.
    pub fn save(&self, now: Tick) -> SavedGrowth {
        let (model, stage) = (self.model.name, self.totals.at(&self.model, now));
        SavedGrowth {
            model,
            personality: self.personality,
            missed: self.missed,
            former: self.former,
            stage,
        }
    }

    /// Goes on from a save, under rules that may have been edited since.
    pub fn restore(rules: &GrowthRules, saved: &SavedGrowth) -> Result<Self, GrowthError> {
        let (model, personality) = saved.identify(rules)?;
        if !saved.stage.is_plausible() {
            return Err(GrowthError::Implausible);
        }
        let mut growth = Self::with(model, personality, saved.stage.clone());
        growth.missed = saved.missed.filter(|&missed| !model.can_become(missed));
        growth.former = saved.former.or(Some(saved.personality)).filter(|&was| was != personality);
        if growth.totals.memory.is_some() != (model.grows_by == GrowsBy::Experience) {
            growth.remember_typical_treatment();
        }
        growth.schedule();
        Ok(growth)
    }

    /// Its model's rules.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// What it is now.
    #[inline]
    pub fn personality(&self) -> Symbol {
        self.personality
    }

    /// What it would have become, if its pack had files of that.
    pub fn missed(&self) -> Option<Symbol> {
        self.missed
    }

    /// Whether its stage is over, and it stays for want of files.
    pub fn is_held_back(&self) -> bool {
        self.missed.is_some_and(|missed| self.model.stage_index(missed) > Some(self.stage))
    }

    /// The stage that it is in.
    #[inline]
    pub fn stage(&self) -> &Stage {
        &self.model.stages[self.stage]
    }

    /// Each change of personality since it was made or restored, with the terms that decided it.
    pub fn evolutions(&self) -> &[Evolution] {
        &self.evolutions
    }

    /// Follows a step.
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        match step.kind {
            StepKind::Sensed { event, origin: Origin::Log, is_repeat } => {
                self.change(step.tick, |totals, model| totals.sense(model, event, is_repeat));
            }
            StepKind::Power { to, .. } => self.change(step.tick, |totals, _| totals.power = to),
            _ => {}
        }
    }

    fn change(&mut self, now: Tick, change: impl FnOnce(&mut Totals, &Model)) {
        self.totals.advance_to(&self.model, now);
        change(&mut self.totals, &self.model);
        self.schedule();
    }

    fn schedule(&mut self) {
        let limit = self.stage().limit.filter(|_| !self.is_held_back());
        self.deadline =
            limit.map_or(Tick::NEVER, |(limit, _)| self.totals.when_reached(&self.model, limit));
    }

    /// Says that `tick` falls at `time_of_day` on a calendar `day`, counted from any fixed date.
    /// From then on, days turn at that calendar's midnights.
    pub fn set_date(&mut self, tick: Tick, day: i32, time_of_day: Tick) {
        self.totals.set_date(&self.model, tick, day, time_of_day);
    }

    /// When its stage ends if nothing else happens.
    #[inline]
    pub fn next_deadline(&self) -> Tick {
        self.deadline
    }

    /// Grows up, if the deadline has come. `numbers` reads a gauge or a counter.
    pub fn advance(&mut self, now: Tick, numbers: Numbers<'_>) -> Option<Evolution> {
        if now < self.deadline {
            return None;
        }
        self.totals.advance_to(&self.model, now);
        self.totals.update_averages(&self.model);
        let rule = self.model.exit_rule(self.personality)?;
        let decision = rule.decide(&self.model, &self.totals, numbers);
        if !self.model.can_become(decision.becomes) {
            (self.missed, self.deadline) = (Some(decision.becomes), Tick::NEVER);
            return None;
        }
        self.missed = None;
        self.stage += 1;
        self.totals.restart_stage();
        self.schedule();
        Some(self.evolve(decision, true))
    }

    /// Decides the personality again, on a model that does. `None` if it stays the same.
    pub fn reboot(&mut self, now: Tick, numbers: Numbers<'_>) -> Option<Evolution> {
        self.totals.advance_to(&self.model, now);
        self.totals.update_averages(&self.model);
        let rule = self.model.reboot_rule(self.personality)?;
        let decision = rule.decide(&self.model, &self.totals, numbers);
        let is_new = decision.becomes != self.personality;
        let is_missed = is_new && !self.model.can_become(decision.becomes);
        if !self.is_held_back() || (is_new && !is_missed) {
            self.missed = is_missed.then_some(decision.becomes);
            self.schedule();
        }
        (is_new && !is_missed).then(|| self.evolve(decision, false))
    }

    fn evolve(&mut self, decision: Decision, new_stage: bool) -> Evolution {
        let (from, to) = (self.personality, decision.becomes);
        let evolution = Evolution { tick: self.totals.tick, from, to, new_stage, decision };
        (self.personality, self.former) = (to, None);
        self.evolutions.push(evolution.clone());
        evolution
    }

    /// "Brain surgery": sets `personality`, which restarts the stage, a remembered
    /// measure, or one of the model's totals. A total past its limit makes the stage's end due at once. An error changes nothing.
    pub fn set(&mut self, key: &str, value: &str, now: Tick) -> Result<(), GrowthError> {
        self.totals.advance_to(&self.model, now);
        if key.eq_ignore_ascii_case("personality") {
            (self.personality, self.former) = (self.model.personality(value)?, None);
            self.stage = self.model.stage_index(self.personality).unwrap_or_default();
            self.totals.restart_stage();
            self.totals.counted_day = None;
            self.remember_typical_treatment();
        } else if let Some(measure) = self.measures().find(|it| it.name().eq_ignore_ascii_case(key))
        {
            self.set_average(measure, value)?;
        } else {
            self.set_total(key, value)?;
        }
        self.missed = None;
        self.schedule();
        Ok(())
    }

    fn remember_typical_treatment(&mut self) {
        let rule = self.model.reboot_rule(self.personality);
        let typical = rule.and_then(|rule| rule.typical.get(&self.personality));
        self.totals.remember(&self.model, typical.copied().unwrap_or_default());
    }

    /// The measures that this dog remembers.
    fn measures(&self) -> impl Iterator<Item = Measure> + use<> {
        let remembers = self.totals.memory.is_some();
        Measure::TREATMENT.into_iter().filter(move |_| remembers)
    }

    fn set_average(&mut self, measure: Measure, value: &str) -> Result<(), GrowthError> {
        let number: Weight = value.trim().parse().map_err(|_| GrowthError::BadAverage {
            key: measure.name().to_owned(),
            value: value.to_owned(),
        })?;
        // Otherwise the time since the last reboot would be blended into the new value.
        self.totals.update_averages(&self.model);
        let averages = self.totals.memory.as_mut().map(|memory| &mut memory.treatment);
        if let Some(average) = averages.and_then(|all| all.average_mut(measure)) {
            *average = number;
        }
        Ok(())
    }

    fn set_total(&mut self, key: &str, value: &str) -> Result<(), GrowthError> {
        let keys = match self.model.grows_by {
            GrowsBy::QualityTime => &["quality_ticks"][..],
            GrowsBy::Experience => &["experience", "real_seconds", "days"],
        };
        let Some(&key) = keys.iter().find(|known| known.eq_ignore_ascii_case(key)) else {
            let known = ["personality"].iter().chain(keys).copied();
            let known = known.chain(self.measures().map(Measure::name)).map(Symbol::new).collect();
            return Err(GrowthError::UnknownKey {
                model: self.model.title,
                key: key.into(),
                known,
            });
        };
        let Ok(number @ ..=MOST) = value.trim().parse::<u64>() else {
            return Err(GrowthError::BadNumber {
                key: key.into(),
                value: value.into(),
                most: MOST,
            });
        };
        let totals = &mut self.totals;
        match key {
            "quality_ticks" => totals.quality_hundredths = number * 100,
            "real_seconds" => totals.real_ticks = Tick(number * Tick::SECOND.0),
            "days" => totals.days = number,
            _ => {
                let ticks = Tick(number.saturating_mul(self.model.ticks_per_point()));
                totals.played_ticks = ticks.min(Tick::MAX);
            }
        }
        Ok(())
    }
}
