//! How to raise a chosen personality: a route through the rules, the goals of each stage on
//! it, the cues that earn its counters, and a routine that an owner can follow.

mod cues;
mod design;
mod goals;
mod route;

use foldhash::HashMap;
use kennel_dog::Dog;
use kennel_ir::{Symbol, Tick};
use kennel_learning::{Basis, Growth, Remaining};
use kennel_text::{Diagnostic, joined};

pub use self::cues::{Cue, CueFinder};
pub use self::design::Task;
use self::route::{RouteStage, Router};
use crate::life::{Age, Chapter, Life};
use crate::population::Share;
use crate::simulation::{Simulation, growth_of};
use crate::upbringing::{Upbringing, require_growth};

/// How many owners try a route on the dog itself, before the next route is tried.
const ATTEMPTS: u64 = 4;
/// How many routes are tried.
const MAX_ROUTES: usize = 8;

/// A way to raise one personality, which has been lived through once, with success.
#[derive(Clone, Debug)]
pub struct Plan {
    upbringing: Upbringing,
    legs: Vec<PlanStage>,
    proof: Life,
}

/// One stage of a [`Plan`].
#[derive(Clone, Debug)]
pub struct PlanStage {
    /// The stage's title.
    pub stage: Symbol,
    /// What the dog is as the leg begins.
    pub personality: Symbol,
    /// What it is as the leg ends.
    pub becomes: Symbol,
    /// How long it took in the simulation.
    pub lasts: Age,
    /// The least that ends the stage, unless the leg ends at a reboot.
    pub needs: Option<Remaining>,
    /// How we know the limit or rule that ends it.
    pub time_basis: Basis,
    /// How long the dog is on each day.
    pub daily_on: Tick,
    /// How much of that is play.
    pub daily_play: Tick,
    /// What to do and what to avoid. Empty where nothing but time matters.
    pub tasks: Vec<Task>,
}

/// Why there is no plan.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PlanError {
    /// The dog does not grow, or its model has no such personality.
    #[error(transparent)]
    Request(#[from] Diagnostic),
    /// The dog cannot become the target.
    #[error(transparent)]
    OutOfReach(#[from] OutOfReach),
}

/// A target that this dog cannot reach.
#[derive(Clone, Debug, thiserror::Error)]
#[error("this {from} cannot become {target}: {reason}")]
pub struct OutOfReach {
    /// What the dog is.
    pub from: Symbol,
    /// What was asked for.
    pub target: Symbol,
    /// Why not.
    pub reason: String,
    /// What it can still become, youngest first.
    pub possible: Vec<Symbol>,
}

impl Plan {
    /// Works out how `dog` can become `target`, for an owner who has it on for `daily` each day.
    pub fn new(dog: &Dog, target: &str, daily: Tick) -> Result<Self, PlanError> {
        let growth = require_growth(dog)?;
        let target = growth.model().personality(target);
        let target = target.map_err(|error| Diagnostic::error(error.to_string()))?;
        let (router, mut cues) = (Router::new(dog), CueFinder::new(dog));
        let daily = daily.clamp(Tick::MINUTE, Tick::DAY);
        let has_files = |name| name == growth.personality() || growth.model().can_become(name);
        let mut attempt = |target| {
            if !has_files(target) {
                return Err(Some("its pack has no file of that personality".to_owned()));
            }
            let mut failure = None;
            for route in router.routes(target).into_iter().take(MAX_ROUTES) {
                match Self::prove(dog, target, &route, daily, &mut cues) {
                    Ok(plan) => return Ok(plan),
                    Err(reason) => failure = failure.or(Some(reason)),
                }
            }
            Err(failure)
        };
        let failure = match attempt(target) {
            Ok(plan) => return Ok(plan),
            Err(failure) => failure,
        };
        // Rules that promised too much of one target may do so of the others.
        let mut possible = router.possible();
        possible.retain(|&other| has_files(other));
        possible.retain(|&other| other != target && (failure.is_none() || attempt(other).is_ok()));
        let left = growth.progress(dog.clock()).play_left;
        let haste = left
            .filter(|&left| left < Tick::HOUR)
            .map(|left| format!("; only {left} of this stage is left"));
        let reason =
            failure.map_or_else(|| router.why_not(target), |it| it + &haste.unwrap_or_default());
        Err(OutOfReach { from: growth.personality(), target, reason, possible }.into())
    }

    fn prove(
        dog: &Dog,
        target: Symbol,
        route: &[RouteStage],
        daily: Tick,
        cues: &mut CueFinder,
    ) -> Result<Self, String> {
        let model = growth_of(dog).model();
        let mut routines: HashMap<_, _> = model
            .personalities()
            .map(|personality| (personality, design::just_enough_play(model, personality, daily)))
            .collect();
        let mut tasks = HashMap::default();
        for RouteStage { among, goals } in route {
            for &personality in among {
                let (routine, to_do) = design::design(dog, personality, goals, daily, cues)?;
                routines.insert(personality, routine);
                tasks.insert(personality, to_do);
            }
        }
        let mut upbringing = Upbringing::with(dog.clone(), routines);
        upbringing.target = Some(target);
        let attempt = |owner| Simulation::new(&upbringing, dog.clone(), owner).with_log().live();
        let first = attempt(0);
        let failure = describe_failure(&first);
        let mut lives = std::iter::once(first).chain((1..ATTEMPTS).map(attempt));
        let proof = lives.find(|life| life.is_complete).ok_or(failure)?;
        let legs = legs(&upbringing, &proof, &tasks);
        Ok(Self { upbringing, legs, proof })
    }

    /// Stage by stage. There are none if the dog is the target already.
    pub fn legs(&self) -> &[PlanStage] {
        &self.legs
    }

    /// The life in which the dog itself, with its own seed, reached the target.
    pub fn proof(&self) -> &Life {
        &self.proof
    }

    /// Follows the plan with this many seeds, on the current `rayon` pool, and counts the successes.
    pub fn success(&self, seeds: u64, on_life: impl Fn() + Sync) -> Share {
        self.upbringing.population(0..seeds, on_life).complete()
    }
}

/// One leg for each stage of the life that proved the plan.
fn legs(
    upbringing: &Upbringing,
    life: &Life,
    tasks: &HashMap<Symbol, Vec<Task>>,
) -> Vec<PlanStage> {
    let last =
        life.chapters.last().filter(|last| last.evolution.as_ref().is_some_and(|it| !it.new_stage));
    let (model, dog) = (upbringing.model(), &upbringing.dog);
    let marks: Vec<_> = life.path().chain(last).collect();
    let leg = |pair: &[&Chapter]| {
        let (personality, next) = (pair[0].personality, pair[1]);
        let (stage, routine) = (model.stage_of(personality)?, &upbringing.routines[&personality]);
        let evolution = next.evolution.as_ref()?;
        let limit = stage.limit.filter(|_| evolution.new_stage);
        let progress = match pair[0].evolution {
            None => growth_of(dog).progress(dog.clock()),
            Some(_) => {
                Growth::new(model, Some(personality.name()), Tick::ZERO).ok()?.progress(Tick::ZERO)
            }
        };
        Some(PlanStage {
            stage: stage.title,
            personality,
            becomes: next.personality,
            lasts: next.began - pair[0].began,
            needs: limit.and(progress.remaining),
            time_basis: limit.map_or(evolution.decision.basis, |(_, basis)| basis),
            daily_on: routine.on,
            daily_play: routine.play,
            tasks: tasks.get(&personality).cloned().unwrap_or_default(),
        })
    };
    marks.windows(2).filter_map(leg).collect()
}

fn describe_failure(life: &Life) -> String {
    let path = joined(life.path().map(|chapter| chapter.personality));
    format!("the rules allow it, but the best plan failed in simulation, where the dog went {path}")
}
