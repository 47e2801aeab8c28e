//! Finding an arc by its exact name.

use std::collections::HashMap;
use std::ops::Range;

use kennel_ir::{Action, ArcId, FileId, PatternId, StateId, StateName, Symbol, Tables};

use super::credit::Played;
use super::saved::SavedChoice;

/// What an arc plays, and where it goes. Among the patterns of one state that have one condition, an
/// arc is named by this and by its `repeat`: how many arcs before it say the same.
type ArcText = (Option<Action>, StateName);

/// The names of the arcs of some tables, both ways. A state is named when it is first asked about.
pub(super) struct ArcNames<'a> {
    tables: &'a Tables,
    /// The patterns of each state that is not named yet.
    unnamed: HashMap<(FileId, StateId), Range<u32>>,
    /// By state and condition, in file order.
    arcs: HashMap<(FileId, StateId, String), HashMap<ArcText, Vec<ArcId>>>,
}

impl<'a> ArcNames<'a> {
    pub(super) fn new(tables: &'a Tables) -> Self {
        let mut unnamed = HashMap::<_, Range<u32>>::new();
        for pattern in tables.patterns() {
            let state = (tables.file_of(pattern), tables.state_of(pattern).id);
            unnamed.entry(state).or_insert(pattern.0..pattern.0).end = pattern.0 + 1;
        }
        Self { tables, unnamed, arcs: HashMap::new() }
    }

    /// The arcs that only their `repeat` tells apart.
    fn namesakes(
        &mut self,
        file: FileId,
        state: StateId,
        condition: &str,
        text: ArcText,
    ) -> &[ArcId] {
        for pattern in self.unnamed.remove(&(file, state)).into_iter().flatten().map(PatternId) {
            let condition = self.tables.pattern(pattern).condition.to_string();
            let arcs = self.arcs.entry((file, state, condition)).or_default();
            for (id, arc) in self.tables.arcs_of(pattern) {
                arcs.entry((arc.action, arc.target_name)).or_default().push(id);
            }
        }
        let arcs = self.arcs.get(&(file, state, condition.to_owned()));
        arcs.and_then(|arcs| arcs.get(&text)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn find(
        &mut self,
        (file, state, condition): (Symbol, StateName, &str),
        (action, goto): ArcText,
        repeat: u32,
    ) -> Option<ArcId> {
        let file = self.tables.find(file.name())?;
        // A state that was saved by its number may have been given a name since.
        let table = self.tables.file(file);
        let (state, goto) = (table.id_of(state)?, table.name_of(table.id_of(goto)?));
        self.namesakes(file, state, condition, (action, goto)).get(repeat as usize).copied()
    }

    fn guards(&self, arc: ArcId) -> Option<String> {
        let has_guards = self.tables.pattern(self.tables.pattern_of(arc)).has_guarded_arcs();
        has_guards.then(|| self.tables.arc(arc).guard_text().unwrap_or_default())
    }

    pub(super) fn save(&mut self, played: Played) -> SavedChoice {
        let Played { file, pattern, arc, action, ends, is_choice, open, word, praises, scoldings } =
            played;
        let (tables, state) = (self.tables, self.tables.state_of(pattern));
        let condition = tables.pattern(pattern).condition.to_string();
        let goto = tables.arc(arc).target_name;
        let namesakes = self.namesakes(file, state.id, &condition, (action, goto));
        SavedChoice {
            repeat: namesakes.partition_point(|&other| other < arc) as u32,
            file: tables.file(file).name,
            state: state.name,
            condition,
            guards: self.guards(arc),
            action,
            goto,
            ends,
            no_choice: !is_choice,
            open: Some(open).filter(|&open| open != tables.pattern(pattern).total()),
            word,
            praises,
            scoldings,
        }
    }

    pub(super) fn restore(&mut self, saved: &SavedChoice) -> Option<Played> {
        let &SavedChoice { file, state, action, goto, ends, word, praises, scoldings, .. } = saved;
        let arc = self.find((file, state, &saved.condition), (action, goto), saved.repeat)?;
        let pattern = self.tables.pattern_of(arc);
        let (file, is_choice) = (self.tables.file_of(pattern), !saved.no_choice);
        let open = saved.open.unwrap_or(self.tables.pattern(pattern).total());
        let played =
            Played { file, pattern, arc, action, ends, is_choice, open, word, praises, scoldings };
        (saved.guards.is_none() || saved.guards == self.guards(arc)).then_some(played)
    }
}
