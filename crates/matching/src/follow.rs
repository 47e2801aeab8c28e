//! The forward pass: follows every run that could have left the sheet, from tick to tick.
//!
//! A run is a situation of the dog, the tick since when it has been in it, and the rows that it has
//! accounted for. Runs that agree in all three are joined, so the work grows with the sheet's length
//! and not with the number of its explanations. This file goes through the ticks. Its modules hold
//! what can happen in one.

mod gaps;
mod happenings;
mod notes;
mod retrying;
mod runs;

use std::ops::Range;

use foldhash::HashMap;
use kennel_ir::{Action, Tick};

use self::retrying::{Checkpoint, Retry};
use self::runs::{Cursor, Run, Runs};
use crate::dog_copy::{DogCopy, Premises};
use crate::lattice::{Fact, Lattice, LinkId};
use crate::mismatch::MismatchBuilder;
use crate::model::Model;
use crate::progress::Meter;
use crate::sheet::{Row, SessionRows};
use crate::situations::Situations;
use crate::{Mismatch, Options, Study};

/// The copies of the dog in all runs together take at most about this many bytes.
const MOST_BYTES: usize = 600 << 20;
/// Runs are thinned within a tick once they are this many times what the bound allows. With those
/// that rest and those of the checkpoints, there are then up to `MOST_CROWDS` times as many.
const CROWD: usize = 2;
const MOST_CROWDS: usize = 3 + 2 * CROWD;
/// A dog with few situations is in each at so many different times, and those cost little.
const TIMES_OF_A_SMALL_DOG: usize = 10;
/// Past the bound, one run in this many of it is kept, since that is quick and usually enough. A
/// small dog's runs are cheap, and more are kept of those, as they are after a gap or a failure.
const NARROWING: usize = 25;
const WIDENING_IF_SMALL: usize = 4;
const WIDENING_IN_DOUBT: usize = 8;
/// Past the bound, a run is dropped when it is this much less likely than the best. Where no slip is
/// allowed, nothing can make up for the loss of the true run, so the square of this counts.
const DEPTH: f64 = 1e-6;
/// Within the bound, only when an `f64` could soon not hold it.
const EXACT_DEPTH: f64 = 1e-200;
/// Ways that are less likely than this are swept from an inexact lattice.
const LEAST_WAY: f64 = 1e-5;
/// A run that is a note behind has yet to pay for it, so each note earns this until the end.
const NOTE_CREDIT: f64 = 4.0;

/// How to follow the runs.
#[derive(Clone, Copy)]
pub(crate) struct PassSettings {
    /// Whether to keep every run, for as long as the bound allows.
    pub(crate) tries_exactly: bool,
    /// Otherwise, what may happen at any time is tried in one tick of so many.
    pub(crate) stride: u64,
    /// Whether to keep every way to each run, and not only the likeliest.
    pub(crate) keeps_all_ways: bool,
    pub(crate) stop_before: Option<Moment>,
}

/// One of the sheet's sessions, and a tick of it.
pub(crate) type Moment = (usize, Tick);

/// What came of following the runs.
#[derive(Default)]
pub(crate) struct Followed {
    pub(crate) lattice: Lattice,
    /// Where all ways end. It means nothing after a dead end.
    pub(crate) end: LinkId,
    /// That of all ways; by order, that of the likeliest.
    pub(crate) log_likelihood: f64,
    pub(crate) is_exact: bool,
    /// Whether any run was dropped for want of room.
    pub(crate) was_crowded: bool,
    /// When the last run failed, if all did.
    pub(crate) dead_end: Option<Moment>,
    /// What they could not explain.
    pub(crate) failure: Option<Mismatch>,
    /// For each note that some run came to, the log probability of noting all up to it.
    pub(crate) reached: Vec<f64>,
}

struct Follower<'a, 'b> {
    study: &'a Study,
    model: &'a Model,
    settings: PassSettings,
    situations: &'a mut Situations<'b>,
    result: Followed,
    session: &'a SessionRows,
    now: Tick,
    /// The runs that have nothing more to do in this tick, unless something else happens.
    runs: Runs,
    /// Those that have just come to that point, and those that are still on their way to it.
    settled: Runs,
    moving: Runs,
    /// What has happened to the run in hand since its last link.
    facts: Vec<Fact>,
    /// Whether its moves rest only on stimuli that were noted.
    is_evidence: bool,
    /// The rows that can have happened now.
    open_stimuli: Range<usize>,
    open_notes: Range<usize>,
    /// For each open note, how well it suits an action that begins now.
    timeliness: Vec<f64>,
    /// Whether a label names an action.
    names: HashMap<(u32, Action), bool>,
    /// The first gap that is not over.
    gap: usize,
    /// The first note by which the dog's state should be clear again.
    unsure_until: usize,
    /// How many runs the bound allows.
    room: usize,
    /// Whether every run has been kept so far.
    keeps_every_run: bool,
    /// No run is begun that is less likely than this.
    floor: f64,
    /// In a large dog, the least that a run had to weigh to be kept when there were last too many.
    cut: f64,
    /// The logs of the units in which the runs' `mass` and `best` are counted.
    log_units: [f64; 2],
    checkpoints: Vec<Checkpoint>,
    retry: Option<Retry>,
    mismatch: MismatchBuilder,
}

impl PassSettings {
    /// As exact as the bound allows.
    pub(crate) const EXACT: Self =
        Self { tries_exactly: true, stride: 1, keeps_all_ways: false, stop_before: None };

    /// A person's times are tried in steps of a fifth of the tolerance, and of at most 0.4 s.
    pub(crate) fn stride_of_a_person(options: &Options) -> u64 {
        (options.slack().0 / 5).clamp(1, 4)
    }
}

pub(crate) fn follow(
    model: &Model,
    settings: PassSettings,
    situations: &mut Situations,
    meter: &mut Meter,
) -> Followed {
    situations.change_model();
    let (study, room) = (situations.premises.study, room(situations.premises));
    let rough_from = situations.premises.rough_from;
    let is_exact = settings.tries_exactly && !(rough_from.is_some() && settings.keeps_all_ways);
    let (runs, settled, moving, facts, timeliness, names, mismatch) = Default::default();
    let mut follower = Follower {
        study,
        model,
        settings,
        situations,
        result: Followed { is_exact, ..Followed::default() },
        session: &study.sheet.sessions[0],
        now: Tick::ZERO,
        runs,
        settled,
        moving,
        facts,
        is_evidence: true,
        open_stimuli: 0..0,
        open_notes: 0..0,
        timeliness,
        names,
        gap: 0,
        unsure_until: 0,
        room,
        keeps_every_run: settings.tries_exactly,
        floor: 0.0,
        cut: 0.0,
        log_units: [0.0; 2],
        checkpoints: Vec::new(),
        retry: None,
        mismatch,
    };
    for number in 0..study.sheet.sessions.len() {
        if !follower.follow_session(number, meter) {
            break;
        }
    }
    let fails_before = |from| follower.result.dead_end.is_some_and(|(_, tick)| tick < from);
    follower.result.is_exact &= rough_from.is_none_or(fails_before);
    follower.result
}

/// How many runs the bound and the memory allow.
fn room(premises: &Premises) -> usize {
    let (dog, options) = (premises.study.dog(), premises.study.options);
    let affordable = (MOST_BYTES / MOST_CROWDS / DogCopy::new(dog, premises).0.footprint()).max(1);
    // Runs that are in one situation share its copy of the dog.
    let states: usize = dog.tables().files().map(|(_, table)| table.states.len()).sum();
    let has_few = premises.is_small() && states <= affordable && dog.engine().values().is_empty();
    let times = if has_few && options.slack() > Tick::ZERO { TIMES_OF_A_SMALL_DOG } else { 1 };
    options.max_runs.min(affordable) * times
}

impl Follower<'_, '_> {
    /// Returns whether it came to the end.
    fn follow_session(&mut self, number: usize, meter: &mut Meter) -> bool {
        self.begin(number);
        let (rows, total) = (&self.study.sheet, self.study.observations() as f64);
        let mut is_whole = true;
        while self.now <= self.session.end {
            is_whole = meter.still_goes_on(|| self.open_notes.start as f64 / total)
                && self.settings.stop_before.is_none_or(|stop| (number, self.now) < stop);
            if !is_whole {
                break;
            }
            self.make_checkpoint();
            advance(&mut self.open_stimuli, &rows.stimuli[..self.session.stimuli.end], self.now);
            advance(&mut self.open_notes, &rows.notes[..self.session.notes.end], self.now);
            self.weigh_open_notes();
            self.resume_watching();
            self.fire_timers();
            match self.study.options.is_by_order() {
                true => self.try_every_order(),
                false => self.deliver_stimuli(),
            }
            self.add_unnoted_stimuli();
            self.close_rows();
            self.prune();
            if !self.runs.is_empty() {
                self.now = self.next_tick();
            } else if !self.retry() {
                self.result.dead_end = Some((number, self.now));
                return false;
            }
        }
        self.finish();
        is_whole
    }

    fn begin(&mut self, number: usize) {
        self.session = &self.study.sheet.sessions[number];
        let (stimuli, notes) = (self.session.stimuli.start, self.session.notes.start);
        (self.open_stimuli, self.open_notes) = (stimuli..stimuli, notes..notes);
        let (copy, first) = DogCopy::new(&self.study.dogs[number], self.situations.premises);
        let (situation, age) = self.situations.of(copy);
        let link = self.result.lattice.add(self.result.end, Tick::ZERO, Fact::Start(first.into()));
        let (stimuli, notes) = (Cursor::at(stimuli), Cursor::at(notes));
        let run =
            Run { situation, since: -age, stimuli, notes, mass: 1.0, best: 1.0, link, slips: 0 };
        (self.runs, self.checkpoints, self.retry) = Default::default();
        self.log_units = [self.result.log_likelihood; 2];
        (self.gap, self.now, self.floor, self.cut) = (0, Tick::ZERO, 0.0, 0.0);
        self.add_resting(run);
        self.now = self.skip_gap().unwrap_or_default();
    }

    /// Joins all runs into the result.
    fn finish(&mut self) {
        let first = self.session.notes.start;
        let mut runs = Vec::from_iter(std::mem::take(&mut self.runs).into_runs());
        let fewest = runs.iter().map(|run| run.notes.count()).min().unwrap_or(first);
        for run in &mut runs {
            run.scale(NOTE_CREDIT.powi(fewest as i32 - run.notes.count() as i32));
        }
        let mut all = runs.swap_remove(0);
        runs.into_iter().for_each(|run| all.join(run, self.now, self.ways()));
        self.result.log_likelihood = self.log_likelihood(&all, fewest);
        self.result.end = all.link;
        let least = self.least_way();
        self.result.is_exact &= self.result.lattice.sweep(&mut [&mut self.result.end], least);
        self.result.lattice.shrink_to_fit();
    }

    /// That of a run which has earned the credit for all notes before the one numbered `notes`.
    fn log_likelihood(&self, run: &Run, notes: usize) -> f64 {
        let credit = (notes - self.session.notes.start) as f64 * NOTE_CREDIT.ln();
        match self.study.options.is_by_order() {
            true => run.best.ln() + self.log_units[1] - credit,
            false => run.mass.ln() + self.log_units[0] - credit,
        }
    }

    /// The lattice, if joins are to be recorded in it.
    fn ways(&mut self) -> Option<&mut Lattice> {
        self.settings.keeps_all_ways.then_some(&mut self.result.lattice)
    }

    fn least_way(&self) -> f64 {
        if self.result.is_exact { 0.0 } else { LEAST_WAY }
    }

    fn stride(&self) -> u64 {
        if self.keeps_every_run { 1 } else { self.settings.stride }
    }

    /// The next tick in which anything can happen.
    fn next_tick(&mut self) -> Tick {
        if let Some(resumed) = self.skip_gap() {
            return resumed;
        }
        let (sheet, next) = (&self.study.sheet, self.now + Tick(1));
        let first_after = |rows: &[Row], open: &Range<usize>, end: usize| {
            let mut rows = rows[open.start..end].iter();
            rows.find(|row| row.to >= next).map(|row| (row.from.max(next), row.to))
        };
        let stimulus = first_after(&sheet.stimuli, &self.open_stimuli, self.session.stimuli.end);
        let note = first_after(&sheet.notes, &self.open_notes, self.session.notes.end);
        let on_stride = |tick: Tick| Tick(tick.max(next).0.next_multiple_of(self.stride()));
        let is_open = |run: &Run| !run.situation.identity.open_timers.is_empty();
        let has_open_timers = !self.study.options.is_by_order() && self.runs.iter().any(is_open);
        let ticks = [
            self.runs.iter().map(Run::wake).min(),
            stimulus.map(|(from, _)| from),
            note.map(|(_, to)| to),
            note.and_then(|(from, _)| self.unnoted_stimuli_from(from)).map(on_stride),
            has_open_timers.then(|| on_stride(next)),
            self.next_gap_tick(),
        ];
        ticks.into_iter().flatten().min().unwrap_or(Tick::NEVER).max(next)
    }

    /// Drops the runs that there is no room for, and sets the floor for new ones.
    fn prune(&mut self) {
        if self.runs.len() > self.room {
            self.give_up_exactness();
        }
        let mut runs = std::mem::take(&mut self.runs);
        let floor = self.thin(&mut runs);
        let units = runs.rescale();
        (0..2).for_each(|at| self.log_units[at] += units[at].ln());
        self.floor = floor / units[0];
        let is_crowded = !self.situations.premises.is_small() && runs.len() >= self.width();
        let least = runs.iter().map(|run| run.mass).fold(f64::INFINITY, f64::min);
        self.cut = if is_crowded && !self.keeps_every_run { least } else { 0.0 };
        if self.result.lattice.needs_sweeping() {
            let least = self.least_way();
            let earlier =
                self.checkpoints.iter_mut().flat_map(|checkpoint| checkpoint.runs.iter_mut());
            let mut ends = Vec::from_iter(runs.iter_mut().chain(earlier).map(|run| &mut run.link));
            self.result.is_exact &= self.result.lattice.sweep(&mut ends, least);
        }
        self.runs = runs;
    }

    /// Returns the mass under which a run is of no more interest.
    fn thin(&mut self, runs: &mut Runs) -> f64 {
        let top = runs.iter().map(|run| run.mass).fold(0.0, f64::max);
        let mut floor = top
            * match self.model.observer.slips() {
                _ if self.keeps_every_run => EXACT_DEPTH,
                true => DEPTH,
                false => DEPTH * DEPTH,
            };
        if runs.iter().any(|run| run.mass < floor || run.mass == 0.0) {
            self.result.is_exact &= runs.iter().all(|run| run.mass >= floor || run.mass == 0.0);
            runs.retain(|run| run.mass >= floor && run.mass > 0.0);
        }
        let (width, is_small) = (self.width(), self.situations.premises.is_small());
        if !self.keeps_every_run && runs.len() > width + width / 4 {
            self.result.was_crowded = true;
            // The next move may cost every run much, so the floor stays well under the cut.
            floor = floor.max(runs.keep_likeliest(width, !is_small) / 30.0);
        }
        floor
    }

    /// How many runs are kept once not all are.
    fn width(&self) -> usize {
        let is_in_doubt = self.failed_note().is_some() || self.open_notes.start < self.unsure_until;
        let widening = if self.situations.premises.is_small() { WIDENING_IF_SMALL } else { 1 }
            * if is_in_doubt { WIDENING_IN_DOUBT } else { 1 };
        let usual = self.study.options.max_runs.div_ceil(NARROWING).max(20);
        usual.saturating_mul(widening).min(self.room)
    }

    /// From here on only the likeliest runs are kept, and those that are nearly equal are joined.
    fn give_up_exactness(&mut self) {
        if std::mem::take(&mut self.keeps_every_run) {
            (self.result.is_exact, self.result.was_crowded) = (false, true);
        }
    }
}

/// Moves a range of rows on to those that can have happened at `now`.
fn advance(open: &mut Range<usize>, rows: &[Row], now: Tick) {
    open.start += rows[open.start..].iter().take_while(|row| row.to < now).count();
    open.end = open.end.max(open.start);
    open.end += rows[open.end..].iter().take_while(|row| row.from <= now).count();
}
