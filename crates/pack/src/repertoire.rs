use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

use kennel_ir::{
    Action, ArcId, Catalog, EventName, FileId, Pattern, PatternId, Span, Standing, Symbol, Table,
    Tables, Trigger, Vocabulary, Weight,
};
use kennel_parser::Strictness;
use kennel_runtime::{Node, Setup};
use kennel_text::{Diagnostics, Source};
use xxhash_rust::xxh3::Xxh3Default;

/// The files that a dog runs at one time, compiled, with the text that they came from.
///
/// The numbers in a [`Step`](kennel_ir::Step) belong to one repertoire. An evolving dog changes to
/// another, which is why every step is handed over together with its own.
#[derive(Debug)]
pub struct Repertoire {
    pub(crate) personality: Option<Symbol>,
    pub(crate) setup: Arc<Setup>,
    /// By [`FileId`].
    pub(crate) sources: Vec<(Arc<Source>, Provenance)>,
    pub(crate) strictness: Strictness,
    /// Whether an event that an action raises can praise or scold.
    pub raised_events_teach: bool,
    pub(crate) warnings: Diagnostics,
    /// By [`ArcId`]. The tables have them too, but scattered over far more memory.
    lines: OnceLock<Box<[u32]>>,
    /// The unbound `system(N)` of each state that has any.
    pub unbound: foldhash::HashMap<Node, Arc<BTreeSet<EventName>>>,
}

/// Whose work a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provenance {
    Builtin,
    /// The user's copy of a built-in file, which differs only in what it has learned.
    TrainedCopy,
    Own,
}

impl Repertoire {
    pub(crate) fn new(
        personality: Option<Symbol>,
        setup: Setup,
        sources: Vec<(Arc<Source>, Provenance)>,
        strictness: Strictness,
        raised_events_teach: bool,
        warnings: Diagnostics,
    ) -> Self {
        let program = setup.program();
        let unbound =
            program.nodes().map(|node| (node, BTreeSet::from_iter(program.unbound(node))));
        let unbound = unbound.filter(|(_, names)| !names.is_empty());
        let unbound = unbound.map(|(node, names)| (node, names.into())).collect();
        let (setup, lines) = (setup.into(), OnceLock::new());
        Self {
            personality,
            setup,
            sources,
            strictness,
            raised_events_teach,
            warnings,
            lines,
            unbound,
        }
    }

    /// Whose files these are. A bare file is nobody's.
    #[inline]
    pub fn personality(&self) -> Option<Symbol> {
        self.personality
    }

    /// The files, parsed.
    #[inline]
    pub fn tables(&self) -> &Tables {
        self.setup.tables()
    }

    /// The files, compiled, with their priorities and modes.
    #[inline]
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// The pet's words, with every event that these files wait for.
    #[inline]
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        self.setup.vocabulary()
    }

    /// What a whole dog's actions do.
    #[inline]
    pub fn catalog(&self) -> Option<&Catalog> {
        self.setup.anatomy().map(|anatomy| &anatomy.catalog)
    }

    /// The line of its file on which an arc is written.
    #[inline]
    pub fn line_of(&self, arc: ArcId) -> u32 {
        let all = || self.tables().arcs().map(|arc| arc.span.line).collect();
        self.lines.get_or_init(all)[arc.index()]
    }

    /// Whether posture means anything to it. To a pet whose actions name none, it does not.
    pub fn has_postures(&self) -> bool {
        let Some(catalog) = self.catalog() else { return false };
        let mut specs =
            self.tables().arcs().flat_map(|arc| arc.actions()).map(|action| catalog.get(action));
        let is_aibo = !self.vocabulary().lists_all_fields;
        (is_aibo && self.setup.anatomy().is_some_and(|anatomy| anatomy.has_postures))
            || specs.any(|spec| spec.posture.or(spec.ends).is_some())
    }

    /// A file's text.
    pub fn source(&self, file: FileId) -> &Source {
        &self.sources[file.index()].0
    }

    /// Whether a file is one of the built-in pack's, rather than the user's.
    pub fn is_builtin(&self, file: FileId) -> bool {
        self.sources[file.index()].1 == Provenance::Builtin
    }

    /// Whether held levels apply to a file. They never do to a built-in one, or a trained copy of one.
    pub fn can_hold_levels(&self, file: FileId) -> bool {
        self.sources[file.index()].1 == Provenance::Own
    }

    /// What a user should know before running it: skipped lines, stand-in files, counters never fed.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Every trigger of the files, all that are bound to one, and the events that their pack declares,
    /// in alphabetical order.
    pub fn triggers(&self) -> Vec<Trigger> {
        let program = self.setup.program();
        let all = self.tables().patterns().flat_map(|pattern| program.triggers(pattern));
        let declared =
            self.vocabulary().events().iter().filter(|word| word.standing == Standing::Declared);
        let all =
            all.filter(|trigger| !trigger.is_comparison()).chain(declared.map(|word| word.name));
        let mut triggers = Vec::from_iter(all.collect::<foldhash::HashSet<_>>());
        triggers.sort_unstable_by_key(|trigger| trigger.name());
        triggers
    }

    /// `options` for logs, with the words of these files.
    pub fn reading(&self, mut options: kennel_eventlog::Options) -> kennel_eventlog::Options {
        let (vocabulary, lexicon) = (self.vocabulary(), &mut options.lexicon);
        (lexicon.vocabulary, lexicon.actions) = (vocabulary.clone(), self.actions());
        let compared = self.setup.program().all_guards().flat_map(|guard| guard.compared());
        let kept = vocabulary.values().iter().filter_map(|value| Some(value.from?.1));
        let is_hidden = |&name: &Symbol| match vocabulary.number_id(name) {
            Some(id) => vocabulary[id].hides_a_field(),
            None => !vocabulary.is_field(name) && kept.clone().all(|field| field != name),
        };
        let (gauges, fields): (Vec<_>, Vec<_>) = compared.partition(is_hidden);
        lexicon.guarded_fields = alphabetical(fields.into_iter().chain(kept).map(Symbol::name));
        lexicon.guarded_gauges = alphabetical(gauges.into_iter().map(Symbol::name));
        options
    }

    /// Every action of the files, in alphabetical order.
    pub fn actions(&self) -> Vec<Action> {
        actions_of(self.tables().files().map(|(_, table)| table))
    }

    /// A file's text with `weights`, which are those of all the files, as `[50%->61%]`. Each of the
    /// `words` that has other weights gets a pattern of its own, above the `if WORD(*)` that kept them.
    pub fn learned_text(
        &self,
        file: FileId,
        weights: &[Weight],
        words: &[(EventName, &[Weight])],
    ) -> Result<String, Diagnostics> {
        let weighed = |pattern: PatternId, weights: &[Weight]| {
            let mut written = self.tables().pattern(pattern).clone();
            for (arc, &weight) in
                written.arcs.iter_mut().zip(&weights[self.tables().arc_range(pattern)])
            {
                arc.learned = (weight != arc.instinct).then_some(weight);
            }
            written
        };
        let mut ids = self.tables().patterns_of(file);
        let dialect = kennel_parser::Dialect::new(self.strictness, self.vocabulary().clone());
        kennel_parser::format(self.source(file), &dialect, |table| {
            for state in &mut table.states {
                for id in ids.by_ref().take(std::mem::take(&mut state.patterns).len()) {
                    let general = weighed(id, weights);
                    for &(word, weights) in words {
                        let own = weighed(id, weights);
                        if general.condition.keeps_weights_for(word) && own != general {
                            add_for_word(own, word, &mut state.patterns);
                        }
                    }
                    state.patterns.push(general);
                }
            }
        })
    }

    /// Sixteen hexadecimal digits that change with what the files mean, and not with their layout.
    pub fn digest(&self) -> String {
        let mut hash = Xxh3Default::new();
        for (_, table) in self.tables().files() {
            let mut sorted = table.clone();
            sorted.sort_states();
            hash.update(format!("{}\n{}", table.name, kennel_parser::print(&sorted)).as_bytes());
        }
        format!("{:016x}", hash.digest())
    }
}

/// Adds a pattern that takes only `word`, unless one above already does.
fn add_for_word(mut pattern: Pattern, word: EventName, above: &mut Vec<Pattern>) {
    (pattern.condition.trigger, pattern.condition.others) = (word.into(), Box::default());
    pattern.span = Span::default();
    pattern.arcs.iter_mut().for_each(|arc| arc.span = Span::default());
    if above.iter().all(|other| other.condition != pattern.condition) {
        above.push(pattern);
    }
}

pub(crate) fn actions_of<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Vec<Action> {
    alphabetical(tables.into_iter().flat_map(Table::arcs).flat_map(|arc| arc.actions()))
}

/// Each name once. There are many repeats, so those go before the sorting.
pub(crate) fn alphabetical<T: Ord + Hash>(names: impl Iterator<Item = T>) -> Vec<T> {
    let mut names = Vec::from_iter(foldhash::HashSet::from_iter(names));
    names.sort_unstable();
    names
}
