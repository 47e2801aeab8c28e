//! Where the dog's state is unknown: after a time that nobody watched, and when the track is lost.
//!
//! The likeliest run is then put into every state that the dog could be in, with timers of any age.

use kennel_ir::{FileId, Tick};

use super::Follower;
use super::runs::Run;
use crate::dog_copy::{Cause, DogCopy};
use crate::lattice::Fact;
use crate::sheet::Gap;
use crate::situations::Successor;
use crate::whereabouts::{self, States};

/// The runs that begin when the track is lost have this much of all runs' probability.
const LOST: f64 = 0.5;
/// A run that has this much of the likeliest one's probability is taken to need no more slips.
const WITHOUT_SLIP: f64 = 0.05;
/// When there are too many states to try, those are tried that could lead to the next few notes.
const NOTES_AHEAD: usize = 2;
/// The chance that a gauge is on the other side of a guard, however far that is. More is added for
/// one that is nearly there, which falls off over about so many points.
const FAR_OFF: f64 = 0.02;
const NEARLY: f64 = 0.3;
const NEAR_POINTS: f64 = 4.0;
/// So much of that is left while somebody has watched all along.
const AS_A_SLIP: f64 = 0.03;

impl Follower<'_, '_> {
    /// The last tick to follow before a gap, and the first after it. In a short one they cross.
    fn edges(&self, gap: &Gap) -> (Option<Tick>, Tick) {
        let slack = self.study.options.slack();
        (gap.from.map(|from| from + slack), gap.to - slack)
    }

    fn gaps(&self) -> &[Gap] {
        &self.session.gaps[self.gap..]
    }

    pub(super) fn next_gap_tick(&self) -> Option<Tick> {
        let edges = self.gaps().iter().take(2).flat_map(|gap| [self.edges(gap).0, Some(gap.to)]);
        edges.flatten().filter(|&tick| tick > self.now).min()
    }

    /// If a gap begins after this tick, the tick in which to go on.
    pub(super) fn skip_gap(&mut self) -> Option<Tick> {
        self.gap +=
            self.gaps().iter().take_while(|gap| gap.from.is_some() && gap.to <= self.now).count();
        let (last, first) = self.edges(self.gaps().first()?);
        match last {
            None => Some(first),
            Some(last) => (last == self.now && last < first).then_some(first),
        }
    }

    /// Whether an action that begins now need not have been noted. The note of one that began just
    /// before a gap would have fallen into it.
    pub(super) fn are_actions_unseen(&self) -> bool {
        let slack = self.study.options.slack();
        self.nearby_gaps()
            .any(|gap| gap.from.unwrap_or_default() - slack <= self.now && self.now < gap.to)
    }

    pub(super) fn are_stimuli_unseen(&self) -> bool {
        self.nearby_gaps().any(|gap| {
            let is_before_end = self.now < gap.to || (self.now == gap.to && gap.ends_with_note);
            gap.from.unwrap_or_default() <= self.now && is_before_end
        })
    }

    fn nearby_gaps(&self) -> impl Iterator<Item = &Gap> {
        self.session.gaps[self.gap.saturating_sub(1)..].iter().take(3)
    }

    /// Scatters the runs, if this is the first tick after a gap.
    pub(super) fn resume_watching(&mut self) {
        let Some(gap) = self.gaps().first() else { return };
        let (last, first) = self.edges(gap);
        if first != self.now || last.is_some_and(|last| last >= first) {
            return;
        }
        self.gap += 1;
        let runs = std::mem::take(&mut self.runs);
        let Some(likeliest) = runs.likeliest() else { return };
        let (copy, premises) = (&likeliest.situation.copy, self.situations.premises);
        // All runs become one here, so a run that took a slip must not open the way for the others.
        let least = if self.model.observer.slips() { WITHOUT_SLIP * likeliest.mass } else { 0.0 };
        let dogs = runs.iter().filter(|run| run.mass >= least).map(|run| &run.situation.copy.dog);
        let mut states = match last {
            None => States::all(&copy.dog),
            Some(_) => States::reachable(&copy.dog, dogs),
        };
        let away = last.map(|last| first - last);
        let lives = whereabouts::sample_lives(copy, away, premises, &self.model.firing);
        // A whole dog's files are not tried in every combination, but as each life left them.
        let is_one_file = copy.dog.tables().files().len() == 1;
        let placed = &lives[..if is_one_file { lives.len() } else { 1 }];
        let (count, most) = (states.len(), (self.room / placed.len()).max(1));
        if count > most {
            states.keep_playing(&copy.dog, self.study, &self.notes_ahead(likeliest), most);
        }
        self.unsure_until = self.open_notes.start + NOTES_AHEAD;
        self.result.is_exact &= lives.len() == 1 && count <= most;
        self.keeps_every_run &= !premises.is_whole_dog();
        let is_placed = is_one_file && lives.len() == 1;
        let others = count * placed.len() + if is_one_file { 0 } else { lives.len() };
        let placed = placed.iter().flat_map(|life| states.place(life));
        let mut copies = Vec::from_iter(placed.map(|(_, copy)| copy));
        copies.extend(lives.into_iter().filter(|_| !is_one_file));
        for copy in &mut copies {
            copy.forget_ages(None, premises);
        }

        let mut all = likeliest.scaled(0.0);
        runs.iter().for_each(|run| all.join(run.clone(), self.now, self.ways()));
        self.scatter(&all.scaled(1.0 / others as f64), copies, None, is_placed);
    }

    /// After a row, if the likeliest run has just needed slips for most notes, lets it start afresh.
    pub(super) fn recover_if_lost(&mut self, row: usize) {
        let is_lost = |run: &&Run| (run.slips & 0b111).count_ones() >= 2;
        let Some(run) = self.runs.likeliest().filter(is_lost).cloned() else { return };
        let (copy, premises) = (&run.situation.copy, self.situations.premises);
        let mut states = States::all(&copy.dog);
        let all: f64 = self.runs.iter().map(|run| run.mass).sum();
        let share = LOST * all / run.mass / states.len().max(1) as f64;
        states.keep_playing(&copy.dog, self.study, &self.notes_ahead(&run), self.room / 4 + 1);
        let copies = states.place(copy).map(|(file, mut copy)| {
            copy.forget_ages(Some(file), premises);
            copy
        });
        self.result.is_exact = false;
        let is_placed = copy.dog.tables().files().len() == 1;
        self.scatter(&run.scaled(share), copies.collect(), Some(row as u32), is_placed);
    }

    /// After a gap the mood is only a guess, and runs that are joined keep only one of their moods. So
    /// each guard that a move has met may have gone the other way, with its gauge put just there.
    /// Until there has been a gap, that is a slip.
    pub(super) fn try_other_moods(&mut self, run: &Run, cause: Cause, successors: &[Successor]) {
        let (is_slip, waited) = (self.gap == 0, Tick(run.waited(self.now) as u64));
        // No scenario could set a gauge between two transitions of a tick.
        if is_slip && (waited == Tick::ZERO || !self.model.observer.slips()) {
            return;
        }
        let pattern = |all: &[Successor]| Some(all.first()?.moved.transition.as_ref()?.pattern);
        for &(gauge, points) in successors.iter().flat_map(|next| &next.moved.margins) {
            let chance = FAR_OFF + NEARLY * (-f64::from(points.abs()) / NEAR_POINTS).exp();
            let chance = if is_slip { chance * AS_A_SLIP } else { chance };
            if !self.is_worth(run, chance) {
                continue;
            }
            let copy = run.situation.copy.shifted(waited - Tick(1), gauge, points);
            let engine = copy.dog.engine();
            let (gauge, to) = (engine.vocabulary()[gauge].name, engine.number(gauge) as u8);
            let (situation, age) = self.situations.of(copy);
            let since = run.since + (waited - Tick(1)).0 as i64 - age;
            let run = Run { situation, since, ..run.scaled(chance) };
            let others = self.successors(&run, cause);
            if pattern(&others) != pattern(successors) {
                self.facts.insert(0, Fact::Shifted { gauge, to, is_slip });
                self.move_to(&run, cause, &others);
                self.facts.remove(0);
            }
        }
    }

    fn notes_ahead(&self, run: &Run) -> Vec<usize> {
        run.notes.left(self.session.notes.end).take(NOTES_AHEAD).collect()
    }

    /// `is_placed` says that the copies differ from the run only in the state of their one file.
    fn scatter(&mut self, run: &Run, copies: Vec<DogCopy>, lost_at: Option<u32>, is_placed: bool) {
        let jump = self.result.lattice.add(run.link, self.now, Fact::Jumped { lost_at });
        for copy in copies {
            let placed = is_placed.then(|| Fact::Placed(copy.dog.engine().state(FileId(0))));
            let link = placed.map_or(jump, |fact| self.result.lattice.add(jump, self.now, fact));
            let (situation, age) = self.situations.of(copy);
            let since = self.now.0 as i64 - age;
            self.add_resting(Run { situation, since, link, slips: 0, ..*run });
        }
        (self.floor, self.cut) = (self.floor.min(run.mass * super::DEPTH), 0.0);
    }
}
