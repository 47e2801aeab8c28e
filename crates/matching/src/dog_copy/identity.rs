//! What tells copies of the dog apart, and when each next moves.

use std::hash::Hash;

use kennel_ir::{Power, Tick};

use super::timers::is_parked;
use super::{DogCopy, Premises};
use crate::branch::{Key, KeyHasher};
use crate::length::OpenLength;

/// The keys count every timer from the first one. So a copy that has only waited keeps its keys.
pub(crate) struct Identity {
    /// Equal for copies that have the same future.
    pub(crate) exact: Key,
    /// Equal also for those that differ only in what they have learned, and in a mood that no
    /// guard can tell just now.
    pub(crate) rough: u64,
    /// Equal also for those that differ in their timers, and in any mood.
    pub(crate) untimed: u64,
    /// How long the first timer has left, if any is running down.
    pub(crate) first_timer: Option<Tick>,
    /// Whether waiting changes it even with no timer running, as it closes the time for praise.
    pub(crate) changes_by_waiting: bool,
    /// How long until the engine has something to do by itself.
    pub(crate) idle: Tick,
    /// The timers that it will not end by itself, each with its age.
    pub(crate) open_timers: Box<[(OpenLength, i64)]>,
}

impl DogCopy {
    pub(crate) fn identity(&self, premises: &Premises, hasher: &mut KeyHasher) -> Identity {
        let (dog, engine) = (&self.dog, self.dog.engine());
        let files = || dog.tables().files().map(|(file, _)| file);

        let countdowns = Vec::from_iter(self.countdowns());
        let mut timers = Vec::from_iter(countdowns.iter().map(|timer| timer.left_in_first_slot()));
        let mut idle = dog.next_deadline() - dog.now();
        if premises.ages_unseen && idle > Tick(1) {
            idle = timers.iter().copied().min().unwrap_or(Tick::NEVER);
        }
        let idle = Some(idle).filter(|&idle| !is_parked(idle));
        // A free timer has no age.
        timers.retain(|&left| !(premises.study.options.is_by_order() && is_parked(left)));
        let first_timer = timers.first().copied().filter(|_| engine.power() == Power::Running);
        let from_first = |left: Tick| left.0.wrapping_sub(first_timer.unwrap_or_default().0);
        let is_busy = idle == Some(Tick::ZERO);

        let whole = hasher.key(|hasher| match premises.ages_unseen {
            true => (engine.levels(), engine.mode()).hash(hasher),
            false => engine.hash_untimed_future(hasher),
        });
        let untimed = hasher.key(|hasher| {
            // Which slot a length has is of no account, but which timers share it is.
            for timer in countdowns.iter().filter(|timer| is_parked(timer.left)) {
                let first = countdowns.iter().position(|other| other.slot() == timer.slot());
                (timer.wait, first, timer.slot().and_then(|slot| self.slots.get(slot)))
                    .hash(hasher);
            }
            self.is_done_after_posture.hash(hasher);
            if !premises.ages && !premises.ages_unseen {
                return whole.hash(hasher);
            }
            for file in files() {
                (engine.node(file), engine.is_active(file)).hash(hasher);
                engine.timers(file).for_each(|(timer, _)| (timer as u8).hash(hasher));
            }
            let playing = engine.playing().map(|it| (it.file, it.action, it.has_begun));
            (playing, dog.posture(), engine.power()).hash(hasher);
            engine.sequences().for_each(|sequence| sequence.hash(hasher));
            engine.values().iter().for_each(|value| value.to_bits().hash(hasher));
            (is_busy.then_some(self.last), dog.repertoire().personality()).hash(hasher);
        });
        let rough = hasher.key(|hasher| {
            untimed.hash(hasher);
            for &(gauge, comparison, value) in &premises.thresholds {
                comparison.holds(engine.number(gauge) as f64, value).hash(hasher);
            }
            timers.iter().for_each(|&left| from_first(left).hash(hasher));
        });
        let exact = hasher.key(|hasher| {
            (rough, whole, idle.map(from_first), self.lessons.key).hash(hasher);
            if premises.has_orders {
                (engine.action_id(), engine.last_action_id()).hash(hasher);
                // A bare file's action is no timer, but can be finished until it ends.
                let left = engine.action_ticks_left().filter(|_| dog.pack().is_none());
                left.map(from_first).hash(hasher);
            }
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
            changes_by_waiting: !premises.is_timeless() || premises.has_orders || idle.is_some(),
            idle: idle.unwrap_or(Tick::NEVER),
            open_timers: self.open_timers().iter().map(|timer| (timer.length, timer.age)).collect(),
        }
    }
}
