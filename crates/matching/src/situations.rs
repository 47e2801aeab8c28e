//! The engine's answers, remembered. Runs that differ only in when things happened ask it the same
//! questions, and so does every round of a fit.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use kennel_ir::Tick;

use crate::branch::{Key, KeyHasher};
use crate::dog_copy::{Cause, DogCopy, EngineMove, Identity, Premises};
use crate::model::Model;

/// Past this, all is forgotten that no run is in. A file of some hundred states must fit with room
/// to spare, or every round asks the engine the same questions many times over.
const MOST_BYTES: usize = 256 << 20;
/// A dog that ages meets no situation twice, so only the latest answers are of use.
const MOST_BYTES_IF_AGING: usize = 1 << 20;
/// About what a [`Successor`] takes, with its move.
const SUCCESSOR_BYTES: usize = 500;

/// A copy of the dog, which any number of runs can be in.
pub(crate) struct Situation {
    number: u64,
    pub(crate) copy: DogCopy,
    pub(crate) identity: Identity,
}

/// One way on from a situation.
pub(crate) struct Successor {
    pub(crate) moved: Rc<EngineMove>,
    pub(crate) situation: Rc<Situation>,
    /// How many ticks that situation must wait to become the one that the move led to.
    pub(crate) age: i64,
    /// The number of the last model that weighed the move, and its chance by that.
    chance: Cell<(u64, f64)>,
}

pub(crate) struct Situations<'a> {
    pub(crate) premises: &'a Premises<'a>,
    by_key: HashMap<Key, Rc<Situation>>,
    answers: HashMap<(u64, Tick, Cause), Rc<[Successor]>>,
    hasher: KeyHasher,
    count: u64,
    bytes: usize,
    /// How many models have been used.
    models: u64,
}

impl<'a> Situations<'a> {
    pub(crate) fn new(premises: &'a Premises) -> Self {
        let (by_key, answers, hasher) = Default::default();
        Self { premises, by_key, answers, hasher, count: 0, bytes: 0, models: 0 }
    }

    /// Forgets every [`chance`](Self::chance).
    pub(crate) fn change_model(&mut self) {
        self.models += 1;
    }

    pub(crate) fn chance(&self, next: &Successor, model: &Model) -> f64 {
        if next.chance.get().0 != self.models {
            next.chance.set((self.models, model.chance(&next.moved)));
        }
        next.chance.get().1
    }

    /// The situation that a copy is in, and for how many ticks it has been.
    pub(crate) fn of(&mut self, copy: DogCopy) -> (Rc<Situation>, i64) {
        let identity = copy.identity(self.premises, &mut self.hasher);
        let left = |identity: &Identity| identity.first_timer.map_or(0, |left| left.0 as i64);
        if let Some(known) = self.by_key.get(&identity.exact)
            && let age @ 0.. = left(&known.identity) - left(&identity)
        {
            return (known.clone(), age);
        }
        self.count += 1;
        self.bytes += copy.footprint();
        let situation = Rc::new(Situation { number: self.count, copy, identity });
        self.by_key.insert(situation.identity.exact, situation.clone());
        (situation, 0)
    }

    /// See [`DogCopy::moves`].
    pub(crate) fn after(
        &mut self,
        from: &Situation,
        waited: Tick,
        cause: Cause,
    ) -> Rc<[Successor]> {
        if let Some(known) = self.answers.get(&(from.number, waited, cause)) {
            return known.clone();
        }
        if self.bytes > if self.premises.is_small() { MOST_BYTES } else { MOST_BYTES_IF_AGING } {
            self.by_key.clear();
            self.answers.clear();
            self.bytes = 0;
        }
        let moves = from.copy.moves(waited, cause, self.premises);
        let successors = Rc::from_iter(moves.into_iter().map(|(copy, moved)| {
            let (situation, age) = self.of(copy);
            Successor { moved: moved.into(), situation, age, chance: Cell::default() }
        }));
        self.bytes += successors.len() * SUCCESSOR_BYTES;
        self.answers.insert((from.number, waited, cause), successors.clone());
        successors
    }
}
