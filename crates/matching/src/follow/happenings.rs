//! What can set the dog moving in a tick: its timers, and stimuli that were noted or not.

use std::rc::Rc;

use kennel_ir::Tick;

use super::Follower;
use super::runs::{Run, Runs};
use crate::dog_copy::Cause;
use crate::lattice::Fact;
use crate::observer::OUT_OF_ORDER;
use crate::situations::Successor;

/// A stimulus that nobody noted is looked for only this long before a note that could show it.
const UNNOTED_WITHIN: Tick = Tick::MINUTE;
/// A large dog is given a stimulus that no row has only in one stride of this many.
const RARE_STRIDES: u64 = 4;
/// A timer that ends with no more than this chance counts as a rare thing.
const RARE_HAZARD: f64 = 0.02;
/// By order, what the end of a timer counts against a run when there is no room for all.
const FREE_TIMER: f64 = 0.3;
/// By order, the most timers that end between two rows.
const MOST_FREE_TIMERS: usize = 24;

impl Follower<'_, '_> {
    /// Lets each open timer end or not, and the engine do what is then due.
    pub(super) fn fire_timers(&mut self) {
        let (now, stride) = (self.now, self.stride());
        let (mut runs, mut hazards) = (std::mem::take(&mut self.runs), Vec::new());
        for run in runs.iter_mut() {
            hazards.clear();
            if now.0.is_multiple_of(stride) {
                let timers = run.situation.identity.open_timers.iter();
                hazards.extend(timers.map(|&(length, age)| {
                    self.model.lengths.hazard(length, age + run.waited(now), stride)
                }));
            }
            self.end_some_timers(run, &hazards, 0, 1.0);
            run.scale(match run.wake() <= now {
                true => 0.0,
                false => hazards.iter().map(|hazard| 1.0 - hazard).product(),
            });
        }
        self.runs = runs;
        self.settle().into_runs().for_each(|run| self.add_resting(run));
    }

    /// `hazards` are those of the timers that are not decided yet, and `ending` is what was decided.
    fn end_some_timers(&mut self, run: &Run, hazards: &[f64], ending: u64, chance: f64) {
        match hazards.split_last() {
            _ if !self.is_worth(run, chance) => {}
            Some((&hazard, others)) => {
                if hazard > RARE_HAZARD || self.has_room_for(run, chance * hazard) {
                    self.end_some_timers(run, others, ending | 1 << others.len(), chance * hazard);
                }
                self.end_some_timers(run, others, ending, chance * (1.0 - hazard));
            }
            None if ending != 0 || run.wake() <= self.now => {
                self.make_move(&run.scaled(chance), Cause::Timers(ending));
            }
            None => {}
        }
    }

    pub(super) fn deliver_stimuli(&mut self) {
        let (tolerance, stride) = (self.study.options.slack(), self.stride());
        let (first, now) = (self.open_stimuli.start, self.now);
        let rows = &self.study.sheet.stimuli[self.open_stimuli.clone()];
        let hazards = Vec::from_iter(rows.iter().map(|row| match row.tick.0.abs_diff(now.0) {
            _ if row.to == now => 1.0,
            off if !off.is_multiple_of(stride) => 0.0,
            _ => self.model.observer.stimulus_hazard(row.tick, now, tolerance, stride),
        }));
        if hazards.iter().all(|&hazard| hazard == 0.0) {
            return;
        }
        let end = self.open_stimuli.end;
        let offer = |follower: &mut Self, run: &mut Run| {
            // Of the rows that are out of order, only neighbours are swapped.
            let mut left = run.stimuli.left(end.min(run.stimuli.next() + 2));
            let Some(next) = left.next() else { return };
            let swapped =
                left.next().filter(|row| rows[row - first].name != rows[next - first].name);
            let swapped = swapped.map(|row| (row, OUT_OF_ORDER));
            for (row, readiness) in [(next, 1.0)].into_iter().chain(swapped) {
                let hazard = readiness * hazards[row - first];
                follower.deliver(run, row, hazard);
                run.scale(1.0 - hazard);
            }
        };
        let mut runs = std::mem::take(&mut self.runs);
        runs.iter_mut().for_each(|run| offer(self, run));
        self.runs = runs;
        // Each that has had one may have the next.
        while let runs = self.settle()
            && !runs.is_empty()
        {
            for mut run in runs.into_runs() {
                offer(self, &mut run);
                self.add_resting(run);
            }
        }
    }

    /// Accounts for a row of a stimulus: that came, or else another or none did.
    fn deliver(&mut self, run: &Run, row: usize, chance: f64) {
        if !self.is_worth(run, chance) {
            return;
        }
        let (study, slip) = (self.study, self.model.observer.imagined);
        let (written, name) = (study.sheet.stimuli[row].name, study.sheet.event(row).name);
        let noted = study.kinds.iter().take_while(|kind| kind.is_noted && slip > 0.0);
        let others = noted.filter(|kind| kind.name != name).map(|kind| kind.event);
        let each = slip / others.clone().count().max(1) as f64;
        let ways = [(Some(written), 1.0 - 2.0 * slip), (None, slip)];
        for (event, share) in ways.into_iter().chain(others.map(|event| (Some(event), each))) {
            let is_needless = event != Some(written) && !self.has_room_for(run, chance * share);
            if is_needless || !self.is_worth(run, chance * share) {
                continue;
            }
            let run = Run { stimuli: run.stimuli.with(row), ..run.scaled(chance * share) };
            self.facts.push(Fact::Stimulus { row: row as u32, event });
            match event {
                Some(event) => self.make_move(&run, Cause::Event(event)),
                None => self.add_moved(run),
            }
            self.facts.pop();
        }
    }

    /// By order: lets the rows of this tick and any running timers come one after another.
    pub(super) fn try_every_order(&mut self) {
        let (sheet, now) = (&self.study.sheet, self.now);
        let stimuli = self.open_stimuli.end;
        let notes_now = sheet.notes[self.open_notes.clone()].partition_point(|row| row.to == now);
        let notes = self.open_notes.start + notes_now;
        let rows = self.open_stimuli.len() + notes_now;
        if rows == 0 {
            return;
        }
        let mut runs = Vec::from_iter(self.runs.iter().filter(|run| run.mass > 0.0).cloned());
        for _ in 0..rows * (MOST_FREE_TIMERS + 1) {
            for run in runs.drain(..) {
                if run.stimuli.next() < stimuli {
                    self.deliver(&run, run.stimuli.next(), 1.0);
                } else if run.notes.next() >= notes {
                    continue;
                }
                let hastened = Run { mass: run.mass * FREE_TIMER, ..run };
                for timer in 0..hastened.situation.identity.open_timers.len() {
                    self.make_move(&hastened, Cause::Timers(1 << timer));
                }
            }
            let mut settled = self.settle();
            if settled.len() + self.runs.len() > self.room {
                self.give_up_exactness();
            }
            self.thin(&mut settled);
            for run in settled.into_runs() {
                // A loop of timers ends here.
                if self.equal_of(&run).is_none_or(|known| known.best < run.best) {
                    runs.push(run.clone());
                }
                self.add_resting(run);
            }
            if runs.is_empty() {
                return;
            }
        }
        self.result.is_exact = false;
    }

    /// From when stimuli that nobody noted are tried, if the next note is from this tick on.
    pub(super) fn unnoted_stimuli_from(&self, note: Tick) -> Option<Tick> {
        let are_tried = self.model.observer.unnoted > 0.0 && !self.study.options.is_by_order();
        are_tried.then(|| note - UNNOTED_WITHIN)
    }

    pub(super) fn add_unnoted_stimuli(&mut self) {
        let notes = &self.study.sheet.notes[self.open_notes.start..self.session.notes.end];
        let Some(note) = notes.first() else { return };
        let (is_watched, stride) = (!self.are_stimuli_unseen(), self.stride());
        let ticks = match self.unnoted_stimuli_from(note.from) {
            // By order, one that came at any time since the last row comes now.
            _ if self.study.options.is_by_order() => {
                let is_row = self.now == note.to || !self.open_stimuli.is_empty();
                u64::from(is_row) * (note.to - note.from).0.max(1)
            }
            _ if !self.now.0.is_multiple_of(stride) && self.now != note.to => 0,
            _ if !is_watched => stride,
            from => from.filter(|&from| from <= self.now).map_or(0, |_| stride),
        };
        let share = ticks as f64 * if is_watched { self.model.observer.unnoted } else { 1.0 };
        if share == 0.0 {
            return;
        }
        // Other explanations are held against its coming at any fitting time, and not in just this tick.
        let ticks_as_good = (self.model.observer.ticks_as_good(self.study.options.slack())
            / stride as f64)
            .max(1.0);
        self.is_evidence = false;
        let runs = std::mem::take(&mut self.runs);
        // Where the engine's answers cannot be remembered, it is asked less often.
        let asks_less = !self.keeps_every_run && !self.situations.premises.is_small();
        let gathered = asks_less.then(|| runs.without_times());
        let rarity = if asks_less && !self.study.options.is_by_order() { RARE_STRIDES } else { 1 };
        for run in gathered.as_ref().unwrap_or(&runs).iter() {
            for kind in &self.study.kinds {
                let strides = if kind.is_noted { 1 } else { rarity };
                let chance = (share * strides as f64 * kind.per_tick).min(0.5);
                if !(self.now.0 / stride).is_multiple_of(strides) || !self.has_room_for(run, chance)
                {
                    break;
                }
                self.facts.push(Fact::Unnoted { event: kind.event, is_watched });
                let best = run.best * (share * kind.per_tick * ticks_as_good).min(0.5);
                self.make_move(&Run { best, ..run.scaled(chance) }, Cause::Event(kind.event));
                self.facts.pop();
            }
        }
        self.runs = runs;
        self.settle().into_runs().for_each(|run| self.add_resting(run));
        self.is_evidence = true;
    }

    /// Whether what a run becomes with this chance could still be kept, after the credit for a note.
    pub(super) fn is_worth(&mut self, run: &Run, chance: f64) -> bool {
        let credit = if self.open_notes.is_empty() { 1.0 } else { super::NOTE_CREDIT };
        let mass = run.mass * chance;
        self.result.is_exact &= mass == 0.0 || mass * credit >= self.floor;
        mass > 0.0 && mass * credit >= self.floor
    }

    /// The same for a rare thing, after which a run must still hold its own against all that go on as they are.
    fn has_room_for(&mut self, run: &Run, chance: f64) -> bool {
        self.is_worth(run, chance) && run.mass * chance * super::NOTE_CREDIT >= self.cut
    }

    /// Takes a run through one move, in every way.
    fn make_move(&mut self, run: &Run, cause: Cause) {
        let successors = self.successors(run, cause);
        self.move_to(run, cause, &successors);
        self.try_other_moods(run, cause, &successors);
    }

    /// How long a run has been in its situation, as far as its next move can tell.
    fn wait_of(&self, run: &Run) -> Tick {
        let waited = Tick(run.waited(self.now) as u64);
        let is_idle =
            self.situations.premises.is_memoryless && waited < run.situation.identity.idle;
        if is_idle { Tick::ZERO } else { waited }
    }

    pub(super) fn successors(&mut self, run: &Run, cause: Cause) -> Rc<[Successor]> {
        self.situations.after(&run.situation, self.wait_of(run), cause)
    }

    pub(super) fn move_to(&mut self, run: &Run, cause: Cause, successors: &[Successor]) {
        let (premises, identity) = (self.situations.premises, &run.situation.identity);
        let waited = self.wait_of(run);
        for next in successors {
            let (moved, chance) = (&next.moved, self.situations.chance(next, self.model));
            // An unnoted stimulus that does nothing is none of our business.
            let is_idle = !self.is_evidence
                && matches!(cause, Cause::Event(_))
                && !moved.has_moved
                && (!premises.is_timeless() || next.situation.identity.exact == identity.exact);
            if is_idle || !self.is_worth(run, chance) {
                continue;
            }
            if self.failed_note() == Some(run.notes.next()) {
                self.record_play(run, moved);
            }
            let then =
                if moved.has_moved { self.now.0 as i64 } else { run.since + waited.0 as i64 };
            let (situation, since) = (next.situation.clone(), then - next.age);
            let (mass, best) = (run.mass * chance, run.best * chance);
            let run = Run { situation, since, mass, best, ..*run };
            let known = self.facts.len();
            if moved.is_worth_recording() {
                let is_evidence = self.is_evidence;
                self.facts.push(Fact::Moved { moved: moved.clone(), is_evidence });
            }
            self.account_for(run, &moved.began);
            self.facts.truncate(known);
        }
    }

    /// Lets the engine finish the tick in each run that is moving, and returns all that have moved.
    pub(super) fn settle(&mut self) -> Runs {
        while !self.moving.is_empty() {
            let mut moving = std::mem::take(&mut self.moving);
            if !self.keeps_every_run {
                self.thin(&mut moving);
            }
            moving.iter().for_each(|run| self.make_move(run, Cause::Timers(0)));
        }
        std::mem::take(&mut self.settled)
    }
}
