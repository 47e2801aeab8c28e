//! Finding an arc by its exact name.

use std::collections::HashMap;
use std::ops::Range;

use kennel_ir::{Action, ArcId, FileId, PatternId, StateId, StateName, Symbol, Tables};

use super::credit::Played;
use super::saved::SavedChoice;

/// Names an arc among the patterns of one state that have one condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ArcName {
    pub(super) action: Option<Action>,
    pub(super) goto: StateName,
    /// How many arcs before it say the same.
    pub(super) repeat: u32,
}

/// The names of the arcs of some tables, both ways. A state is named when it is first asked about.
pub(super) struct ArcNames<'a> {
    tables: &'a Tables,
    /// The patterns of each state that is not named yet.
    unnamed: HashMap<(FileId, StateId), Range<u32>>,
    names: HashMap<ArcId, ArcName>,
    /// Conditions by their text. The numbers keep the keys of `arcs` small.
    conditions: HashMap<String, usize>,
    arcs: HashMap<(FileId, StateId, usize, ArcName), ArcId>,
}

impl<'a> ArcNames<'a> {
    pub(super) fn new(tables: &'a Tables) -> Self {
        let mut unnamed = HashMap::<_, Range<u32>>::new();
        for pattern in tables.patterns() {
            let state = (tables.file_of(pattern), tables.state_of(pattern).id);
            unnamed.entry(state).or_insert(pattern.0..pattern.0).end = pattern.0 + 1;
        }
        let (names, conditions, arcs) = Default::default();
        Self { tables, unnamed, names, conditions, arcs }
    }

    fn name_state(&mut self, file: FileId, state: StateId) {
        let mut seen = HashMap::new();
        for pattern in self.unnamed.remove(&(file, state)).into_iter().flatten().map(PatternId) {
            let (text, next) =
                (self.tables.pattern(pattern).condition.to_string(), self.conditions.len());
            let condition = *self.conditions.entry(text).or_insert(next);
            for (id, arc) in self.tables.arcs_of(pattern) {
                let repeat = seen
                    .entry((condition, arc.action, arc.target))
                    .and_modify(|n| *n += 1)
                    .or_insert(0);
                let name = ArcName { action: arc.action, goto: arc.target_name, repeat: *repeat };
                self.names.insert(id, name);
                self.arcs.insert((file, state, condition, name), id);
            }
        }
    }

    pub(super) fn find(
        &mut self,
        (file, state, condition): (Symbol, StateName, &str),
        name: ArcName,
    ) -> Option<ArcId> {
        let file = self.tables.find(file.name())?;
        // A state that was saved by its number may have been given a name since.
        let table = self.tables.file(file);
        let state = table.id_of(state)?;
        let name = ArcName { goto: table.name_of(table.id_of(name.goto)?), ..name };
        self.name_state(file, state);
        self.arcs.get(&(file, state, *self.conditions.get(condition)?, name)).copied()
    }

    fn guards(&self, arc: ArcId) -> Option<String> {
        let id = self.tables.pattern_of(arc);
        let (pattern, at) =
            (self.tables.pattern(id), arc.index() - self.tables.arc_range(id).start);
        let has_guards = pattern.has_guarded_arcs();
        has_guards.then(|| pattern.arcs[at].guard_text().unwrap_or_default())
    }

    pub(super) fn save(&mut self, played: Played) -> SavedChoice {
        let Played { file, pattern, arc, action, ends, is_choice, open, word, praises, scoldings } =
            played;
        let (tables, state) = (self.tables, self.tables.state_of(pattern));
        self.name_state(file, state.id);
        let ArcName { goto, repeat, .. } = self.names[&arc];
        SavedChoice {
            file: tables.file(file).name,
            state: state.name,
            condition: tables.pattern(pattern).condition.to_string(),
            guards: self.guards(arc),
            action,
            goto,
            repeat,
            ends,
            no_choice: !is_choice,
            open: Some(open).filter(|&open| open != tables.pattern(pattern).total()),
            word,
            praises,
            scoldings,
        }
    }

    pub(super) fn restore(&mut self, saved: &SavedChoice) -> Option<Played> {
        let &SavedChoice { file, state, action, goto, repeat, ends, no_choice, .. } = saved;
        let &SavedChoice { word, praises, scoldings, .. } = saved;
        let name = ArcName { action, goto, repeat };
        let arc = self.find((file, state, &saved.condition), name)?;
        let pattern = self.tables.pattern_of(arc);
        let file = self.tables.file_of(pattern);
        let played = Played {
            file,
            pattern,
            arc,
            action,
            ends,
            is_choice: !no_choice,
            open: saved.open.unwrap_or(self.tables.pattern(pattern).total()),
            word,
            praises,
            scoldings,
        };
        (saved.guards.is_none() || saved.guards == self.guards(arc)).then_some(played)
    }
}
