//! Telling which thing of before an edit is which thing of after it.
//!
//! A pair is made only if it agrees in everything in which any alternative pair of either side does, and
//! in more. No respect outweighs another, so evidence that points two ways makes no pair.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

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

/// Things that cannot be told apart, by their places in a list. They pair up in order, or not at all.
struct Twins<'a, T> {
    traits: &'a T,
    was_set_aside: bool,
    places: Vec<usize>,
}

/// Two sets of [`Twins`] that may be the same.
#[derive(Clone, Copy)]
struct Candidate {
    old: usize,
    new: usize,
    agreement: Agreement,
}

struct Pairing<'a, T> {
    old: Vec<Twins<'a, T>>,
    new: Vec<Twins<'a, T>>,
    is_old_open: Vec<bool>,
    is_new_open: Vec<bool>,
    found: Vec<Result<usize, SetAsideReason>>,
}

/// For each old thing, its place among the new ones. Both are in the order of their files.
pub(super) fn pair_up<T: Traits>(old: &[Old<T>], new: &[T]) -> Vec<Result<usize, SetAsideReason>> {
    let old_sets = twins(old.iter().map(|old| (&old.traits, old.was_set_aside)));
    let new_sets = twins(new.iter().map(|traits| (traits, false)));
    let mut pairing = Pairing {
        is_old_open: vec![true; old_sets.len()],
        is_new_open: vec![true; new_sets.len()],
        found: vec![Err(SetAsideReason::Gone); old.len()],
        old: old_sets,
        new: new_sets,
    };
    if is_undone(old, new) {
        pairing.pair_unchanged(|old, _| old.was_set_aside);
    }
    pairing.pair_unchanged(|old, _| !old.was_set_aside);
    let (aside, present): (Vec<_>, Vec<_>) =
        pairing.candidates().into_iter().partition(|pair| pairing.old[pair.old].was_set_aside);

    // A guard may give a trained thing the name of one that was deleted. It is still itself.
    let mut choices = HashMap::<_, usize>::new();
    present.iter().for_each(|pair| *choices.entry(pair.old).or_default() += 1);
    let is_needed = |pair: &&Candidate| {
        let is_trained = pairing.old[pair.old].places.iter().any(|&place| old[place].is_trained);
        let Agreement { is_guard_edit, has_same_name, .. } = pair.agreement;
        is_trained && is_guard_edit && !has_same_name && choices[&pair.old] == 1
    };
    let mut taken = HashSet::<_>::from_iter(present.iter().filter(is_needed).map(|pair| pair.new));
    pairing.pair_unchanged(|old, new| old.was_set_aside && !taken.contains(&new));
    let has_name = |pair: &&Candidate| pair.agreement.has_same_name;
    taken.extend(present.iter().filter(has_name).map(|pair| pair.new));
    let returned = aside.iter().filter(has_name).filter(|pair| !taken.contains(&pair.new));
    pairing.pair_clear_winners(returned.copied().collect());

    for contested in pairing.pair_clear_winners(present) {
        pairing.is_new_open[contested.new] = false;
    }
    pairing.pair_clear_winners(aside);
    doubt_crossings(old, new, &mut pairing.found);
    pairing.found
}

/// Whether all that was set aside is back as it was, some of it in the place of an untrained equal.
fn is_undone<T: Traits>(old: &[Old<T>], new: &[T]) -> bool {
    let aside =
        HashSet::<_>::from_iter(old.iter().filter(|old| old.was_set_aside).map(|old| &old.traits));
    let mut equals =
        old.iter().filter(|old| !old.was_set_aside && aside.contains(&old.traits)).peekable();
    equals.peek().is_some()
        && equals.all(|old| !old.is_trained)
        && aside.is_subset(&new.iter().collect())
}

/// If one guard is retuned to what another was, the two seem to have changed places. Unpairs those
/// for which staying in their order takes nothing but edits to guards.
fn doubt_crossings<T: Traits>(
    old: &[Old<T>],
    new: &[T],
    found: &mut [Result<usize, SetAsideReason>],
) {
    let mut kinds = HashMap::<_, Vec<_>>::new();
    for (from, to) in found.iter().enumerate().filter(|&(from, _)| !old[from].was_set_aside) {
        kinds.entry(old[from].traits.kind()).or_default().extend(to.map(|to| (from, to)));
    }
    let compare = |from: usize, to: usize| old[from].traits.compare(&new[to]);
    let is_guard_edit = |from, to| compare(from, to).is_some_and(|found| found.is_guard_edit);
    for pairs in kinds.values() {
        let is_renamed =
            |&&(from, to): &&_| compare(from, to).is_some_and(|found| !found.has_same_name);
        for &(from, to) in pairs.iter().filter(is_renamed) {
            for &(other_from, other_to) in pairs {
                let crosses = (from < other_from) != (to < other_to);
                if crosses && is_guard_edit(from, other_to) && is_guard_edit(other_from, to) {
                    (found[from], found[other_from]) =
                        (Err(SetAsideReason::Unclear), Err(SetAsideReason::Unclear));
                }
            }
        }
    }
}

fn twins<'a, T: Traits>(all: impl Iterator<Item = (&'a T, bool)>) -> Vec<Twins<'a, T>> {
    let (mut sets, mut known) = (Vec::new(), HashMap::new());
    for (place, (traits, was_set_aside)) in all.enumerate() {
        let set = *known.entry((traits, was_set_aside)).or_insert_with(|| {
            sets.push(Twins { traits, was_set_aside, places: Vec::new() });
            sets.len() - 1
        });
        sets[set].places.push(place);
    }
    sets
}

impl<T: Traits> Pairing<'_, T> {
    fn pair_unchanged(&mut self, may_pair: impl Fn(&Twins<'_, T>, usize) -> bool) {
        let by_traits = HashMap::<_, _>::from_iter(self.new.iter().map(|set| set.traits).zip(0..));
        for old in 0..self.old.len() {
            if let Some(&new) = by_traits.get(self.old[old].traits)
                && self.is_new_open[new]
                && may_pair(&self.old[old], new)
                && self.old[old].places.len() == self.new[new].places.len()
            {
                self.pair(old, new);
            }
        }
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        let mut kinds = HashMap::<_, [Vec<usize>; 2]>::new();
        for (side, sets, is_open) in
            [(0, &self.old, &self.is_old_open), (1, &self.new, &self.is_new_open)]
        {
            for at in (0..sets.len()).filter(|&at| is_open[at]) {
                kinds.entry(sets[at].traits.kind()).or_default()[side].push(at);
            }
        }
        let (mut candidates, mut too_many) = (Vec::new(), Vec::new());
        for [olds, news] in kinds.into_values() {
            if olds.len() * news.len() > MOST_COMPARISONS {
                too_many.extend(olds);
                continue;
            }
            for (&old, &new) in olds.iter().flat_map(|old| news.iter().map(move |new| (old, new))) {
                let agreement = self.old[old].traits.compare(self.new[new].traits);
                candidates.extend(agreement.map(|agreement| Candidate { old, new, agreement }));
            }
        }
        too_many.into_iter().for_each(|old| self.leave_unclear(old));
        candidates
    }

    /// Returns the candidates that stay undecided.
    fn pair_clear_winners(&mut self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        loop {
            candidates.retain(|pair| self.is_old_open[pair.old] && self.is_new_open[pair.new]);
            let winners = winners(&candidates);
            if winners.is_empty() {
                candidates.iter().for_each(|pair| self.leave_unclear(pair.old));
                return candidates;
            }
            winners.into_iter().for_each(|pair| self.pair(pair.old, pair.new));
        }
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.is_old_open[old], self.is_new_open[new]) = (false, false);
        let (olds, news) = (&self.old[old].places, &self.new[new].places);
        if olds.len() == news.len() {
            olds.iter().zip(news).for_each(|(&old, &new)| self.found[old] = Ok(new));
        } else {
            self.leave_unclear(old);
        }
    }

    fn leave_unclear(&mut self, old: usize) {
        self.old[old]
            .places
            .iter()
            .for_each(|&place| self.found[place] = Err(SetAsideReason::Unclear));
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
            others
                .iter()
                .rev()
                .all(is_lesser)
                .then(|| HashSet::<_>::from_iter(others.iter().copied()))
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
