use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Condition, Guard, Level, Symbol, Tick, Weight};

/// One behavior file, as it is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The file's lower-case stem, such as `b_at_c2`.
    pub name: Symbol,
    /// In file order. No two have the same id.
    pub states: Vec<State>,
}

/// A state, and what it reacts to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Its number.
    pub id: StateId,
    /// Its own `TIMEOVER` delay, of at least one tick.
    pub timeout: Option<Tick>,
    /// Tried from the top.
    pub patterns: Vec<Pattern>,
    /// The header; for a state 0 without one, its first line.
    pub span: Span,
}

/// A condition, and the arcs among which it draws.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pattern {
    /// When it fires.
    pub condition: Condition,
    /// At least one.
    pub arcs: Vec<Arc>,
    /// The condition.
    pub span: Span,
}

/// One way to go on: an optional action, and the next state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arc {
    /// The weight that the dog was born with.
    pub instinct: Weight,
    /// The second figure of `[50%->61%]`.
    pub learned: Option<Weight>,
    /// What it plays.
    pub action: Option<Action>,
    /// Where it goes. The state need not be defined.
    pub target: StateId,
    /// The arc, from its weight to its target.
    pub span: Span,
}

/// A state's number. Numbers are sparse, and mean nothing but that a run starts in 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct StateId(pub u32);

/// An action as a file spells it, arguments included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Action(pub Symbol);

/// A stretch of one line of a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// In characters.
    pub width: u32,
}

impl Table {
    /// A table of these states.
    pub fn new(name: Symbol, states: Vec<State>) -> Self {
        Self { name, states }
    }

    /// Finds a state, by a linear search.
    pub fn state(&self, id: StateId) -> Option<&State> {
        self.states.iter().find(|state| state.id == id)
    }

    /// Every pattern with its state, in file order.
    pub fn patterns(&self) -> impl Iterator<Item = (&State, &Pattern)> {
        self.states
            .iter()
            .flat_map(|state| state.patterns.iter().map(move |pattern| (state, pattern)))
    }

    /// The level of every guard that asks about one, repeats included.
    #[doc(hidden)]
    pub fn guarded_levels(&self) -> impl Iterator<Item = Level> {
        let guards = self.patterns().flat_map(|(_, pattern)| &pattern.condition.guards);
        guards.filter_map(|guard| match *guard {
            Guard::Level { level, .. } => Some(level),
            Guard::Compare { .. } => None,
        })
    }

    /// Every arc, in file order.
    pub fn arcs(&self) -> impl Iterator<Item = &Arc> {
        self.patterns().flat_map(|(_, pattern)| &pattern.arcs)
    }

    /// Every arc, in file order, to be changed.
    pub fn arcs_mut(&mut self) -> impl Iterator<Item = &mut Arc> {
        self.states
            .iter_mut()
            .flat_map(|state| &mut state.patterns)
            .flat_map(|pattern| &mut pattern.arcs)
    }
}

impl State {
    /// A state with no timeout and no patterns yet.
    pub fn new(id: StateId, span: Span) -> Self {
        Self { id, timeout: None, patterns: Vec::new(), span }
    }
}

impl Pattern {
    /// The first of its arcs that plays this action, counted from 0.
    pub fn arc_playing(&self, action: &crate::NamePattern) -> Option<usize> {
        self.arcs.iter().position(|arc| arc.action.is_some_and(|it| action.matches(it.name())))
    }

    /// A pattern of these arcs.
    pub fn new(condition: Condition, arcs: Vec<Arc>, span: Span) -> Self {
        Self { condition, arcs, span }
    }

    /// The sum of the weights that draws use. At zero, the pattern never matches.
    pub fn total(&self) -> Weight {
        self.arcs.iter().map(Arc::weight).sum()
    }
}

impl Arc {
    /// An arc with nothing learned.
    pub fn new(instinct: Weight, action: Option<Action>, target: StateId, span: Span) -> Self {
        Self { instinct, learned: None, action, target, span }
    }

    /// The weight that draws use: the learned one, where there is one.
    pub fn weight(&self) -> Weight {
        self.learned.unwrap_or(self.instinct)
    }
}

/// Without the weight: `play WAG; goto 11`.
impl fmt::Display for Arc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.action {
            Some(action) => write!(f, "play {action}; goto {}", self.target),
            None => write!(f, "goto {}", self.target),
        }
    }
}

impl StateId {
    /// Where every run starts.
    pub const START: Self = Self(0);
}

impl fmt::Display for StateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Action {
    /// The action with this exact text.
    pub fn new(text: &str) -> Self {
        Self(Symbol::new(text))
    }

    /// The text, arguments included.
    #[inline]
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

display_as_name!(Action);
