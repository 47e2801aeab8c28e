//! The counters. One that counts ticks is a function of when it began to, so skipping time costs nothing.

use kennel_ir::{Levels, NumberId, Tick};

use crate::Setup;

#[derive(Clone, Debug)]
pub(crate) struct Counters {
    /// The id of the first.
    first: usize,
    counts: Vec<Count>,
}

#[derive(Clone, Copy, Debug)]
struct Count {
    value: u64,
    /// From when it has been counting ticks, or else [`Tick::NEVER`].
    since: Tick,
}

impl Count {
    fn at(self, now: Tick) -> u64 {
        self.value + (now - self.since).0
    }
}

impl Counters {
    pub(crate) fn new(setup: &Setup) -> Self {
        let (first, zero) = (setup.gauges.len(), Count { value: 0, since: Tick::NEVER });
        Self { first, counts: vec![zero; setup.vocabulary().numbers().len() - first] }
    }

    pub(crate) fn get(&self, counter: NumberId, now: Tick) -> u64 {
        self.counts[counter.index() - self.first].at(now)
    }

    pub(crate) fn set(&mut self, counter: NumberId, now: Tick, value: u64) {
        let count = &mut self.counts[counter.index() - self.first];
        *count = Count { value, since: count.since.max(now) };
    }

    pub(crate) fn is_ticking(&self, counter: NumberId) -> bool {
        self.counts[counter.index() - self.first].since != Tick::NEVER
    }

    #[inline]
    pub(crate) fn add_one(&mut self, counter: NumberId) {
        self.counts[counter.index() - self.first].value += 1;
    }

    /// Starts or stops those that count ticks. Call after any change to the power or to their levels.
    pub(crate) fn steer(&mut self, setup: &Setup, levels: &Levels, now: Tick, is_running: bool) {
        let vocabulary = setup.vocabulary();
        for &counter in &setup.parts.tick_counters {
            let holds =
                vocabulary[counter].counted().iter().any(|&level| levels.holds(level, vocabulary));
            let count = &mut self.counts[counter.index() - self.first];
            *count = Count {
                value: count.at(now),
                since: if is_running && holds { now } else { Tick::NEVER },
            };
        }
    }
}
