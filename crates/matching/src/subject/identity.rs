//! What tells copies of the dog apart, and when each next moves.

use std::hash::Hash;

use kennel_ir::{Power, Tick};
use kennel_runtime::Wait;

use super::timers::is_parked;
use super::{Premises, Subject};
use crate::branch::{Key, KeyHasher};
use crate::length::OpenLength;

/// The keys count every timer from the first one. So a copy that has only waited keeps its keys.
pub(crate) struct Identity {
    /// Equal for copies that have the same future.
    pub(crate) exact: Key,
    /// Equal also for those that differ only in their mood and in what they have learned.
    pub(crate) rough: u64,
    /// Equal also for those that differ in their timers.
    pub(crate) untimed: u64,
    /// How long the first timer has left, if any is running down.
    pub(crate) first_timer: Option<Tick>,
    /// How long until the engine has something to do by itself.
    pub(crate) idle: Tick,
    /// The timers that it will not end by itself, each with its age.
    pub(crate) open_timers: Vec<(OpenLength, i64)>,
}

impl Subject {
    pub(crate) fn identity(&self, premises: &Premises, hasher: &mut KeyHasher) -> Identity {
        let (dog, engine) = (&self.dog, self.dog.engine());
        let files = || dog.tables().files().map(|(file, _)| file);

        let timers = files().flat_map(|file| engine.timers(file).map(|(_, left)| left));
        let mut timers = Vec::from_iter(timers.chain(self.left(Wait::Body)));
        let mut idle = dog.next_deadline() - dog.now();
        if premises.ages_unseen && idle > Tick(1) {
            idle = timers.iter().copied().min().unwrap_or(Tick::NEVER);
        }
        let idle = Some(idle).filter(|&idle| !is_parked(idle));
        // A free timer has no age.
        timers.retain(|&left| !(premises.options.is_by_order() && is_parked(left)));
        let first_timer = timers.first().copied().filter(|_| engine.power() == Power::Running);
        let from_first = |left: Tick| left.0.wrapping_sub(first_timer.unwrap_or_default().0);
        let is_busy = idle == Some(Tick::ZERO);

        let whole = hasher.key(|hasher| match premises.ages_unseen {
            true => (engine.levels(), engine.mode()).hash(hasher),
            false => engine.hash_untimed_future(hasher),
        });
        let untimed = hasher.key(|hasher| {
            self.hash_open_timers(hasher);
            if !premises.ages && !premises.ages_unseen {
                return whole.hash(hasher);
            }
            for file in files() {
                (engine.node(file), engine.is_active(file)).hash(hasher);
                engine.timers(file).for_each(|(timer, _)| (timer as u8).hash(hasher));
            }
            let playing = engine.playing().map(|it| (it.file, it.action, it.has_begun));
            (playing, dog.posture(), engine.power()).hash(hasher);
            (is_busy.then_some(self.last), dog.repertoire().personality()).hash(hasher);
        });
        let rough = hasher.key(|hasher| {
            untimed.hash(hasher);
            timers.iter().for_each(|&left| from_first(left).hash(hasher));
        });
        let exact = hasher.key(|hasher| {
            (rough, whole, idle.map(from_first), self.lessons).hash(hasher);
            if !premises.is_timeless() {
                first_timer.hash(hasher);
            }
            if premises.is_taught {
                dog.trainer().hash_credit(dog.clock(), hasher);
            }
            if premises.ages {
                dog.clock().hash(hasher);
            }
            if let Some(growth) = dog.growth().filter(|_| premises.ages) {
                growth.next_deadline().hash(hasher);
                premises.may_evolve.then(|| growth.save(dog.clock())).hash(hasher);
            }
        });
        Identity {
            exact,
            rough: if premises.is_timeless() { exact } else { rough } as u64,
            untimed: untimed as u64,
            first_timer,
            idle: idle.unwrap_or(Tick::NEVER),
            open_timers: self.endable().map(|(_, length, age)| (length, age)).collect(),
        }
    }
}
