//! Each file's source, states, arcs and learning curves, as the page reads them. They are always
//! whole, so that a search finds whatever the file has.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use kennel_analysis::{Graph, Link};
use kennel_ir::{Action, State, StateId, Weight};
use kennel_text::printable;
use serde::Serialize;

use super::words::safe;
use crate::recording::files::File;

#[derive(Serialize)]
pub(super) struct FileView {
    name: String,
    source: Vec<String>,
    /// Each with its first and last line, unless nothing defines it.
    states: Vec<(StateId, Option<[u32; 2]>)>,
    /// Of the states that have one.
    names: IndexMap<StateId, String>,
    arcs: Vec<ArcView>,
    /// The arcs whose weight was not always their instinct, by their place in `arcs`.
    trained: IndexMap<usize, TrainedArc>,
}

/// An array, since there may be very many: the states that it leaves and enters, its line, its
/// pattern's line, its label, its action, its instinct and its uses.
#[derive(Serialize)]
struct ArcView(StateId, StateId, u32, u32, String, Option<String>, Weight, u64);

#[derive(Serialize)]
struct TrainedArc {
    condition: String,
    text: String,
    /// Each a tick, the row within that tick, and the weight from there on.
    learned: Vec<(u64, usize, Weight)>,
}

impl FileView {
    pub(super) fn new(file: &File) -> Self {
        let (table, source) = (file.table(), file.source());
        let graph = Graph::new(table);
        let mut states = BTreeMap::new();
        states
            .extend(table.arcs().map(|arc| arc.target).chain([table.start()]).map(|id| (id, None)));
        states.extend(table.states.iter().map(|state| (state.id, Some(lines_of(state)))));
        let named = |state: &State| Some((state.id, safe(state.name.word()?)));
        let line = |text: &str| printable(&text.replace('\t', "    ")).into_owned();
        let trained = |link: &Link| Some((link.index, TrainedArc::new(link, file)?));
        Self {
            name: safe(table.name),
            source: source.text().lines().map(line).collect(),
            states: states.into_iter().collect(),
            names: table.states.iter().filter_map(named).collect(),
            arcs: graph.links().iter().map(|link| ArcView::new(link, file)).collect(),
            trained: graph.links().iter().filter_map(trained).collect(),
        }
    }
}

fn lines_of(state: &State) -> [u32; 2] {
    let last = state.patterns.last().and_then(|pattern| pattern.arcs.last());
    [state.span.line, last.map_or(state.span.line, |arc| arc.span.line)]
}

impl ArcView {
    fn new(link: &Link, file: &File) -> Self {
        let Link { from, pattern, arc, index, .. } = *link;
        let (label, action, uses) = (safe(link.label()), arc.action.map(safe), file.uses[index]);
        Self(from, arc.target, arc.span.line, pattern.span.line, label, action, arc.instinct, uses)
    }
}

impl TrainedArc {
    fn new(link: &Link, file: &File) -> Option<Self> {
        let learned = file.curves.get(&link.index)?.changes();
        let actions = Vec::from_iter(link.arc.actions().map(Action::name));
        Some(Self {
            condition: safe(&link.pattern.condition),
            text: if actions.is_empty() { safe(link.arc) } else { safe(actions.join("; ")) },
            learned,
        })
    }
}
