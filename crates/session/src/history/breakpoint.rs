//! What a run can be told to stop at.

use std::fmt;

use kennel_dog::{Dog, Reading};
use kennel_ir::{
    Action, Comparison, Formula, NamePattern, Operand, Origin, StateName, Step, StepKind, Symbol,
    Trigger,
};

use super::cursor::Cursor;

/// A reason to stop. It goes by names, so it outlives an evolution or an edit of the files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breakpoint {
    /// A transition enters a state, from itself too. For `State *`, one of its patterns fires.
    State {
        /// The file's name; `None` for any file.
        file: Option<Symbol>,
        /// The state.
        state: StateName,
    },
    /// A transition has this action, even if it is suppressed. The name is read as a
    /// [`NamePattern`].
    Action(Action),
    /// An event arrives. It is hit once: after the first transition that it causes, if there is one.
    /// A `system(N)` is also hit by a transition that it makes through a binding.
    Event(Trigger),
    /// The personality changes.
    Evolution,
    /// A comparison that was false is true, the next time that anything happens.
    Condition {
        /// The left side.
        reading: Reading,
        /// The operator.
        comparison: Comparison,
        /// The right side.
        value: f64,
    },
    /// The same, for any other expression.
    Formula(Formula),
}

impl Breakpoint {
    /// Whether it is a condition that is true now.
    pub fn holds(&self, dog: &Dog) -> bool {
        if let Self::Formula(formula) = self {
            return formula.holds(&|word| match word {
                Operand::Level(level) => {
                    Some(dog.engine().levels().holds(level, dog.vocabulary()).into())
                }
                Operand::Number(name) => name.name().parse::<Reading>().ok()?.read(dog),
            });
        }
        let Self::Condition { reading, comparison, value } = *self else { return false };
        reading.read(dog).is_some_and(|found| comparison.holds(found, value))
    }

    /// Whether it waits for this action.
    pub fn matches_action(&self, action: Action) -> bool {
        let Self::Action(wanted) = self else { return false };
        NamePattern::new(wanted.name()).matches(action.name())
    }

    fn is_hit_by(&self, step: &Step, dog: &Dog) -> bool {
        match (*self, &step.kind) {
            (Self::State { file, state }, StepKind::Transition(it)) => {
                let table = dog.tables().file(it.file);
                let is_state = match state {
                    StateName::Any => dog.tables().state_of(it.pattern).name == state,
                    _ => table.name_of(it.to) == state,
                };
                is_state && file.is_none_or(|name| name == table.name)
            }
            (Self::Action(_), StepKind::Transition(it)) => {
                it.action.is_some_and(|action| self.matches_action(action))
            }
            (Self::Action(_), &StepKind::NextAction { action, .. }) => self.matches_action(action),
            (Self::Event(trigger), StepKind::Transition(it)) => {
                let bound = dog.program().matched_condition(it.pattern, it.event);
                (matches!(it.origin, Origin::Timer | Origin::Held)
                    && dog.vocabulary().matches(trigger, it.event))
                    || bound.is_some_and(|condition| trigger.names(condition))
            }
            (
                Self::Event(trigger),
                StepKind::Sensed { event, .. } | StepKind::Ignored { event, .. },
            ) => dog.vocabulary().matches(trigger, *event),
            (Self::Evolution, StepKind::Evolve { .. }) => true,
            _ => false,
        }
    }
}

/// As it is written after the debugger's `break`.
impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State { file: None, state } => write!(f, "state {state}"),
            Self::State { file: Some(file), state } => write!(f, "state {file}:{state}"),
            Self::Action(action) => write!(f, "action {action}"),
            Self::Event(trigger) => write!(f, "event {trigger}"),
            Self::Formula(formula) => write!(f, "if {formula}"),
            Self::Evolution => f.write_str("evolution"),
            Self::Condition { reading, comparison, value } => {
                write!(f, "if {} {comparison} {value}", reading.name())
            }
        }
    }
}

/// Breakpoints, each with whether it held after the last beat.
pub(super) struct Watch(Vec<(Breakpoint, bool)>);

impl Watch {
    /// `cursor` must stand just after a beat, or at the start.
    pub(super) fn new(breakpoints: &[Breakpoint], cursor: &Cursor) -> Self {
        let dog = cursor.driver.dog();
        Self(breakpoints.iter().map(|&breakpoint| (breakpoint, breakpoint.holds(dog))).collect())
    }

    /// The first breakpoint that the latest beat hit. Call it after every beat.
    pub(super) fn check(&mut self, cursor: &Cursor) -> Option<usize> {
        let (dog, steps) = (cursor.driver.dog(), &cursor.trail.latest);
        let mut first = None;
        for (index, (breakpoint, holds)) in self.0.iter_mut().enumerate() {
            let held = std::mem::replace(holds, breakpoint.holds(dog));
            if (*holds && !held) || steps.iter().any(|step| breakpoint.is_hit_by(step, dog)) {
                first = first.or(Some(index));
            }
        }
        first
    }
}
