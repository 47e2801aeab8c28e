use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use kennel_ir::{Action, Event, EventName, FileId, Levels, StateId};
use kennel_runtime::{Node, Program, Setup};

use super::decider::Decider;
use super::{Given, Mix, OddsError};
use crate::markov::{Rows, Settled, reach_within};

/// About 1 GB while it is being solved.
const MAX_TRANSITIONS: usize = 10_000_000;

/// A file as a Markov chain. A step is one event drawn from a mix, matched or not; no timer runs,
/// so a step plays the whole of a sequence.
#[derive(Debug)]
pub struct Chain<'a> {
    pub(crate) program: &'a Program,
    /// What can be reached, the start first. Levels that no guard reads stay as they begin.
    pub(crate) places: IndexSet<Situation, RandomState>,
    /// Each way in which the levels can stand, the first as they begin.
    pub(crate) levels: IndexSet<Levels>,
    /// From each place, the chance of each next one.
    pub(crate) steps: Rows<f64>,
    /// From each place, the chance of each action.
    pub(crate) plays: Rows<f64>,
    pub(crate) actions: Vec<Action>,
}

/// A state, and an index into [`Chain::levels`].
pub(crate) type Situation = (Node, usize);

/// The odds of getting to a state. A run is in state 0 after no steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// The probability of getting there at all.
    pub ever: f64,
    /// The probability of getting there within the steps that were asked about.
    pub within: Option<f64>,
    /// `None` unless it gets there for certain. Infinite if it is more than an `f64` holds.
    pub expected_steps: Option<f64>,
}

/// Limiting averages over the steps of a run. What does not recur is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LongRun {
    /// The share of steps in each state.
    pub states: BTreeMap<StateId, f64>,
    /// The share of steps that play each action.
    pub actions: BTreeMap<Action, f64>,
}

impl<'a> Chain<'a> {
    /// The chain of the first file of `setup`, from state 0.
    pub fn new(setup: &'a Setup, mix: &Mix, given: &Given) -> Result<Self, OddsError> {
        let program = setup.program();
        let decider = Decider::new(program, given, false)?;
        let vocabulary = program.vocabulary();
        // Following the other events would multiply the size of the chain by up to 2,560 for nothing.
        let guarded: HashSet<_> = program.guarded_events().collect();
        let events: Vec<(Event, f64, bool)> = (mix.chances())
            .map(|(name, chance)| {
                (given.complete(&name.into()), chance, guarded.contains(&name.base()))
            })
            .collect();
        let mut places = IndexSet::from_iter([(program.start(FileId(0)), 0)]);
        let mut all_levels = IndexSet::from([vocabulary.first_levels()]);
        let (mut steps, mut plays) = (Rows::new(), Rows::new());
        while let Some(&(node, before)) = places.get_index(steps.len()) {
            for (event, chance, moves_a_guard) in &events {
                let mut levels = before;
                if *moves_a_guard {
                    let mut moved = all_levels[before].clone();
                    moved.follow(vocabulary.event(event.name));
                    levels = all_levels.insert_full(moved).0;
                }
                let choices = decider.choices(node, event, &all_levels[levels])?;
                if choices.is_empty() {
                    steps.add(places.insert_full((node, levels)).0, *chance);
                }
                for choice in choices.iter().filter(|choice| choice.chance > 0.0) {
                    let chance = chance * choice.chance;
                    steps.add(places.insert_full((choice.target, levels)).0, chance);
                    decider.plays(choice).for_each(|action| plays.add(action, chance));
                }
            }
            steps.finish_row();
            plays.finish_row();
            if steps.entry_count() > MAX_TRANSITIONS {
                return Err(OddsError::TooLarge { limit: MAX_TRANSITIONS });
            }
        }
        Ok(Self { program, places, levels: all_levels, steps, plays, actions: decider.actions })
    }

    /// The odds of getting to a state: ever, and `within` a number of steps.
    pub fn reach(&self, state: StateId, within: Option<u64>) -> Result<Reach, OddsError> {
        let goal = self.program.node(FileId(0), state).ok_or(OddsError::NoSuchState(state))?;
        let is_goal = |place: usize| self.places[place].0 == goal;
        if !(0..self.places.len()).any(is_goal) {
            return Ok(Reach { ever: 0.0, within: within.map(|_| 0.0), expected_steps: None });
        }
        let settled = Settled::new(&self.steps, is_goal)?;
        let (ever, is_certain) = settled.chance(is_goal);
        let is_final = |place| settled.is_final(place);
        let bounded = |count| reach_within(&self.steps, count, is_goal, is_final);
        let within = within.map(|count| bounded(count).ok_or(OddsError::TooLong)).transpose()?;
        Ok(Reach { ever, within, expected_steps: is_certain.then(|| settled.duration()) })
    }

    /// The unbound `system(N)` that a run may wait for.
    pub fn unbound(&self) -> BTreeSet<EventName> {
        self.places.iter().flat_map(|&(node, ..)| self.program.unbound(node)).collect()
    }

    /// The share of each state and action in the long run, averaged over the ways it can go.
    pub fn long_run(&self) -> Result<LongRun, OddsError> {
        let shares = Settled::new(&self.steps, |_| false)?.long_run()?;
        let (mut states, mut plays) = (BTreeMap::new(), vec![0.0; self.actions.len()]);
        for (place, share) in shares.into_iter().enumerate().filter(|&(_, share)| share > 0.0) {
            *states.entry(self.program.state(self.places[place].0)).or_default() += share;
            for &(action, chance) in self.plays.row(place) {
                plays[action] += share * chance;
            }
        }
        let actions = self.actions.iter().copied().zip(plays).filter(|&(_, share)| share > 0.0);
        Ok(LongRun { states, actions: actions.collect() })
    }
}
