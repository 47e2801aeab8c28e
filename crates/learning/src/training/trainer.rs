use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use kennel_ir::{
    ArcId, Catalog, Ending, EventName, Feedback, Lesson, Origin, Outcome, PatternId, Power, Step,
    StepKind, Tables, Tick, Transition, Vocabulary, Weight,
};

use super::anchors::{Anchor, Anchors};
use super::arithmetic::{Nudge, Siblings, fade};
use super::clock::RunningClock;
use super::credit::{Credit, Played, Recent};
use super::set_aside::Shelf;
use super::settings::{Learner, LearningSettings};

/// The learned weights of some [`Tables`], and the choices that await praise.
///
/// In each tick, call [`advance`](Self::advance) if [`next_deadline`](Self::next_deadline) is due.
/// Then, for each sensor event, call [`feedback`](Self::feedback), offer the event to the files, and pass
/// every step to [`observe`](Self::observe). Methods must be given the tables that it was made for.
#[derive(Clone, Debug)]
pub struct Trainer {
    pub(super) settings: LearningSettings,
    pub(super) learner: Learner,
    pub(super) power: Power,
    pub(super) clock: RunningClock,
    pub(super) credit: Credit,
    pub(super) anchors: Anchors,
    pub(super) shelf: Arc<Shelf>,
    /// By [`ArcId`], as are the weights. The tables have them too, but scattered over far more memory.
    instincts: Arc<[Weight]>,
    weights: Vec<Weight>,
    /// In running time.
    next_sweep: Tick,
}

impl Trainer {
    /// A running dog with the weights that its files give. Those do not drift until they are trained.
    pub fn new(tables: &Tables, settings: LearningSettings, learner: Learner, now: Tick) -> Self {
        Self {
            settings,
            learner,
            power: Power::Running,
            clock: RunningClock::new(now, Tick::ZERO, settings.enabled),
            credit: Credit::default(),
            anchors: Anchors::default(),
            shelf: Arc::default(),
            instincts: tables.arcs().map(|arc| arc.instinct).collect(),
            weights: tables.weights(),
            next_sweep: Tick::NEVER,
        }
    }

    /// The weights to draw with, by [`ArcId`].
    #[inline]
    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    /// Feeds `hasher` what has been learned, and when, so that equal runs can be told and joined.
    pub fn hash_lessons(&self, tables: &Tables, hasher: &mut impl Hasher) {
        for Anchor { pattern, trained_at, weights } in self.anchors.iter(tables) {
            (pattern, trained_at, weights).hash(hasher);
        }
    }

    /// Feeds `hasher` the actions that can still earn a touch.
    pub fn hash_credit(&self, now: Tick, hasher: &mut impl Hasher) {
        self.credit.hash_open(self.clock.read(now), self.settings.window(), hasher);
    }

    /// Whether lessons move its weights.
    pub fn is_enabled(&self) -> bool {
        self.settings.enabled
    }

    /// About how many bytes a clone takes.
    pub fn footprint(&self) -> usize {
        size_of_val(self.weights()) + self.anchors.bytes()
    }

    /// Follows a step. An interrupted action's end must come before the transition that replaces it.
    /// A whole dog's `catalog` tells what an owner can see.
    #[inline(always)]
    pub fn observe(&mut self, step: &Step, vocabulary: &Vocabulary, catalog: Option<&Catalog>) {
        match &step.kind {
            StepKind::Transition(transition) if self.settings.enabled => {
                self.note(transition, vocabulary, catalog, self.clock.read(step.tick));
            }
            &StepKind::ActionEnded { file, action, ending } if ending != Ending::Finished => {
                self.credit.interrupt(file, action, ending, self.clock.read(step.tick));
            }
            &StepKind::Power { to, reboot } => {
                self.set_power(to, step.tick, self.clock.read(step.tick));
                if reboot {
                    self.credit = Credit::default();
                }
            }
            _ => {}
        }
    }

    /// Follows the later actions of an arc, which with its first are one choice.
    pub fn observe_sequence(&mut self, step: &Step, tables: &Tables, catalog: Option<&Catalog>) {
        let now = self.clock.read(step.tick);
        match step.kind {
            StepKind::NextAction {
                file,
                action,
                outcome: Outcome::Played { lead_ticks, ticks },
            } => {
                let ends = now + Tick(lead_ticks.into()) + Tick(ticks.into());
                self.credit.move_end(tables, (file, action), now, ends);
            }
            // One without the body ends at once, and its file still waits for it.
            StepKind::ActionEnded { file, action, .. }
                if catalog.is_none_or(|catalog| catalog.get(action).body) =>
            {
                self.credit.move_end(tables, (file, action), now, now);
            }
            _ => {}
        }
    }

    /// Notes that the host has finished an action, so that the time for praising it runs from now.
    pub fn finish_early(&mut self, file: kennel_ir::FileId, action: kennel_ir::Action, now: Tick) {
        self.credit.interrupt(file, action, Ending::Finished, self.clock.read(now));
    }

    /// Remembers a transition, if a touch can be meant for it.
    #[inline(always)]
    fn note(
        &mut self,
        transition: &Transition,
        vocabulary: &Vocabulary,
        catalog: Option<&Catalog>,
        now: Tick,
    ) {
        let &Transition { file, pattern, arc, event, origin, draw, .. } = transition;
        let (Some(action), Outcome::Played { lead_ticks, ticks }) =
            (transition.action, transition.outcome)
        else {
            return;
        };
        let (is_choice, is_prompted) = (draw.is_choice(), origin == Origin::Log);
        let is_seen_reaction = || {
            self.settings.credit_without_choice
                && is_prompted
                && catalog.is_none_or(|catalog| catalog.get(action).body)
        };
        let answers_feedback = || vocabulary.event(event).teaches.is_some();
        if (is_choice || is_seen_reaction()) && !answers_feedback() {
            let ends = now + Tick(lead_ticks.into()) + Tick(ticks.into());
            let played = Played { file, pattern, arc, action, ends, is_choice };
            let counts_from = now + Tick(self.settings.reaction_ticks.into());
            self.credit.add(Recent { played, is_prompted, counts_from }, now);
        }
    }

    pub(super) fn set_power(&mut self, power: Power, now: Tick, running_time: Tick) {
        self.power = power;
        let runs = power == Power::Running && self.settings.enabled;
        self.clock = RunningClock::new(now, running_time, runs);
    }

    /// The arc that praise or scolding would go to now.
    pub fn awaiting_credit(&self, now: Tick) -> Option<ArcId> {
        self.credited(now).filter(|played| played.is_choice).map(|played| played.arc)
    }

    #[inline(always)]
    fn credited(&self, now: Tick) -> Option<Played> {
        let credited = self.credit.credited(self.clock.read(now), &self.settings);
        credited.filter(|_| self.settings.enabled)
    }

    /// Praises or scolds the choice that earned it. The step is a lesson, or [`StepKind::NoLesson`].
    #[inline(always)]
    pub fn feedback(
        &mut self,
        tables: &Tables,
        now: Tick,
        event: EventName,
        feedback: Feedback,
    ) -> Option<StepKind> {
        let nudge = self.settings.nudge(feedback, self.learner)?;
        match self.credited(now)? {
            Played { file, action, is_choice: false, .. } => {
                Some(StepKind::NoLesson { file, event, action })
            }
            choice => {
                self.teach(tables, self.clock.read(now), event, choice, nudge).map(StepKind::Learn)
            }
        }
    }

    #[inline(always)]
    fn teach(
        &mut self,
        tables: &Tables,
        trained_at: Tick,
        event: EventName,
        Played { file, pattern, arc, action, .. }: Played,
        nudge: Nudge,
    ) -> Option<Lesson> {
        let range = tables.arc_range(pattern);
        let chosen = arc.index() - range.start;
        let siblings = siblings(&self.instincts, &self.settings, range.clone());
        if !siblings.is_trainable(chosen) {
            return None;
        }
        let weights = &mut self.weights[range];
        let before = weights[chosen];
        siblings.nudge(weights, chosen, nudge);
        let after = weights[chosen];
        // A touch that can move nothing further still keeps the training fresh.
        self.anchors.set(tables, Anchor { pattern, trained_at, weights });
        self.next_sweep = self.next_sweep.min(whole_hour(trained_at) + Tick::HOUR);
        (before != after).then_some(Lesson { file, event, pattern, arc, action, before, after })
    }

    /// Sets one weight as if it had been learned. The pattern's other arcs share the rest of its
    /// total. An error gives the weights that the arc can have.
    pub(super) fn set_weight(
        &mut self,
        tables: &Tables,
        arc: ArcId,
        weight: Weight,
        now: Tick,
    ) -> Result<(), RangeInclusive<Weight>> {
        let pattern = tables.pattern_of(arc);
        let range = tables.arc_range(pattern);
        let siblings = siblings(&self.instincts, &self.settings, range.clone());
        let (chosen, weights) = (arc.index() - range.start, &mut self.weights[range]);
        siblings.set(&tables.pattern(pattern).arcs, weights, chosen, weight)?;
        self.anchors.set(tables, Anchor { pattern, trained_at: self.clock.read(now), weights });
        self.advance(tables, now);
        Ok(())
    }

    /// When weights next drift: on a whole hour of running time, while anything is left to forget.
    #[inline]
    pub fn next_deadline(&self) -> Tick {
        self.clock.when(self.next_sweep)
    }

    /// Lets trained weights drift toward those of their file. Calling it early or often changes nothing.
    pub fn advance(&mut self, tables: &Tables, now: Tick) {
        let hour = whole_hour(self.clock.read(now));
        self.next_sweep = Tick::NEVER;
        for Anchor { pattern, trained_at, weights } in self.anchors.iter(tables) {
            let (range, (part, whole)) =
                (tables.arc_range(pattern), self.settings.faded(hour - trained_at));
            match part {
                0 => self.weights[range].copy_from_slice(weights),
                _ => fade(
                    &tables.pattern(pattern).arcs,
                    weights,
                    (part, whole),
                    &mut self.weights[range],
                ),
            }
            if part < whole {
                self.next_sweep = hour + Tick::HOUR;
            }
        }
    }

    pub(super) fn siblings(&self, tables: &Tables, pattern: PatternId) -> Siblings<'_> {
        siblings(&self.instincts, &self.settings, tables.arc_range(pattern))
    }
}

#[inline]
fn siblings<'a>(
    instincts: &'a [Weight],
    settings: &LearningSettings,
    arcs: Range<usize>,
) -> Siblings<'a> {
    Siblings { instincts: &instincts[arcs], floor: settings.floor_percent }
}

fn whole_hour(time: Tick) -> Tick {
    Tick(time.0 - time.0 % Tick::HOUR.0)
}
