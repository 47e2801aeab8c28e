//! Dijkstra's search over copies of the engine. From each, a person can wait or send an event.
//!
//! A bare file has finitely many situations, and all are tried. A whole dog has far too many, so
//! one is followed only if it shows a pair of facts that none before it did.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use kennel_dog::{Dog, Forced, Input, Steering};
use kennel_ir::{Event, Step, Tick, Transition, Weight};
use kennel_runtime::{Context, Engine};

use super::events::Events;
use super::{Effort, Finding, Preference, Target};
use crate::branch::{self, Arm, Key, KeyHasher};
use crate::progress::Meter;
use crate::script::{Entry, Moved, transition_of};

/// What a search holds takes at most about this many bytes.
const MOST_BYTES: usize = 600 << 20;
const MOST_SITUATIONS: usize = 2_000_000;
/// A whole dog's situations take far longer to try.
const MOST_OF_A_WHOLE_DOG: usize = 30_000;

/// A entry, and for a choice, the arcs that would have done as well.
pub(super) type Stage = (Entry, Vec<usize>);

#[derive(Clone, Copy, Default)]
struct Cost {
    events: u32,
    log_chance: f64,
}

/// How a situation was come to.
struct Link {
    before: Option<u32>,
    tick: Tick,
    event: Option<Event>,
    /// The arcs that a choice may take, if there was a transition.
    arcs: Option<Vec<usize>>,
}

struct Waiting {
    engine: Engine,
    cost: Cost,
    link: Link,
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
    links: Vec<Link>,
    pairs: HashSet<u64>,
    /// The gauges that guards near the goal read.
    gates: Vec<kennel_ir::NumberId>,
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
) -> Option<Vec<Stage>> {
    if target.is_reached(dog.engine(), None) {
        finding.is_proof = true;
        return Some(Vec::new());
    }
    let (queue, waiting, best, links, pairs, hasher, steps) = Default::default();
    let (events, gates) = (Events::of(dog), gates(dog, target));
    let mut search = Search {
        dog,
        target,
        preference,
        events,
        gates,
        queue,
        waiting,
        added: 0,
        is_full: false,
        best,
        links,
        pairs,
        hasher,
        steps,
        steering: dog.clone().steer().clone(),
    };
    let (is_whole, states) = (dog.pack().is_some(), dog.engine().setup().program().nodes().len());
    let (most, expected) = if is_whole {
        (MOST_OF_A_WHOLE_DOG, MOST_OF_A_WHOLE_DOG)
    } else {
        (MOST_SITUATIONS, states)
    };
    let most = if effort == Effort::Brief { most / 10 } else { most };
    search.follow(dog.engine(), Cost::default(), None);
    let (mut goal, mut is_whole_search) = (None, !is_whole);
    while goal.is_none()
        && let Some(Reverse((rank, number))) = search.queue.pop()
    {
        let Some(next) = search.waiting.remove(&number) else { continue };
        let Waiting { engine, cost, link, key, is_goal } = *next;
        if !is_goal && (search.best[&key] < rank || (is_whole && !search.is_new(&engine))) {
            continue;
        }
        let goes_on = meter.still_goes_on(|| search.links.len() as f64 / expected as f64);
        if !is_goal && (search.links.len() >= most || search.is_full || !goes_on) {
            // A way that has been seen is better than none, though it may not be the best.
            is_whole_search = false;
            search.waiting.retain(|_, waiting| waiting.is_goal);
            continue;
        }
        // Only one of a range's lengths is tried.
        is_whole_search &= search.steering.unforced_range.is_none();
        finding.searched += 1;
        finding.most_events = finding.most_events.max(cost.events as usize);
        finding.longest = finding.longest.max(engine.now() - dog.clock());
        let place = Some(search.links.len() as u32);
        search.links.push(link);
        match is_goal {
            true => goal = place,
            false => search.follow(&engine, cost, place),
        }
    }
    finding.is_proof = is_whole_search && !search.events.is_cut_short && !search.is_full;
    finding.unbound = search.events.unbound.iter().copied().collect();
    goal.map(|goal| search.stages(goal))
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
                sent.receive(&event, &mut Context { weights, steps: &mut self.steps, chooser });
                self.step(sent, Cost { events: cost.events + 1, ..cost }, before, Some(event));
            }
        }
    }

    /// Takes an engine through its next transition in this tick, in every way.
    fn step(&mut self, engine: Engine, cost: Cost, before: Option<u32>, event: Option<Event>) {
        let (weights, steps) = (self.dog.weights(), &mut self.steps);
        let steering = &mut self.steering;
        let mut scout = engine.clone();
        let made = step(&mut scout, weights, steps, steering);
        let link = |arcs| Link { before, tick: engine.now(), event: event.clone(), arcs };
        let Some(choice) = made.clone().filter(|it| it.draw.is_choice()) else {
            let key = self.key(&scout, made.as_ref());
            return self.add(scout, key, cost, link(made.map(|_| Vec::new())));
        };
        let arms = branch::arms(branch::shares(Some(steering), &choice), |arc| {
            let mut copy = engine.clone();
            steering.forced = Some(Forced::Arc(arc));
            step(&mut copy, weights, steps, steering).map(|transition| (copy, transition))
        });
        // Arcs that come to the same are one way, with the odds of them all.
        let mut ways = indexmap::IndexMap::<_, _, FixedState>::default();
        for Arm { arc, run, transition } in arms {
            let way =
                ways.entry(self.key(&run, Some(&transition))).or_insert((run, 0.0, Vec::new()));
            way.1 += branch::chance(&transition);
            way.2.push(arc);
        }
        for (key, (engine, chance, arcs)) in ways {
            let cost = Cost { log_chance: cost.log_chance + f64::ln(chance), ..cost };
            self.add(engine, key, cost, link(Some(arcs)));
        }
    }

    /// `None` at the goal.
    fn key(&mut self, engine: &Engine, transition: Option<&Transition>) -> Option<Key> {
        let is_whole = self.dog.pack().is_some();
        (!self.target.is_reached(engine, transition)).then(|| {
            self.hasher.key(|hasher| {
                if is_whole {
                    return engine.hash_future(hasher);
                }
                let file = kennel_ir::FileId(0);
                engine.node(file).hash(hasher);
                let is_drawn = engine.setup().program().timeout_range(engine.node(file)).is_some();
                let timers = Vec::from_iter(engine.timers(file));
                // Of a drawn timeout, what matters is whether it comes first.
                timers.iter().for_each(|&(timer, left)| {
                    (timer as u8, (!is_drawn).then_some(left)).hash(hasher)
                });
                timers.iter().min_by_key(|it| it.1).map(|it| it.0 as u8).hash(hasher);
                self.events
                    .levels
                    .iter()
                    .for_each(|&level| engine.levels().holding(level).hash(hasher));
                self.events.counts(engine).for_each(|count| count.hash(hasher));
            })
        })
    }

    fn add(&mut self, engine: Engine, key: Option<Key>, cost: Cost, link: Link) {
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
            self.waiting.insert(self.added, Waiting { engine, cost, link, key, is_goal }.into());
        }
    }

    /// About how much memory it holds, if each waiting engine is as large as this one. A table that
    /// grows is there twice for a moment.
    fn bytes(&self, engine: &Engine) -> usize {
        let tables = self.best.capacity() * size_of::<(Key, Rank)>()
            + self.pairs.capacity() * size_of::<u64>()
            + self.links.capacity() * size_of::<Link>()
            + self.queue.capacity() * size_of::<(Rank, u64)>();
        self.waiting.len() * (size_of::<Waiting>() + engine.footprint()) + tables * 3 / 2
    }

    /// Whether a whole dog shows two facts together for the first time. Within a tick, it counts as new.
    fn is_new(&mut self, engine: &Engine) -> bool {
        fn fact(kind: u8, value: impl Hash) -> u64 {
            FixedState::default().hash_one((kind, value))
        }
        if engine.next_deadline() <= engine.now() {
            return true;
        }
        let files = engine.tables().files().filter(|it| engine.is_active(it.0));
        let mut facts = Vec::from_iter(files.map(|(file, _)| fact(0, engine.node(file))));
        let playing = engine.playing().map(|it| (it.action, it.has_begun));
        facts.push(fact(
            1,
            (playing, engine.posture().map(|posture| posture.name()), engine.power() as u8),
        ));
        facts.extend(
            engine.levels().changed(engine.vocabulary()).map(|level| fact(2, level.name())),
        );
        let known = self.pairs.len();
        for (index, &first) in facts.iter().enumerate() {
            self.pairs.extend(facts[index..].iter().map(|&second| first ^ second.rotate_left(1)));
        }
        // It takes several moves to shift a gauge again, and each must count as new.
        for &gauge in &self.gates {
            self.pairs.insert(fact(7, (gauge, engine.number(gauge), &facts)));
        }
        // Alone, these let a mood be built up, and a long timer be waited out.
        self.pairs.extend(
            engine.vocabulary().gauges().map(|(gauge, _)| fact(3, (gauge, engine.number(gauge)))),
        );
        self.pairs.extend(self.events.counts(engine).map(|count| fact(6, count)));
        let values = engine.values().iter().map(|value| value.to_bits()).enumerate();
        self.pairs.extend(values.map(|value| fact(8, value)));
        for (file, _) in engine.tables().files() {
            let timers = engine.timers(file).map(|(timer, left)| (timer as u8, left));
            self.pairs.extend(timers.map(|timer| fact(4, (engine.node(file), timer))));
        }
        self.pairs.len() > known
    }

    fn stages(&self, goal: u32) -> Vec<Stage> {
        let link = |place: u32| &self.links[place as usize];
        let links = std::iter::successors(Some(link(goal)), |it| it.before.map(link));
        let origin = self.dog.clock() - self.dog.now();
        let mut stages = Vec::new();
        for Link { tick, event, arcs, .. } in links {
            let tick = *tick - origin;
            stages.extend(arcs.clone().map(|arcs| {
                (Entry::Move(tick, Moved { arc: arcs.first().copied(), ..Moved::default() }), arcs)
            }));
            stages
                .extend(event.clone().map(|it| (Entry::Input(tick, Input::Event(it)), Vec::new())));
        }
        stages.reverse();
        stages
    }
}

fn step(
    engine: &mut Engine,
    weights: &[Weight],
    steps: &mut Vec<Step>,
    steering: &mut Steering,
) -> Option<Transition> {
    steps.clear();
    engine.step(&mut Context { weights, steps, chooser: Some(steering) });
    steps.iter().find_map(transition_of)
}

/// The gauges that guards read on the last few arcs to a whole dog's goal.
fn gates(dog: &Dog, target: &Target) -> Vec<kennel_ir::NumberId> {
    const ARCS_BACK: usize = 2;
    let (tables, engine, mut gates) = (dog.tables(), dog.engine(), Vec::new());
    let (mut states, actions) = match target {
        _ if dog.pack().is_none() => return gates,
        Target::States(states) => (HashSet::from_iter(states.iter().copied()), &[][..]),
        Target::Actions(actions) => (HashSet::default(), &actions[..]),
    };
    for _ in 0..ARCS_BACK {
        let mut earlier = HashSet::default();
        for pattern in tables.patterns() {
            let file = tables.file(tables.file_of(pattern)).name;
            let leads = |arc: &kennel_ir::Arc| {
                states.contains(&(file, arc.target))
                    || arc.action.is_some_and(|it| actions.contains(&it))
            };
            if tables.pattern(pattern).arcs.iter().any(leads) {
                earlier.insert((file, tables.state_of(pattern).id));
                let compared =
                    engine.setup().program().guards(pattern).flat_map(|guard| guard.compared());
                gates.extend(compared.filter_map(|name| engine.vocabulary().number_id(name)));
            }
        }
        if !gates.is_empty() {
            break;
        }
        states = earlier;
    }
    gates.sort();
    gates.dedup();
    gates
}
