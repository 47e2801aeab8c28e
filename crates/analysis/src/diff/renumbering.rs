//! Which states of one table have other numbers in another.
//!
//! States are paired by what they hold and where their arcs lead, from the surest pairs outward.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use kennel_ir::{Pattern, State, StateId, StateName, Symbol, Table};

use super::{Change, ChangeKind, ChangeSite, condition_key};

/// How many arcs ahead a state's outlook sees.
const DEPTH: usize = 6;

/// The old number and the new one of every state that is in both tables.
pub(super) struct Renumbering(HashMap<StateId, StateId>);

/// The states of one table, those that are only gone to included.
struct Side<'a> {
    ids: Vec<StateId>,
    states: Vec<Option<&'a State>>,
    places: HashMap<StateId, usize>,
    /// Equal for states that differ only in their targets and in what they have learned.
    contents: Vec<u64>,
    /// The same, with the states that lie ahead.
    outlooks: Vec<u64>,
    partners: Vec<Option<usize>>,
}

struct Matcher<'a> {
    old: Side<'a>,
    new: Side<'a>,
    pairs: Vec<(usize, usize)>,
}

/// What states must have in common to be paired.
type Key = fn(&Side, usize) -> u64;

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

fn contents(pattern: &Pattern) -> u64 {
    hash((
        condition_key(pattern),
        Vec::from_iter(pattern.arcs.iter().map(|arc| (arc.action, arc.instinct))),
    ))
}

impl<'a> Side<'a> {
    fn of(table: &'a Table) -> Self {
        let defined = HashMap::from_iter(table.states.iter().map(|state| (state.id, state)));
        let mut ids =
            Vec::from_iter(defined.keys().copied().chain(table.arcs().map(|arc| arc.target)));
        ids.sort_unstable();
        ids.dedup();
        let places = HashMap::from_iter(ids.iter().copied().zip(0..));
        let states = Vec::from_iter(ids.iter().map(|id| defined.get(id).copied()));
        let held = |it: &State| {
            (it.name.word(), it.timeout, Vec::from_iter(it.patterns.iter().map(contents)))
        };
        let contents = Vec::from_iter(states.iter().map(|state| hash(state.map(held))));
        let targets = Vec::from_iter(states.iter().map(|state| {
            let arcs = state.iter().flat_map(|it| &it.patterns).flat_map(|it| &it.arcs);
            Vec::from_iter(arcs.map(|arc| places[&arc.target]))
        }));
        let mut outlooks = contents.clone();
        for _ in 0..DEPTH {
            let ahead = |at: usize| {
                targets[at].iter().fold(outlooks[at], |sum, &to| hash((sum, outlooks[to])))
            };
            outlooks = (0..ids.len()).map(ahead).collect();
        }
        Self { partners: vec![None; ids.len()], ids, states, places, contents, outlooks }
    }

    fn patterns(&self, at: usize) -> &'a [Pattern] {
        self.states[at].map_or(&[], |state| &state.patterns)
    }

    fn word(&self, at: usize) -> Option<&'static str> {
        self.states[at]?.name.word()
    }

    /// The states that have no partner yet, by their keys, in the order of their numbers.
    fn singles(&self, key: Key) -> HashMap<u64, Vec<usize>> {
        let mut singles = HashMap::<_, Vec<_>>::default();
        for at in (0..self.ids.len()).filter(|&at| self.partners[at].is_none()) {
            singles.entry(key(self, at)).or_default().push(at);
        }
        singles
    }
}

impl Matcher<'_> {
    fn pair(&mut self, old: usize, new: usize) {
        let are_single = self.old.partners[old].is_none() && self.new.partners[new].is_none();
        if are_single && self.old.word(old) == self.new.word(new) {
            (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
            self.pairs.push((old, new));
        }
    }

    fn pair_and_spread(&mut self, pairs: Vec<(usize, usize)>) {
        pairs.into_iter().for_each(|(old, new)| self.pair(old, new));
        self.spread(0, false);
    }

    /// The single states with equal keys, where a key has no more than `most` on either side.
    fn alike(&self, most: usize, key: Key) -> Vec<(usize, usize)> {
        let (mut news, mut found) = (self.new.singles(key), Vec::new());
        for (key, olds) in self.old.singles(key) {
            let news = news.remove(&key).filter(|news| news.len().max(olds.len()) <= most);
            found.extend(olds.into_iter().zip(news.into_iter().flatten()));
        }
        found.sort_unstable();
        found
    }

    /// Pairs the targets of the same arcs, from pair number `from` on. They must hold the same or,
    /// if `may_differ`, at least share a condition.
    fn spread(&mut self, mut from: usize, may_differ: bool) {
        while let Some(&(old, new)) = self.pairs.get(from) {
            from += 1;
            let patterns = self.old.patterns(old).iter().rev();
            let by_condition = HashMap::from_iter(patterns.map(|it| (hash(condition_key(it)), it)));
            for pattern in self.new.patterns(new) {
                let Some(earlier) = by_condition.get(&hash(condition_key(pattern))) else {
                    continue;
                };
                let arcs = earlier.arcs.iter().zip(&pattern.arcs);
                for (before, after) in arcs.filter(|(a, b)| a.action == b.action) {
                    let (old, new) =
                        (self.old.places[&before.target], self.new.places[&after.target]);
                    let shares_a_condition = || {
                        let [old, new] = [self.old.patterns(old), self.new.patterns(new)]
                            .map(|it| it.iter().take(32));
                        old.into_iter().any(|a| new.clone().any(|b| a.condition == b.condition))
                    };
                    if self.old.contents[old] == self.new.contents[new]
                        || (may_differ && shares_a_condition())
                    {
                        self.pair(old, new);
                    }
                }
            }
        }
    }
}

impl Renumbering {
    /// `None` if every state seems to have kept its number.
    pub(super) fn between(old: &Table, new: &Table) -> Option<Self> {
        let mut it = Matcher { old: Side::of(old), new: Side::of(new), pairs: Vec::new() };
        let starts = it.old.places.get(&old.start()).zip(it.new.places.get(&new.start()));
        let mut sure = Vec::from_iter(starts.map(|(&old, &new)| (old, new)));
        let named = it.alike(1, |side, at| hash(side.word(at)));
        sure.extend(named.into_iter().filter(|&(old, _)| it.old.word(old).is_some()));
        sure.extend(it.alike(1, |side, at| side.outlooks[at]));
        it.pair_and_spread(sure);
        it.pair_and_spread(it.alike(1, |side, at| side.contents[at]));
        it.spread(0, true);
        // What is left is not reached from any pair. A state that can keep its number does.
        let keys: [Key; 4] = [
            |side, at| hash((side.ids[at], side.outlooks[at])),
            |side, at| side.outlooks[at],
            |side, at| side.contents[at],
            |side, at| side.ids[at].0.into(),
        ];
        let is_shifted = it.pairs.iter().any(|&(old, new)| it.old.ids[old] != it.new.ids[new]);
        for &key in &keys[usize::from(is_shifted)..] {
            for (old, new) in it.alike(usize::MAX, key) {
                let known = it.pairs.len();
                it.pair(old, new);
                it.spread(known, false);
            }
        }
        let numbered = it.pairs.iter().filter(|pair| it.old.word(pair.0).is_none());
        let numbers =
            HashMap::from_iter(numbered.map(|&(old, new)| (it.old.ids[old], it.new.ids[new])));
        numbers.iter().any(|(old, new)| old != new).then_some(Self(numbers))
    }

    /// The changes that are left once `old` has the new numbers. A state that is gone, and whose
    /// number another has taken, is called `old N` where an arc goes to it.
    pub(super) fn other_changes(
        &self,
        old: &Table,
        compare: impl Fn(&Table) -> Vec<Change>,
    ) -> Vec<Change> {
        let taken = foldhash::HashSet::from_iter(self.0.values().copied());
        let mut unused = (0..=u32::MAX)
            .rev()
            .map(StateId)
            .filter(|id| !taken.contains(id) && !self.0.contains_key(id));
        let mut aside = HashMap::<StateId, (StateId, StateName)>::default();
        let mut rename = |id: StateId| match (self.0.get(&id), old.name_of(id)) {
            (Some(&new), _) => (new, new.into()),
            (None, name) if !taken.contains(&id) => (id, name),
            (None, name) => *aside.entry(id).or_insert_with(|| {
                let numbered = || StateName::Word(Symbol::new(&format!("old {id}")));
                (unused.next().unwrap_or(id), name.word().map_or_else(numbered, |_| name))
            }),
        };
        let mut states = old.states.clone();
        for state in &mut states {
            (state.id, state.name) = rename(state.id);
            for arc in state.patterns.iter_mut().flat_map(|pattern| &mut pattern.arcs) {
                let (target, name) = rename(arc.target);
                arc.target = target;
                if let StateName::Number(_) = arc.target_name {
                    arc.target_name = name.symbol().map_or(target.into(), StateName::Word);
                }
            }
        }
        let mut changes = compare(&Table::new(old.name, states));
        let was = HashMap::from_iter(aside.into_iter().map(|(old, (id, _))| (id, old)));
        for change in changes.iter_mut().filter(|change| change.new_line.is_none()) {
            if let Some(&id) = was.get(&change.state) {
                (change.state, change.state_name) = (id, old.name_of(id).word());
            }
        }
        changes
    }

    /// One change for each run of states that moved by the same amount.
    pub(super) fn changes(&self, old: &Table, new: &Table) -> Vec<Change> {
        let [old_lines, new_lines] = [old, new]
            .map(|it| HashMap::from_iter(it.states.iter().map(|it| (it.id, it.span.line))));
        let mut pairs = Vec::from_iter(self.0.iter().map(|(&old, &new)| (old, new)));
        pairs.sort_unstable();
        let runs = pairs.chunk_by(|a, b| a.1.0.wrapping_sub(a.0.0) == b.1.0.wrapping_sub(b.0.0));
        let change = |run: &[(StateId, StateId)]| {
            let ((old, new), (old_last, new_last)) = (run[0], run[run.len() - 1]);
            let kind = ChangeKind::Renumbered { old, new, old_last, new_last, states: run.len() };
            let lines =
                [old_lines.get(&old), new_lines.get(&new)].map(|it| it.copied().or(Some(1)));
            ChangeSite { state: new, ..ChangeSite::default() }.change(kind, lines)
        };
        runs.filter(|run| run[0].0 != run[0].1).map(change).collect()
    }
}
