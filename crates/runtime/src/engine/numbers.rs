//! Reading and setting gauges and counters.

use kennel_ir::{NumberId, NumberWord};

use super::Engine;
use crate::{Facts, Points};

impl Engine {
    /// The most that a counter can be set to.
    pub const MAX_COUNT: u64 = 1_000_000_000_000;

    /// A gauge, in whole points, or a counter.
    pub fn number(&self, id: NumberId) -> u64 {
        self.state.number(id)
    }

    /// Every gauge and then every counter, each with its value.
    pub fn numbers(&self) -> impl Iterator<Item = (&NumberWord, u64)> {
        self.vocabulary().numbers().map(|(id, word)| (word, self.number(id)))
    }

    /// Sets a gauge, which stops at 100, or a counter. It moves on from there.
    pub fn set_number(&mut self, id: NumberId, value: u64) {
        let (state, setup) = (&mut self.state, &*self.setup);
        if setup.vocabulary()[id].is_gauge() {
            state.gauges.set(setup, state.now, id, Points(value.min(100) as u8));
            state.steer(setup);
        } else {
            state.counters.set(id, state.now, value.min(Self::MAX_COUNT));
        }
        state.look_again();
        state.reschedule();
    }
}
