use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Condition, Guard, Level, StateId, StateName, Symbol, Tick, Weight};

/// One behavior file, as it is written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The file's lower-case stem, such as `b_at_c2`.
    pub name: Symbol,
    /// In file order. No two have the same id.
    pub states: Vec<State>,
    start: StateId,
    /// The states that have more than a number, by id.
    names: Vec<(StateId, StateName)>,
}

/// A state, and what it reacts to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Its number. A named state is given one that its file does not use.
    pub id: StateId,
    /// What its header calls it.
    pub name: StateName,
    /// Its own `TIMEOVER` delay, of at least one tick.
    pub timeout: Option<Tick>,
    /// If the delay is drawn, the longest and where it is written. `timeout` is then the shortest.
    pub longest_timeout: Option<(Tick, Span)>,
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
    /// What must hold for each arc to be drawn. It is empty if no arc has a guard.
    pub arc_guards: Vec<Vec<Guard>>,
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
    /// Where it goes. The state need not be defined. For `stay`, the state that the arc is written in.
    pub target: StateId,
    /// The target's name, if it has one.
    pub target_word: Option<Symbol>,
    /// Whether it is written with `stay`, and so enters the present state again.
    pub stays: bool,
    /// The arc, from its weight to its target.
    pub span: Span,
}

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
        let named = states.iter().filter(|state| !matches!(state.name, StateName::Number(_)));
        let mut names = Vec::from_iter(named.map(|state| (state.id, state.name)));
        names.sort_by_key(|&(id, _)| id);
        let start = match names.is_empty() || states.iter().any(|it| it.id == StateId::START) {
            true => None,
            false => states.iter().find(|state| state.name != StateName::Any),
        };
        Self { name, start: start.map_or(StateId::START, |state| state.id), states, names }
    }

    /// Where a run starts: in state 0 or, in a file with names and no state 0, in the first.
    pub fn start(&self) -> StateId {
        self.start
    }

    /// What people call a state.
    #[inline]
    pub fn name_of(&self, id: StateId) -> StateName {
        let found = self.names.binary_search_by_key(&id, |&(id, _)| id);
        found.map_or(StateName::Number(id), |at| self.names[at].1)
    }

    /// The state of this name. A number stands for itself, whether or not there is such a state.
    pub fn id_of(&self, name: StateName) -> Option<StateId> {
        match name {
            StateName::Number(id) => Some(id),
            _ => self.names.iter().find(|&&(_, known)| known == name).map(|&(id, _)| id),
        }
    }

    /// The names of its states, but for numbers and `*`.
    pub fn state_words(&self) -> impl Iterator<Item = &'static str> {
        self.names.iter().filter(|(_, it)| *it != StateName::Any).filter_map(|(_, it)| it.word())
    }

    /// `State *`, whose patterns every state tries after its own.
    pub fn shared(&self) -> Option<&State> {
        self.state(self.id_of(StateName::Any)?)
    }

    /// Puts the states into an order that does not depend on the file's: the start, the numbers,
    /// the names, and `*`.
    pub fn sort_states(&mut self) {
        self.states.sort_by_key(|state| (state.id != self.start, state.name));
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
        let guards = self.patterns().flat_map(|(_, pattern)| pattern.all_guards());
        guards.filter_map(|(guard, _)| match guard {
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
        let (name, patterns) = (id.into(), Vec::new());
        Self { id, name, timeout: None, longest_timeout: None, patterns, span }
    }

    /// Its timeout as `spell` writes times: `3s`, or `2s..6s`.
    pub fn timeout_text(&self, spell: impl Fn(Tick) -> String) -> Option<String> {
        let longest = self.longest_timeout.map(|(longest, _)| format!("..{}", spell(longest)));
        Some(spell(self.timeout?) + &longest.unwrap_or_default())
    }
}

impl Pattern {
    /// The first of its arcs that plays this action, counted from 0.
    pub fn arc_playing(&self, action: &crate::NamePattern) -> Option<usize> {
        self.arcs.iter().position(|arc| arc.action.is_some_and(|it| action.matches(it.name())))
    }

    /// A pattern of these arcs.
    pub fn new(condition: Condition, arcs: Vec<Arc>, span: Span) -> Self {
        Self { condition, arcs, arc_guards: Vec::new(), span }
    }

    /// The guards of one arc, counted from 0.
    #[inline]
    pub fn guards_of(&self, arc: usize) -> &[Guard] {
        self.arc_guards.get(arc).map_or(&[], Vec::as_slice)
    }

    /// Whether it fires whenever its condition is met: some arc has weight and no guard.
    pub fn always_draws(&self) -> bool {
        let is_open = |(at, arc): (usize, &Arc)| {
            arc.weight() != Weight::ZERO && self.guards_of(at).is_empty()
        };
        self.arcs.iter().enumerate().any(is_open)
    }

    /// The guards of its condition and of its arcs, each with where it is written.
    pub fn all_guards(&self) -> impl Iterator<Item = (Guard, Span)> {
        let of_arcs = self.arc_guards.iter().zip(self.arcs.iter().map(|arc| arc.span));
        std::iter::once((&self.condition.guards, self.span))
            .chain(of_arcs)
            .flat_map(|(guards, span)| guards.iter().map(move |&guard| (guard, span)))
    }

    /// One arc's guards as they are written, if it has any: `BALL and joy > 60`.
    pub fn guard_text(&self, arc: usize) -> Option<String> {
        let guards = Vec::from_iter(self.guards_of(arc).iter().map(Guard::to_string));
        (!guards.is_empty()).then(|| guards.join(" and "))
    }

    /// One arc without its weight: `if BALL then play KICK; goto 0`.
    pub fn arc_text(&self, arc: usize) -> String {
        match self.guard_text(arc) {
            Some(guards) => format!("if {guards} then {}", self.arcs[arc]),
            None => self.arcs[arc].to_string(),
        }
    }

    /// The sum of the weights that draws use. At zero, the pattern never matches.
    pub fn total(&self) -> Weight {
        self.arcs.iter().map(Arc::weight).sum()
    }
}

impl Arc {
    /// An arc with nothing learned.
    pub fn new(instinct: Weight, action: Option<Action>, target: StateId, span: Span) -> Self {
        Self { instinct, learned: None, action, target, target_word: None, stays: false, span }
    }

    /// What people call its target. For `stay` in `State *`, that is `*`.
    pub fn target_name(&self) -> StateName {
        match self.target_word {
            Some(word) if word.name() == "*" => StateName::Any,
            Some(word) => StateName::Word(word),
            None => self.target.into(),
        }
    }

    /// The weight that draws use: the learned one, where there is one.
    pub fn weight(&self) -> Weight {
        self.learned.unwrap_or(self.instinct)
    }
}

/// Without the weight: `play WAG; goto 11`.
impl fmt::Display for Arc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.action.iter().try_for_each(|action| write!(f, "play {action}; "))?;
        if self.stays { f.write_str("stay") } else { write!(f, "goto {}", self.target_name()) }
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
