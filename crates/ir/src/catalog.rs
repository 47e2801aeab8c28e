use crate::{Action, EventName, NumberId, Symbol, SymbolMap, Tick};

/// What playing an action means.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionSpec {
    /// How long it lasts: at least one tick.
    pub ticks: Tick,
    /// If its length is drawn, the longest. `ticks` is then the shortest.
    pub most_ticks: Option<Tick>,
    /// Whether it needs the body. One that does not is never suppressed, and has its effects at once.
    pub body: bool,
    /// The posture that it needs.
    pub posture: Option<EventName>,
    /// The posture that it leaves.
    pub ends: Option<EventName>,
    /// Points added when it finishes.
    pub mood: Vec<(NumberId, i8)>,
    /// Counted when it finishes.
    pub counters: Vec<NumberId>,
    /// Free words, such as `trick` or `rest`, by which owners and tests pick actions.
    pub tags: Vec<Symbol>,
    /// Whatever its manifest has to tell a host.
    pub data: Option<std::sync::Arc<serde_json::Value>>,
    /// The mode that it switches to when it finishes.
    pub mode: Option<Symbol>,
    /// An event that every file is offered when it finishes.
    pub raises: Option<EventName>,
    /// How long it waits for the host to finish it, in place of `ticks`, once it has the body.
    pub host_timeout: Option<Tick>,
}

impl ActionSpec {
    /// An action that takes the body for `ticks` and does nothing else.
    pub fn plain(ticks: Tick) -> Self {
        Self { ticks: ticks.max(Tick(1)), body: true, ..Self::default() }
    }
}

/// The action catalogue: an [`ActionSpec`] for every action.
#[derive(Clone, Debug)]
pub struct Catalog {
    unlisted: ActionSpec,
    listed: SymbolMap<ActionSpec>,
}

impl Catalog {
    /// A catalogue in which every action is `unlisted`.
    pub fn new(unlisted: ActionSpec) -> Self {
        Self { unlisted, listed: SymbolMap::default() }
    }

    /// Lists an action.
    pub fn insert(&mut self, action: Action, spec: ActionSpec) {
        self.listed.insert(action.0, spec);
    }

    /// What playing `action` means.
    #[inline]
    pub fn get(&self, action: Action) -> &ActionSpec {
        self.listed.get(action.0).unwrap_or(&self.unlisted)
    }
}
