//! Where the states and arcs of a picture go, as plain data. Units are CSS pixels.
//!
//! States stand in columns by their distance from the start, with a column of labels between each
//! two, so that no label can cover anything.

mod columns;
mod placing;

use std::collections::BTreeMap;

use kennel_ir::StateId;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use self::columns::Columns;
use crate::{Graph, Link};

/// The size of the monospaced font that boxes are measured for.
pub const FONT_SIZE: f64 = 12.0;
/// From one line of a label to the next.
pub const LINE_HEIGHT: f64 = 15.0;
/// The most states in a picture. Far fewer can be read.
pub const MAX_STATES: usize = 500;
/// The most states, labels and bends together, since placing them takes quadratic time.
pub const MAX_PARTS: usize = 5000;

const CHARACTER_WIDTH: f64 = FONT_SIZE * 0.61;
const PADDING: f64 = 4.0;
const STATE_HEIGHT: f64 = 30.0;
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 72;

/// A placed [`Graph`].
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Of the whole picture, margins included.
    pub width: f64,
    /// Of the whole picture, margins included.
    pub height: f64,
    /// By number.
    pub states: Vec<StateBox>,
    /// By `from`, then by `to`.
    pub edges: Vec<Edge>,
}

/// One state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StateBox {
    /// Its number. Its box has room for that, or for its name.
    pub id: StateId,
    /// Its box.
    pub rect: Rect,
}

/// All arcs from one state to another, or to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// The state left.
    pub from: StateId,
    /// The state entered.
    pub to: StateId,
    /// The [`Link::index`] of each arc.
    pub arcs: Vec<usize>,
    /// A line for each arc, cut to a size that can be read. Not escaped.
    pub label: Vec<String>,
    /// The label's box. The path runs under it, so it needs a background.
    pub rect: Rect,
    /// SVG path data, from the edge of one state's box to that of the other.
    pub path: String,
}

/// A box, by its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A graph is past [`MAX_STATES`] or [`MAX_PARTS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{states} states and {arcs} arcs are too many to draw: the limit is {MAX_STATES} states, and \
     {MAX_PARTS} states, labels and bends together"
)]
pub struct TooLarge {
    states: usize,
    arcs: usize,
}

impl Layout {
    /// Places a graph. The same graph always gets the same layout.
    pub fn new(graph: &Graph) -> Result<Self, TooLarge> {
        let too_large = TooLarge { states: graph.states.len(), arcs: graph.links.len() };
        if graph.states.len() > MAX_STATES {
            return Err(too_large);
        }
        let (mut states, mut edges) = (state_boxes(graph), edges(graph));
        let columns = Columns::new(&states, &edges, graph.focus).ok_or(too_large)?;
        let placed = placing::place(&columns);
        states.iter_mut().zip(&placed.rects).for_each(|(state, &rect)| state.rect = rect);
        for (edge, route) in edges.iter_mut().zip(&columns.routes) {
            (edge.rect, edge.path) = (placed.rects[route[1]], placed.path(&columns, route));
        }
        Ok(Self { width: placed.width, height: placed.height, states, edges })
    }
}

impl Edge {
    /// Each line of the label, with the point where its baseline begins.
    pub fn lines(&self) -> impl Iterator<Item = (f64, f64, &str)> {
        let (x, top) = (self.rect.x + PADDING, self.rect.y + PADDING / 2.0 + FONT_SIZE - 1.0);
        (0..).zip(&self.label).map(move |(n, line)| (x, top + f64::from(n) * LINE_HEIGHT, &**line))
    }
}

impl Rect {
    /// Its middle.
    pub fn center(&self) -> (f64, f64) {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    fn sized(characters: usize, padding: f64, height: f64) -> Self {
        let width = (characters as f64 * CHARACTER_WIDTH).ceil() + 2.0 * padding;
        Self { width, height, ..Self::default() }
    }
}

fn state_boxes(graph: &Graph) -> Vec<StateBox> {
    let state = |&id| {
        let characters = graph.table.name_of(id).to_string().width();
        StateBox { id, rect: Rect::sized(characters, 4.0 * PADDING, STATE_HEIGHT) }
    };
    graph.states.iter().map(state).collect()
}

fn edges(graph: &Graph) -> Vec<Edge> {
    let mut pairs = BTreeMap::<_, Vec<&Link>>::new();
    graph.links.iter().for_each(|link| pairs.entry(link.ends()).or_default().push(link));
    let edge = |([from, to], links): ([StateId; 2], Vec<&Link>)| {
        let label = label(&links);
        let widest = label.iter().map(|line| line.width()).max().unwrap_or(0);
        let rect = Rect::sized(widest, PADDING, label.len() as f64 * LINE_HEIGHT + PADDING);
        let arcs = links.iter().map(|link| link.index).collect();
        Edge { from, to, arcs, label, rect, path: String::new() }
    };
    pairs.into_iter().map(edge).collect()
}

fn label(links: &[&Link]) -> Vec<String> {
    let shown = if links.len() > MOST_LINES { MOST_LINES - 1 } else { links.len() };
    let more = (shown < links.len()).then(|| format!("… and {} more", links.len() - shown));
    links[..shown].iter().map(|link| shortened(link.label())).chain(more).collect()
}

fn shortened(mut line: String) -> String {
    let mut width = 0;
    let overflow = line.find(|c: char| {
        width += c.width().unwrap_or(0);
        width > MOST_CHARACTERS
    });
    if let Some(end) = overflow {
        line.replace_range(end.., "…");
    }
    line
}
