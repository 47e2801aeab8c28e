//! Everything that happened, in order; or, once that is too much, evenly spaced stretches of it.

use indexmap::IndexSet;
use kennel_ir::{StepKind, Tick};

use super::scene::Fact;

/// A stretch ends at the first chance after this many rows.
const STRETCH_ROWS: usize = 512;
const MOST_ROWS: usize = 1_200_000;
const MOST_ENTRIES: usize = 200_000;

/// What one row says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    /// A step of the files of one [`FileSet`](super::files::FileSet).
    Step { file_set: usize, kind: StepKind },
    /// From here on, a lane of the timeline shows this.
    Shows { lane: usize, fact: Fact },
}

/// Rows with nothing left out between them. The first ones show every lane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch {
    /// Counted from 0, with those that were dropped.
    pub(crate) number: u64,
    /// Each a tick, and a place in [`Journal::entries`].
    pub(crate) rows: Vec<(Tick, usize)>,
    is_pinned: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    /// A dog repeats itself, so each distinct entry is kept once.
    pub(crate) entries: IndexSet<Entry>,
    /// One stretch in this many is kept.
    pub(crate) stride: u64,
    closed: Vec<Stretch>,
    closed_rows: usize,
    closed_entries: usize,
    open: Stretch,
    /// The tick of the last row, and how many rows that tick has.
    last_tick: (Tick, usize),
}

impl Stretch {
    fn survives(&self, stride: u64) -> bool {
        self.is_pinned || self.number.is_multiple_of(stride)
    }
}

impl Journal {
    pub(super) fn new() -> Self {
        let (entries, closed, open, last_tick) = Default::default();
        Self { entries, stride: 1, closed, closed_rows: 0, closed_entries: 0, open, last_tick }
    }

    pub(super) fn write(&mut self, tick: Tick, entry: Entry) {
        self.open.rows.push((tick, self.entries.insert_full(entry).0));
        self.last_tick = (tick, self.rows_in(tick) + 1);
    }

    /// How many rows the present tick has so far.
    pub(super) fn rows_in(&self, now: Tick) -> usize {
        if self.last_tick.0 == now { self.last_tick.1 } else { 0 }
    }

    /// Keeps the present stretch, whatever else is dropped.
    pub(super) fn pin(&mut self) {
        self.open.is_pinned = true;
    }

    /// Begins a new stretch if the present one is full, and says whether it did.
    pub(super) fn turn_page(&mut self) -> bool {
        if self.open.rows.len() < STRETCH_ROWS {
            return false;
        }
        let next = Stretch { number: self.open.number + 1, ..Stretch::default() };
        let full = std::mem::replace(&mut self.open, next);
        if full.survives(self.stride) {
            self.closed_rows += full.rows.len();
            self.closed.push(full);
        } else {
            self.entries.truncate(self.closed_entries);
        }
        let is_too_much = self.closed_rows > MOST_ROWS || self.entries.len() > MOST_ENTRIES;
        if is_too_much && self.stride < self.open.number {
            self.thin();
        }
        self.closed_entries = self.entries.len();
        true
    }

    fn thin(&mut self) {
        self.stride *= 2;
        self.closed.retain(|stretch| stretch.survives(self.stride));
        self.closed_rows = self.closed.iter().map(|stretch| stretch.rows.len()).sum();
        let old = std::mem::take(&mut self.entries);
        for (_, entry) in self.closed.iter_mut().flat_map(|stretch| &mut stretch.rows) {
            *entry = self.entries.insert_full(old[*entry].clone()).0;
        }
    }

    /// One stretch in `stride`, which is a multiple of its own; those that are pinned; and the last.
    pub(crate) fn stretches(&self, stride: u64) -> impl Iterator<Item = &Stretch> {
        self.closed.iter().filter(move |stretch| stretch.survives(stride)).chain([&self.open])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_much_is_thinned_evenly_and_what_is_kept_stays_true() {
        let mut journal = Journal::new();
        let entry = |tick: u64| Entry::Shows { lane: tick as usize, fact: Fact::Nothing };
        for tick in 0..STRETCH_ROWS as u64 * 500 + 1 {
            journal.write(Tick(tick), entry(tick));
            if journal.open.number == 3 {
                journal.pin();
            }
            journal.turn_page();
        }
        assert!(journal.entries.len() <= MOST_ENTRIES);
        let kept: Vec<_> = journal.stretches(journal.stride).collect();
        let numbers: Vec<_> = kept.iter().map(|stretch| stretch.number).collect();
        assert_eq!((&numbers[..5], numbers.last()), (&[0, 2, 3, 4, 6][..], Some(&500)));
        let mut rows = kept.iter().flat_map(|stretch| &stretch.rows);
        assert!(rows.all(|&(tick, place)| journal.entries[place] == entry(tick.0)));
    }
}
