//! What makes a pattern or an arc the same one after an edit.
//!
//! A pattern keeps its trigger, and an arc its action. All else is evidence: see [`pair_up`].

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use kennel_ir::{Action, StateName, Weight};

use super::pairing::{Agreement, Found, Old, Traits, pair_up};
use super::saved::{SavedArc, SavedPattern};

/// For each saved pattern of a file, its place among the `present` ones. `states` are all that the
/// file has now.
pub(super) fn pair_patterns(
    saved: &[&SavedPattern],
    present: &[SavedPattern],
    states: &HashSet<StateName>,
) -> Vec<Found> {
    let keeps_state = saved.iter().any(|old| old.state_digests.is_none());
    let traits = |pattern| PatternTraits::of(pattern, keeps_state, states);
    let old = Vec::from_iter(saved.iter().map(|&old| Old {
        traits: traits(old),
        is_trained: old.is_trained(),
        was_set_aside: old.set_aside.is_some(),
    }));
    pair_up(&old, &Vec::from_iter(present.iter().map(traits)))
}

/// For each saved arc of a pattern, its place among the `present` ones.
pub(super) fn pair_arcs(saved: &[SavedArc], present: &[SavedArc]) -> Vec<Found> {
    let old = Vec::from_iter(saved.iter().map(|old| Old {
        traits: ArcTraits::of(old),
        is_trained: old.trained.is_some(),
        was_set_aside: old.set_aside.is_some(),
    }));
    pair_up(&old, &Vec::from_iter(present.iter().map(ArcTraits::of)))
}

/// `WALK(2, fast)` and `WALK(2,fast)` are one action to their author.
pub(super) fn without_blanks(action: Option<Action>) -> Option<Action> {
    action.map(|action| match action.name() {
        name if name.contains(' ') => Action::new(&name.replace(' ', "")),
        _ => action,
    })
}

/// Guards in a fixed order.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Guards<'a>(BTreeSet<&'a str>);

impl<'a> Guards<'a> {
    fn of(text: &'a str) -> Self {
        Self(text.split(" and ").filter(|guard| !guard.is_empty()).collect())
    }

    /// Whether `new` has them all, but for the numbers that they compare with. A guard is as likely
    /// to be added as retuned, so neither counts for more.
    fn are_kept_in(&self, new: &Self) -> bool {
        let shape =
            |guard: &&'a str| guard.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.0.iter().map(shape).all(|old| new.0.iter().map(shape).any(|kept| kept == old))
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct ArcTraits<'a> {
    action: Option<Action>,
    extras: &'a [String],
    guards: Guards<'a>,
    instinct: Option<Weight>,
    goto: StateName,
    goto_digest: Option<u32>,
}

impl<'a> ArcTraits<'a> {
    fn of(arc: &'a SavedArc) -> Self {
        let &SavedArc { action, instinct, goto, goto_digest, .. } = arc;
        let guards = Guards::of(&arc.guards);
        Self {
            action: without_blanks(action),
            extras: &arc.extras,
            guards,
            instinct,
            goto,
            goto_digest,
        }
    }
}

impl Traits for ArcTraits<'_> {
    fn kind(&self) -> impl Eq + Hash {
        self.action
    }

    fn compare(&self, new: &Self) -> Option<Agreement> {
        let is_off = |arc: &Self| arc.instinct == Some(Weight::ZERO);
        let name = [self.guards == new.guards, self.goto == new.goto, is_off(self) == is_off(new)];
        let others = [
            self.guards.are_kept_in(&new.guards),
            self.instinct == new.instinct,
            self.extras == new.extras,
            self.goto_digest.is_some() && self.goto_digest == new.goto_digest,
        ];
        let is_guard_edit = self.guards.are_kept_in(&new.guards)
            && (self.goto, self.instinct, self.extras) == (new.goto, new.instinct, new.extras);
        Some(Agreement::of(&name, &others, is_guard_edit))
    }
}

/// One respect in which arcs of the same action can differ.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Detail<'a> {
    Guards(&'a Guards<'a>),
    Instinct(Option<Weight>),
    Goto(StateName),
}

#[derive(PartialEq, Eq, Hash)]
struct PatternTraits<'a> {
    trigger: &'a str,
    condition: Guards<'a>,
    state: StateName,
    /// Whether the file still has a state of that name.
    has_state: bool,
    /// Without them, it cannot be in another state.
    state_digests: Option<[u32; 2]>,
    actions: BTreeSet<Option<Action>>,
    /// Sorted.
    arcs: Vec<ArcTraits<'a>>,
}

impl<'a> PatternTraits<'a> {
    fn of(pattern: &'a SavedPattern, keeps_state: bool, states: &HashSet<StateName>) -> Self {
        let present = pattern.arcs.iter().filter(|arc| arc.set_aside.is_none());
        let mut arcs = Vec::from_iter(present.map(ArcTraits::of));
        arcs.sort();
        Self {
            trigger: pattern.trigger(),
            condition: Guards::of(&pattern.condition),
            state: pattern.state,
            has_state: states.contains(&pattern.state),
            state_digests: pattern.state_digests.filter(|_| !keeps_state),
            actions: arcs.iter().map(|arc| arc.action).collect(),
            arcs,
        }
    }

    fn has_same(&self, new: &Self, detail: for<'b> fn(&'b ArcTraits<'b>) -> Detail<'b>) -> bool {
        let [old, new] = [&self.arcs, &new.arcs]
            .map(|arcs| BTreeSet::from_iter(arcs.iter().map(|arc| (arc.action, detail(arc)))));
        old == new
    }
}

impl Traits for PatternTraits<'_> {
    fn kind(&self) -> impl Eq + Hash {
        (self.trigger, self.state_digests.is_none().then_some(self.state))
    }

    fn compare(&self, new: &Self) -> Option<Agreement> {
        let digests = self.state_digests.zip(new.state_digests);
        let [same_outline, same_detail] =
            [0, 1].map(|at| digests.is_some_and(|(old, new)| old[at] == new[at]));
        let (same_state, same_condition) =
            (self.state == new.state, self.condition == new.condition);
        let (same_actions, shared) =
            (self.actions == new.actions, self.actions.intersection(&new.actions).count());
        // It has only gained actions, or only lost some, and one shared action could be chance.
        let similar_actions =
            same_actions || (shared > 1 && shared == self.actions.len().min(new.actions.len()));
        let may_be_same = match same_state {
            true => similar_actions || (same_condition && shared > 0),
            false => similar_actions && (same_outline || !self.has_state),
        };
        // In a state that is known by nothing, such details are chance.
        let is_at_home = same_state || same_outline;
        let others = || {
            [
                same_outline,
                same_detail,
                same_actions,
                self.condition.are_kept_in(&new.condition),
                is_at_home && self.has_same(new, |arc| Detail::Guards(&arc.guards)),
                is_at_home && self.has_same(new, |arc| Detail::Instinct(arc.instinct)),
                is_at_home && self.has_same(new, |arc| Detail::Goto(arc.goto)),
            ]
        };
        let is_guard_edit =
            same_state && same_actions && self.condition.are_kept_in(&new.condition);
        may_be_same.then(|| Agreement::of(&[same_state, same_condition], &others(), is_guard_edit))
    }
}
