//! What an owner must do to move a gauge or a counter. Where actions move it, that depends on the behavior
//! files, their guards and their priorities, so it is found by trying each event that they listen for.

use std::fmt;

use foldhash::HashMap;
use kennel_dog::{Dog, Reading};
use kennel_ir::{
    Action, Comparison, EventName, NumberId, Sender, Standing, Symbol, Tick, Vocabulary,
};
use rayon::prelude::*;

use crate::gestures::{
    BALL, PLAIN_WORDS, ending_of, is_command, is_in_owners_hands, own_games, stand_in,
};
use crate::routine::{Drill, Routine};
use crate::simulation::growth_of;
use crate::timing::{Timing, Wait};
use crate::upbringing::Upbringing;

/// How often each event is tried: a few times, and if that earns nothing, many.
const ROUNDS: [u64; 3] = [40, 300, 2000];

/// An event that moves a gauge or a counter.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    /// The event.
    pub event: EventName,
    /// Roughly how many tries it takes to earn one.
    pub tries: u64,
}

/// `say SCMD_SING, which works about one time in 3`
impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.event {
            event if is_command(event) => write!(f, "say {event}")?,
            event if event.base() == *BALL => f.write_str("show it the ball")?,
            event => write!(f, "let it sense {event}")?,
        }
        match self.tries {
            1 => Ok(()),
            tries => write!(f, ", which works about one time in {tries}"),
        }
    }
}

/// Finds what earns a dog its counters, by trying events on an untrained dog like it.
#[derive(Debug)]
pub struct CueFinder<'a> {
    dog: &'a Dog,
    trials: HashMap<(Symbol, u64), Vec<Trial>>,
}

#[derive(Debug)]
struct Trial {
    event: EventName,
    tries: u64,
    /// Each gauge and counter at the end, by [`NumberId`].
    reached: Vec<u64>,
    /// By how much each ended above that of a pet left alone.
    moved: Vec<i64>,
}

/// The actions of a personality that feed a counter.
pub(super) fn actions_feeding(dog: &Dog, personality: Symbol, counter: NumberId) -> Vec<Action> {
    let model = growth_of(dog).model().name;
    let Some(files) = dog.pack().and_then(|pack| pack.repertoire(model, personality)) else {
        return Vec::new();
    };
    let feeds = |&action: &Action| {
        files.catalog().is_some_and(|all| all.get(action).counters.contains(&counter))
    };
    files.actions().into_iter().filter(feeds).collect()
}

impl<'a> CueFinder<'a> {
    /// Nothing is tried until it is asked about, and nothing twice.
    pub fn new(dog: &'a Dog) -> Self {
        Self { dog, trials: HashMap::default() }
    }

    /// The surest way for the dog, as it is now, to earn one of an AIBO's counters that actions feed.
    /// For its own counters, a pack has its own advice.
    pub fn earning(&mut self, counter: Symbol) -> Option<Cue> {
        let (personality, vocabulary) = (self.dog.growth()?.personality(), self.dog.vocabulary());
        let counter = vocabulary.number_id(counter)?;
        let is_fed = vocabulary[counter].standing == Standing::Inherited
            && !actions_feeding(self.dog, personality, counter).is_empty();
        is_fed.then(|| self.find(personality, counter, true, &[]))?
    }

    /// The best cue to move a number, up if `is_raising`, of those that are not `shunned`.
    pub(super) fn find(
        &mut self,
        personality: Symbol,
        number: NumberId,
        is_raising: bool,
        shunned: &[EventName],
    ) -> Option<Cue> {
        let vocabulary = self.dog.vocabulary();
        let is_allowed = |event: &EventName| !shunned.contains(event);
        if let Some(event) = counted_gestures(number, vocabulary).find(is_allowed) {
            return Some(Cue { event, tries: 1 });
        }
        let is_gauge = vocabulary[number].is_gauge();
        let gain = |trial: &&Trial| trial.moved[number.index()] * if is_raising { 1 } else { -1 };
        let earning = |&Trial { event, tries, ref reached, .. }: &Trial| {
            let earned = reached[number.index()];
            Some(Cue { event, tries: (tries + earned / 2).checked_div(earned)?.max(1) })
        };
        // A gauge soon shows what moves it.
        ROUNDS[..ROUNDS.len() - usize::from(is_gauge)].iter().find_map(|&tries| {
            let trials =
                self.trials(personality, tries).iter().filter(|trial| is_allowed(&trial.event));
            if is_gauge {
                let furthest = trials.filter(|trial| gain(trial) > 0).max_by_key(gain)?;
                Some(Cue { event: furthest.event, tries: 1 })
            } else {
                trials.filter_map(earning).min_by_key(|cue| (cue.tries, !is_command(cue.event)))
            }
        })
    }

    /// The events that add to a counter.
    pub(super) fn feeding(&mut self, personality: Symbol, counter: NumberId) -> Vec<EventName> {
        // A pet that earns some by itself earns a few more or less by chance.
        let feeds = |trial: &&Trial| trial.moved[counter.index()] * 10 > trial.tries as i64;
        self.trials(personality, ROUNDS[0]).iter().filter(feeds).map(|trial| trial.event).collect()
    }

    fn trials(&mut self, personality: Symbol, tries: u64) -> &[Trial] {
        self.trials
            .entry((personality, tries))
            .or_insert_with(|| try_all(self.dog, personality, tries))
    }
}

fn can_be_cue(event: EventName, vocabulary: &Vocabulary) -> bool {
    is_in_owners_hands(event, vocabulary) && vocabulary.event(event).from != Sender::Action
}

/// What needs no trial: the events that a counter counts, and those whose endings it counts.
fn counted_gestures(counter: NumberId, vocabulary: &Vocabulary) -> impl Iterator<Item = EventName> {
    let counted = vocabulary[counter].counted();
    let is_counted = |event| counted.iter().any(|&trigger| vocabulary.matches(trigger, event));
    let ended =
        PLAIN_WORDS.into_iter().map(|(_, name)| EventName::new(name)).filter(move |&event| {
            ending_of(event, vocabulary).is_some_and(|(ending, _)| is_counted(ending))
        });
    let events = counted.iter().filter_map(|&trigger| stand_in(trigger, vocabulary));
    events.chain(ended).filter(|&event| can_be_cue(event, vocabulary))
}

fn try_all(dog: &Dog, personality: Symbol, tries: u64) -> Vec<Trial> {
    let model = growth_of(dog).model();
    let fresh = dog
        .pack()
        .and_then(|pack| Dog::new(pack, Some(model.name.name()), Some(personality.name()), 0).ok());
    let Some(fresh) = fresh else { return Vec::new() };
    let (triggers, vocabulary) = (fresh.repertoire().triggers(), fresh.vocabulary());
    let events = triggers.into_iter().filter_map(|trigger| stand_in(trigger, vocabulary));
    let events = Vec::from_iter(events.filter(|&event| can_be_cue(event, vocabulary)));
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
    // A drill that is never done.
    let (reading, comparison) = (Reading::Days, Comparison::Less);
    routine.drills.push(Drill { cue: event, reading, comparison, value: f64::INFINITY });
    routine.shunned = own_games(model.interactions().0, fresh.vocabulary());
    let routines = model.personalities().map(|personality| (personality, routine.clone()));
    let mut upbringing = Upbringing::with(fresh.clone(), routines.collect());
    upbringing.time_limit = lasts;
    let life = upbringing.life(0);
    let tries = life.log.iter().filter(|timed| timed.event.name == event).count() as u64;
    let reached = Vec::from_iter(life.dog.engine().numbers().map(|(_, value)| value));
    let both = reached.iter().zip(alone.engine().numbers());
    let moved = both.map(|(&value, (_, unaided))| value as i64 - unaided as i64).collect();
    Trial { event, tries, reached, moved }
}
