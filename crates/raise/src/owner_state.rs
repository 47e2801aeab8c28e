use kennel_dog::Repertoire;
use kennel_ir::{Ending, EventKind, EventKinds, Origin, Step, StepKind, Tick};

use crate::dice::Dice;
use crate::life::Chapter;
use crate::routine::Routine;
use crate::timing::{Wait, ending_of};

/// The part of the owner that sees the dog's steps, and so is borrowed while the dog runs.
pub(crate) struct OwnerState<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) dice: Dice,
    pub(crate) is_playing: bool,
    pub(crate) keeps_log: bool,
    /// Answers and endings that are yet to be sent, soonest last.
    pub(crate) to_send: Vec<(Tick, EventKind)>,
    pub(crate) chapter: Chapter,
}

impl OwnerState<'_> {
    #[inline]
    pub(crate) fn see(&mut self, step: &Step, repertoire: &Repertoire) {
        let timing = &self.routine.timing;
        match step.kind {
            StepKind::ActionEnded { action, ending: Ending::Finished, .. } => {
                if self.is_playing
                    && let Some(touch) = self.routine.answer(action)
                    && self.dice.below(100) < self.routine.notice_percent
                {
                    let (soonest, latest) =
                        (timing.of(Wait::SoonestReaction), timing.of(Wait::LatestReaction));
                    let delay = soonest + Tick(self.dice.below((latest - soonest).0 + 1));
                    self.send_at(step.tick + delay, touch);
                }
                if self.keeps_log && repertoire.catalog().is_some_and(|all| all.get(action).body) {
                    *self.chapter.actions.entry(action).or_default() += 1;
                }
            }
            StepKind::Sensed { event, origin: Origin::Body } => match event.kind() {
                EventKind::EnergyLow if self.routine.recharges => {
                    self.send_at(step.tick + timing.of(Wait::Turn), EventKind::OnStation)
                }
                EventKind::EnergyFull if self.routine.recharges => {
                    self.send_at(step.tick + timing.of(Wait::Turn), EventKind::OffStation)
                }
                kind if EventKinds::FALLS.contains(kind) => self.schedule_ending(step.tick, kind),
                _ => {}
            },
            StepKind::Learn(_) => self.chapter.lessons += 1,
            _ => {}
        }
    }

    fn send_at(&mut self, due: Tick, kind: EventKind) {
        self.to_send.insert(self.to_send.partition_point(|&(other, _)| other > due), (due, kind));
    }

    pub(crate) fn schedule_ending(&mut self, now: Tick, kind: EventKind) {
        if let Some((ending, wait)) = ending_of(kind) {
            self.send_at(now + self.routine.timing.of(wait), ending);
        }
    }

    pub(crate) fn next_due(&self) -> Tick {
        self.to_send.last().map_or(Tick::NEVER, |&(due, _)| due)
    }
}
