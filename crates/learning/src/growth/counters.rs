use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use kennel_ir::Counter;
use serde::{Deserialize, Serialize};

/// A value for each [`Counter`], stored by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Counter, u64>", into = "BTreeMap<Counter, u64>")]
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

impl From<BTreeMap<Counter, u64>> for Counters {
    fn from(named: BTreeMap<Counter, u64>) -> Self {
        Self(std::array::from_fn(|at| named.get(&Counter::ALL[at]).copied().unwrap_or(0)))
    }
}

impl From<Counters> for BTreeMap<Counter, u64> {
    fn from(counters: Counters) -> Self {
        Counter::ALL.iter().copied().zip(counters.0).collect()
    }
}
