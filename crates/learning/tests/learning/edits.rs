//! Random edits of a file whose arcs are tracked, so that each weight's rightful arc is known.

use std::collections::BTreeMap;
use std::fmt::Write;

use kennel_ir::{Tick, Weight};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::pupil::Pupil;
use crate::seeded;

#[derive(Clone, Debug)]
struct Arc {
    id: usize,
    guard: Option<usize>,
    action: usize,
    /// A state's `id`.
    target: usize,
}

#[derive(Clone, Debug)]
struct Pattern {
    trigger: usize,
    guard: Option<usize>,
    arcs: Vec<Arc>,
}

#[derive(Clone, Debug)]
struct State {
    id: usize,
    patterns: Vec<Pattern>,
}

#[derive(Clone, Debug)]
struct File {
    states: Vec<State>,
    /// By a state's `id`.
    names: Vec<usize>,
    /// For names and thresholds that the file has never had.
    unused: usize,
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    GuardPattern,
    GuardArc,
    RenameState,
    Retarget,
    ReorderArcs,
    ReorderPatterns,
    ReorderStates,
    DeleteArc,
    DeletePattern,
    DeleteState,
}

const ORDINARY: [Edit; 7] = [
    Edit::GuardPattern,
    Edit::GuardArc,
    Edit::RenameState,
    Edit::Retarget,
    Edit::ReorderArcs,
    Edit::ReorderPatterns,
    Edit::ReorderStates,
];
const DELETIONS: [Edit; 3] = [Edit::DeleteArc, Edit::DeletePattern, Edit::DeleteState];

impl File {
    fn arcs(&self) -> impl Iterator<Item = &Arc> {
        self.states.iter().flat_map(|state| &state.patterns).flat_map(|pattern| &pattern.arcs)
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for State { id, patterns } in &self.states {
            _ = writeln!(text, "State s{}:", self.names[*id]);
            for Pattern { trigger, guard, arcs } in patterns {
                let guard = guard.map(|least| format!(" and joy > {least}")).unwrap_or_default();
                _ = writeln!(text, "if {}{guard} then", ["LOUD", "DONE"][*trigger]);
                for Arc { guard, action, target, .. } in arcs {
                    let guard =
                        guard.map(|least| format!("if love > {least} then")).unwrap_or_default();
                    _ = writeln!(
                        text,
                        "[25%] {guard} play A{action}; goto s{}",
                        self.names[*target]
                    );
                }
            }
        }
        // A deleted state leaves its header, for the arcs that go there.
        let deleted =
            (0..self.names.len()).filter(|&id| self.states.iter().all(|state| state.id != id));
        deleted.for_each(|id| _ = writeln!(text, "State s{}:", self.names[id]));
        text
    }

    fn edit(&mut self, edit: Edit, [state, pattern, arc]: [usize; 3]) {
        self.unused += 1;
        let (at, state_count) = (state % self.states.len(), self.states.len());
        let State { id, patterns } = &mut self.states[at];
        let (pattern, pattern_count) = (pattern % patterns.len(), patterns.len());
        let Pattern { guard, arcs, .. } = &mut patterns[pattern];
        let arc = arc % arcs.len();
        match edit {
            Edit::GuardPattern => *guard = Some(self.unused),
            Edit::GuardArc => arcs[arc].guard = Some(self.unused),
            Edit::RenameState => self.names[*id] = self.unused,
            Edit::Retarget => arcs[arc].target = (arcs[arc].target + 1) % self.names.len(),
            Edit::ReorderArcs => arcs.swap(0, arc),
            Edit::ReorderPatterns => patterns.swap(0, pattern),
            Edit::ReorderStates => self.states.swap(0, at),
            Edit::DeleteArc if arcs.len() > 2 => drop(arcs.remove(arc)),
            Edit::DeletePattern if pattern_count > 1 => drop(patterns.remove(pattern)),
            Edit::DeleteState if state_count > 1 => drop(self.states.remove(at)),
            Edit::DeleteArc | Edit::DeletePattern | Edit::DeleteState => {}
        }
    }

    /// Teaches some patterns a weight for each arc that no other arc has.
    fn trained(&self) -> Pupil {
        let mut pupil = Pupil::new(&self.text());
        let lines = Vec::from_iter(pupil.tables.arcs().map(|arc| arc.span.line));
        for (arc, line) in self.arcs().zip(lines).filter(|(arc, _)| arc.id % 5 != 0) {
            let percent = (3.0 + arc.id as f64 / 4.0).to_string();
            pupil
                .trainer
                .set(&pupil.tables, &format!("b_demo:{line}"), &percent, Tick::ZERO)
                .unwrap();
        }
        pupil
    }

    /// What a save says that each arc has learned. In a pattern with a gap, draws use other weights.
    fn learned(&self, pupil: &Pupil) -> BTreeMap<usize, Weight> {
        let saved = toml::Table::try_from(pupil.trainer.save(&pupil.tables, Tick::ZERO)).unwrap();
        let is_placed = |entry: &&toml::Value| entry.get("set_aside").is_none();
        let saved = saved.get("patterns").and_then(toml::Value::as_array).into_iter().flatten();
        let saved = Vec::from_iter(saved.filter(is_placed));
        let mut learned = BTreeMap::new();
        for State { id, patterns } in &self.states {
            for Pattern { trigger, guard, arcs } in patterns {
                let guard = guard.map(|least| format!(" and joy > {least}")).unwrap_or_default();
                let place = [
                    format!("s{}", self.names[*id]),
                    format!("{}{guard}", ["LOUD", "DONE"][*trigger]),
                ];
                let is_it = |entry: &&&toml::Value| {
                    ["state", "condition"].map(|key| entry[key].as_str().unwrap()) == place
                };
                let entries = saved
                    .iter()
                    .find(is_it)
                    .into_iter()
                    .flat_map(|entry| entry["arcs"].as_array().unwrap());
                for (arc, entry) in arcs.iter().zip(entries) {
                    learned.extend(
                        entry
                            .get("trained")
                            .map(|weight| (arc.id, weight.clone().try_into().unwrap())),
                    );
                }
            }
        }
        learned
    }

    fn weights(&self, pupil: &Pupil) -> BTreeMap<usize, Weight> {
        self.arcs().map(|arc| arc.id).zip(pupil.trainer.weights().iter().copied()).collect()
    }
}

/// With few `actions`, a file is full of lookalikes, which only their guards and states tell apart.
fn files(actions: Option<usize>) -> impl Strategy<Value = File> {
    let arcs = vec((0..actions.unwrap_or(1), 0..4usize), 2..5);
    vec(vec((0..2usize, arcs), 1..4), 2..5).prop_map(move |states| {
        let (count, mut ids) = (states.len(), 0..);
        let mut pattern = |(place, (trigger, arcs)): (usize, (usize, Vec<(usize, usize)>))| {
            let arcs = arcs.into_iter().enumerate().zip(&mut ids).map(
                |((place, (action, target)), id)| {
                    let action = if actions.is_some() { action } else { id };
                    Arc { id, guard: (place > 0).then_some(place), action, target: target % count }
                },
            );
            Pattern { trigger, guard: (place > 0).then_some(place), arcs: arcs.collect() }
        };
        let state = |(id, patterns): (usize, Vec<_>)| State {
            id,
            patterns: patterns.into_iter().enumerate().map(&mut pattern).collect(),
        };
        File {
            states: states.into_iter().enumerate().map(state).collect(),
            names: (0..count).collect(),
            unused: 10,
        }
    })
}

fn edits(kinds: Vec<Edit>) -> impl Strategy<Value = Vec<(Edit, [usize; 3])>> {
    vec((prop::sample::select(kinds), [0..12usize, 0..12, 0..12]), 1..6)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn with_its_own_action_a_weight_follows_any_ordinary_edits(mut file in files(None), edits in edits(ORDINARY.into())) {
        let pupil = file.trained();
        let before = file.weights(&pupil);
        edits.into_iter().for_each(|(edit, place)| file.edit(edit, place));
        prop_assert_eq!(file.weights(&pupil.edited(&file.text())), before);
    }

    #[test]
    fn among_lookalikes_a_weight_follows_one_edit_at_a_time(mut file in files(Some(2)), edits in edits(ORDINARY.into())) {
        let mut pupil = file.trained();
        let before = file.weights(&pupil);
        for (edit, place) in edits {
            file.edit(edit, place);
            pupil = pupil.edited(&file.text());
            prop_assert_eq!(&file.weights(&pupil), &before);
        }
    }

    #[test]
    fn no_weight_moves_to_another_arc_or_is_lost(original in files(Some(2)), edits in edits([&ORDINARY[..], &DELETIONS].concat())) {
        let (pupil, mut file) = (original.trained(), original.clone());
        let before = original.learned(&pupil);
        edits.iter().for_each(|&(edit, place)| file.edit(edit, place));
        let edited = pupil.edited(&file.text());
        let undone = edited.edited(&original.text());
        for (file, pupil) in [(&file, &edited), (&original, &undone)] {
            let after = file.learned(pupil);
            for (arc, weight) in &after {
                prop_assert_eq!(Some(weight), before.get(arc));
            }
            prop_assert_eq!(after.len() + pupil.trainer.set_aside().len(), before.len());
        }
        prop_assert!(edits.len() > 1 || undone.percents() == pupil.percents());
    }
}
