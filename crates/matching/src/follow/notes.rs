//! Pairing the actions that begin with the notes of them.

use kennel_dog::Dog;
use kennel_ir::{Action, ArcId, FileId, Tick};

use super::runs::Run;
use super::{Follower, NOTE_CREDIT};
use crate::dog_copy::{EngineMove, Played};
use crate::lattice::Fact;
use crate::observer::OUT_OF_ORDER;

impl Follower<'_, '_> {
    pub(super) fn weigh_open_notes(&mut self) {
        let (observer, tolerance) = (&self.model.observer, self.study.options.slack());
        let rows = self.study.sheet.notes[self.open_notes.clone()].iter();
        self.timeliness.clear();
        self.timeliness.extend(rows.map(|row| observer.timeliness(row.tick, self.now, tolerance)));
        if let Some(failed_note) =
            self.failed_note().filter(|&failed_note| self.is_time_for(failed_note))
        {
            for run in self.runs.iter().filter(|run| run.notes.next() == failed_note) {
                self.mismatch.add_states(&run.situation.copy.dog);
            }
        }
    }

    /// Whether it is time for the note that nothing explains, or there is none left.
    fn is_time_for(&self, failed_note: usize) -> bool {
        self.open_notes.contains(&failed_note) || failed_note == self.session.notes.end
    }

    /// Each action that has just begun is one of the open notes, or went unnoted.
    pub(super) fn account_for(&mut self, run: Run, began: &[(FileId, Action)]) {
        let Some((&(file, action), later)) = began.split_first() else {
            return self.add_moved(run);
        };
        let (observer, sheet) = (self.model.observer, &self.study.sheet);
        let go_on = |follower: &mut Self, run: Run, fact: Option<Fact>| {
            let known = follower.facts.len();
            follower.facts.extend(fact);
            follower.account_for(run, later);
            follower.facts.truncate(known);
        };
        let (mut rows, mut most) = (0..self.open_notes.end, 8);
        if self.study.options.slack() == Tick::ZERO {
            // Rows stand in their order: a note that is passed over is a slip, and none comes before
            // an earlier stimulus.
            (rows.start, most) = (run.notes.after_last(), if observer.slips() { most } else { 1 });
            if let Some(due) = sheet.stimuli[..self.open_stimuli.end].get(run.stimuli.next()) {
                let open = &sheet.notes[self.open_notes.clone()];
                rows.end = self.open_notes.start + open.partition_point(|row| row.tick <= due.tick);
            }
        }
        let left = run.notes.left(rows.end).filter(|&row| row >= rows.start).take(most);
        let (mut in_order, mut is_named) = (1.0, false);
        for row in left {
            let names = self.names(sheet.notes[row].name, action);
            let named = if names {
                1.0 - observer.misnamed
            } else {
                observer.misnamed / self.other_names()
            };
            let timely = self.timeliness[row - self.open_notes.start];
            let chance = (1.0 - observer.missed) * named * timely * in_order;
            // Of two notes that both name it, the later is its own only if the earlier is a slip.
            let chance = if names && is_named { chance * observer.imagined } else { chance };
            if self.is_worth(&run, chance) {
                let noted = self.with_note(&run, row, chance, !names);
                let fact = Fact::Noted { file, action, row: row as u32, is_misnamed: !names };
                go_on(self, noted, Some(fact));
            }
            (in_order, is_named) = (in_order * OUT_OF_ORDER, is_named || names);
        }
        if self.are_actions_unseen() {
            go_on(self, run, None);
        } else if self.is_worth(&run, observer.missed) {
            go_on(self, run.scaled(observer.missed), Some(Fact::Missed(action)));
        }
    }

    fn names(&mut self, label: u32, action: Action) -> bool {
        let matches = || self.study.sheet.labels[label as usize].matches(action.name());
        *self.names.entry((label, action)).or_insert_with(matches)
    }

    /// How many names a wrong one is taken from.
    fn other_names(&self) -> f64 {
        self.study.sheet.labels.len().max(3) as f64 - 1.0
    }

    fn with_note(&mut self, run: &Run, row: usize, chance: f64, is_slip: bool) -> Run {
        let slips = run.slips << 1 | u8::from(is_slip);
        let run = Run { notes: run.notes.with(row), slips, ..run.scaled(chance * NOTE_CREDIT) };
        // Only a strict pass is asked which notes were surprising, and where it failed.
        let count = run.notes.count();
        if !self.model.observer.slips() || count > self.result.reached.len() {
            let new = self.log_likelihood(&run, count);
            match self.result.reached.get_mut(count - 1) {
                Some(best) if self.study.options.is_by_order() => *best = best.max(new),
                Some(sum) => *sum = sum.max(new) + (-(*sum - new).abs()).exp().ln_1p(),
                None => self.result.reached.push(new),
            }
        }
        run
    }

    /// Ends the runs that have not accounted for a row whose time is up, unless it can be a slip.
    pub(super) fn close_rows(&mut self) {
        let (sheet, now) = (&self.study.sheet, self.now);
        let due = sheet.stimuli[self.open_stimuli.clone()].partition_point(|row| row.to == now);
        let due = self.open_stimuli.start + due;
        self.runs.retain(|run| run.stimuli.next() >= due);
        for row in self.open_notes.clone().take_while(|&row| sheet.notes[row].to == now) {
            let width = (sheet.notes[row].to - sheet.notes[row].from).0 + 1;
            let others = (sheet.notes.len() as u64 * width) as f64 / self.study.watched_ticks;
            let chance = self.model.observer.imagined * others.min(1.0) / self.other_names();
            let mut behind = Vec::new();
            self.runs.retain(|run| {
                behind.extend((run.notes.next() == row).then(|| run.clone()));
                run.notes.next() > row
            });
            for run in behind.iter().filter(|run| run.mass * chance > 0.0) {
                let mut run = self.with_note(run, row, chance, true);
                run.link =
                    self.result.lattice.add(run.link, now, Fact::Imagined { row: row as u32 });
                self.add_resting(run);
            }
            self.recover_if_lost(row);
        }
    }

    /// Records what a run plays on its way to the note that nothing explains.
    pub(super) fn record_play(&mut self, run: &Run, moved: &EngineMove) {
        let (dog, notes) = (&run.situation.copy.dog, &self.study.sheet.notes);
        let note = notes[..self.session.notes.end].get(run.notes.next());
        let first = moved.transition.as_ref().and_then(|made| Some((Played::by(made)?, made.arc)));
        let later =
            moved.later.iter().filter_map(|&played| Some((played, sequence_with(dog, played)?)));
        for (Played { action, lead, .. }, arc) in later.chain(first) {
            let begins =
                self.now + if self.study.options.is_by_order() { Tick::ZERO } else { lead };
            let is_in_time = note.is_some_and(|note| (note.from..=note.to).contains(&begins));
            if is_in_time || self.model.observer.missed == 0.0 {
                let off = note.map_or(0, |note| note.tick.0.abs_diff(begins.0));
                self.mismatch.add_play(dog, (arc, action), begins, is_in_time.then_some(off));
            }
        }
    }
}

/// An arc that ends with all that a dog's sequence had yet to play.
fn sequence_with(dog: &Dog, Played { file, action, .. }: Played) -> Option<ArcId> {
    let (_, rest) =
        dog.engine().sequences().find(|&(own, rest)| own == file && rest[0] == action)?;
    let mut arcs = dog.tables().patterns_of(file).flat_map(|pattern| dog.tables().arcs_of(pattern));
    arcs.find(|(_, arc)| arc.later_actions().ends_with(rest)).map(|(id, _)| id)
}
