//! Periodic copies of the run, so that no position is far from one.

use super::cursor::Cursor;

/// Beats between copies, until the memory runs short. Playing this many takes under a millisecond.
const FIRST_INTERVAL: u64 = 512;

/// What the copies may take together, in bytes.
const BUDGET: usize = 96 << 20;

/// In order of time. The first is the start, and always stays.
#[derive(Debug)]
pub(super) struct Snapshots {
    kept: Vec<Cursor>,
    interval: u64,
    bytes: usize,
    budget: usize,
}

impl Snapshots {
    pub(super) fn new(start: Cursor) -> Self {
        Self {
            bytes: start.footprint(),
            kept: vec![start],
            interval: FIRST_INTERVAL,
            budget: BUDGET,
        }
    }

    /// Keeps a copy, if the last one is far enough behind.
    #[inline]
    pub(super) fn offer(&mut self, cursor: &Cursor) {
        if self.kept.last().is_some_and(|last| cursor.beats >= last.beats + self.interval) {
            self.keep(cursor);
        }
    }

    /// When the budget is spent, every other copy goes, and they come half as often.
    #[cold]
    fn keep(&mut self, cursor: &Cursor) {
        self.bytes += cursor.footprint();
        self.kept.push(cursor.clone());
        if self.bytes > self.budget {
            self.interval *= 2;
            let mut index = 0..;
            self.retain(|_| index.next().is_some_and(|index| index % 2 == 0));
        }
    }

    /// Forgets the copies of a future that is not to be.
    pub(super) fn forget_after(&mut self, beats: u64) {
        if self.kept.last().is_some_and(|last| last.beats > beats) {
            self.retain(|cursor| cursor.beats <= beats);
        }
        if self.kept.len() == 1 {
            self.interval = self.interval.min(FIRST_INTERVAL);
        }
    }

    fn retain(&mut self, stays: impl FnMut(&Cursor) -> bool) {
        self.kept.retain(stays);
        self.bytes = self.kept.iter().map(Cursor::footprint).sum();
    }

    pub(super) fn start(&self) -> &Cursor {
        &self.kept[0]
    }

    /// The latest copy that is early enough, or else the start.
    pub(super) fn latest(&self, is_early_enough: impl Fn(&Cursor) -> bool) -> &Cursor {
        &self.kept[self.kept.partition_point(is_early_enough).saturating_sub(1)]
    }
}

#[cfg(test)]
mod tests {
    use kennel_text::Source;

    use super::*;
    use crate::{Driver, RecordedLog};
    use kennel_dog::Dog;
    use kennel_pack::Options;

    #[test]
    fn copies_stay_within_their_budget_and_evenly_spread() {
        let source = Source::new("b_demo", "State 0:\n if PAT then goto 0");
        let dog = Dog::bare(source, &Options::default(), 0).unwrap();
        let mut cursor = Cursor::start(Driver::new(dog, RecordedLog::default()));
        let mut snapshots = Snapshots::new(cursor.clone());
        snapshots.budget = 10 * cursor.footprint();
        for beats in 1..=100_000 {
            cursor.beats = beats;
            snapshots.offer(&cursor);
            assert!(snapshots.kept.len() <= 10);
        }
        let kept: Vec<_> = snapshots.kept.iter().map(|cursor| cursor.beats).collect();
        assert_eq!(kept, [0, 1, 2, 3, 4, 5, 6].map(|index| index * 16_384));
    }
}
