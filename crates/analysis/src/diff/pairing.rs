use std::hash::Hash;

use foldhash::HashMap;

/// Decides which item of an old list became which of a new one.
pub(super) struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// For each new item, the place of its old self.
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// What became of an item.
pub(super) enum Fate<'a, T> {
    Removed(&'a T),
    Added(&'a T),
    /// `moved` is its old and new place, from 1, if it changed places with others that were kept.
    Kept {
        old: &'a T,
        new: &'a T,
        moved: Option<(usize, usize)>,
    },
}

impl<'a, T> Pairing<'a, T> {
    pub(super) fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, origins: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    /// Pairs, in order, the items that are still single and have equal keys.
    pub(super) fn by<K: Eq + Hash>(mut self, key: impl Fn(&T) -> K) -> Self {
        let mut singles = HashMap::<K, Vec<usize>>::default();
        for place in (0..self.old.len()).rev().filter(|&place| !self.is_taken[place]) {
            singles.entry(key(&self.old[place])).or_default().push(place);
        }
        for (origin, item) in self.origins.iter_mut().zip(self.new) {
            if origin.is_none()
                && let Some(place) = singles.get_mut(&key(item)).and_then(Vec::pop)
            {
                (*origin, self.is_taken[place]) = (Some(place), true);
            }
        }
        self
    }

    /// The removed items, then the new list's.
    pub(super) fn fates(self) -> impl Iterator<Item = Fate<'a, T>> {
        let stayed = self.stayed();
        let Self { old, new, origins, is_taken } = self;
        let removed = old.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken);
        let present = origins.into_iter().enumerate().map(move |(to, origin)| match origin {
            Some(from) => {
                let moved = (!stayed[to]).then_some((from + 1, to + 1));
                Fate::Kept { old: &old[from], new: &new[to], moved }
            }
            None => Fate::Added(&new[to]),
        });
        removed.map(|(item, _)| Fate::Removed(item)).chain(present)
    }

    /// For each new item, whether it is among the most that kept their order: the longest
    /// increasing run of origins. So one item that jumps over ten is one change.
    fn stayed(&self) -> Vec<bool> {
        // `ends[n]` ends the best run of `n + 1` items so far.
        let (mut ends, mut previous) = (Vec::<usize>::new(), vec![None; self.new.len()]);
        for (to, origin) in self.origins.iter().enumerate().filter(|(_, from)| from.is_some()) {
            let length = ends.partition_point(|&end| self.origins[end] < *origin);
            previous[to] = ends[..length].last().copied();
            match ends.get_mut(length) {
                Some(end) => *end = to,
                None => ends.push(to),
            }
        }
        let mut stayed = vec![false; self.new.len()];
        std::iter::successors(ends.pop(), |&to| previous[to]).for_each(|to| stayed[to] = true);
        stayed
    }
}
