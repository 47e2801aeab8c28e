use std::cmp::Reverse;

use kennel_ir::{Action, Power, Step, StepKind, Symbol, SymbolMap};

/// The totals of a run.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    transitions: u64,
    suppressed: u64,
    lessons: u64,
    unseen: u64,
    actions: Counts,
    ignored: Counts,
}

#[derive(Clone, Debug, Default)]
struct Counts(SymbolMap<u64>);

impl Counts {
    #[inline(always)]
    fn add(&mut self, name: Symbol) {
        *self.0.get_or_insert_with(name, || 0) += 1;
    }

    fn most_first(&self) -> Vec<(Symbol, u64)> {
        let mut counts: Vec<_> = self.0.iter().map(|(name, &count)| (name, count)).collect();
        counts.sort_by_key(|&(name, count)| (Reverse(count), name));
        counts
    }
}

impl Summary {
    /// Counts a step.
    pub fn observe(&mut self, step: &Step) {
        self.count(step);
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Transition(transition) => {
                self.transitions += 1;
                match transition.played() {
                    Some(action) => self.actions.add(action.0),
                    None => self.suppressed += u64::from(transition.action.is_some()),
                }
            }
            StepKind::NextAction { action, outcome: kennel_ir::Outcome::Played { .. }, .. } => {
                self.actions.add(action.0)
            }
            StepKind::NextAction { .. } => self.suppressed += 1,
            StepKind::Ignored { event, power } => {
                self.ignored.add(event.symbol());
                self.unseen += u64::from(*power != Power::Running);
            }
            StepKind::Learn(_) => self.lessons += 1,
            _ => {}
        }
    }

    /// How many patterns fired.
    pub fn transitions(&self) -> u64 {
        self.transitions
    }

    /// How many actions did not get the body.
    pub fn suppressed(&self) -> u64 {
        self.suppressed
    }

    /// How many touches moved a weight.
    pub fn lessons(&self) -> u64 {
        self.lessons
    }

    /// How many events came while the dog was paused or off.
    pub fn unseen(&self) -> u64 {
        self.unseen
    }

    /// The actions that were played, the most frequent first.
    pub fn actions(&self) -> Vec<(Action, u64)> {
        self.actions.most_first().into_iter().map(|(name, count)| (Action(name), count)).collect()
    }

    /// The events that no file handled, the most frequent first.
    pub fn ignored(&self) -> Vec<(Symbol, u64)> {
        self.ignored.most_first()
    }

    /// The bytes that a copy allocates.
    pub fn footprint(&self) -> usize {
        self.actions.0.footprint() + self.ignored.0.footprint()
    }
}
