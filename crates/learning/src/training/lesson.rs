//! What praise or scolding teaches, or why it teaches nothing.

use std::cmp::Reverse;

use kennel_ir::{Arc, EventName, Feedback, Lesson, NoLessonReason, StepKind, Tables, Tick, Weight};

use super::Trainer;
use super::credit::Played;
use super::learned::whole_hour;

impl Trainer {
    /// Praises or scolds the choice that earned it. The step is a lesson, or [`StepKind::NoLesson`].
    #[inline(always)]
    pub fn feedback(
        &mut self,
        tables: &Tables,
        now: Tick,
        event: EventName,
        feedback: Feedback,
    ) -> Option<StepKind> {
        if feedback == Feedback::Nothing {
            return None;
        }
        match self.teach(tables, self.clock.read(now), event, feedback) {
            Ok(lesson) => Some(StepKind::Learn(lesson)),
            Err((reason, played)) => {
                let played = played.and_then(|played| Some((played.file, played.action?)));
                (self.settings.explains || reason == NoLessonReason::NoChoice)
                    .then_some(StepKind::NoLesson { event, played, reason })
            }
        }
    }

    /// What [`feedback`](Self::feedback) would give now, were it to explain every touch.
    pub fn foresee(
        &self,
        tables: &Tables,
        now: Tick,
        event: EventName,
        feedback: Feedback,
    ) -> Option<StepKind> {
        let mut copy = self.clone();
        copy.settings.explains = true;
        copy.feedback(tables, now, event, feedback)
    }

    /// An error has the action that the touch was nearest to.
    #[inline(always)]
    fn teach(
        &mut self,
        tables: &Tables,
        now: Tick,
        event: EventName,
        feedback: Feedback,
    ) -> Result<Lesson, (NoLessonReason, Option<Played>)> {
        if !self.settings.enabled {
            return Err((NoLessonReason::LearningOff, None));
        }
        let Some(credited) = self.credit.credited(now, &self.settings) else {
            return Err(self.credit.why_none());
        };
        let (played, is_scolding) = (*credited, feedback == Feedback::Scold);
        let touches = if is_scolding { &mut credited.scoldings } else { &mut credited.praises };
        let earlier = *touches;
        // Where a repeat is worth as much, counting would only tell equal runs apart.
        *touches = earlier.saturating_add((self.settings.repeat_percent != Weight::FULL).into());

        let refuse = |reason| (reason, Some(played));
        let taught = match played.is_choice {
            true => Some(played),
            false if is_scolding => None,
            false => lured(tables, played, self.credit.cue_of_lure(now, self.settings.window())),
        };
        let Some(Played { file, pattern, arc, action: Some(action), open, word, .. }) = taught
        else {
            return Err(refuse(NoLessonReason::NoChoice));
        };
        if self.own.instincts[arc.index()] == Weight::ZERO {
            return Err(refuse(NoLessonReason::NoInstinct));
        }
        self.credit.answer(arc, word);
        let nudge = self.settings.nudge(feedback, self.learning_percent, earlier);
        let nudge = nudge.ok_or_else(|| refuse(NoLessonReason::Repeated))?;
        let spares = self.settings.spares_guarded_arcs && open < tables.pattern(pattern).total();
        let learned = match word {
            Some(word) => self.word_to_teach(tables, word),
            None => &mut self.own,
        };
        let (before, after) = learned.teach(tables, (pattern, arc), nudge, spares, now);
        if word.is_some() {
            self.copy_heard(tables);
        }
        self.next_sweep = self.next_sweep.min(whole_hour(now) + Tick::HOUR);
        if before == after {
            return Err(refuse(NoLessonReason::AtLimit));
        }
        let is_lured = !played.is_choice;
        Ok(Lesson { file, event, pattern, arc, action, before, after, word, is_lured })
    }

    /// Settles a performance that no touch has answered.
    pub(super) fn discourage(&mut self, tables: &Tables, played: Played, now: Tick) {
        let (Played { pattern, arc, word, .. }, settings) = (played, self.settings);
        let at = word.map_or(Some(0), |word| Some(1 + self.words.position(word)?));
        if let Some(learned) = at.and_then(|at| self.all_learned_mut().nth(at)) {
            learned.discourage(tables, (pattern, arc), &settings, now);
        }
        self.copy_heard(tables);
    }
}

/// The arc that a cue has for an action that was no choice. Of sequences, it is the one
/// that has most of the lure's actions, and then the fewest others.
pub(super) fn lured(tables: &Tables, played: Played, cue: Option<Played>) -> Option<Played> {
    let cue = cue?;
    let shared = |arc: &Arc| {
        let lure = tables.arc(played.arc).actions();
        lure.filter(|&lured| arc.actions().any(|action| action == lured)).count()
    };
    let (arc, written) = (tables.arcs_of(cue.pattern))
        .filter(|(_, arc)| arc.instinct != Weight::ZERO && shared(arc) > 0)
        .min_by_key(|(_, arc)| (Reverse(shared(arc)), arc.later_actions().len()))?;
    Some(Played { arc, action: written.action, ..cue })
}
