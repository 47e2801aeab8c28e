use crate::{Action, EventName, Gauge, Posture, Symbol, SymbolMap, Tick};

named_enum! {
    /// A count that the ERS-11x growth rules read. The names are documented; how they are fed is assumed.
    #[non_exhaustive]
    Counter, "a growth counter, such as G_BALL or S_Skill", {
        Ball = "G_BALL",
        Rise = "G_RISE",
        Lift = "G_LIFT",
        Pause = "G_DOSTOP",
        Favorite = "G_FAV",
        Unfavorite = "G_UNFAV",
        OnStation = "G_ON_ST",
        OffStation = "G_OFF_ST",
        ShortSkill = "S_Skill",
        LongSkill = "L_Skill",
        ShortSound = "S_sound",
        LongSound = "L_sound",
        Walking = "Walking",
        Special = "Special",
    }
}

impl Counter {
    /// Whether finished actions feed it, rather than sensors.
    pub fn is_fed_by_actions(self) -> bool {
        self >= Self::ShortSkill
    }
}

/// What playing an action means.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionSpec {
    /// How long it lasts: at least one tick.
    pub ticks: Tick,
    /// If its length is drawn, the longest. `ticks` is then the shortest.
    pub most_ticks: Option<Tick>,
    /// Whether it needs the body. One that does not is never suppressed, and has its effects at once.
    pub body: bool,
    /// The posture that it needs.
    pub posture: Option<Posture>,
    /// The posture that it leaves.
    pub ends: Option<Posture>,
    /// Points added when it finishes.
    pub mood: Vec<(Gauge, i8)>,
    /// Counted when it finishes.
    pub counters: Vec<Counter>,
    /// Points added to the pack's own gauges when it finishes.
    pub own_mood: Vec<(Symbol, i8)>,
    /// The pack's own counters that count it when it finishes.
    pub own_counters: Vec<Symbol>,
    /// Free words, such as `trick` or `rest`, by which owners and tests pick actions.
    pub tags: Vec<Symbol>,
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
        Self {
            ticks: ticks.max(Tick(1)),
            most_ticks: None,
            body: true,
            posture: None,
            ends: None,
            mood: Vec::new(),
            counters: Vec::new(),
            own_mood: Vec::new(),
            own_counters: Vec::new(),
            tags: Vec::new(),
            mode: None,
            raises: None,
            host_timeout: None,
        }
    }
}

/// The action catalogue: an [`ActionSpec`] for every action.
#[derive(Clone, Debug)]
pub struct Catalog {
    unlisted: ActionSpec,
    listed: SymbolMap<ActionSpec>,
}

/// A name for [`Catalog`] that says what it holds.
pub type ActionSpecs = Catalog;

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
