//! The ways through the rules from one dog to a personality.

use std::sync::Arc;

use foldhash::HashMap;
use kennel_dog::Dog;
use kennel_ir::{NumberId, Symbol, Tick};
use kennel_learning::{GrowsBy, Growth, Measure, Model, Rule};

use super::cues::actions_feeding;
use super::goals::{Goals, Start};
use crate::simulation::growth_of;

/// Rules that branch freely have more routes than anyone could try.
const MAX_ROUTES: usize = 256;

/// A stage on a route, and what must hold at its end.
#[derive(Clone, Debug)]
pub(super) struct RouteStage {
    /// The personalities that the dog may have in it.
    pub(super) among: Vec<Symbol>,
    pub(super) goals: Goals,
}

pub(super) struct Router<'a> {
    dog: &'a Dog,
    growth: &'a Growth,
    model: &'a Model,
}

/// What a search has come upon.
#[derive(Default)]
struct SearchResult {
    routes: Vec<Vec<RouteStage>>,
    /// What closed the first route that the rules' shape allows.
    obstacle: Option<String>,
}

impl<'a> Router<'a> {
    pub(super) fn new(dog: &'a Dog) -> Self {
        Self { dog, growth: growth_of(dog), model: growth_of(dog).model() }
    }

    /// Those with the fewest goals first.
    pub(super) fn routes(&self, target: Symbol) -> Vec<Vec<RouteStage>> {
        let mut routes = self.search(target).routes;
        routes
            .sort_by_key(|route| route.iter().map(|stage| stage.goals.terms.len()).sum::<usize>());
        routes
    }

    /// Every other personality to which there is a route.
    pub(super) fn possible(&self) -> Vec<Symbol> {
        let others = self.model.personalities().filter(|&other| other != self.growth.personality());
        others.filter(|&other| !self.search(other).routes.is_empty()).collect()
    }

    /// Why there is no route.
    pub(super) fn why_not(&self, target: Symbol) -> String {
        let (from, model) = (self.growth.personality(), self.model);
        if let Some(obstacle) = self.search(target).obstacle {
            return obstacle;
        }
        if model.stage_index(target) < model.stage_index(from) {
            return "it is past that stage, and no dog grows younger".to_owned();
        }
        if model.stage_index(target) == model.stage_index(from) {
            return format!(
                "an {} keeps its personality until the stage ends, if it ever does",
                model.title
            );
        }
        let leads_there = |&parent: &Symbol| self.outcomes(parent).any(|to| to == target);
        let parents: Vec<_> = model.personalities().filter(leads_there).map(Symbol::name).collect();
        match parents.as_slice() {
            [] => "no rule leads there".to_owned(),
            _ => format!("only a {} grows into one", parents.join(" or a ")),
        }
    }

    fn search(&self, target: Symbol) -> SearchResult {
        let (from, mut found) = (self.growth.personality(), SearchResult::default());
        let counters = self.dog.engine().numbers().filter(|(number, _)| !number.is_gauge());
        let counters = counters.map(|(counter, count)| (counter.name, count)).collect();
        match self.model.grows_by {
            _ if from == target => found.routes.push(Vec::new()),
            GrowsBy::QualityTime => {
                self.descend(from, counters, target, &mut Vec::new(), &mut found)
            }
            GrowsBy::Experience => match self.by_treatment(counters, target) {
                Ok(route) => found.routes.extend(route),
                Err(obstacle) => found.obstacle = Some(obstacle),
            },
        }
        found
    }

    /// Each personality has its own rule, so the whole line of descent matters.
    fn descend(
        &self,
        from: Symbol,
        counters: HashMap<Symbol, u64>,
        target: Symbol,
        route: &mut Vec<RouteStage>,
        found: &mut SearchResult,
    ) {
        if from == target {
            return found.routes.push(route.clone());
        }
        let Some(rule) = self.model.exit_rule(from) else { return };
        let start = self.start(from, counters);
        let line = self.ancestors(target);
        for next in rule.outcomes().filter(|next| line.contains(next)) {
            match Goals::toward(rule, next, start.clone()) {
                Ok(goals) if found.routes.len() < MAX_ROUTES => {
                    let carried = self.carried_over(&goals);
                    route.push(RouteStage { among: vec![from], goals });
                    self.descend(next, carried, target, route, found);
                    route.pop();
                }
                Ok(_) => {}
                Err(obstacle) => _ = found.obstacle.get_or_insert(obstacle),
            }
        }
    }

    /// What a personality can grow into.
    fn outcomes(&self, from: Symbol) -> impl Iterator<Item = Symbol> {
        self.model.exit_rule(from).into_iter().flat_map(Rule::outcomes)
    }

    /// A personality, and all that can grow into it.
    fn ancestors(&self, target: Symbol) -> Vec<Symbol> {
        let mut line = vec![target];
        for &older in self.model.stages.iter().rev().flat_map(|stage| &stage.personalities) {
            if self.outcomes(older).any(|to| line.contains(&to)) {
                line.push(older);
            }
        }
        line
    }

    /// Only the target stage's rule matters. It is met in the stage before, and kept to afterwards, since
    /// a reboot can still bring the dog round.
    fn by_treatment(
        &self,
        counters: HashMap<Symbol, u64>,
        target: Symbol,
    ) -> Result<Option<Vec<RouteStage>>, String> {
        let (from, model) = (self.growth.personality(), self.model);
        let (first, last) =
            (model.stage_index(from).unwrap_or(0), model.stage_index(target).unwrap_or(0));
        let Some(rule) = model.reboot_rule(target) else {
            return Ok((first < last).then(Vec::new));
        };
        if first > last || rule.outcomes().all(|outcome| outcome != target) {
            return Ok(None);
        }
        let route_stage = |stage: usize| {
            let among = model.stages[stage].personalities.clone();
            let is_kept = stage == first || !model.restarts_counters();
            let counters = if is_kept { counters.clone() } else { HashMap::default() };
            let start = Start { ticks_left: Tick::MAX.0, ..self.start(among[0], counters) };
            Ok(RouteStage { among, goals: Goals::toward(rule, target, start)? })
        };
        let stages = last.saturating_sub(1).max(first)..=last;
        stages.map(route_stage).collect::<Result<_, _>>().map(Some)
    }

    fn start(&self, personality: Symbol, counters: HashMap<Symbol, u64>) -> Start {
        let vocabulary = Arc::clone(self.dog.vocabulary());
        let is_unfed = |&counter: &NumberId| {
            vocabulary[counter].counted().is_empty()
                && actions_feeding(self.dog, personality, counter).is_empty()
        };
        let unfed = self.model.counters_needed(personality).into_iter().filter(is_unfed);
        let unfed = unfed.map(|counter| vocabulary[counter].name).collect();
        // An ignored dog grows more slowly, which leaves it longer to look at a color.
        let play_left = self.growth.progress(self.dog.clock()).play_left;
        let ticks_left = (play_left.filter(|_| personality == self.growth.personality()))
            .and_then(|play| (play.0 * 100).checked_div(self.model.ignored_percent().into()));
        Start { vocabulary, counters, ticks_left: ticks_left.unwrap_or(Tick::MAX.0), unfed }
    }

    /// The least that the counters will be as the next stage begins.
    fn carried_over(&self, goals: &Goals) -> HashMap<Symbol, u64> {
        let least = |name| (name, goals.bounds(Measure::Number(name)).least as u64);
        let kept = goals.start.vocabulary.counters().filter(|_| !self.model.restarts_counters());
        kept.map(|(_, counter)| least(counter.name)).collect()
    }
}
