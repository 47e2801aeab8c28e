//! Arcs that play several actions in turn.
//!
//! A file's `DONE` is always set for the end of the action that plays, and each next action puts it
//! off. So a sequence that is dropped leaves the timers as a single action would.

use kennel_ir::{Action, ArcId, FileId, Outcome, StepKind, Tick};

use super::turn::Turn;
use crate::Timer;

/// What an arc has yet to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sequence {
    pub(crate) file: FileId,
    /// At least one, in order.
    pub(crate) actions: Vec<Action>,
    /// When the next begins; [`Tick::NEVER`] while it waits for the action that has the body.
    pub(crate) due: Tick,
}

impl Turn<'_> {
    /// Follows the first action of an arc, which keeps its file `busy` for a time.
    pub(super) fn start_sequence(&mut self, file: FileId, arc: ArcId, first: Action, busy: Tick) {
        if self.takes_body(first) {
            self.state.sequences.retain(|sequence| sequence.file != file);
        }
        self.queue(file, first, busy, self.setup.tables().arc(arc).later_actions().to_vec());
    }

    fn takes_body(&self, action: Action) -> bool {
        self.setup.anatomy().is_none_or(|anatomy| anatomy.catalog.get(action).body)
    }

    fn queue(&mut self, file: FileId, playing: Action, busy: Tick, actions: Vec<Action>) {
        let waits_for_body = self.setup.anatomy().is_some() && self.takes_body(playing);
        let due = if waits_for_body { Tick::NEVER } else { self.state.now + busy };
        if !actions.is_empty() {
            self.state.sequences.push(Sequence { file, actions, due });
        }
    }

    /// Plays the next action of the first sequence that is due. Returns whether there was one.
    #[cold]
    pub(super) fn play_next(&mut self) -> bool {
        let now = self.state.now;
        let Some(index) = self.state.sequences.iter().position(|sequence| sequence.due <= now)
        else {
            return false;
        };
        let Sequence { file, mut actions, .. } = self.state.sequences.remove(index);
        let action = actions.remove(0);
        let whole = self.setup.anatomy().map(|anatomy| (anatomy, anatomy.catalog.get(action)));
        let (outcome, busy) = match whole {
            Some((anatomy, spec)) => self.begin(anatomy, file, action, spec),
            None => self.state.begin_bare(self.setup, file, action),
        };
        for timer in [Timer::Held, Timer::Done] {
            if self.state.machines[file.index()].due[timer as usize] <= now {
                self.state.machines.set_due(file, timer, now + busy);
            }
        }
        self.record(|| StepKind::NextAction { file, action, outcome });
        if let Outcome::Played { ticks, .. } = outcome {
            self.queue(file, action, busy, actions);
            whole
                .into_iter()
                .for_each(|(anatomy, spec)| self.play(anatomy, file, action, spec, ticks));
        }
        true
    }

    /// Lets the sequence that waits for the body go on, or drops it.
    pub(super) fn release_sequence(&mut self, goes_on: bool) {
        let sequences = &mut self.state.sequences;
        match sequences.iter().position(|sequence| sequence.due == Tick::NEVER) {
            Some(index) if goes_on => sequences[index].due = self.state.now,
            Some(index) => drop(sequences.remove(index)),
            None => {}
        }
    }
}
