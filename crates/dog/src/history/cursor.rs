//! A dog at one position, and the smallest move from there.

use kennel_ir::{Step, StepKind, Tick};

use crate::{Driver, Input, Observer, Repertoire, Summary};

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
    pub(super) trail: Trail,
}

/// An input that was made by hand.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub(super) input: Input,
    pub(super) tick: Tick,
    /// How many beats of that tick came before it.
    pub(super) beats_in_tick: u32,
    /// How many events of the log came before it.
    pub(super) logged: usize,
}

/// What one beat did.
pub(super) struct Beat {
    pub(super) input: Option<Input>,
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
    /// The latest tick with transitions, and how many it has had.
    busy_tick: (Tick, u64),
}

impl Trail {
    /// `tick` must be the present one.
    pub(super) fn transitions_in(&self, tick: Tick) -> u64 {
        if self.busy_tick.0 == tick { self.busy_tick.1 } else { 0 }
    }

    #[inline]
    fn observe(&mut self, step: &Step) {
        self.summary.observe(step);
        self.latest.push(*step);
        match step.kind {
            StepKind::Transition(_) => {
                self.last_transition = Some(*step);
                self.busy_tick = (step.tick, self.transitions_in(step.tick) + 1);
            }
            StepKind::Evolve { .. } => self.last_transition = None,
            _ => {}
        }
    }
}

impl Cursor {
    pub(super) fn start(mut driver: Driver) -> Self {
        driver.dog.keep_attempts(true);
        let trail = Trail::default();
        Self { driver, edits_taken: 0, beats: 0, beats_in_tick: 0, nexts: 0, trail }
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
    pub(super) fn take_input(&mut self, edits: &[Edit]) -> Input {
        let Some(edit) = self.next_edit(edits) else { return self.driver.take_event() };
        self.edits_taken += 1;
        edit.input.clone()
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
            edit.input.is_immediate()
                && (edit.tick, edit.beats_in_tick) <= (before, self.beats_in_tick)
        });
        let deadline = if is_immediate { Tick::NEVER } else { self.driver.dog.next_deadline() };
        let tick = deadline.min(self.next_input(edits)).max(before);
        if tick > until {
            return None;
        }
        let input = (deadline > tick).then(|| self.take_input(edits));
        let (dog, trail) = (&mut self.driver.dog, &mut self.trail);
        trail.latest.clear();
        let observer = &mut |step: &Step, repertoire: &Repertoire| {
            trail.observe(step);
            observer(step, repertoire);
        };
        if input.is_some() && tick > before {
            dog.advance(tick, observer);
        }
        // After a reload, an edit may name a state that is gone. It then does nothing.
        let input = input.filter(|input| dog.apply(input, observer).is_ok());
        let has_moved =
            !input.as_ref().is_some_and(Input::is_immediate) && dog.step(tick, observer);
        self.nexts += u64::from(has_moved);
        self.beats += 1;
        self.beats_in_tick = if tick > before { 1 } else { self.beats_in_tick + 1 };
        Some(Beat { input, has_moved })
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
