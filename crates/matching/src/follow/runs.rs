//! A run, and a set of runs in which equal ones are joined.

use std::rc::Rc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;
use indexmap::map::Entry;
use kennel_ir::Tick;

use super::Follower;
use crate::lattice::{Fact, Lattice, LinkId};
use crate::situations::Situation;

#[derive(Clone)]
pub(super) struct Run {
    pub(super) situation: Rc<Situation>,
    /// The tick at which it was just as its situation says. That can be before tick 0.
    pub(super) since: i64,
    pub(super) stimuli: Cursor,
    pub(super) notes: Cursor,
    /// The probability of all ways to it, and that of the likeliest.
    pub(super) mass: f64,
    pub(super) best: f64,
    pub(super) link: LinkId,
    /// A bit for each of the likeliest way's latest notes, which is set if that took a slip.
    pub(super) slips: u8,
}

/// Which rows of one kind a run has accounted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cursor {
    /// All before this one, which it has not.
    next: u32,
    /// A bit for each row from `next` on.
    ahead: u16,
}

impl Cursor {
    pub(super) fn at(row: usize) -> Self {
        Self { next: row as u32, ahead: 0 }
    }

    pub(super) fn next(self) -> usize {
        self.next as usize
    }

    pub(super) fn count(self) -> usize {
        self.next() + self.ahead.count_ones() as usize
    }

    /// The rows before `end` that are left, and can be taken.
    pub(super) fn left(self, end: usize) -> impl Iterator<Item = usize> + Clone {
        let rows = self.next()..end.min(self.next() + u16::BITS as usize);
        rows.filter(move |row| self.ahead >> (row - self.next()) & 1 == 0)
    }

    /// The first row after all that it has accounted for.
    pub(super) fn after_last(self) -> usize {
        self.next() + (u16::BITS - self.ahead.leading_zeros()) as usize
    }

    pub(super) fn with(self, row: usize) -> Self {
        let ahead = u32::from(self.ahead) | 1 << (row - self.next());
        Self {
            next: self.next + ahead.trailing_ones(),
            ahead: (ahead >> ahead.trailing_ones()) as u16,
        }
    }
}

impl Run {
    /// The tick in which its dog next does something by itself.
    pub(super) fn wake(&self) -> Tick {
        Tick(self.situation.identity.idle.0.saturating_add_signed(self.since.max(0)))
            - Tick(self.since.min(0).unsigned_abs())
    }

    pub(super) fn waited(&self, now: Tick) -> i64 {
        now.0 as i64 - self.since
    }

    pub(super) fn scale(&mut self, factor: f64) {
        (self.mass, self.best) = (self.mass * factor, self.best * factor);
    }

    pub(super) fn scaled(&self, factor: f64) -> Self {
        Self { mass: self.mass * factor, best: self.best * factor, ..self.clone() }
    }

    /// The dog of the likelier run is the one to go on, since the explanation is that run's.
    pub(super) fn join(&mut self, mut other: Self, now: Tick, ways: Option<&mut Lattice>) {
        if other.best > self.best {
            std::mem::swap(self, &mut other);
        }
        self.mass += other.mass;
        if let Some(lattice) = ways.filter(|_| other.mass > 0.0 && other.link != self.link) {
            let join = Fact::Join { other: other.link, share: other.mass / self.mass };
            self.link = lattice.add(self.link, now, join);
        }
    }

    fn key(&self, is_exact: bool) -> RunKey {
        let identity = &self.situation.identity;
        let is_dated = is_exact && identity.changes_by_waiting;
        let first_timer = identity.first_timer.or(is_dated.then_some(Tick::ZERO));
        RunKey {
            situation: if is_exact { identity.exact as u64 } else { identity.rough },
            first_timer: first_timer.map_or(0, |left| self.since + left.0 as i64),
            rows: [self.stimuli, self.notes],
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct RunKey {
    situation: u64,
    /// When that is due.
    first_timer: i64,
    rows: [Cursor; 2],
}

/// They keep the order of their coming, so the same sheet always gives the same answer.
#[derive(Clone, Default)]
pub(super) struct Runs(IndexMap<RunKey, Run, FixedState>);

impl Runs {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Run> {
        self.0.values()
    }

    /// What makes a run's key must stay as it is.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        self.0.values_mut()
    }

    pub(super) fn into_runs(self) -> impl Iterator<Item = Run> {
        self.0.into_values()
    }

    /// Adds a run, or [joins](Run::join) it with the one that has the same key.
    fn add(&mut self, key: RunKey, run: Run, now: Tick, ways: Option<&mut Lattice>) {
        match self.0.entry(key) {
            Entry::Occupied(known) => known.into_mut().join(run, now, ways),
            Entry::Vacant(slot) => _ = slot.insert(run),
        }
    }

    pub(super) fn likeliest(&self) -> Option<&Run> {
        self.iter().max_by(|a, b| a.mass.total_cmp(&b.mass))
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(&Run) -> bool) {
        let mut at = 0;
        while let Some((_, run)) = self.0.get_index(at) {
            match keep(run) {
                true => at += 1,
                false => _ = self.0.swap_remove_index(at),
            }
        }
    }

    /// Of all runs that differ only in their times, the likeliest, with the mass of them all.
    pub(super) fn without_times(&self) -> Self {
        let mut gathered = Self::default();
        for run in self.iter() {
            let (situation, rows) = (run.situation.identity.untimed, [run.stimuli, run.notes]);
            let key = RunKey { situation, first_timer: 0, rows };
            gathered.add(key, run.clone(), Tick::ZERO, None);
        }
        gathered
    }

    /// Returns the mass of the last that is kept. With `spreads`, runs that differ only in their
    /// times cannot take all the room.
    pub(super) fn keep_likeliest(&mut self, count: usize, spreads: bool) -> f64 {
        let mut ranked = Vec::from_iter(self.iter().map(|run| run.mass).zip(0_usize..));
        let by_mass = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if spreads {
            ranked.sort_unstable_by(by_mass);
            let mut alike = HashMap::<_, f64>::default();
            for (mass, at) in &mut ranked {
                let run = &self.0[*at];
                let key = (run.situation.identity.untimed, run.notes);
                let rank = alike.entry(key).and_modify(|rank| *rank += 1.0).or_insert(1.0);
                *mass /= rank.powi(2);
            }
        }
        let last = ranked.select_nth_unstable_by(count - 1, by_mass).1.0;
        let mut is_kept = vec![false; ranked.len()];
        ranked[..count].iter().for_each(|&(_, at)| is_kept[at] = true);
        let mut is_kept = is_kept.into_iter();
        self.0.retain(|_, _| is_kept.next() == Some(true));
        last
    }

    /// Keeps `mass` and `best` far from the ends of an `f64`. Returns what each was divided by.
    pub(super) fn rescale(&mut self) -> [f64; 2] {
        let tops = self
            .iter()
            .fold([0.0; 2], |tops: [f64; 2], run| [tops[0].max(run.mass), tops[1].max(run.best)]);
        if self.is_empty() || tops.iter().all(|top| (1e-10..1e10).contains(top)) {
            return [1.0; 2];
        }
        for run in self.iter_mut() {
            (run.mass, run.best) = (run.mass / tops[0], run.best / tops[1]);
        }
        tops
    }
}

impl Follower<'_, '_> {
    /// Takes in a run that has just moved, with the facts that are pending.
    pub(super) fn add_moved(&mut self, mut run: Run) {
        if run.mass < self.floor {
            self.result.is_exact = false;
            return;
        }
        for fact in &self.facts {
            run.link = self.result.lattice.add(run.link, self.now, fact.clone());
        }
        let is_moving = run.wake() <= self.now;
        let mut runs = std::mem::take(if is_moving { &mut self.moving } else { &mut self.settled });
        runs.add(run.key(self.keeps_every_run), run, self.now, self.ways());
        // One tick must not fill the memory.
        if runs.len() > super::CROWD * self.room {
            self.give_up_exactness();
            self.floor = self.floor.max(self.thin(&mut runs));
        }
        if is_moving { self.moving = runs } else { self.settled = runs }
    }

    /// Takes in a run that has nothing more to do in this tick.
    pub(super) fn add_resting(&mut self, run: Run) {
        if run.mass > 0.0 {
            let ways = self.settings.keeps_all_ways.then_some(&mut self.result.lattice);
            self.runs.add(run.key(self.keeps_every_run), run, self.now, ways);
        }
    }

    /// The resting run that this one would be joined with.
    pub(super) fn equal_of(&self, run: &Run) -> Option<&Run> {
        self.runs.0.get(&run.key(self.keeps_every_run))
    }
}
