//! What changed in meaning between two tables.

mod change;
mod pairing;

use std::collections::BTreeSet;

use kennel_ir::{Arc, Pattern, State, StateId, Table, Weight};

pub use change::{Change, ChangeKind};
use pairing::{Fate, Pairing};

/// The changes from `old` to `new`, by state number.
///
/// Names of tables, positions, and the order of states and of guards do not count. The order of
/// patterns does, and so does that of arcs, since it decides what a seed draws.
pub fn diff(old: &Table, new: &Table) -> Vec<Change> {
    let mut changes = Vec::new();
    for fate in Pairing::new(&old.states, &new.states).by(|state| state.id).fates() {
        // States have no order.
        let fate = match fate {
            Fate::Kept { old, new, .. } => Fate::Kept { old, new, moved: None },
            other => other,
        };
        compare(fate, &Place::default(), &mut changes);
    }
    changes.sort_by_key(|change| change.state);
    changes
}

/// What a change is about.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    state: StateId,
    pattern: Option<&'a Pattern>,
    arc: Option<&'a Arc>,
}

/// A state, a pattern or an arc.
trait Part {
    fn place<'a>(&'a self, within: &Place<'a>) -> Place<'a>;
    fn line(&self) -> u32;
    /// What it holds, in a few words.
    fn contents(&self) -> String;
    /// How it differs from its old self, its own parts aside.
    fn differences(&self, old: &Self) -> Vec<ChangeKind>;
    fn compare_parts(&self, _old: &Self, _place: &Place, _changes: &mut Vec<Change>) {}
}

fn compare<T: Part>(fate: Fate<T>, within: &Place, changes: &mut Vec<Change>) {
    let mut push = |part: &T, old: Option<&T>, new: Option<&T>, kind| {
        let Place { state, pattern, arc } = part.place(within);
        changes.push(Change {
            state,
            condition: pattern.map(|pattern| pattern.condition.to_string()),
            arc: arc.map(Arc::to_string),
            kind,
            old_line: old.map(T::line),
            new_line: new.map(T::line),
        });
    };
    match fate {
        Fate::Removed(old) => {
            push(old, Some(old), None, ChangeKind::Removed { old: old.contents() });
        }
        Fate::Added(new) => push(new, None, Some(new), ChangeKind::Added { new: new.contents() }),
        Fate::Kept { old, new, moved } => {
            let moved = moved.map(|(old, new)| ChangeKind::Moved { old, new });
            for kind in moved.into_iter().chain(new.differences(old)) {
                push(new, Some(old), Some(new), kind);
            }
            new.compare_parts(old, &new.place(within), changes);
        }
    }
}

impl Part for State {
    fn place<'a>(&'a self, _: &Place<'a>) -> Place<'a> {
        Place { state: self.id, ..Place::default() }
    }

    fn line(&self) -> u32 {
        self.span.line
    }

    fn contents(&self) -> String {
        let timeout = self.timeout.map(|timeout| format!("timeout {}", timeout.0));
        let patterns = self.patterns.iter().map(|p| format!("if {} {}", p.condition, p.contents()));
        list(timeout.into_iter().chain(patterns))
    }

    fn differences(&self, old: &Self) -> Vec<ChangeKind> {
        let (old, new) = (old.timeout, self.timeout);
        Vec::from_iter((old != new).then_some(ChangeKind::Timeout { old, new }))
    }

    fn compare_parts(&self, old: &Self, place: &Place, changes: &mut Vec<Change>) {
        let arcs = |pattern: &Pattern| pattern.arcs.iter().map(meaning).collect::<Vec<_>>();
        Pairing::new(&old.patterns, &self.patterns)
            .by(|pattern| (condition_key(pattern), arcs(pattern)))
            .by(condition_key)
            .by(arcs)
            .fates()
            .for_each(|fate| compare(fate, place, changes));
    }
}

impl Part for Pattern {
    fn place<'a>(&'a self, within: &Place<'a>) -> Place<'a> {
        Place { pattern: Some(self), ..*within }
    }

    fn line(&self) -> u32 {
        self.span.line
    }

    fn contents(&self) -> String {
        list(self.arcs.iter().map(|arc| format!("[{}] {arc}", arc.contents())))
    }

    fn differences(&self, old: &Self) -> Vec<ChangeKind> {
        if old.condition == self.condition || condition_key(old) == condition_key(self) {
            return Vec::new();
        }
        let (old, new) = (old.condition.to_string(), self.condition.to_string());
        vec![ChangeKind::Condition { old, new }]
    }

    fn compare_parts(&self, old: &Self, place: &Place, changes: &mut Vec<Change>) {
        if old.arcs.iter().map(meaning).eq(self.arcs.iter().map(meaning)) {
            return;
        }
        Pairing::new(&old.arcs, &self.arcs)
            .by(meaning)
            .by(|arc| (arc.action, arc.target))
            .by(|arc| arc.action)
            .by(|arc| arc.target)
            .fates()
            .for_each(|fate| compare(fate, place, changes));
    }
}

impl Part for Arc {
    fn place<'a>(&'a self, within: &Place<'a>) -> Place<'a> {
        Place { arc: Some(self), ..*within }
    }

    fn line(&self) -> u32 {
        self.span.line
    }

    fn contents(&self) -> String {
        match learned(self) {
            Some(learned) => format!("{}%->{learned}%", self.instinct),
            None => format!("{}%", self.instinct),
        }
    }

    fn differences(&self, old: &Self) -> Vec<ChangeKind> {
        fn changed<T: PartialEq>(old: T, new: T) -> Option<(T, T)> {
            (old != new).then_some((old, new))
        }
        use ChangeKind::{Action, Instinct, Learned, Target};
        let kinds = [
            changed(old.action, self.action).map(|(old, new)| Action { old, new }),
            changed(old.target, self.target).map(|(old, new)| Target { old, new }),
            changed(old.instinct, self.instinct).map(|(old, new)| Instinct { old, new }),
            changed(learned(old), learned(self)).map(|(old, new)| Learned { old, new }),
        ];
        kinds.into_iter().flatten().collect()
    }
}

fn learned(arc: &Arc) -> Option<Weight> {
    arc.learned.filter(|&learned| learned != arc.instinct)
}

fn meaning(arc: &Arc) -> impl Eq + std::hash::Hash + use<> {
    (arc.action, arc.target, arc.instinct, arc.weight())
}

/// Equal for conditions that differ only in the order of their guards.
fn condition_key(pattern: &Pattern) -> impl Eq + std::hash::Hash + use<> {
    let guards = pattern.condition.guards.iter().map(ToString::to_string);
    (pattern.condition.trigger, guards.collect::<BTreeSet<_>>())
}

/// The first few items, on one line.
fn list(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(4).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    if shown.is_empty() { "empty".to_owned() } else { shown.join(" | ") }
}
