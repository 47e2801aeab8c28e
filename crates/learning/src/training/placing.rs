//! Giving saved weights to the arcs of files that may have been edited.

use std::collections::HashSet;
use std::sync::Arc;

use kennel_ir::{FileId, PatternId, Tables, Weight};

use super::anchors::Anchor;
use super::arithmetic::apportion;
use super::describe::Describer;
use super::learned::Learned;
use super::likeness::{pair_arcs, pair_patterns};
use super::names::ArcNames;
use super::pairing::Found;
use super::saved::{SavedArc, SavedPattern};
use super::set_aside::{Refitted, SetAsideReason};

impl Learned {
    /// Places all that was saved of one file, or sets it aside.
    pub(super) fn place_file(
        &mut self,
        tables: &Tables,
        file: FileId,
        names: &mut ArcNames<'_>,
        saved: Vec<&SavedPattern>,
    ) {
        let (described, named): (Vec<_>, Vec<_>) = saved
            .into_iter()
            .partition(|pattern| pattern.arcs.iter().any(|arc| arc.instinct.is_some()));
        let mut describer = Describer::new(tables, file);
        let ids = describer.lookalikes(described.iter().copied());
        let present = Vec::from_iter(ids.iter().map(|&id| describer.describe(id)));
        let states = HashSet::from_iter(tables.file(file).states.iter().map(|state| state.name));
        let found = pair_patterns(&described, &present, &states);
        for (old, found) in described.into_iter().zip(found).filter(|(old, _)| old.is_trained()) {
            match found {
                Ok(at) => self.place(tables, ids[at], old, pair_arcs(&old.arcs, &present[at].arcs)),
                Err(reason) => self.shelve(old, reason),
            }
        }
        for old in named.into_iter().filter(|old| old.is_trained()) {
            self.place_by_name(tables, names, &mut describer, old);
        }
    }

    /// Without its guards and its lookalikes, only its exact name is safe to find a pattern by.
    fn place_by_name(
        &mut self,
        tables: &Tables,
        names: &mut ArcNames<'_>,
        describer: &mut Describer<'_>,
        old: &SavedPattern,
    ) {
        let find = |&SavedArc { action, goto, repeat, .. }: &SavedArc| {
            names.find((old.file, old.state, &old.condition), (action, goto), repeat)
        };
        let arcs = Vec::from_iter(old.arcs.iter().map(find));
        let id = arcs.iter().flatten().next().map(|&arc| tables.pattern_of(arc));
        let Some(id) = id.filter(|&id| !self.anchors.has(id)) else {
            return self.shelve(old, SetAsideReason::Gone);
        };
        let range = tables.arc_range(id);
        let within = arcs.into_iter().map(|arc| arc.filter(|arc| range.contains(&arc.index())));
        let named = Vec::from_iter(within.map(|arc| Some(arc?.index() - range.start)));
        let unnamed = old.arcs.iter().zip(&named).filter(|(_, at)| at.is_none());
        let unnamed = Vec::from_iter(unnamed.map(|(arc, _)| arc.clone()));
        let present = describer.describe(id).arcs.into_iter().enumerate();
        let (places, free): (Vec<_>, Vec<_>) =
            present.filter(|(at, _)| !unnamed.is_empty() && !named.contains(&Some(*at))).unzip();
        let mut paired =
            pair_arcs(&unnamed, &free).into_iter().map(|found| found.map(|at| places[at]));
        let found = named.into_iter().filter_map(|at| at.map(Ok).or_else(|| paired.next()));
        self.place(tables, id, old, found.collect());
    }

    /// Takes out all that a pattern has learned, if anything.
    pub(super) fn take(&mut self, tables: &Tables, id: PatternId) -> Option<SavedPattern> {
        let anchor = self.anchors.iter(tables).find(|anchor| anchor.pattern == id)?;
        let described = Describer::new(tables, tables.file_of(id)).describe(id);
        let saved = self.with_training(described, &anchor);
        self.anchors.remove(id);
        Arc::make_mut(&mut self.shelf).refitted.remove(&id);
        tables.arcs_of(id).for_each(|(id, arc)| self.weights[id.index()] = arc.weight());
        Some(saved)
    }

    /// Gives an untrained pattern the weights of another, if it has all its arcs. Returns whether it did.
    pub(super) fn adopt(&mut self, tables: &Tables, id: PatternId, old: &SavedPattern) -> bool {
        let present = Describer::new(tables, tables.file_of(id)).describe(id);
        let found = pair_arcs(&old.arcs, &present.arcs);
        let mut arcs = old.arcs.iter().zip(&found);
        let fits =
            !self.anchors.has(id) && arcs.all(|(arc, at)| at.is_ok() || arc.set_aside.is_some());
        if fits {
            self.place(tables, id, old, found);
        }
        fits
    }

    fn shelve(&mut self, pattern: &SavedPattern, reason: SetAsideReason) {
        let pattern =
            SavedPattern { set_aside: pattern.set_aside.or(Some(reason)), ..pattern.clone() };
        Arc::make_mut(&mut self.shelf).unmatched.push(pattern);
    }

    /// `found` says where each arc of `old` is in the pattern `id`.
    pub(super) fn place(
        &mut self,
        tables: &Tables,
        id: PatternId,
        old: &SavedPattern,
        found: Vec<Found>,
    ) {
        let (arcs, siblings) = (&tables.pattern(id).arcs, self.siblings(tables, id));
        let (mut learned, mut returned, mut unmatched) =
            (vec![None; arcs.len()], Vec::new(), Vec::new());
        for (arc, found) in old.arcs.iter().zip(found).filter(|(arc, _)| arc.trained.is_some()) {
            match found {
                Ok(at) if siblings.is_trainable(at) => {
                    learned[at] = arc.trained;
                    returned.extend(arc.set_aside.map(|_| at));
                }
                _ => {
                    let set_aside = arc.set_aside.or(found.err()).or(Some(SetAsideReason::Gone));
                    unmatched.push(SavedArc { set_aside, ..arc.clone() });
                }
            }
        }
        let waited = old.arcs.iter().filter(|arc| arc.set_aside.is_some()).count();
        if waited > 0 && returned.len() == waited {
            make_room(arcs, &mut learned, &returned);
        }
        let mut wanted = learned.clone();
        // Once every arc has had a lesson, none is in the place of one that left before.
        let has_gap =
            old.arcs.iter().any(|arc| arc.trained.is_none() && arc.instinct != Some(Weight::ZERO));
        if !unmatched.is_empty() && (waited == 0 || has_gap) {
            let left = unmatched.iter().filter_map(|arc| arc.trained).sum();
            weigh_new_arcs(arcs, &mut wanted, left);
        }
        let fitted = siblings.fit(arcs, |at| wanted[at]);
        let trained_at = old.trained_at.unwrap_or_default();
        let is_whole = |at: usize| learned[at] == Some(fitted[at]) || !siblings.is_trainable(at);
        let is_whole = unmatched.is_empty() && (0..arcs.len()).all(is_whole);
        self.anchors.set(tables, Anchor { pattern: id, trained_at, weights: &fitted });
        if !is_whole {
            let (file, state) = (tables.file(tables.file_of(id)).name, tables.state_of(id).name);
            let condition = tables.pattern(id).condition.to_string();
            let unmatched = SavedPattern { file, state, condition, arcs: unmatched, ..*old };
            let refitted = Refitted { learned, fitted, unmatched };
            Arc::make_mut(&mut self.shelf).refitted.insert(id, refitted);
        }
    }
}

/// Lets the arcs that have `returned` have their weights, although the others have shared the whole
/// total in the meantime.
fn make_room(arcs: &[kennel_ir::Arc], learned: &mut [Option<Weight>], returned: &[usize]) {
    let trained = arcs.iter().zip(&*learned).filter(|(_, learned)| learned.is_some());
    let total: Weight = trained.map(|(arc, _)| arc.weight()).sum();
    let kept: Weight = returned.iter().filter_map(|&at| learned[at]).sum();
    let others = (0..learned.len()).filter(|at| !returned.contains(at));
    let claims = Vec::from_iter(others.filter_map(|at| Some((at, learned[at]?.0))));
    let shares = apportion(total.0.saturating_sub(kept.0), claims.iter().map(|&(_, claim)| claim));
    for (&(at, _), share) in claims.iter().zip(shares) {
        learned[at] = Some(Weight(share));
    }
}

/// Lets trained arcs keep what they won from arcs that are gone, at the cost of the new ones. Those
/// get at least what the gone ones had `left`, and no more than their file gives, since a gain
/// never moves to another arc.
fn weigh_new_arcs(arcs: &[kennel_ir::Arc], wanted: &mut [Option<Weight>], left: Weight) {
    let trainable = || (0..arcs.len()).filter(|&at| arcs[at].instinct != Weight::ZERO);
    let new = Vec::from_iter(trainable().filter(|&at| wanted[at].is_none()));
    let total: u32 = trainable().map(|at| arcs[at].weight().0).sum();
    let kept: Weight = wanted.iter().flatten().copied().sum();
    let (rest, written) =
        (total.saturating_sub(kept.0).max(left.0), new.iter().map(|&at| arcs[at].weight().0));
    if rest < written.clone().sum() {
        for (&at, share) in new.iter().zip(apportion(rest, written)) {
            wanted[at] = Some(Weight(share));
        }
    }
}
