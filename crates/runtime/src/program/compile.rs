//! Building a [`Program`] from tables.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use kennel_ir::{
    Binding, EventName, FileId, Guard, Pattern, PatternId, State, StateId, StateName, Table,
    Tables, Tick, Trigger, Vocabulary, Weight,
};
use smallvec::SmallVec;

use super::guards::Test;
use super::{Arcs, Bound, CROWDED, CompiledPattern, Details, Entry, Node, Program, Shortcut};

/// A program in the making.
struct Compiler {
    program: Program,
    /// The classes that each trigger can match.
    classes_of: HashMap<Trigger, u64>,
    /// The bits of the comparisons that are triggers.
    comparison_bits: u64,
    arc_count: u32,
}

/// One state's own patterns, compiled.
#[derive(Default)]
struct Patterns {
    range: Range<u32>,
    listens: u64,
    waits_for_done: bool,
    waits_for_timeover: bool,
    has_watches: bool,
    /// One for each class that it listens to.
    shortcuts: Vec<Shortcut>,
}

/// A file's `State *`, if it has one.
type Shared<'a> = Option<(&'a State, &'a Patterns)>;

impl Program {
    /// Compiles `tables`, in time linear in their size.
    pub(crate) fn new(tables: Tables, bindings: &[Binding], vocabulary: &Vocabulary) -> Self {
        let _span = tracing::debug_span!("compile", files = tables.files().len()).entered();
        let bindings = Vec::from_iter(bindings.iter().flat_map(Binding::split));
        let written = tables.files().flat_map(|(_, table)| table.triggers());
        let triggers = written.chain(bindings.iter().map(|binding| binding.to.trigger));
        let mut compiler = Compiler::new(&triggers.collect(), vocabulary);
        bindings.iter().for_each(|binding| compiler.add_binding(binding));
        tables.files().for_each(|(file, table)| compiler.add_file(file, table));
        let mut program = Self { tables, ..compiler.program };
        if compiler.comparison_bits != 0 {
            (program.all_watches, program.has_extras) = (program.find_watches(), true);
        }
        let has_formula = program.all_guards().any(|guard| guard.formula().is_some());
        program.has_extras |= has_formula;
        let names = program.all_guards().flat_map(Guard::compared);
        let read = HashSet::from_iter(names.filter_map(|name| program.vocabulary.number_id(name)));
        let counters = program.vocabulary.counters().map(|(id, _)| id);
        program.read_counters = counters.filter(|id| read.contains(id)).collect();
        program
    }
}

impl Compiler {
    /// Sorts the events into classes, by which of `triggers` match them.
    fn new(
        triggers: &IndexSet<Trigger, foldhash::fast::RandomState>,
        vocabulary: &Vocabulary,
    ) -> Self {
        let counted = vocabulary.counters().flat_map(|(_, counter)| counter.counted());
        let read = vocabulary.values().iter().filter_map(|value| Some(value.from?.0));
        let vocabulary = vocabulary.using(triggers.iter().chain(counted).copied().chain(read));
        let (mut classes, mut shared_bits) = (vec![0; vocabulary.event_count()], 0);
        let mut known = IndexSet::<SmallVec<[Trigger; 2]>>::new();
        let mut classes_of = HashMap::<Trigger, u64>::default();
        for id in vocabulary.event_ids() {
            let matching = vocabulary[id].triggers().filter(|trigger| triggers.contains(trigger));
            let matching = SmallVec::from_iter(matching);
            if !matching.is_empty() {
                let (class, _) = known.insert_full(matching);
                let bit = 1 << (class % u64::BITS as usize);
                classes[id.index()] = bit;
                shared_bits |= if class < u64::BITS as usize { 0 } else { bit };
                for &trigger in &known[class] {
                    *classes_of.entry(trigger).or_default() |= bit;
                }
            }
        }
        let program =
            Program { vocabulary: vocabulary.into(), classes, shared_bits, ..Program::default() };
        let comparisons = classes_of.iter().filter(|(trigger, _)| trigger.is_comparison());
        let comparison_bits = comparisons.fold(0, |all, (_, bits)| all | bits);
        Self { program, classes_of, comparison_bits, arc_count: 0 }
    }

    fn add_file(&mut self, file: FileId, table: &Table) {
        let compiled = Vec::from_iter(table.states.iter().map(|state| self.add_patterns(state)));
        let states = || table.states.iter().zip(&compiled);
        let shared = states().find(|(state, _)| state.name == StateName::Any);
        self.program.has_shared |= shared.is_some();
        for (state, own) in states() {
            self.add_node(file, state, own, shared.filter(|(shared, _)| shared.id != state.id));
        }
        self.node_or_empty(file, table.start(), shared);
        for arc in table.arcs() {
            let target = self.node_or_empty(file, arc.target, shared);
            self.program.arcs.push((arc.action, target));
            self.program.has_extras |= !arc.is_plain();
        }
    }

    fn add_binding(&mut self, binding: &Binding) {
        let tests =
            binding.to.guards.iter().map(|&guard| Test::new(guard, &self.program.vocabulary));
        let bound = Bound { binding: binding.clone(), tests: tests.collect() };
        self.program.bindings.entry(binding.condition.into()).or_default().push(bound);
    }

    fn add_tests(&mut self, guards: &[Guard]) -> Range<u32> {
        let Program { tests, vocabulary, .. } = &mut self.program;
        let first = tests.len() as u32;
        tests.extend(guards.iter().map(|&guard| Test::new(guard, vocabulary)));
        first..tests.len() as u32
    }

    fn add_pattern(&mut self, written: &Pattern) -> PatternId {
        let (id, trigger) =
            (PatternId(self.program.patterns.len() as u32), written.condition.trigger);
        let (tests, has_guarded_arcs) =
            (self.add_tests(&written.condition.guards), written.has_guarded_arcs());
        if has_guarded_arcs {
            self.program.arc_tests.resize(self.arc_count as usize, 0..0);
            for arc in &written.arcs {
                let tests = self.add_tests(&arc.guards);
                self.program.arc_tests.push(tests);
            }
        }
        let arcs = Arcs { first: self.arc_count, count: written.arcs.len() as u32 };
        self.arc_count += arcs.count;
        let is_bound =
            written.condition.triggers().any(|own| self.program.bindings.contains_key(&own));
        self.program.patterns.push(CompiledPattern {
            trigger,
            listens: 0,
            tests,
            arcs,
            has_guarded_arcs,
            is_bound,
            has_others: !written.condition.others.is_empty(),
        });
        id
    }

    fn add_patterns(&mut self, state: &State) -> Patterns {
        let first_pattern = self.program.patterns.len() as u32;
        let (mut own, mut shortcuts) = (Patterns::default(), [None; u64::BITS as usize]);
        for written in &state.patterns {
            let pattern = self.add_pattern(written);
            let arcs = self.program.patterns[pattern.index()].arcs;
            if written.total() == Weight::ZERO {
                continue;
            }
            let is_plain =
                written.condition.guards.is_empty() && !self.program.has_guarded_arcs(pattern);
            let bound =
                written.condition.triggers().filter_map(|own| self.program.bindings.get(&own));
            let bound = bound.flatten().map(|bound| bound.binding.to.trigger);
            for trigger in SmallVec::<[_; 2]>::from_iter(written.condition.triggers().chain(bound))
            {
                let classes = self.classes_of.get(&trigger).copied().unwrap_or(0);
                for bit in bits(classes) {
                    let is_certain = is_plain
                        && trigger == written.condition.trigger
                        && self.program.shared_bits >> bit & 1 == 0;
                    let certain_arcs = if is_certain { arcs } else { Arcs { count: 0, ..arcs } };
                    shortcuts[bit as usize].get_or_insert(Shortcut { pattern, certain_arcs });
                }
                if state.patterns.len() > CROWDED {
                    let key = (first_pattern, trigger);
                    self.program.by_trigger.entry(key).or_default().push(pattern);
                }
                self.program.patterns[pattern.index()].listens |= classes;
                own.listens |= classes;
                own.has_watches |= classes & self.comparison_bits != 0 && trigger.is_comparison();
                own.waits_for_done |= trigger.base() == EventName::DONE.into();
                own.waits_for_timeover |= trigger.base() == EventName::TIMEOVER.into();
            }
        }
        own.shortcuts = bits(own.listens).filter_map(|bit| shortcuts[bit as usize]).collect();
        Patterns { range: first_pattern..self.program.patterns.len() as u32, ..own }
    }

    fn add_node(&mut self, file: FileId, state: &State, own: &Patterns, shared: Shared<'_>) {
        let timed = shared.filter(|_| state.timeout.is_none()).map_or(state, |(shared, _)| shared);
        let none = Patterns::default();
        let (shared, program) = (shared.map_or(&none, |(_, patterns)| patterns), &mut self.program);
        let listens = own.listens | shared.listens;
        program.node_of.insert((file, state.id), Node(program.entries.len() as u32));
        program.entries.push(Entry {
            id: state.id,
            first_shortcut: program.shortcuts.len() as u32,
            listens,
            timeout: timed.timeout.map_or(Tick::ZERO, |timeout| timeout.max(Tick(1))),
            waits_for_done: own.waits_for_done || shared.waits_for_done,
            waits_for_timeover: own.waits_for_timeover || shared.waits_for_timeover,
            has_watches: own.has_watches || shared.has_watches,
            is_shared: state.name == StateName::Any,
        });
        let (patterns, longest_timeout) = (own.range.clone(), timed.longest_timeout);
        program.details.push(Details { patterns, shared: shared.range.clone(), longest_timeout });
        program.has_ranges |= longest_timeout.is_some();
        program.shortcuts.extend(bits(listens).map(|bit| {
            let first = if own.listens >> bit & 1 == 1 { own } else { shared };
            first.shortcuts[(first.listens & ((1 << bit) - 1)).count_ones() as usize]
        }));
    }

    fn node_or_empty(&mut self, file: FileId, id: StateId, shared: Shared<'_>) -> Node {
        self.program.node_of.get(&(file, id)).copied().unwrap_or_else(|| {
            self.add_node(file, &State::new(id, Default::default()), &Patterns::default(), shared);
            Node(self.program.entries.len() as u32 - 1)
        })
    }
}

/// The places of the bits that are set, from the lowest.
fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
