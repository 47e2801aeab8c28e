use std::ops::Range;

use foldhash::HashMap;
use kennel_ir::{
    Action, ArcId, Binding, Event, EventKind, EventKinds, EventName, FileId, Gauge, Guard, Levels,
    PatternId, Quantity, State, StateId, Tables, Tick, Trigger, Weight,
};

/// Tables compiled for deciding which pattern an event fires.
///
/// Deciding changes nothing and draws nothing, so the engine, the debugger and exact odds all ask
/// the same question here and then do different things with the arcs.
#[derive(Clone, Debug)]
pub struct Program {
    tables: Tables,
    bindings: HashMap<EventName, Vec<Trigger>>,
    nodes: Vec<Compiled>,
    node_of: HashMap<(FileId, StateId), Node>,
    /// For each node, one for each kind of event that it listens to.
    shortcuts: Vec<Shortcut>,
    /// By [`PatternId`]: the kinds that it can match, which is none if its weights are all zero.
    pattern_kinds: Vec<EventKinds>,
    /// The patterns of each crowded node, by the name that they wait for. Those that wait for whole
    /// kinds are under the empty name.
    by_name: HashMap<(Node, &'static str), Vec<PatternId>>,
    /// By [`ArcId`].
    arcs: Vec<(Option<Action>, Node)>,
}

/// A state with more patterns than this has them indexed by name, rather than searched from the top.
const CROWDED: usize = 32;

/// One state of one file. A `goto` to an undefined state has one too, with no patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

#[derive(Clone, Debug)]
struct Compiled {
    id: StateId,
    first_shortcut: u32,
    listens: EventKinds,
    timeout: Option<Tick>,
    patterns: Range<u32>,
}

/// The first pattern that can match one kind of event in one state.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    pattern: PatternId,
    /// Whether it has no guard and takes every event of the kind, as most patterns do.
    is_certain: bool,
}

/// What guards read, besides the event's own fields.
pub trait Facts {
    /// What the sensors have last reported.
    fn levels(&self) -> Levels;
    /// An emotion, an instinct or the battery, from 0 to 100.
    fn gauge(&self, gauge: Gauge) -> u8;
}

impl Facts for (Levels, kennel_ir::Gauges<u8>) {
    fn levels(&self) -> Levels {
        self.0
    }

    fn gauge(&self, gauge: Gauge) -> u8 {
        self.1[gauge]
    }
}

impl Node {
    /// For indexing a side table of [`Program::nodes`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Program {
    /// Compiles `tables`, in time linear in their size.
    pub fn new(tables: Tables, bindings: &[Binding]) -> Self {
        let _span = tracing::debug_span!("compile", files = tables.files().len()).entered();
        let mut program = Self {
            tables: Tables::new(Vec::new()),
            bindings: HashMap::default(),
            nodes: Vec::new(),
            node_of: HashMap::default(),
            shortcuts: Vec::new(),
            pattern_kinds: Vec::new(),
            by_name: HashMap::default(),
            arcs: Vec::new(),
        };
        for binding in bindings {
            program.bindings.entry(binding.condition).or_default().push(binding.to);
        }
        for (file, table) in tables.files() {
            table.states.iter().for_each(|state| program.add_state(file, state));
            program.node_or_empty(file, StateId::START);
            for arc in table.arcs() {
                let target = program.node_or_empty(file, arc.target);
                program.arcs.push((arc.action, target));
            }
        }
        Self { tables, ..program }
    }

    fn add_state(&mut self, file: FileId, state: &State) {
        let first_pattern = self.pattern_kinds.len() as u32;
        let mut shortcuts = [None; EventKind::ALL.len()];
        let mut listens = EventKinds::NONE;
        for (pattern, written) in (first_pattern..).map(PatternId).zip(&state.patterns) {
            let (condition, mut kinds) = (&written.condition, EventKinds::NONE);
            let is_live = written.total() != Weight::ZERO;
            for trigger in self.alternatives(condition.trigger).filter(|_| is_live) {
                let is_certain = trigger.takes_whole_kinds() && condition.guards.is_empty();
                for kind in trigger.kinds().iter() {
                    shortcuts[kind as usize].get_or_insert(Shortcut { pattern, is_certain });
                }
                kinds = kinds | trigger.kinds();
            }
            if state.patterns.len() > CROWDED && is_live {
                for trigger in Vec::from_iter(self.alternatives(condition.trigger)) {
                    let name = if trigger.takes_whole_kinds() { "" } else { trigger.name() };
                    self.by_name
                        .entry((Node(self.nodes.len() as u32), name))
                        .or_default()
                        .push(pattern);
                }
            }
            self.pattern_kinds.push(kinds);
            listens = listens | kinds;
        }
        self.node_of.insert((file, state.id), Node(self.nodes.len() as u32));
        self.nodes.push(Compiled {
            id: state.id,
            first_shortcut: self.shortcuts.len() as u32,
            listens,
            timeout: state.timeout,
            patterns: first_pattern..self.pattern_kinds.len() as u32,
        });
        self.shortcuts.extend(listens.iter().filter_map(|kind| shortcuts[kind as usize]));
    }

    fn node_or_empty(&mut self, file: FileId, id: StateId) -> Node {
        self.node(file, id).unwrap_or_else(|| {
            self.add_state(file, &State::new(id, Default::default()));
            Node(self.nodes.len() as u32 - 1)
        })
    }

    /// The files as they are written.
    #[inline]
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Every node of every file.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (0..self.nodes.len() as u32).map(Node)
    }

    /// The node of a state that is defined, or that an arc goes to.
    pub fn node(&self, file: FileId, state: StateId) -> Option<Node> {
        self.node_of.get(&(file, state)).copied()
    }

    /// The node of a file's state 0.
    pub fn start(&self, file: FileId) -> Node {
        self.node_of[&(file, StateId::START)]
    }

    /// A node's number in its file.
    #[inline]
    pub fn state(&self, node: Node) -> StateId {
        self.nodes[node.index()].id
    }

    /// A node's own `timeout`.
    #[inline]
    pub fn timeout(&self, node: Node) -> Option<Tick> {
        self.nodes[node.index()].timeout
    }

    /// The kinds of event that can fire one of a node's patterns.
    #[inline]
    pub(crate) fn listens(&self, node: Node) -> EventKinds {
        self.nodes[node.index()].listens
    }

    /// A node's patterns, from the top.
    pub fn patterns(&self, node: Node) -> impl Iterator<Item = PatternId> + use<> {
        self.nodes[node.index()].patterns.clone().map(PatternId)
    }

    /// Where an arc goes.
    #[inline]
    pub fn target(&self, arc: ArcId) -> Node {
        self.arcs[arc.index()].1
    }

    /// What an arc plays.
    #[inline]
    pub fn action(&self, arc: ArcId) -> Option<Action> {
        self.arcs[arc.index()].0
    }

    /// The first pattern of `node` that `event` fires. Its arcs are the candidates.
    #[inline(always)]
    pub fn decide(&self, node: Node, event: &Event, facts: &impl Facts) -> Option<PatternId> {
        let (place, node, kind) = (node, &self.nodes[node.index()], event.name.kind());
        if !node.listens.contains(kind) {
            return None;
        }
        let shortcut = self.shortcuts[node.first_shortcut as usize + node.listens.rank(kind)];
        if shortcut.is_certain {
            return Some(shortcut.pattern);
        }
        self.search(place, shortcut.pattern, event, facts)
    }

    #[inline(never)]
    fn search(
        &self,
        node: Node,
        first: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<PatternId> {
        let fires = |&pattern: &PatternId| {
            self.pattern_kinds[pattern.index()].contains(event.name.kind())
                && self.waits_for(pattern, event.name)
                && self.failing_guard(pattern, event, facts).is_none()
        };
        let patterns = &self.nodes[node.index()].patterns;
        if patterns.len() <= CROWDED {
            return (first.0..patterns.end).map(PatternId).find(fires);
        }
        let first_under = |name| self.by_name.get(&(node, name))?.iter().copied().find(fires);
        [event.name.name(), event.name.base(), ""].into_iter().filter_map(first_under).min()
    }

    /// The event that held levels offer in `node`: the first of its level triggers that holds.
    pub fn held_event(&self, node: Node, levels: Levels) -> Option<EventKind> {
        self.patterns(node).find_map(|pattern| {
            let holding = self.pattern_kinds[pattern.index()].intersection(levels.kinds());
            holding.iter().find(|&kind| self.waits_for(pattern, EventName::of(kind)))
        })
    }

    /// Whether a pattern has an arc that can be drawn.
    pub(crate) fn is_live(&self, pattern: PatternId) -> bool {
        self.pattern_kinds[pattern.index()] != EventKinds::NONE
    }

    /// Whether a pattern's trigger, or one that is bound to it, matches `event`.
    pub(crate) fn waits_for(&self, pattern: PatternId, event: EventName) -> bool {
        self.triggers(pattern).any(|trigger| trigger.matches(event))
    }

    /// A pattern's trigger, then those that are bound to it.
    pub fn triggers(&self, pattern: PatternId) -> impl Iterator<Item = Trigger> {
        self.alternatives(self.tables.pattern(pattern).condition.trigger)
    }

    fn alternatives(&self, trigger: Trigger) -> impl Iterator<Item = Trigger> {
        let bound = match trigger {
            Trigger::Event(name) if name.kind() == EventKind::System => self.bindings.get(&name),
            _ => None,
        };
        std::iter::once(trigger).chain(bound.into_iter().flatten().copied())
    }

    pub(crate) fn failing_guard(
        &self,
        pattern: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<Guard> {
        self.tables.pattern(pattern).condition.guards.iter().copied().find(|guard| match *guard {
            Guard::Level { level, negated } => facts.levels().holds(level) == negated,
            Guard::Compare { quantity, comparison, value } => {
                !read(quantity, event, facts).is_some_and(|found| comparison.holds(found, value))
            }
        })
    }
}

pub(crate) fn read(quantity: Quantity, event: &Event, facts: &impl Facts) -> Option<f64> {
    match quantity {
        Quantity::Gauge(gauge) => Some(facts.gauge(gauge).into()),
        Quantity::Field(name) => event.field(name),
    }
}
