use std::cmp::Reverse;
use std::hash::Hash;

/// Sums by key. Every list that it gives is sorted, so no result depends on a hash.
#[derive(Clone, Debug)]
pub(crate) struct Counts<K>(foldhash::HashMap<K, u64>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Ord + Hash> Counts<K> {
    pub(crate) fn add(&mut self, key: K, count: u64) {
        *self.0.entry(key).or_default() += count;
    }

    pub(crate) fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, count)| self.add(key, count));
    }

    pub(crate) fn get(&self, key: &K) -> u64 {
        self.0.get(key).copied().unwrap_or(0)
    }

    pub(crate) fn by_key(&self) -> Vec<(&K, u64)> {
        self.sorted(false)
    }

    /// Ties are in the keys' order.
    pub(crate) fn commonest_first(&self) -> Vec<(&K, u64)> {
        self.sorted(true)
    }

    fn sorted(&self, is_by_count: bool) -> Vec<(&K, u64)> {
        let mut all = Vec::from_iter(self.0.iter().map(|(key, &count)| (key, count)));
        all.sort_unstable_by_key(|&(key, count)| (is_by_count.then_some(Reverse(count)), key));
        all
    }
}
