use std::ops::{Index, IndexMut};

use kennel_ir::Counter;

/// A value for each [`Counter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) struct Counters([u64; Counter::ALL.len()]);

impl Index<Counter> for Counters {
    type Output = u64;

    #[inline]
    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counters {
    #[inline]
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}
