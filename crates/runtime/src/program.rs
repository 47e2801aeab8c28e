mod compile;
mod decide;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{
    Action, ArcId, Binding, EventKind, EventKinds, EventName, FileId, Guard, OwnWords, PatternId,
    Span, StateId, StateName, Tables, Tick, Trigger,
};

pub use self::decide::Facts;

/// Tables compiled for deciding which pattern an event fires.
///
/// Deciding changes nothing and draws nothing, so the engine, the debugger and exact odds all ask
/// the same question here and then do different things with the arcs.
#[derive(Clone, Debug)]
pub struct Program {
    tables: Tables,
    bindings: HashMap<EventName, Vec<Bound>>,
    nodes: Vec<Compiled>,
    node_of: HashMap<(FileId, StateId), Node>,
    /// For each node, one for each kind of event that it listens to.
    shortcuts: Vec<Shortcut>,
    /// By [`PatternId`]: the kinds that it can match, which is none if its weights are all zero.
    pattern_kinds: Vec<EventKinds>,
    /// The patterns of each crowded state, by its first pattern and the name that they wait for. Those that wait for whole
    /// kinds are under the empty name.
    by_name: HashMap<(u32, &'static str), Vec<PatternId>>,
    /// By [`ArcId`].
    arcs: Vec<(Option<Action>, Node)>,
    words: Arc<OwnWords>,
    /// By [`Node`]: what few files have is kept apart, so that the others run through no more memory.
    extras: Vec<Extras>,
    /// By [`PatternId`], as far as the last pattern that has guarded arcs.
    has_guarded_arcs: Vec<bool>,
    has_ranges: bool,
    has_shared: bool,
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

#[derive(Clone, Debug, Default)]
struct Extras {
    /// The patterns of its file's `State *`.
    shared: Range<u32>,
    /// Whether it is `State *` itself, which no run is ever in.
    is_shared: bool,
    longest_timeout: Option<(Tick, Span)>,
}

/// A binding, taken apart.
#[derive(Clone, Debug)]
struct Bound {
    whole: Binding,
    trigger: Trigger,
    guards: Vec<Guard>,
}

/// The first pattern that can match one kind of event in one state.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    pattern: PatternId,
    /// Whether it has no guard and takes every event of the kind, as most patterns do.
    is_certain: bool,
}

impl Node {
    /// For indexing a side table of [`Program::nodes`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Program {
    /// What the files' pack declares.
    #[inline]
    pub fn words(&self) -> &Arc<OwnWords> {
        &self.words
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
        let node = self.node_of.get(&(file, state)).copied();
        node.filter(|node| !self.extras[node.index()].is_shared)
    }

    /// The same, by what people call the state.
    pub fn node_named(&self, file: FileId, state: StateName) -> Option<Node> {
        self.node(file, self.tables.file(file).id_of(state)?)
    }

    /// The node that a file starts in.
    pub fn start(&self, file: FileId) -> Node {
        self.node_of[&(file, self.tables.file(file).start())]
    }

    /// A node's number in its file.
    #[inline]
    pub fn state(&self, node: Node) -> StateId {
        self.nodes[node.index()].id
    }

    /// The shortest and the longest `timeout` of a node, and where they are written, if it has a range.
    pub fn timeout_range(&self, node: Node) -> Option<(Tick, Tick, Span)> {
        let (longest, span) = self.extras[node.index()].longest_timeout?;
        Some((self.timeout(node)?, longest, span))
    }

    #[inline]
    pub(crate) fn has_ranges(&self) -> bool {
        self.has_ranges
    }

    /// A node's own `timeout`, or else that of `State *`. Of a range, the shortest.
    #[inline]
    pub fn timeout(&self, node: Node) -> Option<Tick> {
        self.nodes[node.index()].timeout
    }

    /// The kinds of event that can fire one of a node's patterns.
    #[inline]
    pub(crate) fn listens(&self, node: Node) -> EventKinds {
        self.nodes[node.index()].listens
    }

    /// A node's patterns from the top, and then those of `State *`.
    pub fn patterns(&self, node: Node) -> impl Iterator<Item = PatternId> + use<> {
        let shared = self.extras[node.index()].shared.clone();
        self.nodes[node.index()].patterns.clone().chain(shared).map(PatternId)
    }

    /// Whether a pattern is one of a node's own, rather than of `State *`.
    #[inline]
    pub fn owns(&self, node: Node, pattern: PatternId) -> bool {
        self.nodes[node.index()].patterns.contains(&pattern.0)
    }

    /// Where an arc goes when it is taken in `node`.
    #[inline]
    pub fn target_from(&self, node: Node, arc: ArcId) -> Node {
        let target = self.target(arc);
        if self.has_shared && self.extras[target.index()].is_shared { node } else { target }
    }

    /// Where an arc goes, unless it is a `stay` of `State *`: see [`target_from`](Self::target_from).
    #[inline]
    pub fn target(&self, arc: ArcId) -> Node {
        self.arcs[arc.index()].1
    }

    /// What an arc plays.
    #[inline]
    pub fn action(&self, arc: ArcId) -> Option<Action> {
        self.arcs[arc.index()].0
    }

    /// Whether a pattern has an arc that can be drawn.
    pub(crate) fn is_live(&self, pattern: PatternId) -> bool {
        self.pattern_kinds[pattern.index()] != EventKinds::NONE
    }

    /// A pattern's trigger, then those that are bound to it.
    pub fn triggers(&self, pattern: PatternId) -> impl Iterator<Item = Trigger> {
        self.alternatives(self.tables.pattern(pattern).condition.trigger)
    }

    /// The `system(N)` that a node waits for, and that no binding gives a meaning.
    pub fn unbound(&self, node: Node) -> impl Iterator<Item = EventName> {
        let system = |trigger| match trigger {
            Trigger::Event(name) if name.kind() == EventKind::System => Some(name),
            _ => None,
        };
        let only_system = EventKinds::of(&[EventKind::System]);
        let unbound =
            self.patterns(node).filter(move |it| self.pattern_kinds[it.index()] == only_system);
        unbound.filter_map(move |pattern| system(self.tables.pattern(pattern).condition.trigger))
    }

    fn alternatives(&self, trigger: Trigger) -> impl Iterator<Item = Trigger> {
        std::iter::once(trigger).chain(self.bound_to(trigger).iter().map(|bound| bound.trigger))
    }

    fn bound_to(&self, trigger: Trigger) -> &[Bound] {
        match trigger {
            Trigger::Event(name) if name.kind() == EventKind::System => {
                self.bindings.get(&name).map_or(&[], Vec::as_slice)
            }
            _ => &[],
        }
    }

    /// The guards of a pattern and of its arcs, then those of all that is bound to its trigger.
    pub fn guards(&self, pattern: PatternId) -> impl Iterator<Item = Guard> {
        let pattern = self.tables.pattern(pattern);
        let bound = self.bound_to(pattern.condition.trigger).iter().flat_map(|bound| &bound.guards);
        pattern.all_guards().map(|(guard, _)| guard).chain(bound.copied())
    }

    /// The level of every guard that asks about one, in the files or the bindings, repeats included.
    #[doc(hidden)]
    pub fn guarded_levels(&self) -> impl Iterator<Item = kennel_ir::Level> {
        let bound = self.bindings.values().flatten().flat_map(|bound| &bound.guards);
        let bound = bound.filter_map(|guard| match *guard {
            Guard::Level { level, .. } => Some(level),
            Guard::Compare { .. } => None,
        });
        self.tables.files().flat_map(|(_, table)| table.guarded_levels()).chain(bound)
    }

    /// Whether any of a pattern's arcs has a guard.
    #[inline]
    pub fn has_guarded_arcs(&self, pattern: PatternId) -> bool {
        self.has_guarded_arcs.get(pattern.index()) == Some(&true)
    }
}
