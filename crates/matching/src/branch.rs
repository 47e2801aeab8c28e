//! Follows every arc of every choice, by forcing each on a copy of the run.
//!
//! Runs advance together, the hindmost first, and those that have come to the same condition are
//! joined. So a hundred coin tosses cost hundreds of branches, and not 2 to the 100.

use std::collections::BTreeMap;
use std::hash::Hasher;

use indexmap::IndexMap;
use indexmap::map::Entry;
use kennel_dog::Steering;
use kennel_ir::{Tables, Transition};

/// The probability with which a transition's arc was drawn.
pub(crate) fn chance(transition: &Transition) -> f64 {
    f64::from(transition.draw.weight.0) / f64::from(transition.draw.total.0.max(1))
}

/// The arc that a transition took, counted from 0, if it was a choice.
pub(crate) fn chosen_arc(transition: &Transition, tables: &Tables) -> Option<usize> {
    let Transition { pattern, arc, draw, .. } = *transition;
    draw.is_choice().then(|| arc.index() - tables.arc_range(pattern).start)
}

/// The arcs that a choice could have taken, each with its probability. `steering` has just seen it.
pub fn shares(steering: Option<&Steering>, choice: &Transition) -> Vec<(usize, f64)> {
    let weights = steering.map_or(&[][..], |steering| &steering.open_weights);
    let shares = weights.iter().map(|weight| f64::from(weight.0) / f64::from(choice.draw.total.0));
    shares.enumerate().filter(|&(_, share)| share > 0.0).collect()
}

/// Stands for a run's condition. At 128 bits, two conditions never share one.
pub type Key = u128;

/// Makes [`Key`]s.
#[derive(Default)]
pub struct KeyHasher {
    room: Vec<u8>,
    used: usize,
}

impl KeyHasher {
    /// The key of all that `write` hashes.
    pub fn key(&mut self, write: impl FnOnce(&mut Self)) -> Key {
        self.used = 0;
        write(self);
        xxhash_rust::xxh3::xxh3_128(&self.room[..self.used])
    }
}

impl Hasher for KeyHasher {
    /// Most are single numbers, which this copies with no call.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let end = self.used + bytes.len();
        match self.room.get_mut(self.used..end) {
            Some(room) => room.copy_from_slice(bytes),
            None => self.room = [&self.room[..self.used], bytes, &[0; 1024]].concat(),
        }
        self.used = end;
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.room[..self.used])
    }
}

/// Runs that have come equally far, in the order of their coming.
pub type RunsByKey<R> = IndexMap<Key, R, foldhash::fast::FixedState>;

/// The runs under way, by how far each has come.
pub struct Frontier<P, R> {
    places: BTreeMap<P, RunsByKey<R>>,
    runs: usize,
}

impl<P, R> Default for Frontier<P, R> {
    fn default() -> Self {
        Self { places: BTreeMap::new(), runs: 0 }
    }
}

impl<P: Ord, R> Frontier<P, R> {
    /// Adds a run, or has `join` merge it into one that has the same place and key.
    pub fn add(&mut self, place: P, key: Key, run: R, join: impl FnOnce(&mut R, R)) {
        match self.places.entry(place).or_default().entry(key) {
            Entry::Occupied(known) => join(known.into_mut(), run),
            Entry::Vacant(slot) => {
                slot.insert(run);
                self.runs += 1;
            }
        }
    }

    /// How far the hindmost runs have come.
    pub fn hindmost(&self) -> Option<&P> {
        self.places.keys().next()
    }

    /// Removes the hindmost runs.
    pub fn take_hindmost(&mut self) -> Option<(P, RunsByKey<R>)> {
        self.places.pop_first().inspect(|(_, runs)| self.runs -= runs.len())
    }

    /// How many runs there are.
    pub fn count(&self) -> usize {
        self.runs
    }

    /// Every run, the hindmost first.
    pub fn runs(&self) -> impl Iterator<Item = &R> {
        self.places.values().flat_map(IndexMap::values)
    }
}
