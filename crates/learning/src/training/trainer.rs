use std::hash::{Hash, Hasher};

use kennel_ir::{
    ArcId, Catalog, Ending, Origin, Outcome, Power, Step, StepKind, Tables, Tick, Transition,
    Vocabulary, Weight,
};

use super::clock::RunningClock;
use super::credit::{Credit, Played, Recent};
use super::learned::{Learned, whole_hour};
use super::lesson::lured;
use super::settings::LearningSettings;
use super::words::Words;

/// The learned weights of some [`Tables`], and the choices that await praise.
///
/// In each tick, call [`advance`](Self::advance) if [`next_deadline`](Self::next_deadline) is due.
/// Then, for each sensor event, call [`feedback`](Self::feedback) and [`hear`](Self::hear), offer the event to the files, and pass
/// every step to [`observe`](Self::observe). Methods must be given the tables that it was made for.
#[derive(Clone, Debug)]
pub struct Trainer {
    pub(super) settings: LearningSettings,
    pub(super) learning_percent: u32,
    pub(super) power: Power,
    pub(super) clock: RunningClock,
    pub(super) credit: Credit,
    pub(super) own: Learned,
    pub(super) words: Words,
    /// In running time.
    pub(super) next_sweep: Tick,
    pub(super) revision: u64,
}

impl Trainer {
    /// How fast an adult learns, and so a bare file. A younger dog's percentage is its stage's.
    pub const ADULT_PERCENT: u32 = 100;

    /// A running dog with the weights that its files give. Those do not drift until they are trained.
    pub fn new(
        tables: &Tables,
        settings: LearningSettings,
        learning_percent: u32,
        now: Tick,
    ) -> Self {
        Self {
            settings,
            learning_percent,
            power: Power::Running,
            clock: RunningClock::new(now, Tick::ZERO, settings.enabled),
            credit: Credit::default(),
            own: Learned::new(tables, &settings),
            words: Words::new(tables),
            next_sweep: Tick::NEVER,
            revision: 0,
        }
    }

    /// The weights to draw with, by [`ArcId`].
    #[inline]
    pub fn weights(&self) -> &[Weight] {
        &self.own.weights
    }

    /// Changes whenever the weights may have changed without a step to say so.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Feeds `hasher` what has been learned, and when, so that equal runs can be told and joined.
    pub fn hash_lessons(&self, tables: &Tables, hasher: &mut impl Hasher) {
        self.own.hash(tables, hasher);
        for (word, learned) in &self.words.taught {
            word.hash(hasher);
            learned.hash(tables, hasher);
        }
    }

    /// Feeds `hasher` the actions that can still earn a touch, and the last word that it heard.
    pub fn hash_credit(&self, now: Tick, hasher: &mut impl Hasher) {
        self.credit.hash_open(self.clock.read(now), self.settings.window(), hasher);
        self.words.heard.hash(hasher);
    }

    /// Whether lessons move its weights.
    pub fn is_enabled(&self) -> bool {
        self.settings.enabled
    }

    /// Whether it has been trained, and so loses weight by performances that earn nothing.
    #[inline]
    pub fn misses_praise(&self) -> bool {
        self.settings.unanswered_percent != Weight::ZERO
            && self.is_enabled()
            && self.all_learned().any(|learned| !learned.anchors.is_empty())
    }

    /// About how many bytes a clone takes.
    pub fn footprint(&self) -> usize {
        self.all_learned().map(Learned::bytes).sum()
    }

    /// Follows a step. An interrupted action's end must come before the transition that replaces it.
    /// A whole dog's `catalog` tells what an owner can see.
    #[inline(always)]
    pub fn observe(
        &mut self,
        step: &Step,
        tables: &Tables,
        vocabulary: &Vocabulary,
        catalog: Option<&Catalog>,
    ) {
        match &step.kind {
            StepKind::Transition(transition) if self.settings.enabled => {
                self.note(transition, tables, vocabulary, catalog, self.clock.read(step.tick));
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
        tables: &Tables,
        vocabulary: &Vocabulary,
        catalog: Option<&Catalog>,
        now: Tick,
    ) {
        let &Transition { file, pattern, arc, action, event, origin, draw, .. } = transition;
        let (is_choice, is_prompted) = (draw.is_choice(), origin == Origin::Log);
        let is_seen_reaction = |action| {
            self.settings.credit_without_choice
                && is_prompted
                && catalog.is_none_or(|catalog| catalog.get(action).body)
        };
        let answers_feedback =
            || origin != Origin::Timer && vocabulary.event(event).teaches.is_some();
        if !(is_choice || action.is_some_and(is_seen_reaction)) || answers_feedback() {
            return;
        }
        let word = self.words.has(pattern).then(|| *self.words.heard.get_or_insert(event));
        let ending_at = |ends| Played {
            file,
            pattern,
            arc,
            action,
            ends,
            is_choice,
            open: draw.total,
            word,
            praises: 0,
            scoldings: 0,
        };
        if is_choice && is_prompted && self.settings.lure_ticks > 0 {
            self.credit.cue = Some(ending_at(now + Tick(self.settings.lure_ticks.into())));
        }
        let Outcome::Played { lead_ticks, ticks } = transition.outcome else { return };
        let played = ending_at(now + Tick(lead_ticks.into()) + Tick(ticks.into()));
        let counts_from = now + Tick(self.settings.reaction_ticks.into());
        self.credit.add(Recent { played, is_prompted, counts_from }, now);
        if is_choice && self.settings.unanswered_percent != Weight::ZERO {
            let may_have_gained = word.is_some() || self.own.anchors.has(pattern);
            let written =
                || &tables.pattern(pattern).arcs[arc.index() - tables.arc_range(pattern).start];
            let has_gained = may_have_gained && draw.weight > written().weight();
            let unanswered = &mut self.credit.unanswered[usize::from(is_prompted)];
            if let Some(earlier) = std::mem::replace(unanswered, has_gained.then_some(played)) {
                self.discourage(tables, earlier, now);
            }
        }
    }

    pub(super) fn set_power(&mut self, power: Power, now: Tick, running_time: Tick) {
        self.power = power;
        let runs = power == Power::Running && self.settings.enabled;
        self.clock = RunningClock::new(now, running_time, runs);
    }

    /// The arc that praise would go to now.
    pub fn awaiting_credit(&self, tables: &Tables, now: Tick) -> Option<ArcId> {
        let now = self.clock.read(now);
        let mut credit = self.credit.clone();
        let played = *credit.credited(now, &self.settings).filter(|_| self.is_enabled())?;
        let cue = credit.cue_of_lure(now, self.settings.window());
        Some(if played.is_choice { played } else { lured(tables, played, cue)? }.arc)
    }

    /// When weights next drift: on a whole hour of running time, while anything is left to forget.
    #[inline]
    pub fn next_deadline(&self) -> Tick {
        self.clock.when(self.next_sweep)
    }

    /// Lets trained weights drift toward those of their file. Calling it early or often changes nothing.
    pub fn advance(&mut self, tables: &Tables, now: Tick) {
        let (now, settings, mut is_left) = (self.clock.read(now), self.settings, false);
        self.all_learned_mut().for_each(|learned| is_left |= learned.fade(tables, &settings, now));
        self.next_sweep = if is_left { whole_hour(now) + Tick::HOUR } else { Tick::NEVER };
        self.copy_heard(tables);
    }
}
