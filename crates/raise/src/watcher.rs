use kennel_dog::Repertoire;
use kennel_ir::{Ending, EventKind, EventKinds, Origin, Step, StepKind, Tick};

use crate::Chapter;
use crate::dice::Dice;
use crate::routine::{BEAT, Routine, sequel};

/// The part of the owner that sees the dog's steps, and so is borrowed while the dog runs.
pub(crate) struct Watcher<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) dice: Dice,
    pub(crate) is_playing: bool,
    pub(crate) keeps_diary: bool,
    /// Answers and sequels that are yet to be sent, soonest last.
    pub(crate) errands: Vec<(Tick, EventKind)>,
    pub(crate) chapter: Chapter,
}

impl Watcher<'_> {
    #[inline]
    pub(crate) fn see(&mut self, step: &Step, repertoire: &Repertoire) {
        match step.kind {
            StepKind::ActionEnded { action, ending: Ending::Finished, .. } => {
                if self.is_playing
                    && let Some(touch) = self.routine.answer(action)
                    && self.dice.below(100) < self.routine.notice_percent
                {
                    let delay = Tick::SECOND + Tick(self.dice.below(21));
                    self.remember(step.tick + delay, touch);
                }
                if self.keeps_diary && repertoire.catalog().is_some_and(|all| all.get(action).body)
                {
                    *self.chapter.actions.entry(action).or_default() += 1;
                }
            }
            StepKind::Sensed { event, origin: Origin::Body } => match event.kind() {
                EventKind::EnergyLow if self.routine.recharges => {
                    self.remember(step.tick + BEAT, EventKind::OnStation)
                }
                EventKind::EnergyFull if self.routine.recharges => {
                    self.remember(step.tick + BEAT, EventKind::OffStation)
                }
                kind if EventKinds::FALLS.contains(kind) => self.remember_sequel(step.tick, kind),
                _ => {}
            },
            StepKind::Learn(_) => self.chapter.lessons += 1,
            _ => {}
        }
    }

    fn remember(&mut self, due: Tick, kind: EventKind) {
        self.errands.insert(self.errands.partition_point(|&(other, _)| other > due), (due, kind));
    }

    pub(crate) fn remember_sequel(&mut self, now: Tick, kind: EventKind) {
        if let Some((sequel, delay)) = sequel(kind) {
            self.remember(now + delay, sequel);
        }
    }

    pub(crate) fn next_errand(&self) -> Tick {
        self.errands.last().map_or(Tick::NEVER, |&(due, _)| due)
    }
}
