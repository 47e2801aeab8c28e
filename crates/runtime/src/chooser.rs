//! The one way to watch or to settle what the engine leaves to chance.

use kennel_ir::{Action, Binding, FileId, PatternId, Span, Symbol, Tables, Tick, Weight};

use crate::Offer;

/// Watches an engine's draws, and may settle them: a debugger, a test, or a search through every run.
///
/// A draw that is settled still uses its rolls, so those after it go as they would have.
pub trait Chooser {
    /// A file is about to be offered an event.
    fn offered(&mut self, _offer: &Offer<'_>) {}

    /// The arc that a choice is to take, counted from 0. One that is not open is not taken.
    fn arc(&mut self, _choice: &Choice<'_>) -> Option<usize> {
        None
    }

    /// The length that a range is to give, or the nearest that it can.
    fn length(&mut self, _range: &TimeRange) -> Option<Tick> {
        None
    }

    /// A file drops any timeout that it drew. Said only of files that run beside a range of timeouts.
    fn timeout_dropped(&mut self, _file: Symbol, _now: Tick) {}

    /// Whether a binding is switched on. With every guess at a `system(N)` bound, runs that share
    /// one setup can so each try a different guess.
    fn allows(&self, _binding: &Binding) -> bool {
        true
    }
}

/// A draw among two or more arcs.
#[derive(Clone, Copy, Debug)]
pub struct Choice<'a> {
    /// The files that run.
    pub tables: &'a Tables,
    /// The one that draws.
    pub file: FileId,
    /// The pattern that fired.
    pub pattern: PatternId,
    /// The weights of its arcs, with 0 for each that is shut.
    pub weights: &'a [Weight],
    pub(crate) shut: &'a [usize],
}

impl Choice<'_> {
    /// Whether the pattern has this arc, and its guards hold.
    pub fn is_open(&self, arc: usize) -> bool {
        arc < self.weights.len() && self.shut.binary_search(&arc).is_err()
    }
}

/// A length of time that is about to be drawn.
#[derive(Clone, Copy, Debug)]
pub struct TimeRange {
    /// What it is the length of.
    pub of: Timed,
    /// When it begins.
    pub from: Tick,
    /// The shortest.
    pub least: Tick,
    /// The longest.
    pub most: Tick,
}

/// Something whose length is a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timed {
    /// A `timeout`, by its file and its place there.
    Timeout(Symbol, Span),
    /// An action.
    Action(Action),
}

/// A chooser, if there is one, lent for one call.
pub(crate) type Lent<'a> = Option<&'a mut (dyn Chooser + 'static)>;
