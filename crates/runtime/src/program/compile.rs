//! Building a [`Program`] from tables.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{
    Binding, EventKind, EventKinds, FileId, OwnWords, PatternId, State, StateId, StateName, Tables,
    Weight,
};

use super::{Bound, CROWDED, Compiled, Extras, Node, Program, Shortcut};

/// One state's own patterns, compiled.
struct Own {
    patterns: Range<u32>,
    listens: EventKinds,
    /// One for each kind that it listens to.
    shortcuts: Vec<Shortcut>,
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
}
