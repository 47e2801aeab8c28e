//! Where the parts of a whole file's graph go. Of a file that has no layout, the page draws one
//! state's neighborhood at a time.

use kennel_analysis::Graph;
use kennel_analysis::layout::{Edge, Layout, Rect};
use kennel_ir::{StateId, Table};
use serde::Serialize;

use super::words::safe;

/// Of one file, before any halving.
const MOST_ARCS: usize = 2048;

#[derive(Serialize)]
pub(super) struct LayoutView {
    size: [f64; 2],
    states: Vec<StateView>,
    edges: Vec<EdgeView>,
}

#[derive(Serialize)]
struct StateView {
    id: StateId,
    rect: [f64; 4],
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

impl LayoutView {
    /// `None` if the file is too large to draw whole.
    pub(super) fn new(table: &Table, halvings: u32) -> Option<Self> {
        let graph = Graph::new(table);
        let fits = graph.links().len() <= MOST_ARCS >> halvings;
        let layout = fits.then(|| Layout::new(&graph))?.ok()?;
        let states = layout.states.iter().map(|it| StateView { id: it.id, rect: corners(it.rect) });
        Some(Self {
            size: [layout.width, layout.height],
            states: states.collect(),
            edges: layout.edges.iter().map(EdgeView::new).collect(),
        })
    }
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
