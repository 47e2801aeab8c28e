//! Every file that the dog has run, with how often each arc was taken and how its weight moved.

use std::collections::BTreeMap;
use std::sync::Arc;

use kennel_dog::{Dog, Pack, Repertoire};
use kennel_ir::{ArcId, FileId, Symbol, Table, Tick, Weight};
use kennel_text::Source;

use super::curve::{Budget, Change, Curve};

/// The lanes about the dog as a whole. One for each role of a file follows them.
const DOG_LANES: [&str; 4] = ["personality", "mode", "posture", "action"];
pub(super) const ACTION_LANE: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct RecordedFiles {
    pub(crate) files: Vec<File>,
    pub(crate) file_sets: Vec<FileSet>,
    /// The name of each lane of the timeline.
    pub(crate) lanes: Vec<&'static str>,
    /// Of the learning curves.
    pub(crate) budget: Budget,
    /// A whole dog's pack and model.
    kin: Option<(Pack, Symbol)>,
}

/// The files of one personality.
#[derive(Clone, Debug)]
pub(crate) struct FileSet {
    pub(crate) repertoire: Arc<Repertoire>,
    /// By [`FileId`].
    pub(crate) slots: Vec<FileSlot>,
    pub(crate) has_postures: bool,
}

/// Where one file of a [`FileSet`] is in the recorded files and on the timeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileSlot {
    pub(crate) file: usize,
    pub(crate) lane: usize,
    first_arc: usize,
}

/// One file, through every personality that ran it. Its arcs go by their place in the file.
#[derive(Clone, Debug)]
pub(crate) struct File {
    repertoire: Arc<Repertoire>,
    id: FileId,
    /// When the dog first had it.
    pub(crate) since: Tick,
    pub(crate) uses: Vec<u64>,
    /// Of the arcs whose weight has ever differed from their instinct.
    pub(crate) curves: BTreeMap<usize, Curve<Change<Weight>>>,
    /// As last seen; empty at first.
    weights: Vec<Weight>,
}

impl RecordedFiles {
    pub(super) fn new(dog: &Dog) -> Self {
        let kin = dog.pack().cloned().zip(dog.growth().map(|growth| growth.model().name));
        let (files, file_sets, lanes) = (Vec::new(), Vec::new(), DOG_LANES.to_vec());
        let mut recorded = Self { files, file_sets, lanes, budget: Budget::default(), kin };
        recorded.add_file(Arc::clone(dog.repertoire()), dog.now());
        recorded
    }

    /// The place of a repertoire's cast, which is added if it is new.
    pub(super) fn file_set_of(&mut self, repertoire: &Repertoire, now: Tick) -> usize {
        let personality = repertoire.personality();
        let known =
            self.file_sets.iter().rposition(|it| it.repertoire.personality() == personality);
        known.unwrap_or_else(|| {
            let kin = self.kin.as_ref().zip(personality);
            let shared = kin.and_then(|((pack, model), name)| pack.repertoire(*model, name));
            self.add_file(Arc::clone(shared.expect("a dog evolves within its model")), now)
        })
    }

    fn add_file(&mut self, repertoire: Arc<Repertoire>, now: Tick) -> usize {
        let (mut slots, mut first_arc) = (Vec::new(), 0);
        for (id, table) in repertoire.tables().files() {
            let text = repertoire.source(id).text();
            let is_it = |it: &File| it.table().name == table.name && it.source().text() == text;
            let file = self.files.iter().position(is_it).unwrap_or_else(|| {
                self.files.push(File::new(Arc::clone(&repertoire), id, now));
                self.files.len() - 1
            });
            slots.push(FileSlot {
                file,
                lane: self.lane_for(table.name.name(), &slots),
                first_arc,
            });
            first_arc += self.files[file].uses.len();
        }
        self.file_sets.push(FileSet { has_postures: repertoire.has_postures(), repertoire, slots });
        self.file_sets.len() - 1
    }

    /// Files of one role, such as `b_at_c2` and `b_at_y3`, share a lane unless they run together.
    fn lane_for(&mut self, name: &'static str, taken: &[FileSlot]) -> usize {
        let role = kennel_pack::file_name::role(name);
        let is_free = |lane| taken.iter().all(|slot| slot.lane != lane);
        let mut lanes = DOG_LANES.len()..self.lanes.len();
        lanes.find(|&lane| self.lanes[lane] == role && is_free(lane)).unwrap_or_else(|| {
            self.lanes.push(role);
            self.lanes.len() - 1
        })
    }

    pub(super) fn count_use(&mut self, file_set: usize, file: FileId, arc: ArcId) {
        let (file, arc) = self.file_sets[file_set].place(file, arc);
        self.files[file].uses[arc] += 1;
    }

    /// Extends the curves with the weights that a cast has now.
    pub(super) fn weigh(
        &mut self,
        file_set: usize,
        weights: &[Weight],
        now: Tick,
        row_in_tick: usize,
    ) {
        let mut added = 0;
        for slot in &self.file_sets[file_set].slots {
            let file = &mut self.files[slot.file];
            added += file.weigh(&weights[slot.first_arc..][..file.uses.len()], now, row_in_tick);
        }
        self.budget.spend(added, self.files.iter_mut().flat_map(|file| file.curves.values_mut()));
    }
}

impl FileSet {
    /// An arc's file in the recorded files, and its place in that file.
    pub(crate) fn place(&self, file: FileId, arc: ArcId) -> (usize, usize) {
        let slot = self.slots[file.index()];
        (slot.file, arc.index() - slot.first_arc)
    }
}

impl File {
    fn new(repertoire: Arc<Repertoire>, id: FileId, since: Tick) -> Self {
        let uses = vec![0; repertoire.tables().file(id).arcs().count()];
        Self { repertoire, id, since, uses, curves: BTreeMap::new(), weights: Vec::new() }
    }

    pub(crate) fn table(&self) -> &Table {
        self.repertoire.tables().file(self.id)
    }

    pub(crate) fn source(&self) -> &Source {
        self.repertoire.source(self.id)
    }

    /// Returns how many weights have changed.
    fn weigh(&mut self, weights: &[Weight], now: Tick, row_in_tick: usize) -> usize {
        if self.weights == weights {
            return 0;
        }
        let is_first_look = self.weights.is_empty();
        if is_first_look {
            self.weights = self.table().arcs().map(|arc| arc.instinct).collect();
        }
        let mut changed = 0;
        for (arc, (seen, &weight)) in self.weights.iter_mut().zip(weights).enumerate() {
            if *seen != weight {
                let change = Change { row_in_tick, value: weight };
                let before = Change { row_in_tick: 0, value: *seen };
                let start = if is_first_look { change } else { before };
                let curve = self.curves.entry(arc).or_insert_with(|| Curve::new(self.since, start));
                curve.push(now, change);
                (*seen, changed) = (weight, changed + 1);
            }
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recording::curve::MOST_POINTS;

    #[test]
    fn endless_training_keeps_a_bounded_but_useful_curve() {
        let source = Source::new("b_demo", "if PAT then goto 0");
        let mut recorded = RecordedFiles::new(&Dog::bare(source, &Default::default(), 0).unwrap());
        (1..=600_000).for_each(|tick| recorded.weigh(0, &[Weight(tick)], Tick(tick.into()), 0));
        let points = recorded.files[0].curves[&0].points();
        assert!((MOST_POINTS / 4..=MOST_POINTS + 2).contains(&points.len()), "{}", points.len());
        let &(tick, last) = points.last().unwrap();
        assert_eq!(
            (recorded.budget.stride, tick, last.value),
            (16, Tick(600_000), Weight(600_000))
        );
    }
}
