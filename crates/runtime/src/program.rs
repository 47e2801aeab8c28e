mod compile;
mod decide;
mod guards;
mod watches;

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kennel_ir::{
    Action, ArcId, Binding, EventName, FileId, Guard, NumberId, PatternId, Span, StateId,
    StateName, Tables, Tick, Trigger, Vocabulary,
};

use self::decide::Arcs;
pub(crate) use self::decide::Match;
pub use self::guards::Facts;
pub(crate) use self::guards::{Test, read_operand};
pub(crate) use self::watches::Watch;

/// Tables compiled for deciding which pattern an event fires.
///
/// Deciding changes nothing and draws nothing, so the engine, the debugger and exact odds all ask
/// the same question here and then do different things with the arcs.
///
/// Events that the same triggers match form a **class**, and each class has one bit of a word. So a
/// state says in one word what it listens to. Past 64, classes share bits, and patterns are searched.
#[derive(Clone, Debug, Default)]
pub struct Program {
    tables: Tables,
    vocabulary: Arc<Vocabulary>,
    /// By [`EventId`](kennel_ir::EventId): the bit of its class, or 0 if nothing waits for it.
    classes: Vec<u64>,
    /// The bits that stand for more than one class.
    shared_bits: u64,
    bindings: HashMap<Trigger, Vec<Bound>>,
    /// By [`Node`].
    entries: Vec<Entry>,
    /// By [`Node`]. It is kept apart, so that a usual step runs through less memory.
    details: Vec<Details>,
    node_of: HashMap<(FileId, StateId), Node>,
    /// For each node, one for each class that it listens to.
    shortcuts: Vec<Shortcut>,
    /// By [`PatternId`].
    patterns: Vec<CompiledPattern>,
    /// The patterns of each crowded state, by its first pattern and their trigger.
    by_trigger: HashMap<(u32, Trigger), Vec<PatternId>>,
    /// By [`ArcId`].
    arcs: Vec<(Option<Action>, Node)>,
    /// The guards of conditions and of arcs, which hold ranges of them.
    tests: Vec<Test>,
    /// By [`ArcId`], as far as the last arc that has guards.
    arc_tests: Vec<Range<u32>>,
    /// The counters that some guard reads.
    pub(crate) read_counters: Vec<NumberId>,
    /// In the order of their patterns.
    pub(crate) all_watches: Vec<Watch>,
    /// Whether there is a watch, a formula, or an arc that is not plain.
    has_extras: bool,
    pub(crate) has_ranges: bool,
    has_shared: bool,
}

/// A state with more patterns than this has them indexed by trigger, rather than searched from the top.
const CROWDED: usize = 32;

/// One state of one file. A `goto` to an undefined state has one too, with no patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

/// What a step needs of a node.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    id: StateId,
    first_shortcut: u32,
    /// The classes that can fire one of its patterns.
    pub(crate) listens: u64,
    /// Its own `timeout`, or that of `State *`, or else 0. Of a range, the shortest.
    pub(crate) timeout: Tick,
    pub(crate) waits_for_done: bool,
    pub(crate) waits_for_timeover: bool,
    pub(crate) has_watches: bool,
    /// Whether it is `State *` itself, which no run is ever in.
    is_shared: bool,
}

#[derive(Clone, Debug)]
struct Details {
    patterns: Range<u32>,
    /// The patterns of its file's `State *`.
    shared: Range<u32>,
    longest_timeout: Option<(Tick, Span)>,
}

#[derive(Clone, Debug)]
struct CompiledPattern {
    trigger: Trigger,
    /// The classes that it can match, which is none if its weights are all zero.
    listens: u64,
    tests: Range<u32>,
    arcs: Arcs,
    has_guarded_arcs: bool,
    is_bound: bool,
    /// Whether it has more triggers, after `or`.
    has_others: bool,
}

/// A binding, with its guards compiled.
#[derive(Clone, Debug)]
struct Bound {
    binding: Binding,
    tests: Vec<Test>,
}

/// The first pattern that can match one class in one state.
#[derive(Clone, Copy, Debug)]
struct Shortcut {
    pattern: PatternId,
    /// Its arcs if it is certain to fire, as most patterns are, and else none.
    certain_arcs: Arcs,
}

impl Node {
    /// For indexing a side table of [`Program::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Program {
    /// The pet's words, with every event that these files wait for.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.vocabulary
    }

    /// The files as they are written.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Every node of every file.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + use<> {
        (0..self.entries.len() as u32).map(Node)
    }

    /// The node of a state that is defined, or that an arc goes to.
    pub fn node(&self, file: FileId, state: StateId) -> Option<Node> {
        self.node_of.get(&(file, state)).copied().filter(|&node| !self.entry(node).is_shared)
    }

    /// The same, by what people call the state.
    pub fn node_named(&self, file: FileId, state: StateName) -> Option<Node> {
        self.node(file, self.tables.file(file).id_of(state)?)
    }

    /// The node that a file starts in.
    pub fn start(&self, file: FileId) -> Node {
        self.node_of[&(file, self.tables.file(file).start())]
    }

    #[inline]
    pub(crate) fn entry(&self, node: Node) -> &Entry {
        &self.entries[node.index()]
    }

    /// A node's number in its file.
    #[inline]
    pub fn state(&self, node: Node) -> StateId {
        self.entry(node).id
    }

    /// A node's own `timeout`, or else that of `State *`. Of a range, the shortest.
    pub fn timeout(&self, node: Node) -> Option<Tick> {
        Some(self.entry(node).timeout).filter(|&timeout| timeout != Tick::ZERO)
    }

    /// The shortest and the longest `timeout` of a node, and where they are written, if it has a range.
    pub fn timeout_range(&self, node: Node) -> Option<(Tick, Tick, Span)> {
        let (longest, span) = self.details[node.index()].longest_timeout?;
        Some((self.timeout(node)?, longest, span))
    }

    /// Whether one roll among all its arcs, an action and a state are all there is to any pattern.
    pub(crate) fn has_only_plain_arcs(&self) -> bool {
        !self.has_extras && !self.has_ranges && self.arc_tests.is_empty()
    }

    /// Whether an arc sets a value, plays a sequence or continues, a comparison is a trigger, or a
    /// guard is a formula.
    pub fn has_extras(&self) -> bool {
        self.has_extras
    }

    /// A node's patterns from the top, and then those of `State *`.
    pub fn patterns(&self, node: Node) -> impl Iterator<Item = PatternId> + use<> {
        let Details { patterns, shared, .. } = self.details[node.index()].clone();
        patterns.chain(shared).map(PatternId)
    }

    /// Whether a pattern is one of a node's own, rather than of `State *`.
    pub fn owns(&self, node: Node, pattern: PatternId) -> bool {
        self.details[node.index()].patterns.contains(&pattern.0)
    }

    /// Where an arc goes when it is taken in `node`.
    #[inline]
    pub fn target_from(&self, node: Node, arc: ArcId) -> Node {
        let target = self.target(arc);
        if self.has_shared && self.entry(target).is_shared { node } else { target }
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
        self.patterns[pattern.index()].listens != 0
    }

    /// A pattern's triggers, then those that are bound to them.
    pub fn triggers(&self, pattern: PatternId) -> impl Iterator<Item = Trigger> {
        let bound = self.bound_to(pattern).map(|bound| bound.binding.to.trigger);
        self.own_triggers(pattern).chain(bound)
    }

    fn own_triggers(&self, pattern: PatternId) -> impl Iterator<Item = Trigger> {
        let CompiledPattern { trigger, has_others, .. } = self.patterns[pattern.index()];
        let others =
            if has_others { &self.tables.pattern(pattern).condition.others[..] } else { &[] };
        std::iter::once(trigger).chain(others.iter().copied())
    }

    /// The `system(N)` that a node waits for, and that no binding gives a meaning.
    pub fn unbound(&self, node: Node) -> impl Iterator<Item = EventName> {
        let live = self.patterns(node).filter(|&pattern| self.is_live(pattern));
        let unbound = live.filter(|&pattern| self.is_undeciphered(pattern));
        unbound.filter_map(|pattern| self.patterns[pattern.index()].trigger.system())
    }

    /// Whether a pattern waits for nothing but `system(N)`.
    pub(crate) fn is_undeciphered(&self, pattern: PatternId) -> bool {
        let is_undeciphered = |name| self.vocabulary.is_undeciphered(name);
        self.triggers(pattern).all(|trigger| trigger.system().is_some_and(is_undeciphered))
    }

    fn bound_to(&self, pattern: PatternId) -> impl Iterator<Item = &Bound> {
        let triggers =
            self.own_triggers(pattern).filter(move |_| self.patterns[pattern.index()].is_bound);
        triggers.filter_map(|trigger| self.bindings.get(&trigger)).flatten()
    }

    /// The expressions of a pattern and of its arcs, then those of all that is bound to its trigger.
    pub fn guards(&self, pattern: PatternId) -> impl Iterator<Item = Guard> {
        let bound = self.bound_to(pattern).flat_map(|bound| bound.binding.to.tests());
        self.tables.pattern(pattern).all_guards().map(|(guard, _)| guard).chain(bound)
    }

    /// Every guard of the files and of the bindings, repeats included.
    pub fn all_guards(&self) -> impl Iterator<Item = Guard> {
        let bound = self.bindings.values().flatten().flat_map(|bound| bound.binding.to.tests());
        let files = self.tables.files().filter(|_| self.has_extras || !self.tests.is_empty());
        files.flat_map(|(_, table)| table.guards()).chain(bound)
    }

    /// The events that can set or clear a level which some guard asks about, in the vocabulary's order.
    pub fn guarded_events(&self) -> impl Iterator<Item = EventName> {
        let levels = self.all_guards().flat_map(Guard::levels);
        let asked = HashSet::from_iter(levels.filter_map(|level| self.vocabulary.level_of(level)));
        let groups = self.vocabulary.level_ids().filter(move |group| asked.contains(group));
        groups.flat_map(|level| self.vocabulary.members(level)).map(|member| member.event())
    }

    /// Whether a pattern or any of its arcs has a guard.
    pub(crate) fn is_guarded(&self, pattern: PatternId) -> bool {
        !self.patterns[pattern.index()].tests.is_empty() || self.has_guarded_arcs(pattern)
    }

    /// Whether any of a pattern's arcs has a guard.
    pub fn has_guarded_arcs(&self, pattern: PatternId) -> bool {
        self.patterns[pattern.index()].has_guarded_arcs
    }
}
