//! Telling which thing of before an edit is which thing of after it.
//!
//! A pair is made only if it agrees in everything in which any alternative pair of either side does, and
//! in more. No respect outweighs another, so evidence that points two ways makes no pair.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

use super::set_aside::SetAsideReason;

/// Comparing is quadratic. Past this many pairs of one kind, what has changed is unclear.
const MOST_COMPARISONS: usize = 250_000;

/// What is known of a pattern or an arc. Equal ones cannot be told apart.
pub(super) trait Traits: Eq + Hash {
    /// Only those of one kind can be the same.
    fn kind(&self) -> impl Eq + Hash;

    /// In which respects a later one agrees, unless it cannot be the same.
    fn compare(&self, new: &Self) -> Option<Agreement>;
}

#[derive(Clone, Copy)]
pub(super) struct Agreement {
    /// One bit for each respect.
    respects: u32,
    has_same_name: bool,
    /// Whether new or retuned guards are all that it takes to turn one into the other.
    is_guard_edit: bool,
}

impl Agreement {
    /// `name` has the respects by which a person would name the thing.
    pub(super) fn of(name: &[bool], others: &[bool], is_guard_edit: bool) -> Self {
        let respects =
            name.iter().chain(others).fold(0, |bits, &agrees| bits << 1 | u32::from(agrees));
        Self { respects, has_same_name: !name.contains(&false), is_guard_edit }
    }
}

/// A thing of before the edit.
pub(super) struct Old<T> {
    pub(super) traits: T,
    pub(super) is_trained: bool,
    /// Such a one gives way to the others, unless its own name has come back.
    pub(super) was_set_aside: bool,
}

/// An old thing's place among the new ones, or why it has none.
pub(super) type Found = Result<usize, SetAsideReason>;

/// The sides of [`Twins::old`].
const IN_USE: usize = 0;
const SET_ASIDE: usize = 1;

/// Things that cannot be told apart, by their places in their lists. Those of one side pair up in
/// order, or not at all, and are then taken out.
#[derive(Clone, Default)]
struct Twins {
    kind: usize,
    old: [Vec<usize>; 2],
    new: Vec<usize>,
    /// Whether one of those [`IN_USE`] is trained.
    is_trained: bool,
}

/// The old things of one set of [`Twins`], and the new things of a set that may be the same.
#[derive(Clone, Copy)]
struct Candidate {
    old: usize,
    new: usize,
    agreement: Agreement,
}

struct Pairing<'a> {
    twins: Vec<Twins>,
    /// Compares an old thing with a new one, each by its place.
    compare: &'a dyn Fn(usize, usize) -> Option<Agreement>,
    found: Vec<Found>,
}

/// For each old thing, its place among the new ones. Both are in the order of their files.
pub(super) fn pair_up<T: Traits>(old: &[Old<T>], new: &[T]) -> Vec<Found> {
    let all = || old.iter().map(|old| &old.traits).chain(new);
    let (sets, kinds) = (first_equals(all()), first_equals(all().map(T::kind)));
    let mut twins = vec![Twins::default(); sets.len()];
    for (place, set) in sets.into_iter().enumerate() {
        let set = &mut twins[set];
        set.kind = kinds[place];
        match old.get(place) {
            Some(old) if old.was_set_aside => set.old[SET_ASIDE].push(place),
            Some(old) => {
                set.old[IN_USE].push(place);
                set.is_trained |= old.is_trained;
            }
            None => set.new.push(place - old.len()),
        }
    }
    let compare = &|from: usize, to: usize| old[from].traits.compare(&new[to]);
    Pairing { twins, compare, found: vec![Err(SetAsideReason::Gone); old.len()] }.run()
}

/// For each key, the place of the first that equals it.
fn first_equals(keys: impl Iterator<Item = impl Eq + Hash>) -> Vec<usize> {
    let mut firsts = HashMap::new();
    keys.enumerate().map(|(place, key)| *firsts.entry(key).or_insert(place)).collect()
}

impl Pairing<'_> {
    fn run(mut self) -> Vec<Found> {
        let mut in_use = HashMap::<usize, Vec<usize>>::new();
        self.twins
            .iter()
            .for_each(|set| in_use.entry(set.kind).or_default().extend(&set.old[IN_USE]));
        let mut taken = vec![false; self.twins.len()];
        if self.is_undone() {
            self.pair_unchanged(SET_ASIDE, &taken);
        }
        self.pair_unchanged(IN_USE, &taken);
        let [present, aside] = self.candidates();

        // A guard may give a trained thing the name of one that was deleted. It is still itself.
        let mut choices = vec![0; self.twins.len()];
        present.iter().for_each(|pair| choices[pair.old] += 1);
        for &Candidate { old, new, agreement } in &present {
            let is_renamed = agreement.is_guard_edit && !agreement.has_same_name;
            taken[new] |= is_renamed && self.twins[old].is_trained && choices[old] == 1;
        }
        self.pair_unchanged(SET_ASIDE, &taken);
        present.iter().for_each(|pair| taken[pair.new] |= pair.agreement.has_same_name);
        let returned = aside.iter().filter(|pair| pair.agreement.has_same_name && !taken[pair.new]);
        self.pair_clear_winners(SET_ASIDE, returned.copied().collect());

        for contested in self.pair_clear_winners(IN_USE, present) {
            self.twins[contested.new].new.clear();
        }
        self.pair_clear_winners(SET_ASIDE, aside);
        in_use.values().for_each(|of_one_kind| self.doubt_crossings(of_one_kind));
        self.found
    }

    /// Whether all that was set aside is back as it was, some of it in the place of an untrained equal.
    fn is_undone(&self) -> bool {
        let aside = || self.twins.iter().filter(|set| !set.old[SET_ASIDE].is_empty());
        aside().any(|set| !set.old[IN_USE].is_empty())
            && aside().all(|set| !set.is_trained && !set.new.is_empty())
    }

    /// If one guard is retuned to what another was, the two seem to have changed places. Unpairs those
    /// for which staying in their order takes nothing but edits to guards.
    fn doubt_crossings(&mut self, places: &[usize]) {
        let pairs =
            Vec::from_iter(places.iter().filter_map(|&at| Some((at, self.found[at].ok()?))));
        let compare = self.compare;
        let is_guard_edit = |from, to| compare(from, to).is_some_and(|found| found.is_guard_edit);
        let is_renamed = |from, to| compare(from, to).is_some_and(|found| !found.has_same_name);
        for &(from, to) in pairs.iter().filter(|&&(from, to)| is_renamed(from, to)) {
            for &(other_from, other_to) in &pairs {
                let crosses = (from < other_from) != (to < other_to);
                if crosses && is_guard_edit(from, other_to) && is_guard_edit(other_from, to) {
                    self.found[from] = Err(SetAsideReason::Unclear);
                    self.found[other_from] = Err(SetAsideReason::Unclear);
                }
            }
        }
    }

    /// Passes over each set whose new things are `taken`.
    fn pair_unchanged(&mut self, side: usize, taken: &[bool]) {
        for set in (0..self.twins.len()).filter(|&set| !taken[set]) {
            if self.twins[set].old[side].len() == self.twins[set].new.len() {
                self.pair(side, set, set);
            }
        }
    }

    /// Those of each side.
    fn candidates(&mut self) -> [Vec<Candidate>; 2] {
        let mut kinds = HashMap::<_, (Vec<_>, Vec<_>)>::new();
        for (at, set) in self.twins.iter().enumerate() {
            let (olds, news) = kinds.entry(set.kind).or_default();
            for side in [IN_USE, SET_ASIDE] {
                olds.extend(set.old[side].first().map(|&from| (side, at, from)));
            }
            news.extend(set.new.first().map(|&to| (at, to)));
        }
        let mut candidates = [Vec::new(), Vec::new()];
        for (olds, news) in kinds.into_values() {
            if olds.len() * news.len() > MOST_COMPARISONS {
                olds.into_iter().for_each(|(side, old, _)| self.leave_unclear(side, old));
                continue;
            }
            for (side, old, from) in olds {
                candidates[side].extend(news.iter().filter_map(|&(new, to)| {
                    Some(Candidate { old, new, agreement: (self.compare)(from, to)? })
                }));
            }
        }
        candidates
    }

    /// Returns the candidates that stay undecided.
    fn pair_clear_winners(&mut self, side: usize, mut open: Vec<Candidate>) -> Vec<Candidate> {
        loop {
            open.retain(|pair| !self.twins[pair.old].old[side].is_empty());
            open.retain(|pair| !self.twins[pair.new].new.is_empty());
            let winners = winners(&open);
            if winners.is_empty() {
                open.iter().for_each(|pair| self.leave_unclear(side, pair.old));
                return open;
            }
            winners.into_iter().for_each(|pair| self.pair(side, pair.old, pair.new));
        }
    }

    fn pair(&mut self, side: usize, old: usize, new: usize) {
        let olds = mem::take(&mut self.twins[old].old[side]);
        let news = mem::take(&mut self.twins[new].new);
        for (at, &place) in olds.iter().enumerate() {
            self.found[place] =
                if olds.len() == news.len() { Ok(news[at]) } else { Err(SetAsideReason::Unclear) };
        }
    }

    fn leave_unclear(&mut self, side: usize, old: usize) {
        for &place in &self.twins[old].old[side] {
            self.found[place] = Err(SetAsideReason::Unclear);
        }
    }
}

/// The pairs that are clear, before any other is made.
fn winners(candidates: &[Candidate]) -> Vec<Candidate> {
    let (mut of_old, mut of_new) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for &Candidate { old, new, agreement } in candidates {
        of_old.entry(old).or_default().push(agreement.respects);
        of_new.entry(new).or_default().push(agreement.respects);
    }
    // With the greatest last, only that one can hold all the others.
    of_old.values_mut().chain(of_new.values_mut()).for_each(|respects| respects.sort_unstable());
    let alternatives = |pair: &Candidate| {
        let own = pair.agreement.respects;
        let lesser = |all: &[u32]| {
            let (_, others) = all.split_last().filter(|&(&greatest, _)| greatest == own)?;
            let is_lesser = |&other: &u32| other != own && other | own == own;
            let mut distinct = others.iter().rev().all(is_lesser).then(|| others.to_vec())?;
            distinct.dedup();
            Some(distinct)
        };
        lesser(&of_old[&pair.old]).zip(lesser(&of_new[&pair.new]))
    };
    let leaders = candidates.iter().filter_map(|pair| Some((*pair, alternatives(pair)?)));
    let (named, renamed): (Vec<_>, Vec<_>) =
        leaders.partition(|(pair, _)| pair.agreement.has_same_name);
    if !named.is_empty() {
        return named.into_iter().map(|(pair, _)| pair).collect();
    }
    // Two alternative pairs may explain as much between them, with the edits shared out differently.
    let clear = renamed.into_iter().filter(|(pair, (of_old, of_new))| {
        of_old.iter().all(|one| of_new.iter().all(|other| one | other != pair.agreement.respects))
    });
    clear.map(|(pair, _)| pair).collect()
}
