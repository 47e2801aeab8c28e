use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Condition, Formula, Guard, StateId, StateName, Symbol, Tick, Trigger, Weight};

/// One behavior file, as it is written.
#[derive(Clone, Debug, PartialEq)]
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
pub struct Pattern {
    /// When it fires.
    pub condition: Condition,
    /// At least one.
    pub arcs: Vec<Arc>,
    /// The condition.
    pub span: Span,
}

/// One way to go on: an optional action, and the next state.
#[derive(Clone, Debug, PartialEq)]
pub struct Arc {
    /// The weight that the dog was born with.
    pub instinct: Weight,
    /// The second figure of `[50%->61%]`.
    pub learned: Option<Weight>,
    /// What must hold for it to be drawn.
    pub guards: Vec<Guard>,
    /// What it plays first.
    pub action: Option<Action>,
    /// What else it does, if anything.
    pub extras: Option<Box<ArcExtras>>,
    /// Where it goes. The state need not be defined. For `stay`, the state that the arc is written in.
    pub target: StateId,
    /// What people call its target. For `stay` in `State *`, that is `*`.
    pub target_name: StateName,
    /// Whether it is written with `stay` or `continue`, and so goes to the present state.
    pub stays: bool,
    /// Whether it is written with `continue`, and so does not enter that state again.
    pub continues: bool,
    /// The arc, from its weight to its target.
    pub span: Span,
}

/// What few arcs do. It is kept apart so that the others stay small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArcExtras {
    /// The values that it sets, in order, each by its lower-case name.
    pub sets: Vec<(Symbol, Formula)>,
    /// What it plays after its first action.
    pub later_actions: Vec<Action>,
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

    /// The triggers of every pattern, repeats included.
    pub fn triggers(&self) -> impl Iterator<Item = Trigger> {
        self.patterns().flat_map(|(_, pattern)| pattern.condition.triggers())
    }

    /// What [`Pattern::all_guards`] gives, for every pattern.
    pub fn guards(&self) -> impl Iterator<Item = Guard> {
        self.patterns().flat_map(|(_, pattern)| pattern.all_guards()).map(|(guard, _)| guard)
    }

    /// Every arc, in file order.
    pub fn arcs(&self) -> impl Iterator<Item = &Arc> {
        self.patterns().flat_map(|(_, pattern)| &pattern.arcs)
    }

    /// Every arc, in file order, to be changed.
    pub fn arcs_mut(&mut self) -> impl Iterator<Item = &mut Arc> {
        let patterns = self.states.iter_mut().flat_map(|state| &mut state.patterns);
        patterns.flat_map(|pattern| &mut pattern.arcs)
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
    /// Whether any of its arcs has a guard.
    pub fn has_guarded_arcs(&self) -> bool {
        self.arcs.iter().any(|arc| !arc.guards.is_empty())
    }

    /// Whether it fires whenever its condition is met: some arc has weight and no guard.
    pub fn always_draws(&self) -> bool {
        self.arcs.iter().any(|arc| arc.weight() != Weight::ZERO && arc.guards.is_empty())
    }

    /// Every expression of its condition and of its arcs, as a guard, with where it is written.
    pub fn all_guards(&self) -> impl Iterator<Item = (Guard, Span)> {
        let of_arcs = self.arcs.iter().flat_map(|arc| {
            let set_to = arc.sets().iter().map(|&(_, formula)| Guard::Formula(formula));
            arc.guards.iter().copied().chain(set_to).map(|guard| (guard, arc.span))
        });
        self.condition.tests().map(|guard| (guard, self.span)).chain(of_arcs)
    }

    /// The sum of the weights that draws use. At zero, the pattern never matches.
    pub fn total(&self) -> Weight {
        self.arcs.iter().map(Arc::weight).sum()
    }
}

impl Arc {
    /// An arc to a numbered state, with no guard and nothing learned.
    pub fn new(instinct: Weight, action: Option<Action>, target: StateId, span: Span) -> Self {
        let (guards, target_name) = (Vec::new(), target.into());
        let (learned, extras, stays, continues) = (None, None, false, false);
        Self {
            instinct,
            learned,
            guards,
            action,
            extras,
            target,
            target_name,
            stays,
            continues,
            span,
        }
    }

    /// See [`ArcExtras::sets`].
    pub fn sets(&self) -> &[(Symbol, Formula)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.sets)
    }

    /// See [`ArcExtras::later_actions`].
    pub fn later_actions(&self) -> &[Action] {
        self.extras.as_ref().map_or(&[], |extras| &extras.later_actions)
    }

    /// All that it plays, in order.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.action.into_iter().chain(self.later_actions().iter().copied())
    }

    /// The place among its actions of the first that has this name.
    pub fn place_of(&self, name: &crate::NamePattern) -> Option<usize> {
        self.actions().position(|action| name.matches(action.name()))
    }

    /// Whether it does no more than play one action and enter a state.
    pub fn is_plain(&self) -> bool {
        self.extras.is_none() && !self.continues
    }

    /// Its guards as they are written, if it has any: `DAY and appetite > 60`.
    pub fn guard_text(&self) -> Option<String> {
        let guards = Vec::from_iter(self.guards.iter().map(Guard::to_string));
        (!guards.is_empty()).then(|| guards.join(" and "))
    }

    /// What it does, without its weight and its guards: `play PECK; goto 0`.
    pub fn effect_text(&self) -> String {
        let sets = self.sets().iter().map(|(name, formula)| format!("set {name} = {formula}; "));
        let deeds =
            String::from_iter(sets.chain(self.actions().map(|action| format!("play {action}; "))));
        match (self.continues, self.stays) {
            (true, _) => deeds + "continue",
            (_, true) => deeds + "stay",
            _ => format!("{deeds}goto {}", self.target_name),
        }
    }

    /// The weight that draws use: the learned one, where there is one.
    pub fn weight(&self) -> Weight {
        self.learned.unwrap_or(self.instinct)
    }
}

/// Without the weight: `if DAY then play PECK; goto 0`.
impl fmt::Display for Arc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.guard_text().iter().try_for_each(|guards| write!(f, "if {guards} then "))?;
        f.write_str(&self.effect_text())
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

format_as_name!(Display for Action);
