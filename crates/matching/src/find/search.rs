//! Dijkstra's search over copies of the engine. From each, a person can wait or send an event.
//!
//! All of a bare file's situations are tried, while its values stay few. A whole dog has far too
//! many, so one is followed only if it shows something new.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use kennel_dog::{Dog, Forced, Input, Steering};
use kennel_ir::{Event, FileId, Step, Tick};
use kennel_runtime::{Context, Engine, Timer};

use super::events::Events;
use super::novelty::Novelty;
use super::{Effort, Finding, Preference, Searched, Target};
use crate::branch::{self, Key, KeyHasher};
use crate::progress::Meter;
use crate::script::{Entry, transition_of};

/// What a search holds takes at most about this many bytes.
const MOST_BYTES: usize = 600 << 20;
const MOST_SITUATIONS: usize = 2_000_000;
/// A whole dog's situations take far longer to try.
const MOST_OF_A_WHOLE_DOG: usize = 30_000;

#[derive(Clone, Copy, Default)]
struct Cost {
    events: u32,
    log_chance: f64,
}

/// How a situation was come to.
struct Visit {
    before: Option<u32>,
    tick: Tick,
    event: Option<Event>,
    /// The arcs that a choice may take, if there was a transition.
    arcs: Option<Vec<usize>>,
}

struct Waiting {
    engine: Engine,
    cost: Cost,
    visit: Visit,
    key: Key,
    is_goal: bool,
}

type Rank = (u64, u64, Tick);

struct Search<'a> {
    dog: &'a Dog,
    target: &'a Target,
    preference: Preference,
    events: Events,
    queue: BinaryHeap<Reverse<(Rank, u64)>>,
    waiting: HashMap<u64, Box<Waiting>>,
    added: u64,
    /// Whether a situation was left out for want of memory.
    is_full: bool,
    best: HashMap<Key, Rank>,
    visits: Vec<Visit>,
    novelty: Novelty,
    hasher: KeyHasher,
    steps: Vec<Step>,
    steering: Steering,
}

pub(super) fn search(
    dog: &Dog,
    target: &Target,
    (preference, effort): (Preference, Effort),
    finding: &mut Finding,
    meter: &mut Meter,
) -> Option<Vec<Entry>> {
    if target.is_reached(dog.engine(), &[]) {
        finding.is_proof = true;
        return Some(Vec::new());
    }
    let (queue, waiting, best, visits, hasher, steps) = Default::default();
    let (events, novelty) = (Events::of(dog), Novelty::new(dog, target));
    let mut search = Search {
        dog,
        target,
        preference,
        events,
        novelty,
        queue,
        waiting,
        added: 0,
        is_full: false,
        best,
        visits,
        hasher,
        steps,
        steering: dog.clone().steer().clone(),
    };
    let (is_whole, states) = (dog.pack().is_some(), dog.program().nodes().len());
    let most = if is_whole { MOST_OF_A_WHOLE_DOG } else { MOST_SITUATIONS };
    let expected = if is_whole { most } else { states };
    let most = if effort == Effort::Brief { most / 10 } else { most };
    search.follow(dog.engine(), Cost::default(), None);
    let (mut goal, mut is_whole_search) = (None, !is_whole && !has_drawn_timeout(dog.engine()));
    while goal.is_none()
        && let Some(Reverse((rank, number))) = search.queue.pop()
    {
        let Some(next) = search.waiting.remove(&number) else { continue };
        let Waiting { engine, cost, visit, key, is_goal } = *next;
        if !is_goal && search.best[&key] < rank {
            continue;
        }
        let is_one_of_many = is_whole || search.novelty.blurs(&engine);
        if !is_goal && is_one_of_many && !search.novelty.is_new(&engine, &search.events) {
            is_whole_search = false;
            continue;
        }
        let goes_on = meter.still_goes_on(|| search.visits.len() as f64 / expected as f64);
        if !is_goal && (search.visits.len() >= most || search.is_full || !goes_on) {
            // A way that has been seen is better than none, though it may not be the best.
            is_whole_search = false;
            search.waiting.retain(|_, waiting| waiting.is_goal);
            continue;
        }
        is_whole_search &= is_goal || !has_drawn_timeout(&engine);
        let Searched { situations, events, ticks } = &mut finding.searched;
        *situations += 1;
        *events = (*events).max(cost.events as usize);
        *ticks = (*ticks).max(engine.now() - dog.clock());
        let place = Some(search.visits.len() as u32);
        search.visits.push(visit);
        match is_goal {
            true => goal = place,
            false => search.follow(&engine, cost, place),
        }
    }
    finding.is_proof = is_whole_search && !search.events.is_cut_short && !search.is_full;
    finding.unbound = search.events.unbound.keys().copied().collect();
    finding.binding_to_try = search.events.binding_to_try(dog.vocabulary());
    goal.map(|goal| search.entries(goal))
}

/// Only one of a range's lengths is tried.
fn has_drawn_timeout(engine: &Engine) -> bool {
    let file = FileId(0);
    engine.setup().program().timeout_range(engine.node(file)).is_some()
        && engine.timers(file).any(|(timer, _)| timer == Timer::Timeover)
}

impl Search<'_> {
    fn follow(&mut self, engine: &Engine, cost: Cost, before: Option<u32>) {
        let deadline = engine.next_deadline();
        if deadline <= Tick::MAX {
            let mut waited = engine.clone();
            waited.enter(deadline);
            self.step(waited, cost, before, None);
        }
        if deadline > engine.now() {
            for event in self.events.worth_sending(engine) {
                let mut sent = engine.clone();
                let (weights, chooser) = (self.dog.weights(), Some(&mut self.steering as _));
                let context = &mut Context { weights, steps: &mut self.steps, chooser };
                match event.order().and_then(Input::parse_order) {
                    Some(Ok(Input::Finish(finish))) => sent.finish(finish, context),
                    _ => sent.receive(&event, context),
                }
                self.step(sent, Cost { events: cost.events + 1, ..cost }, before, Some(event));
            }
        }
    }

    /// Takes an engine through its next transition in this tick, in every way.
    fn step(&mut self, engine: Engine, cost: Cost, before: Option<u32>, event: Option<Event>) {
        let attempt = |search: &mut Self, arc: Option<usize>| {
            let (Self { dog, steps, steering, target, .. }, mut engine) =
                (&mut *search, engine.clone());
            steering.forced = arc.map(Forced::Arc);
            steps.clear();
            engine.step(&mut Context { weights: dog.weights(), steps, chooser: Some(steering) });
            let made = steps.iter().find_map(transition_of);
            let played = Vec::from_iter(steps.iter().filter_map(|step| step.kind.played()));
            let key = (!target.is_reached(&engine, &played)).then(|| search.key(&engine));
            (engine, made, key)
        };
        let (scout, made, key) = attempt(self, None);
        let visit = |arcs| Visit { before, tick: engine.now(), event: event.clone(), arcs };
        let Some(choice) = made.as_ref().filter(|made| made.draw.is_choice()) else {
            return self.add(scout, key, cost, visit(made.map(|_| Vec::new())));
        };
        // Arcs that come to the same are one way, with the odds of them all.
        let mut ways = indexmap::IndexMap::<_, _, FixedState>::default();
        for (arc, chance) in branch::shares(Some(&self.steering), choice) {
            let (engine, _, key) = attempt(self, Some(arc));
            let way = ways.entry(key).or_insert((engine, 0.0, Vec::new()));
            way.1 += chance;
            way.2.push(arc);
        }
        for (key, (engine, chance, arcs)) in ways {
            let cost = Cost { log_chance: cost.log_chance + f64::ln(chance), ..cost };
            self.add(engine, key, cost, visit(Some(arcs)));
        }
    }

    fn key(&mut self, engine: &Engine) -> Key {
        let (program, file) = (engine.setup().program(), FileId(0));
        self.hasher.key(|hasher| {
            if self.dog.pack().is_some() || program.has_extras() || !engine.values().is_empty() {
                engine.present_action().is_some().hash(hasher);
                return engine.hash_future(hasher);
            }
            (engine.node(file), self.events.can_fail && engine.present_action().is_some())
                .hash(hasher);
            let is_drawn = program.timeout_range(engine.node(file)).is_some();
            // Of a drawn timeout, what matters is whether it comes first.
            for (timer, left) in engine.timers(file) {
                (timer as u8, (!is_drawn).then_some(left)).hash(hasher);
            }
            let first = engine.timers(file).min_by_key(|&(_, left)| left);
            first.map(|(timer, _)| timer as u8).hash(hasher);
            for &level in &self.events.levels {
                engine.levels().holding(level).hash(hasher);
            }
            self.events.counts(engine).for_each(|count| count.hash(hasher));
        })
    }

    /// There is no `key` at the goal.
    fn add(&mut self, engine: Engine, key: Option<Key>, cost: Cost, visit: Visit) {
        let (events, odds) = (cost.events.into(), (-cost.log_chance * 1e9).round() as u64);
        let rank = match self.preference {
            Preference::FewestEvents => (events, odds, engine.now()),
            Preference::Likeliest => (odds, events, engine.now()),
        };
        let (is_goal, key) = (key.is_none(), key.unwrap_or_default());
        self.is_full |= self.bytes(&engine) > MOST_BYTES;
        if (is_goal || !self.is_full) && self.best.get(&key).is_none_or(|&known| rank < known) {
            self.best.insert(key, rank);
            self.added += 1;
            self.queue.push(Reverse((rank, self.added)));
            self.waiting.insert(self.added, Waiting { engine, cost, visit, key, is_goal }.into());
        }
    }

    /// About how much memory it holds, if each waiting engine is as large as this one. A table that
    /// grows is there twice for a moment.
    fn bytes(&self, engine: &Engine) -> usize {
        let tables = self.best.capacity() * size_of::<(Key, Rank)>()
            + self.novelty.bytes()
            + self.visits.capacity() * size_of::<Visit>()
            + self.queue.capacity() * size_of::<(Rank, u64)>();
        self.waiting.len() * (size_of::<Waiting>() + engine.footprint()) + tables * 3 / 2
    }

    fn entries(&self, goal: u32) -> Vec<Entry> {
        let visit = |place: u32| &self.visits[place as usize];
        let visits = std::iter::successors(Some(visit(goal)), |it| it.before.map(visit));
        let origin = self.dog.clock() - self.dog.now();
        // A sequence gets to its next action with no transition.
        let last = visit(goal).arcs.is_none().then(|| Entry::Wait(visit(goal).tick - origin));
        let mut entries = Vec::from_iter(last);
        for Visit { tick, event, arcs, .. } in visits {
            let tick = *tick - origin;
            if let Some(as_good) = arcs.clone() {
                entries.push(Entry::Move { tick, arc: as_good.first().copied(), as_good });
            }
            entries.extend(event.clone().map(|event| Entry::Input(tick, Input::Event(event))));
        }
        entries.reverse();
        entries
    }
}
