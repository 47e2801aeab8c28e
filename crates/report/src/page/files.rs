//! Each file's graph, source and learning curves, as the page reads them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use kennel_analysis::layout::{Edge, Layout, Rect, StateBox};
use kennel_analysis::{Graph, Link};
use kennel_ir::{State, StateId, Weight};
use serde::Serialize;

use super::words::{grouped, safe};
use crate::recording::roster::File;

/// Of one file, before any halving.
const MOST_ARCS: usize = 2048;
const MOST_LINES: usize = 4096;

#[derive(Serialize)]
pub(super) struct FileView {
    name: String,
    size: [f64; 2],
    states: Vec<StateView>,
    edges: Vec<EdgeView>,
    /// Those that are drawn, by their place in the file.
    arcs: BTreeMap<usize, ArcView>,
    /// The lines that are shown, each with its number.
    source: Vec<(u32, String)>,
    pub(super) omission: Option<String>,
}

#[derive(Serialize)]
struct StateView {
    id: StateId,
    rect: [f64; 4],
    /// Its first and last line, unless nothing defines it.
    lines: Option<[u32; 2]>,
}

#[derive(Serialize)]
struct EdgeView {
    from: StateId,
    to: StateId,
    arcs: Vec<usize>,
    rect: [f64; 4],
    path: String,
    label: Vec<(f64, f64, String)>,
}

#[derive(Serialize)]
struct ArcView {
    from: StateId,
    line: u32,
    /// The line of its pattern.
    pattern: u32,
    condition: String,
    text: String,
    instinct: Weight,
    uses: u64,
    /// Its weight from each of these ticks on, unless that was always its instinct.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    learned: Vec<(u64, Weight)>,
}

impl FileView {
    pub(super) fn new(file: &File, halvings: u32) -> Self {
        let (graph, layout) = most_used_part(file, MOST_ARCS >> halvings);
        let defined: BTreeMap<_, _> = file.table().states.iter().map(|it| (it.id, it)).collect();
        let state = |state: &StateBox| StateView {
            id: state.id,
            rect: corners(state.rect),
            lines: defined.get(&state.id).map(|state| lines_of(state)),
        };
        let arc = |link: &Link| (link.index, ArcView::new(link, file));
        let mut view = Self {
            name: safe(file.table().name),
            size: [layout.width, layout.height],
            states: layout.states.iter().map(state).collect(),
            edges: layout.edges.iter().map(EdgeView::new).collect(),
            arcs: graph.links().iter().map(arc).collect(),
            source: Vec::new(),
            omission: None,
        };
        let is_source_whole = view.quote(file, MOST_LINES >> halvings);
        view.omission = view.left_out(file, is_source_whole);
        view
    }

    /// Takes all of the source and returns true; or, if it is long, only the lines of what is drawn.
    fn quote(&mut self, file: &File, most_lines: usize) -> bool {
        let count = file.source().text().lines().count();
        let is_whole = count <= most_lines;
        let numbers: BTreeSet<u32> = if is_whole {
            (1..=count as u32).collect()
        } else {
            let headers = self.states.iter().filter_map(|state| Some(state.lines?[0]));
            self.arcs.values().flat_map(|arc| [arc.pattern, arc.line]).chain(headers).collect()
        };
        let line = |number| (number, safe(file.source().line(number).replace('\t', "    ")));
        self.source = numbers.into_iter().map(line).collect();
        is_whole
    }

    fn left_out(&self, file: &File, is_source_whole: bool) -> Option<String> {
        let [drawn, all] = [self.arcs.len(), file.uses.len()].map(|count| grouped(count as u64));
        let name = &self.name;
        if drawn != all {
            return Some(format!(
                "{name} is too large to draw whole. The page has {drawn} of its {all} arcs: those \
                 that were trained, and the most used."
            ));
        }
        (!is_source_whole).then(|| format!("Of {name}, only the lines of the graph are shown."))
    }
}

/// As much of a file as can be laid out, up to `most` arcs.
fn most_used_part(file: &File, mut most: usize) -> (Graph<'_>, Layout) {
    let whole = Graph::new(file.table());
    if file.uses.len() <= most
        && let Ok(layout) = Layout::new(&whole)
    {
        return (whole, layout);
    }
    let mut ranked: Vec<_> = (0..file.uses.len()).collect();
    ranked.sort_by_key(|arc| Reverse((file.curves.contains_key(arc), file.uses[*arc])));
    most = most.min(ranked.len());
    loop {
        let kept = BTreeSet::from_iter(&ranked[..most]);
        let part = whole.clone().retain(|link| kept.contains(&link.index));
        // With no arcs, one state is left, and that always fits.
        match Layout::new(&part) {
            Ok(layout) => return (part, layout),
            Err(_) => most = most * 2 / 3,
        }
    }
}

fn lines_of(state: &State) -> [u32; 2] {
    let last = state.patterns.last().and_then(|pattern| pattern.arcs.last());
    [state.span.line, last.map_or(state.span.line, |arc| arc.span.line)]
}

fn corners(Rect { x, y, width, height }: Rect) -> [f64; 4] {
    [x, y, width, height]
}

impl EdgeView {
    fn new(edge: &Edge) -> Self {
        Self {
            from: edge.from,
            to: edge.to,
            arcs: edge.arcs.clone(),
            rect: corners(edge.rect),
            path: edge.path.clone(),
            label: edge.lines().map(|(x, y, line)| (x, y, safe(line))).collect(),
        }
    }
}

impl ArcView {
    fn new(link: &Link, file: &File) -> Self {
        let points = file.curves.get(&link.index).map_or(&[][..], |curve| curve.points());
        Self {
            from: link.from,
            line: link.arc.span.line,
            pattern: link.pattern.span.line,
            condition: safe(&link.pattern.condition),
            text: link.arc.action.map_or_else(|| safe(link.arc), safe),
            instinct: link.arc.instinct,
            uses: file.uses[link.index],
            learned: points.iter().map(|&(tick, weight)| (tick.0, weight)).collect(),
        }
    }
}
