//! A trainer with its tables, and short ways to act on it.

use kennel_behaviors::aibo;
use kennel_ir::{
    ArcId, Draw, Ending, FileId, Lesson, Origin, Outcome, Power, Step, StepKind, Tables, Tick,
    Transition,
};
use kennel_learning::{LearningSettings, Trainer};
use kennel_parser::{Dialect, parse};
use kennel_text::Source;

pub(crate) const ADULT: u32 = 100;

/// Arcs 0 and 1 are a trick, 2 and 3 are idling, 4 and 5 answer a pat, and 6 is no choice.
pub(crate) const TRICKS: &str = "State 0:
    if SCMD_GO then
        [50%] play BOW; goto 0
        [50%] play SPIN; goto 0
    if DONE then
        [50%] play YAWN; goto 0
        [50%] play SNIFF; goto 0
    if PAT then
        [50%] play WAG; goto 0
        [50%] play PURR; goto 0
    if LOUD then play JUMP; goto 0";

pub(crate) fn settings() -> LearningSettings {
    let text = include_str!("../../../../behaviors/pack/learning.toml");
    text.parse::<toml::Table>().unwrap()["learning"].clone().try_into().unwrap()
}

pub(crate) fn tables(files: &[(&str, &str)]) -> Tables {
    let table = |&(name, text): &(&str, &str)| {
        let (table, diagnostics) = parse(&Source::new(name, text), &Dialect::default());
        assert!(!diagnostics.has_errors(), "{text}");
        table
    };
    Tables::new(files.iter().map(table).collect())
}

#[derive(Clone)]
pub(crate) struct Pupil {
    pub(crate) tables: Tables,
    pub(crate) trainer: Trainer,
}

impl Pupil {
    pub(crate) fn new(text: &str) -> Self {
        Self::of(tables(&[("b_demo", text)]), settings(), ADULT)
    }

    pub(crate) fn of(tables: Tables, settings: LearningSettings, learning_percent: u32) -> Self {
        Self { trainer: Trainer::new(&tables, settings, learning_percent, Tick::ZERO), tables }
    }

    /// The same pupil, saved and then loaded with this text for its file.
    pub(crate) fn edited(&self, text: &str) -> Self {
        self.moved_to(tables(&[("b_demo", text)]))
    }

    pub(crate) fn moved_to(&self, tables: Tables) -> Self {
        let saved = crate::through_toml(&self.trainer.save(&self.tables, Tick(10)));
        Self { trainer: Trainer::restore(&tables, settings(), ADULT, &saved), tables }
    }

    /// Takes an arc, whose action plays for 20 ticks.
    pub(crate) fn take(&mut self, tick: u64, arc: u32, origin: Origin) {
        self.take_with(tick, arc, origin, Outcome::Played { lead_ticks: 0, ticks: 20 });
    }

    pub(crate) fn take_with(&mut self, tick: u64, arc: u32, origin: Origin, outcome: Outcome) {
        let (arc, tables, weights) = (ArcId(arc), &self.tables, self.trainer.weights());
        let pattern = tables.pattern_of(arc);
        let total = weights[tables.arc_range(pattern)].iter().copied().sum();
        let transition = Transition {
            file: tables.file_of(pattern),
            event: tables.pattern(pattern).condition.trigger.name().parse().unwrap(),
            fields: Default::default(),
            origin,
            from: tables.state_of(pattern).id,
            to: tables.arc(arc).target,
            pattern,
            arc,
            action: tables.arc(arc).action,
            draw: Draw { weight: weights[arc.index()], total, roll: None },
            outcome,
        };
        self.observe(tick, StepKind::Transition(transition));
    }

    pub(crate) fn end(&mut self, tick: u64, arc: u32, ending: Ending) {
        let action = self.tables.arc(ArcId(arc)).action.unwrap();
        self.observe(tick, StepKind::ActionEnded { file: FileId(0), action, ending });
    }

    pub(crate) fn power(&mut self, tick: u64, to: Power, reboot: bool) {
        self.observe(tick, StepKind::Power { to, reboot });
    }

    fn observe(&mut self, tick: u64, kind: StepKind) {
        self.wait(tick);
        self.trainer.observe(&Step { tick: Tick(tick), kind }, &self.tables, aibo(), None);
    }

    pub(crate) fn touch(&mut self, tick: u64, event: &str) -> Option<Lesson> {
        self.wait(tick);
        let event = event.parse().unwrap();
        match self.trainer.feedback(
            &self.tables,
            Tick(tick),
            event,
            aibo().event(event).teaches?,
        )? {
            StepKind::Learn(lesson) => Some(lesson),
            _ => None,
        }
    }

    /// Takes an arc on command some times, and is touched for each.
    pub(crate) fn train(&mut self, arc: u32, event: &str, times: usize) {
        for _ in 0..times {
            self.take(0, arc, Origin::Log);
            self.touch(10, event);
        }
    }

    /// Goes from deadline to deadline.
    pub(crate) fn wait(&mut self, until: u64) {
        while self.trainer.next_deadline() <= Tick(until) {
            self.trainer.advance(&self.tables, self.trainer.next_deadline());
        }
    }

    pub(crate) fn percents(&self) -> Vec<f64> {
        self.trainer.weights().iter().map(|weight| weight.percent()).collect()
    }
}
