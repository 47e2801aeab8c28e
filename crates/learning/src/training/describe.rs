//! Describing a file's patterns as a dog file does, so that those of then and now can be compared.

use std::collections::{HashMap, HashSet};

use kennel_ir::{Action, FileId, Pattern, PatternId, State, StateId, StateName, Tables};
use xxhash_rust::xxh3::xxh3_64;

use super::likeness::without_blanks;
use super::saved::{SavedArc, SavedPattern, first_trigger};

/// Describes the patterns of one file.
pub(super) struct Describer<'a> {
    tables: &'a Tables,
    file: FileId,
    states: HashMap<StateId, &'a State>,
    digests: HashMap<StateId, [u32; 2]>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(tables: &'a Tables, file: FileId) -> Self {
        let states = tables.file(file).states.iter().map(|state| (state.id, state)).collect();
        Self { tables, file, states, digests: HashMap::new() }
    }

    /// The file's patterns that have the trigger and an action of one of these.
    pub(super) fn lookalikes<'b>(
        &self,
        saved: impl Iterator<Item = &'b SavedPattern>,
    ) -> Vec<PatternId> {
        let mut wanted = HashSet::<(&str, Option<Action>)>::new();
        for pattern in saved {
            wanted.extend(
                pattern.arcs.iter().map(|arc| (pattern.trigger(), without_blanks(arc.action))),
            );
        }
        let is_alike = |&id: &PatternId| {
            let Pattern { condition, arcs, .. } = self.tables.pattern(id);
            let trigger = first_trigger(condition.trigger.name());
            arcs.iter().any(|arc| wanted.contains(&(trigger, without_blanks(arc.action))))
        };
        self.tables.patterns_of(self.file).filter(is_alike).collect()
    }

    /// With no training.
    pub(super) fn describe(&mut self, id: PatternId) -> SavedPattern {
        let (state, pattern) = (self.tables.state_of(id), self.tables.pattern(id));
        let mut uses = HashMap::<_, usize>::new();
        pattern.arcs.iter().for_each(|arc| *uses.entry(arc.action).or_default() += 1);
        let arcs = pattern.arcs.iter().map(|arc| {
            let leaves = arc.target != state.id;
            let sets = arc.sets().iter().map(|(name, formula)| format!("set {name} = {formula}"));
            let later = arc.later_actions().iter().map(|action| format!("play {action}"));
            SavedArc {
                guards: arc.guard_text().unwrap_or_default(),
                action: arc.action,
                extras: sets.chain(later).chain(arc.continues.then(|| "continue".into())).collect(),
                goto: if leaves { arc.target_name } else { StateName::Any },
                goto_digest: (leaves && uses[&arc.action] > 1).then(|| self.digests(arc.target)[0]),
                instinct: Some(arc.instinct),
                repeat: 0,
                trained: None,
                set_aside: None,
            }
        });
        SavedPattern {
            arcs: arcs.collect(),
            file: self.tables.file(self.file).name,
            state: state.name,
            condition: pattern.condition.to_string(),
            state_digests: Some(self.digests(state.id)),
            trained_at: None,
            set_aside: None,
        }
    }

    /// Of a state's triggers and actions, and of those with their guards and instincts. Neither
    /// depends on any order, or on the name of any state.
    fn digests(&mut self, state: StateId) -> [u32; 2] {
        let patterns = self.states.get(&state).map_or(&[][..], |state| &state.patterns);
        *self.digests.entry(state).or_insert_with(|| {
            let mut sums = [0u32; 2];
            for Pattern { condition, arcs, .. } in patterns {
                for arc in arcs {
                    let action = arc.action.map_or("", Action::name);
                    let guards = arc.guard_text().unwrap_or_default();
                    let outline = format!("{} {action}", condition.trigger.name());
                    let detail = format!("{condition} {action} {guards} {}", arc.instinct.0);
                    for (sum, text) in sums.iter_mut().zip([outline, detail]) {
                        *sum = sum.wrapping_add(xxh3_64(text.as_bytes()) as u32);
                    }
                }
            }
            sums
        })
    }
}
