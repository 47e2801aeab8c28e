use std::collections::BTreeMap;
use std::sync::Arc;

use kennel_ir::{
    ArcId, Ending, EventName, Lesson, PatternId, Power, Step, StepKind, Tables, Tick, Weight,
};

use super::arithmetic::{Nudge, Siblings, is_trainable};
use super::clock::RunningClock;
use super::credit::Credit;
use super::saved::SavedPattern;
use super::{Learner, LearningSettings};

/// The learned weights of some [`Tables`], and the choices that await praise.
///
/// In each tick, call [`advance`](Self::advance) if [`next_deadline`](Self::next_deadline) is due.
/// Then, for each sensor event, call [`touch`](Self::touch), offer the event to the files, and pass
/// every step to [`observe`](Self::observe). Methods must be given the tables that it was made for.
#[derive(Clone, Debug)]
pub struct Trainer {
    pub(super) settings: LearningSettings,
    pub(super) learner: Learner,
    pub(super) power: Power,
    pub(super) clock: RunningClock,
    pub(super) credit: Credit,
    /// Rounded decay does not compose, so drift is always worked out from the last lesson.
    pub(super) anchors: BTreeMap<PatternId, Anchor>,
    /// What was learned in files that the dog does not run now, but may again.
    pub(super) set_aside: Vec<SavedPattern>,
    weights: Vec<Weight>,
    /// In running time.
    next_sweep: Tick,
}

/// A pattern's weights as its last lesson left them.
#[derive(Clone, Debug)]
pub(super) struct Anchor {
    /// In running time.
    pub(super) trained_at: Tick,
    /// Shared, so that copies of a well-trained dog stay small.
    pub(super) weights: Arc<[Weight]>,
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
            anchors: BTreeMap::new(),
            set_aside: Vec::new(),
            weights: tables.weights(),
            next_sweep: Tick::NEVER,
        }
    }

    /// The weights to draw with, by [`ArcId`].
    #[inline]
    pub fn weights(&self) -> &[Weight] {
        &self.weights
    }

    /// How many patterns it remembers a lesson for, which is what its size depends on.
    pub fn trained_patterns(&self) -> usize {
        self.anchors.len() + self.set_aside.len()
    }

    /// Follows a step. An interrupted action's end must come before the transition that replaces it.
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Transition(transition) if self.settings.enabled => {
                let now = self.clock.read(step.tick);
                if self.learner == Learner::BareFile {
                    self.credit.cut_all(now);
                }
                self.credit.note(transition, now);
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

    pub(super) fn set_power(&mut self, power: Power, now: Tick, running_time: Tick) {
        self.power = power;
        let runs = power == Power::Running && self.settings.enabled;
        self.clock = RunningClock::new(now, running_time, runs);
    }

    /// The arc that praise or scolding would go to now.
    pub fn awaiting_credit(&self, now: Tick) -> Option<ArcId> {
        let earner = self.credit.earner(self.clock.read(now), self.settings.window());
        earner.filter(|_| self.settings.enabled).map(|choice| choice.arc)
    }

    /// Praises or scolds the choice that earned it. `None` unless `event` moved a weight.
    #[inline]
    pub fn touch(&mut self, tables: &Tables, now: Tick, event: EventName) -> Option<Lesson> {
        let nudge = self.settings.nudge(event.kind(), self.learner)?;
        let arc = self.awaiting_credit(now)?;
        self.teach(tables, self.clock.read(now), event, arc, nudge)
    }

    fn teach(
        &mut self,
        tables: &Tables,
        running_time: Tick,
        event: EventName,
        arc: ArcId,
        nudge: Nudge,
    ) -> Option<Lesson> {
        let pattern = tables.pattern_of(arc);
        let (siblings, range) = (self.siblings(tables, pattern), tables.arc_range(pattern));
        let chosen = arc.index() - range.start;
        let action = Some(&siblings.arcs[chosen]).filter(|arc| is_trainable(arc))?.action?;
        let weights = &mut self.weights[range];
        let before = weights[chosen];
        siblings.nudge(weights, chosen, nudge);
        let after = weights[chosen];
        // A touch that can move nothing further still keeps the training fresh.
        self.anchors
            .insert(pattern, Anchor { trained_at: running_time, weights: Arc::from(&*weights) });
        self.next_sweep = self.next_sweep.min(whole_hour(running_time) + Tick::HOUR);
        let file = tables.file_of(pattern);
        (before != after).then_some(Lesson { file, event, pattern, arc, action, before, after })
    }

    /// When weights next drift: on a whole hour of running time, while anything is left to forget.
    #[inline]
    pub fn next_deadline(&self) -> Tick {
        self.clock.when(self.next_sweep)
    }

    /// Lets trained weights drift toward instinct. Calling it early or often changes nothing.
    pub fn advance(&mut self, tables: &Tables, now: Tick) {
        let hour = whole_hour(self.clock.read(now));
        self.next_sweep = Tick::NEVER;
        for (&pattern, anchor) in &self.anchors {
            let (part, whole) = self.settings.faded(hour - anchor.trained_at);
            let siblings = self.siblings(tables, pattern);
            siblings.fade(
                &anchor.weights,
                (part, whole),
                &mut self.weights[tables.arc_range(pattern)],
            );
            if part < whole {
                self.next_sweep = hour + Tick::HOUR;
            }
        }
    }

    pub(super) fn siblings<'a>(&self, tables: &'a Tables, pattern: PatternId) -> Siblings<'a> {
        Siblings { arcs: &tables.pattern(pattern).arcs, floor: self.settings.floor_percent }
    }
}

fn whole_hour(time: Tick) -> Tick {
    Tick(time.0 - time.0 % Tick::HOUR.0)
}
