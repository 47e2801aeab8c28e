//! What changed in meaning between two tables.

mod change;
mod pairing;
mod renumbering;

use std::collections::BTreeSet;

use kennel_ir::{Arc, Guard, Pattern, State, StateId, Table, Weight};

pub use change::{Change, ChangeKind};
use pairing::{Fate, Pairing};
use renumbering::Renumbering;

/// What a comparison passes over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiffOptions {
    /// Learned weights, which any dog that has lived has of its own.
    pub ignore_learned: bool,
    /// States that only have other numbers.
    pub ignore_numbers: bool,
}

/// The changes from `old` to `new`, by state. Named states go by their names.
///
/// Names of tables, positions, and the order of states and of guards do not count. The order of
/// patterns does, and so does that of arcs, since it decides what a seed draws.
pub fn diff(old: &Table, new: &Table, options: DiffOptions) -> Vec<Change> {
    let [old, new] = [old, new].map(|table| {
        let mut table = std::borrow::Cow::Borrowed(table);
        if options.ignore_learned {
            table.to_mut().arcs_mut().for_each(|arc| arc.learned = None);
        }
        table
    });
    let by_number = compare_tables(&old, &new);
    if by_number.is_empty() {
        return by_number;
    }
    let Some(renumbering) = Renumbering::between(&old, &new) else { return by_number };
    let others = renumbering.other_changes(&old, |old| compare_tables(old, &new));
    let renumbered = renumbering.changes(&old, &new);
    // States that merely look alike must not make a small edit look like a large one.
    match others.is_empty() || others.len() + renumbered.len() < by_number.len() {
        false => by_number,
        true if options.ignore_numbers => others,
        true => [renumbered, others].concat(),
    }
}

fn compare_tables(old: &Table, new: &Table) -> Vec<Change> {
    let mut changes = Vec::new();
    let (was, is) = (old.name_of(old.start()), new.name_of(new.start()));
    if was != is {
        let lines = [old, new].map(|table| table.state(table.start()).map(State::line));
        let site =
            ChangeSite { state: new.start(), state_name: is.word(), ..ChangeSite::default() };
        changes.push(site.change(ChangeKind::Start { old: was, new: is }, lines));
    }
    for mut fate in Pairing::new(&old.states, &new.states).by(|state| state.name).fates() {
        // States have no order.
        if let Fate::Kept { moved, .. } = &mut fate {
            *moved = None;
        }
        compare(fate, &ChangeSite::default(), &mut changes);
    }
    changes.sort_by_key(|change| change.state);
    changes
}

/// What a change is about.
#[derive(Clone, Copy, Default)]
struct ChangeSite<'a> {
    state: StateId,
    state_name: Option<&'static str>,
    pattern: Option<&'a Pattern>,
    arc: Option<&'a Arc>,
}

impl ChangeSite<'_> {
    fn change(self, kind: ChangeKind, [old_line, new_line]: [Option<u32>; 2]) -> Change {
        let Self { state, state_name, pattern, arc } = self;
        let condition = pattern.map(|pattern| pattern.condition.to_string());
        let arc = arc.map(Arc::to_string);
        Change { state, state_name, condition, arc, kind, old_line, new_line }
    }
}

fn meaning(arc: &Arc) -> impl Eq + std::hash::Hash + use<> {
    (arc.action, arc.target_name, arc.instinct, arc.weight(), guard_key(&arc.guards), extras(arc))
}

/// All that an arc does but play its first action and go to its target.
fn extras(arc: &Arc) -> Option<String> {
    let sets = arc.sets().iter().map(|(name, formula)| format!("set {name} = {formula}"));
    let plays = arc.later_actions().iter().map(|action| format!("play {action}"));
    let parts = sets.chain(plays).chain(arc.continues.then(|| "continue".to_owned()));
    (!arc.is_plain()).then(|| Vec::from_iter(parts).join("; "))
}

/// A state, a pattern or an arc.
trait Part {
    fn place<'a>(&'a self, within: &ChangeSite<'a>) -> ChangeSite<'a>;
    fn line(&self) -> u32;
    /// What it holds, in a few words.
    fn contents(&self) -> String;
    /// How it differs from its old self, its own parts aside.
    fn differences(&self, old: &Self) -> Vec<ChangeKind>;
    fn compare_parts(&self, _old: &Self, _place: &ChangeSite, _changes: &mut Vec<Change>) {}
}

fn compare<T: Part>(fate: Fate<T>, within: &ChangeSite, changes: &mut Vec<Change>) {
    let mut push = |part: &T, old: Option<&T>, new: Option<&T>, kind| {
        changes.push(part.place(within).change(kind, [old.map(T::line), new.map(T::line)]));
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
    fn place<'a>(&'a self, _: &ChangeSite<'a>) -> ChangeSite<'a> {
        ChangeSite { state: self.id, state_name: self.name.word(), ..ChangeSite::default() }
    }

    fn line(&self) -> u32 {
        self.span.line
    }

    fn contents(&self) -> String {
        let timeout =
            self.timeout_text(|time| time.0.to_string()).map(|it| format!("timeout {it}"));
        let patterns = self.patterns.iter().map(|p| format!("if {} {}", p.condition, p.contents()));
        list(timeout.into_iter().chain(patterns))
    }

    fn differences(&self, old: &Self) -> Vec<ChangeKind> {
        if old.longest_timeout.or(self.longest_timeout).is_some() {
            let [old, new] = [old, self].map(|state| state.timeout_text(|time| time.to_string()));
            return Vec::from_iter((old != new).then_some(ChangeKind::Range { old, new }));
        }
        let (old, new) = (old.timeout, self.timeout);
        Vec::from_iter((old != new).then_some(ChangeKind::Timeout { old, new }))
    }

    fn compare_parts(&self, old: &Self, place: &ChangeSite, changes: &mut Vec<Change>) {
        let arcs = |pattern: &Pattern| Vec::from_iter(pattern.arcs.iter().map(meaning));
        Pairing::new(&old.patterns, &self.patterns)
            .by(|pattern| (condition_key(pattern), arcs(pattern)))
            .by(condition_key)
            .by(arcs)
            .fates()
            .for_each(|fate| compare(fate, place, changes));
    }
}

impl Part for Pattern {
    fn place<'a>(&'a self, within: &ChangeSite<'a>) -> ChangeSite<'a> {
        ChangeSite { pattern: Some(self), ..*within }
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

    fn compare_parts(&self, old: &Self, place: &ChangeSite, changes: &mut Vec<Change>) {
        if old.arcs.iter().map(meaning).eq(self.arcs.iter().map(meaning)) {
            return;
        }
        Pairing::new(&old.arcs, &self.arcs)
            .by(meaning)
            .by(|arc| (arc.action, arc.target_name))
            .by(|arc| arc.action)
            .by(|arc| arc.target_name)
            .fates()
            .for_each(|fate| compare(fate, place, changes));
    }
}

impl Part for Arc {
    fn place<'a>(&'a self, within: &ChangeSite<'a>) -> ChangeSite<'a> {
        ChangeSite { arc: Some(self), ..*within }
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
        use ChangeKind::{Action, Extras, Guard, Instinct, Learned, Target};
        let new = self;
        let kinds = [
            changed(guard_key(&old.guards), guard_key(&new.guards))
                .map(|_| Guard { old: old.guard_text(), new: new.guard_text() }),
            changed(extras(old), extras(new)).map(|(old, new)| Extras { old, new }),
            changed(old.action, new.action).map(|(old, new)| Action { old, new }),
            changed(old.target_name, new.target_name).map(|(old, new)| Target { old, new }),
            changed(old.instinct, new.instinct).map(|(old, new)| Instinct { old, new }),
            changed(learned(old), learned(new)).map(|(old, new)| Learned { old, new }),
        ];
        kinds.into_iter().flatten().collect()
    }
}

fn learned(arc: &Arc) -> Option<Weight> {
    arc.learned.filter(|&learned| learned != arc.instinct)
}

fn guard_key(guards: &[Guard]) -> BTreeSet<String> {
    guards.iter().map(ToString::to_string).collect()
}

/// Equal for conditions that differ only in the order of their triggers and guards.
fn condition_key(pattern: &Pattern) -> impl Eq + std::hash::Hash + use<> {
    (BTreeSet::from_iter(pattern.condition.triggers()), guard_key(&pattern.condition.guards))
}

/// The first few items, on one line.
fn list(mut items: impl Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(4).collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    if shown.is_empty() { "empty".to_owned() } else { shown.join(" | ") }
}
