//! A dog at one position, and the smallest move from there.

use kennel_ir::{Step, StepKind, Tick};

use super::inputs::{Input, Inputs, Taken};
use crate::{Dog, Observer, Repertoire, Summary};

/// About what a copy spends on each file, and on each trained pattern.
const BYTES_PER_FILE: usize = 512;

/// A run is a sequence of **beats**. A beat takes one input or one deadline, and goes on until just
/// after a transition or an evolution, or else until the tick has nothing more to do. Waiting is
/// no beat, so their numbering is the same however the run was stopped and resumed.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    pub(super) dog: Dog,
    pub(super) taken: Taken,
    pub(super) beats: u64,
    pub(super) beats_in_tick: u32,
    pub(super) trail: Trail,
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
    pub(super) fn start(mut dog: Dog) -> Self {
        dog.keep_attempts(true);
        Self { dog, taken: Taken::default(), beats: 0, beats_in_tick: 0, trail: Trail::default() }
    }

    pub(super) fn now(&self) -> Tick {
        self.dog.now()
    }

    pub(super) fn transitions(&self) -> u64 {
        self.trail.summary.transitions()
    }

    /// Equal for two positions that a user cannot tell apart.
    pub(super) fn landmark(&self) -> (Tick, u64, Taken) {
        (self.now(), self.transitions(), self.taken)
    }

    /// Whether the dog has nothing to do by itself, up to the end of `tick`.
    pub(super) fn is_idle_through(&self, tick: Tick) -> bool {
        self.dog.next_deadline() > tick
    }

    /// Plays one beat, unless there is none by the end of tick `until`.
    pub(super) fn beat(&mut self, inputs: &Inputs, until: Tick, observer: Observer<'_>) -> bool {
        let (before, input_tick) = (self.now(), inputs.next_tick(self.taken));
        // An event waits for what is due before it, but a forced arc counts from where it was made.
        let is_force_due = inputs.next_edit(self.taken).is_some_and(|edit| {
            matches!(edit.input, Input::Force { .. })
                && (edit.tick, edit.beats_in_tick) <= (before, self.beats_in_tick)
        });
        let deadline = if is_force_due { Tick::NEVER } else { self.dog.next_deadline() };
        let tick = deadline.min(input_tick).max(before);
        if tick > until {
            return false;
        }
        let Self { dog, taken, trail, .. } = self;
        trail.latest.clear();
        let observer = &mut |step: &Step, repertoire: &Repertoire| {
            trail.observe(step);
            observer(step, repertoire);
        };
        let input = (deadline > tick).then(|| inputs.take(taken));
        if input.is_some() && tick > before {
            dog.advance(tick, observer);
        }
        if let Some(Input::Event(event)) = &input {
            dog.receive(event, observer);
        }
        match input {
            Some(Input::Force { arc, .. }) => dog.force(Some(arc)),
            _ => _ = dog.step(tick, observer),
        }
        self.beats += 1;
        self.beats_in_tick = if tick > before { 1 } else { self.beats_in_tick + 1 };
        true
    }

    /// Moves the clock on to `tick`. No beat may lie before it.
    pub(super) fn wait_until(&mut self, tick: Tick) {
        if tick > self.now() {
            self.dog.advance(tick, &mut |_, _| {});
            self.beats_in_tick = 0;
        }
    }

    /// About how many bytes a copy takes.
    pub(super) fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.dog.tables().files().len() * BYTES_PER_FILE
            + self.dog.trainer().footprint()
            + self.trail.summary.footprint()
    }
}
