//! From groups of contexts to states: each group is divided where time changes what follows.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use kennel_ir::EventName;

use super::counts::{self, Background, Counts, Spell, Tally, join_alike, total};
use super::rows::{Rows, Stretch};
use super::structure::{self, PRICE, Role, Structure};
use crate::progress::Meter;

/// A group's time is halved at most this often, at one of at most so many places.
const MOST_HALVINGS: u32 = 3;
const MOST_CUTS: usize = 40;
/// Fewer actions than this get no state, unless they are all that a group has.
const LEAST_BURST: usize = 3;
/// A state that acts at a steady rate draws several times in a usual spell.
const DRAWS_IN_A_SPELL: f64 = 3.0;

pub(super) struct Machine {
    pub(super) structure: Structure,
    pub(super) states: Vec<State>,
    /// For each group, the states that it goes through, each with the tick of a spell up to which
    /// it counts.
    stages: Vec<Vec<(usize, u64)>>,
    /// By action, what its weights in timers' patterns are multiplied by.
    pub(super) corrections: Vec<f64>,
}

pub(super) struct State {
    /// The groups that it is a part of.
    pub(super) groups: Vec<usize>,
    /// What follows by itself.
    pub(super) actions: Tally,
    /// The weight of playing nothing as the timer ends, and where that leads.
    pub(super) silence: f64,
    pub(super) next: usize,
    /// The shortest and the longest timeout. It means nothing without actions.
    pub(super) timeout: (u64, u64),
    /// The stimuli that it answers in a way of its own.
    pub(super) answers: BTreeMap<usize, Tally>,
}

/// The last part of some groups' spells, in which nothing comes or actions come at a steady rate.
#[derive(Clone)]
struct Steady {
    phase: usize,
    groups: Vec<usize>,
    actions: Tally,
    ticks: f64,
    spells: f64,
    answers: BTreeMap<usize, Tally>,
}

/// The actions that come by themselves from tick `from` of a spell up to `to`, and the ticks waited.
fn between(spells: &[Spell], from: u64, to: u64) -> (Tally, f64) {
    let (mut actions, mut ticks) = (Tally::new(), 0);
    for spell in spells {
        ticks += (spell.ticks + 1).min(to).saturating_sub(from);
        if spell.unprompted().is_some() && (from..to).contains(&spell.ticks) {
            *actions.entry(spell.action).or_default() += 1.0;
        }
    }
    (actions, ticks as f64)
}

fn evidence(actions: &Tally, ticks: f64, background: &Background) -> f64 {
    background.rate_evidence(total(actions), ticks) + background.name_evidence(actions)
}

/// When the actions from `from` up to `to` come. `spells` are sorted by their lengths.
fn delays(spells: &[Spell], from: u64, to: u64) -> Vec<u64> {
    let ended = spells.iter().filter(|spell| spell.unprompted().is_some());
    ended.map(|spell| spell.ticks).filter(|ticks| (from..to).contains(ticks)).collect()
}

/// Adds the ticks between `from` and `to` at which the rates change, and then `to`.
fn cut(
    spells: &[Spell],
    (from, to): (u64, u64),
    halvings: u32,
    background: &Background,
    cuts: &mut Vec<u64>,
) {
    let of = |from, to| {
        let (actions, ticks) = between(spells, from, to);
        evidence(&actions, ticks, background)
    };
    let delays = if halvings > 0 { delays(spells, from, to) } else { Vec::new() };
    let tried = delays.iter().step_by(delays.len() / MOST_CUTS + 1).chain(delays.last());
    let places = BTreeSet::from_iter(
        tried.flat_map(|&ticks| [ticks, ticks + 1]).filter(|&at| from < at && at < to),
    );
    let best =
        places.iter().map(|&at| (of(from, at) + of(at, to), at)).max_by(|a, b| a.0.total_cmp(&b.0));
    match best.filter(|&(apart, _)| apart > of(from, to) + PRICE + (places.len() as f64).ln()) {
        Some((_, at)) => {
            cut(spells, (from, at), halvings - 1, background, cuts);
            cut(spells, (at, to), halvings - 1, background, cuts);
        }
        None => cuts.push(to),
    }
}

/// The share of the spells that last from `from` to `to`, had no stimulus cut any short.
fn survival(spells: &[Spell], from: u64, to: u64) -> f64 {
    let left = (1..=spells.len()).rev().zip(spells);
    let ended =
        left.filter(|(_, spell)| spell.unprompted().is_some() && (from..to).contains(&spell.ticks));
    ended.map(|(left, _)| 1.0 - 1.0 / left as f64).product()
}

impl Machine {
    pub(super) fn new(rows: &Rows, stretches: &[&Stretch], meter: &mut Meter) -> Self {
        let mut structure = Structure::new(rows, stretches, meter);
        for group in &mut structure.groups {
            group.spells.sort_by_key(|spell| (spell.ticks, spell.unprompted().is_none()));
        }
        let corrections = vec![1.0; rows.actions.len()];
        let mut machine = Self { structure, states: Vec::new(), stages: Vec::new(), corrections };
        let steady = Vec::from_iter(
            (0..machine.structure.groups.len()).map(|group| machine.add_bursts(group)),
        );

        let background = &machine.structure.background;
        let of = |steady: &Steady| evidence(&steady.actions, steady.ticks, background);
        let join = |a: &Steady, b: &Steady| {
            let mut joined = a.clone();
            joined.groups.extend(&b.groups);
            counts::add(&mut joined.actions, &b.actions, 1.0);
            Steady { ticks: a.ticks + b.ticks, spells: a.spells + b.spells, ..joined }
        };
        let gain = |a: &Steady, b: &Steady| {
            (a.phase == b.phase && a.answers == b.answers)
                .then(|| of(&join(a, b)) - of(a) - of(b) + PRICE)
        };
        let (steady, places) = join_alike(steady, gain, join);
        let first = machine.states.len();
        for (stages, place) in machine.stages.iter_mut().zip(places) {
            if let Some(&(last, _)) = stages.last() {
                machine.states[last].next = first + place;
            }
            stages.push((first + place, u64::MAX));
        }
        machine.states.extend(
            steady.into_iter().zip(first..).map(|(steady, place)| steady.into_state(place)),
        );
        machine
    }

    /// Adds a state for each time at which a group's actions crowd, and returns what is left.
    fn add_bursts(&mut self, group: usize) -> Steady {
        let (Structure { background, groups, .. }, mut cuts) = (&self.structure, vec![0]);
        let (spells, phase) = (&groups[group].spells, groups[group].phase);
        let mut answers = Counts::of(spells).answers;
        answers
            .retain(|&stimulus, tally| background.log_odds_of_own_answers(stimulus, tally) > 0.0);
        cut(spells, (0, u64::MAX), MOST_HALVINGS, background, &mut cuts);
        // `elapsed` is how long the states so far have waited, on average.
        let (mut stages, mut elapsed, mut left_over) =
            (Vec::new(), 0.0, between(spells, 0, u64::MAX).0);
        let least = LEAST_BURST.min(total(&left_over) as usize).max(1);
        for &[from, to] in cuts.array_windows() {
            let delays =
                Vec::from_iter(delays(spells, from, to).into_iter().map(|ticks| ticks as f64));
            let mean = delays.iter().sum::<f64>() / delays.len() as f64;
            let squares: f64 = delays.iter().map(|ticks| (ticks - mean).powi(2)).sum();
            let spread = (squares / delays.len() as f64).sqrt();
            // At a steady rate, the spread of the waits is near their mean.
            let outlasted = spells.last().is_some_and(|longest| longest.unprompted().is_none());
            let is_steady = to == u64::MAX && (outlasted || spread > 0.5 * (mean - elapsed));
            if delays.len() < least || is_steady {
                continue;
            }
            let (actions, left) = (between(spells, from, to).0, survival(spells, from, to));
            counts::add(&mut left_over, &actions, -1.0);
            let wait = (mean - elapsed).max(1.0);
            let reach = (3_f64.sqrt() * spread).min(wait - 1.0);
            stages.push((self.states.len(), to));
            self.states.push(State {
                groups: vec![group],
                silence: total(&actions) * left / (1.0 - left),
                actions,
                next: self.states.len() + 1,
                timeout: ((wait - reach).round() as u64, (wait + reach).round() as u64),
                answers: answers.clone(),
            });
            elapsed += wait;
        }
        self.stages.push(stages);
        left_over.retain(|_, count| *count > 0.0);
        let steady_from = self.stages[group].last().map_or(0, |&(_, to)| to);
        let lasts = |spell: &&Spell| spell.unprompted().is_none() || spell.ticks >= steady_from;
        let waits = spells.iter().filter(lasts).map(|spell| spell.ticks as f64 + 1.0 - elapsed);
        let waits = waits.filter(|&wait| wait > 0.0);
        let (ticks, spells) = (waits.clone().sum::<f64>().max(1.0), waits.count() as f64);
        Steady { phase, groups: vec![group], actions: left_over, ticks, spells, answers }
    }

    pub(super) fn first_state(&self, group: usize) -> usize {
        self.stages[group][0].0
    }

    /// Where a state leads by a stimulus, an action or both.
    pub(super) fn target(
        &self,
        state: usize,
        stimulus: Option<usize>,
        action: Option<usize>,
    ) -> usize {
        let context = structure::after(&self.structure.roles, self.phase(state), stimulus, action);
        self.first_state(self.structure.group_of(context))
    }

    /// How a state answers each stimulus that makes a difference.
    pub(super) fn answers(&self, state: usize) -> BTreeMap<usize, Tally> {
        let mut usual = self.structure.background.answers.clone();
        let firsts = self.stages.iter().map(|stages| &self.states[stages[0].0]);
        for (stimulus, own) in firsts.flat_map(|state| &state.answers) {
            usual.entry(*stimulus).and_modify(|usual| counts::add(usual, own, -1.0));
        }
        for (stimulus, usual) in &mut usual {
            usual.retain(|_, count| *count > 0.0);
            if usual.is_empty() {
                usual.clone_from(&self.structure.background.answers[stimulus]);
            }
        }
        usual.extend(self.states[state].answers.clone());
        usual
    }

    /// The actions by which the one that ends a spell is foretold.
    pub(super) fn expected(&self, group: usize, spell: &Spell) -> Tally {
        let stages = &self.stages[group];
        let state =
            stages[stages.partition_point(|&(_, to)| to <= spell.ticks).min(stages.len() - 1)].0;
        match spell.stimulus {
            Some(stimulus) => self.answers(state).remove(&stimulus).unwrap_or_default(),
            None => self.states[state].actions.clone(),
        }
    }

    /// The states that a run can enter, from the start on.
    pub(super) fn reachable(&self) -> Vec<usize> {
        let (mut found, mut next) = (IndexSet::<_, FixedState>::default(), 0);
        found.insert(self.first_state(self.structure.group_of((0, None))));
        while let Some(&at) = found.get_index(next) {
            let state = &self.states[at];
            found.extend((state.silence > 0.0).then_some(state.next));
            found.extend(state.actions.keys().map(|&action| self.target(at, None, action)));
            for (stimulus, answers) in self.answers(at) {
                found.extend(answers.keys().map(|&action| self.target(at, Some(stimulus), action)));
            }
            next += 1;
        }
        found.into_iter().collect()
    }

    pub(super) fn phase(&self, state: usize) -> usize {
        self.structure.groups[self.states[state].groups[0]].phase
    }

    /// The stimuli whose roles are wanted.
    pub(super) fn stimuli(&self, rows: &Rows, is_wanted: impl Fn(Role) -> bool) -> Vec<EventName> {
        let roles = rows.stimuli.iter().zip(&self.structure.roles);
        roles.filter(|&(_, &role)| is_wanted(role)).map(|(&name, _)| name).collect()
    }
}

impl Steady {
    fn into_state(self, place: usize) -> State {
        let Self { groups, actions, ticks, spells, answers, .. } = self;
        let (count, wait) =
            (total(&actions), (ticks / spells.max(1.0) / DRAWS_IN_A_SPELL).max(1.0));
        let silence = if count > 0.0 { (ticks / wait - count).max(0.0) } else { 0.0 };
        let timeout = ((wait * 0.5).round().max(1.0) as u64, (wait * 1.5).round() as u64);
        State { groups, actions, silence, next: place, timeout, answers }
    }
}
