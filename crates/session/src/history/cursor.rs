//! A dog at one position, and the smallest move from there.

use std::collections::BTreeMap;

use kennel_dog::{Dog, Observer, Summary};
use kennel_ir::{PatternId, Step, StepKind, Tick, Transition};
use kennel_pack::Repertoire;
use serde::{Deserialize, Serialize};

use super::{ArcName, Change};
use crate::Driver;

/// About what a copy spends on each file, and on each trained pattern.
const BYTES_PER_FILE: usize = 512;

/// A run is a sequence of **beats**. A beat takes one input or one deadline, and goes on until just
/// after a transition or an evolution, or else until the tick has nothing more to do. Waiting is
/// no beat, so their numbering is the same however the run was stopped and resumed.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    pub(super) driver: Driver,
    /// How many edits lie behind it.
    pub(super) edits_taken: usize,
    pub(super) beats: u64,
    pub(super) beats_in_tick: u32,
    /// How many beats have ended just after a transition or an evolution.
    pub(super) nexts: u64,
    /// The arc that waits for its pattern to fire.
    pub(super) forced_arc: Option<ArcName>,
    pub(super) trail: Trail,
}

/// A change, and when it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Edit {
    pub(super) change: Change,
    pub(super) tick: Tick,
    /// How many beats of that tick came before it.
    pub(super) beats_in_tick: u32,
    /// How many events of the log came before it.
    pub(super) logged: usize,
}

/// What one beat did.
pub(super) struct Beat {
    /// What it took, unless the dog ignored that as an order that it cannot obey.
    pub(super) change: Option<Change>,
    /// The arc, counted from 0, that a [`Change::ForceArc`] made its choice take.
    pub(super) forced: Option<usize>,
    /// Whether it ended just after a transition or an evolution.
    pub(super) has_moved: bool,
}

/// What the steps so far have left behind.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    pub(super) summary: Summary,
    /// The steps of the latest beat.
    pub(super) latest: Vec<Step>,
    /// Forgotten on evolving, when its numbers lose their meaning.
    pub(super) last_transition: Option<Step>,
    /// So are these two.
    pub(super) last_choice: Option<PatternId>,
    pub(super) open_arcs: BTreeMap<PatternId, Vec<bool>>,
    /// The latest tick with transitions, and how many it has had.
    busy_tick: (Tick, u64),
}

impl Trail {
    /// `tick` must be the present one.
    pub(super) fn transitions_in(&self, tick: Tick) -> u64 {
        if self.busy_tick.0 == tick { self.busy_tick.1 } else { 0 }
    }

    fn observe(&mut self, step: &Step) {
        self.summary.observe(step);
        self.latest.push(step.clone());
        match step.kind {
            StepKind::Transition(_) => {
                self.last_transition = Some(step.clone());
                self.busy_tick = (step.tick, self.transitions_in(step.tick) + 1);
            }
            StepKind::Evolve { .. } => {
                (self.last_transition, self.last_choice, self.open_arcs) = Default::default();
            }
            _ => {}
        }
    }

    /// Call it at once: the dog knows which arcs were open only until the file's next event.
    fn note_draw(&mut self, transition: &Transition, dog: &Dog) {
        let (id, pattern) = (transition.pattern, dog.tables().pattern(transition.pattern));
        if dog.program().has_guarded_arcs(id)
            && let Some(attempt) = dog.last_attempt(transition.file)
        {
            let is_open = |arc| attempt.shut.iter().all(|&(shut, _)| shut != arc);
            self.open_arcs.insert(id, (0..pattern.arcs.len()).map(is_open).collect());
        }
        if transition.draw.is_choice() {
            self.last_choice = Some(id);
        }
    }

    /// The transition that ended the latest beat, if one did.
    fn latest_transition(&self) -> Option<Transition> {
        let Some(Step { kind: StepKind::Transition(transition), .. }) = &self.last_transition
        else {
            return None;
        };
        let is_transition = |step: &Step| matches!(step.kind, StepKind::Transition(_));
        self.latest.iter().any(is_transition).then(|| transition.clone())
    }
}

impl Cursor {
    pub(super) fn start(mut driver: Driver) -> Self {
        driver.dog.keep_attempts();
        let (edits_taken, beats, beats_in_tick, nexts, forced_arc, trail) = Default::default();
        Self { driver, edits_taken, beats, beats_in_tick, nexts, forced_arc, trail }
    }

    pub(super) fn now(&self) -> Tick {
        self.driver.dog.now()
    }

    pub(super) fn transitions(&self) -> u64 {
        self.trail.summary.transitions()
    }

    /// How many inputs lie behind it, of the log and by hand.
    pub(super) fn inputs(&self) -> usize {
        self.driver.delivered() + self.edits_taken
    }

    /// Equal for two positions that a user cannot tell apart.
    pub(super) fn landmark(&self) -> (Tick, u64, usize) {
        (self.now(), self.transitions(), self.inputs())
    }

    /// The next input, if it is an edit.
    fn next_edit<'a>(&self, edits: &'a [Edit]) -> Option<&'a Edit> {
        edits.get(self.edits_taken).filter(|edit| edit.logged <= self.driver.delivered())
    }

    /// The tick of the next input; [`Tick::NEVER`] after the last.
    pub(super) fn next_input(&self, edits: &[Edit]) -> Tick {
        self.next_edit(edits).map_or_else(|| self.driver.next_tick(), |edit| edit.tick)
    }

    /// The next input, of which there must be one.
    pub(super) fn take_input(&mut self, edits: &[Edit]) -> Change {
        let Some(edit) = self.next_edit(edits) else { return self.driver.take_event().into() };
        self.edits_taken += 1;
        if let Change::SkipLog(until) = edit.change {
            while self.driver.next_tick() <= until.min(Tick::MAX) {
                self.driver.take_event();
            }
        }
        edit.change.clone()
    }

    /// Whether the dog has nothing to do by itself, up to the end of `tick`.
    pub(super) fn is_idle_through(&self, tick: Tick) -> bool {
        self.driver.dog.next_deadline() > tick
    }

    /// Plays one beat, unless there is none by the end of tick `until`.
    pub(super) fn beat(
        &mut self,
        edits: &[Edit],
        until: Tick,
        observer: Observer<'_>,
    ) -> Option<Beat> {
        let before = self.now();
        let is_immediate = self.next_edit(edits).is_some_and(|edit| {
            edit.change.is_immediate()
                && (edit.tick, edit.beats_in_tick) <= (before, self.beats_in_tick)
        });
        let deadline = if is_immediate { Tick::NEVER } else { self.driver.dog.next_deadline() };
        let tick = deadline.min(self.next_input(edits)).max(before);
        if tick > until {
            return None;
        }
        let mut change = (deadline > tick).then(|| self.take_input(edits));
        let Self { driver: Driver { dog, .. }, trail, forced_arc, .. } = self;
        trail.latest.clear();
        let mut is_refused = false;
        let observer = &mut |step: &Step, repertoire: &Repertoire| {
            if let StepKind::Ignored { event, .. } = step.kind {
                is_refused |= event.is_order();
            }
            trail.observe(step);
            observer(step, repertoire);
        };
        if change.is_some() && tick > before {
            dog.advance(tick, observer);
        }
        match &change {
            Some(Change::Input(input)) => {
                forced_arc.take_if(|_| input.is_immediate());
                // After a reload, an edit may name a state that is gone. It then does nothing.
                if dog.apply(input, observer).is_err() {
                    change = None;
                }
            }
            Some(Change::ForceArc(name)) => *forced_arc = Some(name.clone()),
            Some(Change::Unforce) => *forced_arc = None,
            Some(Change::SkipLog(_)) | None => {}
        }
        if matches!(change, Some(Change::ForceArc(_) | Change::Unforce)) {
            dog.force(None);
        }
        let takes_a_step = !change.as_ref().is_some_and(Change::is_immediate);
        let due = forced_arc.take_if(|name| takes_a_step && comes_next(name, dog, tick));
        due.iter().for_each(|name| dog.force(Some(name.arc)));
        let has_moved = takes_a_step && dog.step(tick, observer);
        // An arc that was the only open one has used up no force.
        due.iter().for_each(|_| dog.force(None));
        let transition = trail.latest_transition();
        transition.iter().for_each(|transition| trail.note_draw(transition, dog));
        self.nexts += u64::from(has_moved);
        self.beats += 1;
        self.beats_in_tick = if tick > before { 1 } else { self.beats_in_tick + 1 };
        let was_choice = transition.is_some_and(|transition| transition.draw.is_choice());
        let forced = due.filter(|_| was_choice).map(|name| name.arc);
        Some(Beat { change: change.filter(|_| !is_refused), forced, has_moved })
    }

    /// Moves the clock on to `tick`. No beat may lie before it.
    pub(super) fn wait_until(&mut self, tick: Tick) {
        if tick > self.now() {
            self.driver.dog.advance(tick, &mut |_, _| {});
            self.beats_in_tick = 0;
        }
    }

    /// About how many bytes a copy takes.
    pub(super) fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.driver.dog.tables().files().len() * BYTES_PER_FILE
            + self.driver.dog.trainer().footprint()
            + self.trail.summary.footprint()
    }
}

/// Whether the dog's next transition in `tick` takes the named arc, if its number is forced.
fn comes_next(name: &ArcName, dog: &Dog, tick: Tick) -> bool {
    let Some(arc) = name.find(dog.tables()) else { return false };
    let (mut scout, mut is_taken) = (dog.clone(), false);
    scout.force(Some(name.arc));
    scout.step(tick, &mut |step, _| {
        is_taken |= matches!(&step.kind, StepKind::Transition(taken) if taken.arc == arc);
    });
    is_taken
}
