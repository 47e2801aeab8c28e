use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{
    Action, ArcId, Binding, Event, EventKind, EventKinds, EventName, FileId, Gauge, Guard, Levels,
    OwnWords, PatternId, Quantity, Span, State, StateId, StateName, Tables, Tick, Trigger, Weight,
};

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

/// One state's own patterns, compiled.
struct Own {
    patterns: Range<u32>,
    listens: EventKinds,
    /// One for each kind that it listens to.
    shortcuts: Vec<Shortcut>,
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

/// What guards read, besides the event's own fields.
pub trait Facts {
    /// What the sensors have last reported.
    fn levels(&self) -> Levels;
    /// An emotion, an instinct or the battery, from 0 to 100.
    fn gauge(&self, gauge: Gauge) -> u8;

    /// Whether a binding is switched off. See [`Engine::rule_out`](crate::Engine::rule_out).
    #[doc(hidden)]
    fn is_ruled_out(&self, _binding: Binding) -> bool {
        false
    }

    /// The value in one slot of a pack's [`OwnWords`].
    fn own(&self, _slot: usize) -> u64 {
        0
    }
}

impl Facts for (Levels, kennel_ir::Gauges<u8>, &[u64]) {
    fn levels(&self) -> Levels {
        self.0
    }

    fn gauge(&self, gauge: Gauge) -> u8 {
        self.1[gauge]
    }

    fn own(&self, slot: usize) -> u64 {
        self.2[slot]
    }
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
        Self::with_words(tables, bindings, Arc::default())
    }

    /// As [`new`](Self::new), for files whose guards may use the words of a pack.
    pub fn with_words(tables: Tables, bindings: &[Binding], words: Arc<OwnWords>) -> Self {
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
            words,
            extras: Vec::new(),
            has_guarded_arcs: Vec::new(),
            has_ranges: false,
            has_shared: false,
        };
        for &whole in bindings {
            let (trigger, guards) = whole.to.parts();
            let bound = Bound { whole, trigger, guards };
            program.bindings.entry(whole.condition).or_default().push(bound);
        }
        for (file, table) in tables.files() {
            let owns = Vec::from_iter(table.states.iter().map(|it| program.add_patterns(it)));
            let states = || table.states.iter().zip(&owns);
            let shared = states().find(|(state, _)| state.name == StateName::Any);
            program.has_shared |= shared.is_some();
            for (state, own) in states() {
                program.add_node(file, state, own, shared.filter(|(it, _)| it.id != state.id));
            }
            program.node_or_empty(file, table.start(), shared);
            for arc in table.arcs() {
                let target = program.node_or_empty(file, arc.target, shared);
                program.arcs.push((arc.action, target));
            }
        }
        Self { tables, ..program }
    }

    fn add_patterns(&mut self, state: &State) -> Own {
        let first_pattern = self.pattern_kinds.len() as u32;
        let mut shortcuts = [None; EventKind::ALL.len()];
        let mut listens = EventKinds::NONE;
        for (pattern, written) in (first_pattern..).map(PatternId).zip(&state.patterns) {
            let (condition, mut kinds) = (&written.condition, EventKinds::NONE);
            let is_live = written.total() != Weight::ZERO;
            let is_plain = condition.guards.is_empty() && written.arc_guards.is_empty();
            for trigger in self.alternatives(condition.trigger).filter(|_| is_live) {
                let is_certain =
                    trigger == condition.trigger && trigger.takes_whole_kinds() && is_plain;
                for kind in trigger.kinds().iter() {
                    shortcuts[kind as usize].get_or_insert(Shortcut { pattern, is_certain });
                }
                kinds = kinds | trigger.kinds();
            }
            if state.patterns.len() > CROWDED && is_live {
                for trigger in Vec::from_iter(self.alternatives(condition.trigger)) {
                    let name = if trigger.takes_whole_kinds() { "" } else { trigger.name() };
                    self.by_name.entry((first_pattern, name)).or_default().push(pattern);
                }
            }
            if !written.arc_guards.is_empty() {
                self.has_guarded_arcs.resize(pattern.index(), false);
                self.has_guarded_arcs.push(true);
            }
            self.pattern_kinds.push(kinds);
            listens = listens | kinds;
        }
        let shortcuts = listens.iter().filter_map(|kind| shortcuts[kind as usize]).collect();
        Own { patterns: first_pattern..self.pattern_kinds.len() as u32, listens, shortcuts }
    }

    fn add_node(&mut self, file: FileId, state: &State, own: &Own, shared: Option<(&State, &Own)>) {
        let timed = shared.filter(|_| state.timeout.is_none()).map_or(state, |(shared, _)| shared);
        let shared = shared.map(|(_, patterns)| patterns);
        let listens = own.listens | shared.map_or(EventKinds::NONE, |it| it.listens);
        self.node_of.insert((file, state.id), Node(self.nodes.len() as u32));
        self.nodes.push(Compiled {
            id: state.id,
            first_shortcut: self.shortcuts.len() as u32,
            listens,
            timeout: timed.timeout,
            patterns: own.patterns.clone(),
        });
        self.extras.push(Extras {
            shared: shared.map(|it| it.patterns.clone()).unwrap_or_default(),
            is_shared: state.name == StateName::Any,
            longest_timeout: timed.longest_timeout,
        });
        self.has_ranges |= timed.longest_timeout.is_some();
        self.shortcuts.extend(listens.iter().filter_map(|kind| {
            let first = [own].into_iter().chain(shared).find(|it| it.listens.contains(kind))?;
            Some(first.shortcuts[first.listens.rank(kind)])
        }));
    }

    fn node_or_empty(&mut self, file: FileId, id: StateId, shared: Option<(&State, &Own)>) -> Node {
        self.node_of.get(&(file, id)).copied().unwrap_or_else(|| {
            let state = State::new(id, Default::default());
            let own = self.add_patterns(&state);
            self.add_node(file, &state, &own, shared);
            Node(self.nodes.len() as u32 - 1)
        })
    }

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

    /// The first pattern of `node` that `event` fires. Its [open](Self::is_open) arcs are the candidates.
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
                && (self.bindings.is_empty() || !self.is_ruled_out(pattern, event.name, facts))
                && self.failing_guard(pattern, event, facts).is_none()
        };
        let among = |patterns: &Range<u32>, first: u32| {
            if patterns.len() <= CROWDED {
                return (first..patterns.end).map(PatternId).find(fires);
            }
            let first_under =
                |name| self.by_name.get(&(patterns.start, name))?.iter().copied().find(fires);
            [event.name.name(), event.name.base(), ""].into_iter().filter_map(first_under).min()
        };
        let (own, shared) = (&self.nodes[node.index()].patterns, &self.extras[node.index()].shared);
        let fired = if own.contains(&first.0) { among(own, first.0) } else { None };
        fired.or_else(|| among(shared, shared.start))
    }

    /// The event that held levels offer in `node`: the first of its level triggers that holds.
    pub fn held_event(&self, node: Node, levels: Levels) -> Option<EventKind> {
        self.patterns(node)
            .find_map(|pattern| self.held_kind(pattern, &(levels, kennel_ir::Gauges::default())))
    }

    /// As [`held_event`](Self::held_event), with the pack's own levels.
    pub fn held(&self, node: Node, facts: &impl Facts) -> Option<EventName> {
        let own = |trigger| match trigger {
            Trigger::Event(name) if !name.has_argument() => {
                let (slot, place) = self.words.level_slot(name)?;
                (facts.own(slot) == place).then_some(name)
            }
            _ => None,
        };
        self.patterns(node).filter(|&pattern| self.is_live(pattern)).find_map(|pattern| {
            let built_in = self.held_kind(pattern, facts).map(EventName::of);
            let has_own = !self.words.groups().is_empty();
            built_in.or_else(|| has_own.then(|| self.triggers(pattern).find_map(own))?)
        })
    }

    fn held_kind(&self, pattern: PatternId, facts: &impl Facts) -> Option<EventKind> {
        let holding = self.pattern_kinds[pattern.index()].intersection(facts.levels().kinds());
        let fires =
            |event| self.waits_for(pattern, event) && !self.is_ruled_out(pattern, event, facts);
        holding.iter().find(|&kind| fires(EventName::of(kind)))
    }

    /// Whether a pattern has an arc that can be drawn.
    pub(crate) fn is_live(&self, pattern: PatternId) -> bool {
        self.pattern_kinds[pattern.index()] != EventKinds::NONE
    }

    /// Whether a pattern's trigger, or one that is bound to it, matches `event`.
    #[inline(always)]
    pub(crate) fn waits_for(&self, pattern: PatternId, event: EventName) -> bool {
        let own = self.tables.pattern(pattern).condition.trigger;
        own.matches(event) || self.bound_to(own).iter().any(|bound| bound.trigger.matches(event))
    }

    /// A pattern's trigger, then those that are bound to it.
    pub fn triggers(&self, pattern: PatternId) -> impl Iterator<Item = Trigger> {
        self.alternatives(self.tables.pattern(pattern).condition.trigger)
    }

    fn alternatives(&self, trigger: Trigger) -> impl Iterator<Item = Trigger> {
        std::iter::once(trigger).chain(self.bound_to(trigger).iter().map(|bound| bound.trigger))
    }

    /// The `system(N)` of a pattern that `event` has fired, if it took a binding to do so.
    #[inline]
    pub fn matched_condition(&self, pattern: PatternId, event: EventName) -> Option<EventName> {
        // Most runs bind nothing, and need not fetch the pattern.
        let has_bindings = !self.bindings.is_empty();
        has_bindings.then(|| self.tables.pattern(pattern).condition.trigger.bound_to(event))?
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

    /// Whether `event` matches a pattern only by bindings that are switched off.
    fn is_ruled_out(&self, pattern: PatternId, event: EventName, facts: &impl Facts) -> bool {
        let own = self.tables.pattern(pattern).condition.trigger;
        let mut matching = self.bound_to(own).iter().filter(|bound| bound.trigger.matches(event));
        !own.matches(event) && matching.all(|bound| facts.is_ruled_out(bound.whole))
    }

    /// Whether any of a pattern's arcs has a guard.
    #[inline]
    pub fn has_guarded_arcs(&self, pattern: PatternId) -> bool {
        self.has_guarded_arcs.get(pattern.index()) == Some(&true)
    }

    /// Whether the guards of one of a pattern's arcs, counted from 0, all hold.
    pub fn is_open(
        &self,
        pattern: PatternId,
        arc: usize,
        event: &Event,
        facts: &impl Facts,
    ) -> bool {
        let guards = self.tables.pattern(pattern).guards_of(arc);
        guards.iter().all(|&guard| self.holds(guard, event, facts))
    }

    /// The first guard of a pattern's condition that fails or, if no arc is open, of its first arc.
    pub(crate) fn failing_guard(
        &self,
        pattern: PatternId,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<Guard> {
        let pattern = self.tables.pattern(pattern);
        let failing =
            |guards: &[Guard]| guards.iter().copied().find(|&it| !self.holds(it, event, facts));
        // One binding whose guards hold is enough.
        let of_bindings = || {
            let applies =
                |it: &&Bound| it.trigger.matches(event.name) && !facts.is_ruled_out(it.whole);
            let bound = self.bound_to(pattern.condition.trigger).iter().filter(applies);
            let mut failures = bound.map(|it| failing(&it.guards));
            failures.next()?.filter(|_| failures.all(|failure| failure.is_some()))
        };
        failing(&pattern.condition.guards).or_else(of_bindings).or_else(|| {
            let arcs = pattern.arc_guards.iter().zip(&pattern.arcs);
            let mut failures =
                arcs.filter(|it| it.1.weight() != Weight::ZERO).map(|it| failing(it.0));
            failures.next()?.filter(|_| failures.all(|failure| failure.is_some()))
        })
    }

    /// Whether a guard holds.
    #[inline]
    pub fn holds(&self, guard: Guard, event: &Event, facts: &impl Facts) -> bool {
        match guard {
            Guard::Level { level, negated } => {
                let own = level.own_event().and_then(|event| self.words.level_slot(event));
                let holds = |(slot, place)| facts.own(slot) == place;
                own.map_or_else(|| facts.levels().holds(level), holds) != negated
            }
            Guard::Compare { quantity, comparison, value } => self
                .read(quantity, event, facts)
                .is_some_and(|found| comparison.holds(found, value)),
        }
    }

    /// A name that is no built-in gauge is the pack's own gauge or counter, or else a field.
    pub(crate) fn read(
        &self,
        quantity: Quantity,
        event: &Event,
        facts: &impl Facts,
    ) -> Option<f64> {
        match quantity {
            Quantity::Gauge(gauge) => Some(facts.gauge(gauge).into()),
            Quantity::Field(name) => match self.words.slot(name) {
                Some(slot) => Some(facts.own(slot) as f64),
                None => event.field(name),
            },
        }
    }
}
