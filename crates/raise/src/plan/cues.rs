//! What an owner must do to earn a counter. For those that actions feed, that depends on the behavior
//! files, their guards and their priorities, so it is found by trying each event that they listen for.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use kennel_dog::{Dog, Reading};
use kennel_ir::{Action, Counter, EventKind, EventName, Symbol, Tick, Trigger};
use rayon::prelude::*;

use crate::routine::{Drill, Routine, Schedule, is_in_owners_hands};
use crate::simulation::{Simulation, growth_of};
use crate::timing::{Timing, Wait};

/// How often each event is tried: a few times, and if that earns nothing, many.
const ROUNDS: [u64; 3] = [40, 300, 2000];

/// An event that earns a counter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cue {
    /// The event.
    pub event: EventName,
    /// Roughly how many tries it takes to earn one.
    pub tries: u64,
}

/// `say SCMD_SING, which works about one time in 3`
impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.event.kind() {
            EventKind::SoundCommand => write!(f, "say {}", self.event)?,
            EventKind::Ball => f.write_str("show it the ball")?,
            _ => write!(f, "let it sense {}", self.event)?,
        }
        match self.tries {
            1 => Ok(()),
            tries => write!(f, ", which works about one time in {tries}"),
        }
    }
}

/// Finds what earns a dog its counters, by trying events on an untrained dog like it.
#[derive(Debug)]
pub struct Cues<'a> {
    dog: &'a Dog,
    trials: BTreeMap<(Symbol, u64), Vec<Trial>>,
}

#[derive(Debug)]
struct Trial {
    event: EventName,
    tries: u64,
    earned: BTreeMap<Counter, u64>,
    /// By how much each gauge, and each of the pack's own counters, ended above that of a pet left alone.
    moved: BTreeMap<Symbol, i64>,
}

/// The actions of a personality that feed a counter.
pub(super) fn actions_feeding(dog: &Dog, personality: Symbol, counter: Counter) -> Vec<Action> {
    let model = growth_of(dog).model().name;
    let Some(files) = dog.pack().and_then(|pack| pack.repertoire(model, personality)) else {
        return Vec::new();
    };
    let feeds = |&action: &Action| {
        files.catalog().is_some_and(|all| all.get(action).counters.contains(&counter))
    };
    files.actions().into_iter().filter(feeds).collect()
}

impl<'a> Cues<'a> {
    /// Nothing is tried until it is asked about, and nothing twice.
    pub fn new(dog: &'a Dog) -> Self {
        Self { dog, trials: BTreeMap::new() }
    }

    /// The surest way for the dog, as it is now, to earn a counter that actions feed.
    pub fn earning(&mut self, counter: Counter) -> Option<Cue> {
        let personality = self.dog.growth()?.personality();
        let is_fed = counter.is_fed_by_actions()
            && !actions_feeding(self.dog, personality, counter).is_empty();
        is_fed.then(|| self.find(personality, counter, &[]))?
    }

    /// The surest cue for a counter, of those that earn none that is `forbidden`.
    pub(super) fn find(
        &mut self,
        personality: Symbol,
        counter: Counter,
        forbidden: &[Counter],
    ) -> Option<Cue> {
        let sensed = match counter {
            Counter::Ball => EventKind::Ball,
            Counter::Rise => EventKind::FalldownLeft,
            Counter::Lift => EventKind::Lift,
            Counter::Pause => EventKind::KeyswOn,
            Counter::OnStation | Counter::OffStation => EventKind::OnStation,
            _ => {
                return ROUNDS
                    .into_iter()
                    .find_map(|tries| self.best(personality, tries, counter, forbidden));
            }
        };
        Some(Cue { event: EventName::of(sensed), tries: 1 })
    }

    /// The cue that moves a gauge or one of the pack's own counters furthest, up if `is_raising`, of those
    /// that are not `shunned`.
    pub(super) fn moving(
        &mut self,
        personality: Symbol,
        name: Symbol,
        is_raising: bool,
        shunned: &[EventName],
    ) -> Option<Cue> {
        let is_counter = self.dog.engine().words().is_counter(name);
        ROUNDS[..2].iter().find_map(|&tries| {
            let gain = |trial: &Trial| trial.moved[&name] * if is_raising { 1 } else { -1 };
            let trials = self
                .trials(personality, tries)
                .iter()
                .filter(|it| gain(it) > 0 && !shunned.contains(&it.event));
            let best = trials.max_by_key(|trial| gain(trial))?;
            let tries = if is_counter {
                (best.tries + gain(best) as u64 / 2) / gain(best) as u64
            } else {
                1
            };
            Some(Cue { event: best.event, tries: tries.max(1) })
        })
    }

    /// The events that add to one of the pack's own counters.
    pub(super) fn feeding(&mut self, personality: Symbol, counter: Symbol) -> Vec<EventName> {
        // A pet that earns some by itself earns a few more or less by chance.
        let trials = self.trials(personality, ROUNDS[0]).iter();
        trials.filter(|it| it.moved[&counter] * 10 > it.tries as i64).map(|it| it.event).collect()
    }

    fn trials(&mut self, personality: Symbol, tries: u64) -> &[Trial] {
        self.trials
            .entry((personality, tries))
            .or_insert_with(|| try_all(self.dog, personality, tries))
    }

    fn best(
        &mut self,
        personality: Symbol,
        tries: u64,
        counter: Counter,
        forbidden: &[Counter],
    ) -> Option<Cue> {
        let trials = self.trials(personality, tries);
        let is_harmless = |trial: &&Trial| {
            forbidden.iter().all(|&other| other == counter || trial.earned[&other] == 0)
        };
        let cue = |&Trial { event, tries, ref earned, .. }: &Trial| {
            let tries = (tries + earned[&counter] / 2).checked_div(earned[&counter])?.max(1);
            Some(Cue { event, tries })
        };
        let cues = trials.iter().filter(is_harmless).filter_map(cue);
        cues.min_by_key(|cue| (cue.tries, cue.event.kind() != EventKind::SoundCommand))
    }
}

fn try_all(dog: &Dog, personality: Symbol, tries: u64) -> Vec<Trial> {
    let model = growth_of(dog).model();
    let fresh = dog
        .pack()
        .and_then(|pack| Dog::new(pack, Some(model.name.name()), Some(personality.name()), 0).ok());
    let Some(fresh) = fresh else { return Vec::new() };
    let event = |trigger| match trigger {
        Trigger::Event(event) => Some(event),
        Trigger::AnySoundCommand => "SCMD_ANY".parse().ok(),
        Trigger::AnyTouch => Some(EventName::of(EventKind::Pat)),
        _ => Some(EventName::of(EventKind::FalldownLeft)),
    };
    let words = fresh.engine().words();
    let is_inner = |event: &EventName| {
        event.kind() == EventKind::Other
            && words.is_complete
            && words.events().iter().all(|it| it.name != *event)
    };
    let events = fresh.repertoire().triggers().into_iter().filter_map(event);
    let events: Vec<_> =
        events.filter(|event| is_in_owners_hands(event.kind()) && !is_inner(event)).collect();
    // The counters would restart if the trial outlasted the stage.
    let stage = growth_of(&fresh).progress(fresh.clock()).play_left.unwrap_or(Tick::DAY);
    let lasts =
        Tick(tries * Timing::default().of(Wait::Drill).0).min(Tick(stage.0 / 2)).min(Tick::DAY);
    let mut alone = fresh.clone();
    alone.advance(lasts, &mut |_, _| {});
    events.into_par_iter().map(|event| try_one(&fresh, &alone, event, lasts)).collect()
}

fn try_one(fresh: &Dog, alone: &Dog, event: EventName, lasts: Tick) -> Trial {
    let model = growth_of(fresh).model();
    let mut routine = Routine::new(lasts, lasts);
    routine.drills.push(Drill::up_to(event, Reading::Counter(Counter::Special), f64::INFINITY));
    routine.shunned = model.own_interactions().iter().flat_map(|it| it.examples()).collect();
    let routines =
        model.personalities().map(|personality| (personality, routine.clone())).collect();
    let schedule = Schedule { model: Arc::clone(model), routines, target: None, time_limit: lasts };
    let life = Simulation::new(&schedule, fresh.clone(), 0).with_log().live();
    let tries = life.log.iter().filter(|timed| timed.event.name == event).count() as u64;
    let read = |dog: &Dog, name| dog.engine().number(name).unwrap_or(0) as i64;
    let moved = fresh
        .engine()
        .words()
        .numbers()
        .map(|it| (it, read(&life.dog, it) - read(alone, it)))
        .collect();
    Trial { event, tries, moved, earned: growth_of(&life.dog).status(life.dog.clock()).counters }
}
