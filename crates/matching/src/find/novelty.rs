//! Which situations are worth following, where there are too many to try them all: those that show
//! a pair of facts that none before them did.

use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::fast::FixedState;
use kennel_dog::Dog;
use kennel_ir::{NumberId, ValueId};
use kennel_runtime::Engine;

use super::Target;
use super::events::Events;

/// Values are told apart to this many parts of a unit.
const FINEST: f64 = 1000.0;

pub(super) struct Novelty {
    seen: HashSet<u64>,
    /// The gauges that guards near the goal read.
    goal_gauges: Vec<NumberId>,
    /// The values that anything reads, each with the size from which it is taken to make no more
    /// difference. Waiting is free, so one that grows for ever would else take up the whole search.
    values: Vec<(ValueId, f64)>,
}

fn fact(kind: &str, value: impl Hash) -> u64 {
    FixedState::default().hash_one((kind, value))
}

impl Novelty {
    pub(super) fn new(dog: &Dog, target: &Target) -> Self {
        let (vocabulary, present) = (dog.vocabulary(), dog.engine().values());
        let mut sizes = vec![None; present.len()];
        for guard in dog.program().all_guards().take_while(|_| !present.is_empty()) {
            let read =
                Vec::from_iter(guard.compared().filter_map(|name| vocabulary.value_id(name)));
            let numbers = read.iter().map(|id| present[id.index()]).chain(guard.constants());
            let sum: f64 = numbers.map(f64::abs).sum();
            for id in read {
                let size: &mut f64 = sizes[id.index()].get_or_insert_default();
                *size = size.max(2.0 * sum + 1.0);
            }
        }
        let values = (0..).map(ValueId).zip(sizes).filter_map(|(id, size)| Some((id, size?)));
        Self {
            seen: HashSet::default(),
            goal_gauges: goal_gauges(dog, target),
            values: values.collect(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.seen.capacity() * size_of::<u64>()
    }

    /// Each value that anything reads, as far as it is told apart.
    fn rough_values(&self, engine: &Engine) -> impl Iterator<Item = (ValueId, f64)> {
        self.values.iter().map(|&(id, size)| {
            (id, (engine.values()[id.index()].clamp(-size, size) * FINEST).round() / FINEST + 0.0)
        })
    }

    /// Whether a value has gone beyond those that are told apart.
    pub(super) fn blurs(&self, engine: &Engine) -> bool {
        self.rough_values(engine).any(|(id, rough)| rough != engine.values()[id.index()])
    }

    /// Within a tick, every situation counts as new.
    pub(super) fn is_new(&mut self, engine: &Engine, events: &Events) -> bool {
        if engine.next_deadline() <= engine.now() {
            return true;
        }
        let vocabulary = engine.vocabulary();
        let files = engine.tables().files().map(|(file, _)| file);
        let files = Vec::from_iter(files.filter(|&file| engine.is_active(file)));
        let mut facts = Vec::from_iter(files.iter().map(|&file| fact("state", engine.node(file))));
        let playing = engine.playing().map(|playing| (playing.action, playing.has_begun));
        let posture = engine.posture().map(|posture| posture.name());
        facts.push(fact("body", (playing, posture, engine.power() as u8)));
        facts.extend(engine.levels().changed(vocabulary).map(|level| fact("level", level.name())));
        facts.extend(engine.sequences().map(|sequence| fact("sequence", sequence)));
        let values = self.rough_values(engine);
        facts.extend(values.map(|(id, value)| fact("value", (id, value.to_bits()))));
        let (known, seen) = (self.seen.len(), &mut self.seen);
        for (index, &first) in facts.iter().enumerate() {
            seen.extend(facts[index..].iter().map(|&second| first ^ second.rotate_left(1)));
        }
        // It takes several moves to shift a gauge again, and each must count as new.
        let points = |gauge| (gauge, engine.number(gauge));
        seen.extend(self.goal_gauges.iter().map(|&gauge| fact("gate", (points(gauge), &facts))));
        // Alone, these let a mood be built up, and a long timer be waited out.
        seen.extend(vocabulary.gauges().map(|(gauge, _)| fact("gauge", points(gauge))));
        seen.extend(events.counts(engine).map(|count| fact("count", count)));
        for file in files {
            let timers = engine.timers(file).map(|(timer, left)| (timer as u8, left));
            seen.extend(timers.map(|timer| fact("timer", (engine.node(file), timer))));
        }
        seen.len() > known
    }
}

/// The gauges that guards read on the last few arcs to a whole dog's goal.
fn goal_gauges(dog: &Dog, target: &Target) -> Vec<NumberId> {
    const ARCS_BACK: usize = 2;
    let (tables, engine, mut goal_gauges) = (dog.tables(), dog.engine(), Vec::new());
    let (mut states, actions) = match target {
        _ if dog.pack().is_none() => return goal_gauges,
        Target::States(states) => (HashSet::from_iter(states.iter().copied()), &[][..]),
        Target::Actions(actions) => (HashSet::default(), &actions[..]),
    };
    for _ in 0..ARCS_BACK {
        let mut earlier = HashSet::default();
        for pattern in tables.patterns() {
            let file = tables.file(tables.file_of(pattern)).name;
            let leads = |arc: &kennel_ir::Arc| {
                states.contains(&(file, arc.target))
                    || arc.actions().any(|action| actions.contains(&action))
            };
            if tables.pattern(pattern).arcs.iter().any(leads) {
                earlier.insert((file, tables.state_of(pattern).id));
                let compared =
                    engine.setup().program().guards(pattern).flat_map(|guard| guard.compared());
                goal_gauges.extend(compared.filter_map(|name| engine.vocabulary().number_id(name)));
            }
        }
        if !goal_gauges.is_empty() {
            break;
        }
        states = earlier;
    }
    goal_gauges.sort();
    goal_gauges.dedup();
    goal_gauges
}
