use kennel_dog::Repertoire;
use kennel_ir::{Effect, Ending, EventName, Origin, Step, StepKind, Tick, Vocabulary};

use crate::checkup::Monitor;
use crate::dice::Dice;
use crate::gestures::ending_of;
use crate::life::Chapter;
use crate::routine::Routine;
use crate::timing::Wait;

/// The part of the owner that sees the dog's steps, and so is borrowed while the dog runs.
pub(crate) struct OwnerState<'a> {
    pub(crate) routine: &'a Routine,
    pub(crate) dice: Dice,
    pub(crate) is_playing: bool,
    pub(crate) keeps_log: bool,
    /// Answers and endings that are yet to be sent, soonest last.
    pub(crate) to_send: Vec<(Tick, EventName)>,
    pub(crate) chapter: Chapter,
    pub(crate) monitor: Option<Monitor>,
}

impl OwnerState<'_> {
    pub(crate) fn see(&mut self, step: &Step, repertoire: &Repertoire) {
        self.monitor.iter_mut().for_each(|monitor| monitor.see(step, repertoire));
        let timing = &self.routine.timing;
        match step.kind {
            StepKind::ActionEnded { action, ending: Ending::Finished, .. } => {
                if self.is_playing
                    && let Some(&touch) = self.routine.answers.get(action.0)
                    && self.dice.below(100) < self.routine.notice_percent
                {
                    let (soonest, latest) =
                        (timing.of(Wait::SoonestReaction), timing.of(Wait::LatestReaction));
                    let delay = soonest + Tick(self.dice.below((latest - soonest).0 + 1));
                    self.send_at(step.tick + delay, touch);
                    self.monitor.iter_mut().for_each(|monitor| monitor.answer(action));
                }
                if self.keeps_log && repertoire.catalog().is_some_and(|all| all.get(action).body) {
                    self.chapter.actions.add(action, 1);
                }
            }
            StepKind::Sensed { event, origin: Origin::Body, .. } => {
                self.tend(step.tick, event, repertoire.vocabulary())
            }
            StepKind::Learn(_) => self.chapter.lessons += 1,
            _ => {}
        }
    }

    /// Answers what the dog's body reports.
    fn tend(&mut self, now: Tick, event: EventName, vocabulary: &Vocabulary) {
        let dock = || vocabulary.event_that(Effect::Dock).filter(|_| self.routine.recharges);
        let spare = || {
            vocabulary.event_that(Effect::BatteryFull).filter(|_| self.routine.has_spare_battery)
        };
        let answer = match vocabulary.event(event).does {
            Some(Effect::BatteryLow) => dock().or_else(spare),
            Some(Effect::BatteryFull) => dock().and_then(|dock| vocabulary.opposite(dock)),
            Some(Effect::Fall) => return self.schedule_ending(now, event, vocabulary),
            _ => None,
        };
        if let Some(answer) = answer {
            self.send_at(now + self.routine.timing.of(Wait::Turn), answer);
        }
    }

    fn send_at(&mut self, due: Tick, event: EventName) {
        self.to_send.insert(self.to_send.partition_point(|&(other, _)| other > due), (due, event));
    }

    pub(crate) fn schedule_ending(&mut self, now: Tick, event: EventName, vocabulary: &Vocabulary) {
        if let Some((ending, wait)) = ending_of(event, vocabulary) {
            self.send_at(now + self.routine.timing.of(wait), ending);
        }
    }

    pub(crate) fn next_due(&self) -> Tick {
        self.to_send.last().map_or(Tick::NEVER, |&(due, _)| due)
    }
}
