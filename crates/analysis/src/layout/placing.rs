//! Coordinates for the parts of a picture, and the curves that join them.

use layout::adt::dag::NodeHandle;
use layout::core::base::Orientation;
use layout::core::geometry::{Point, Position};
use layout::std_shapes::shapes::{Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use layout::topo::placer::Placer;

use super::Rect;
use super::columns::{Columns, Part};

const MARGIN: f64 = 16.0;
/// Between the parts of a column.
const SPACING: f64 = 10.0;
/// Between columns, where the curves are. Steep curves get more, up to the second figure.
const GAP: (f64, f64) = (36.0, 240.0);
/// Curves that run to the right meet a box this far above its middle, and the others below.
const PORT: f64 = 5.0;

pub(super) struct Placed {
    pub(super) width: f64,
    pub(super) height: f64,
    /// By part.
    pub(super) rects: Vec<Rect>,
    /// The left and right side of each column.
    sides: Vec<[f64; 2]>,
}

pub(super) fn place(columns: &Columns) -> Placed {
    let middles = middles(columns);
    let mut rects: Vec<_> =
        columns.parts.iter().map(|part| part.size.unwrap_or_default()).collect();
    let (mut sides, mut left) = (Vec::new(), MARGIN);
    for column in &columns.order {
        let width = column.iter().map(|&part| rects[part].width).fold(0.0, f64::max);
        let mut steepest = 0.0_f64;
        for &part in column {
            let rect = &mut rects[part];
            rect.x = left + ((width - rect.width) / 2.0).round();
            rect.y = (MARGIN + middles[part] - rect.height / 2.0).round();
            let rises =
                columns.parts[part].neighbors[1].iter().map(|&n| middles[n] - middles[part]);
            steepest = rises.map(f64::abs).fold(steepest, f64::max);
        }
        sides.push([left, left + width]);
        left += width + (GAP.0 + steepest / 5.0).min(GAP.1).round();
    }
    let width = sides.last().map_or(0.0, |[_, right]| right + MARGIN);
    let height = rects.iter().map(|rect| rect.y + rect.height).fold(0.0, f64::max) + MARGIN;
    Placed { width, height, rects, sides }
}

/// How far down each part's middle is, by the method of Brandes and Köpf in `layout-rs`. That lays
/// out rows, so it is given the picture on its side.
fn middles(columns: &Columns) -> Vec<f64> {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let nodes: Vec<_> = columns.parts.iter().map(|part| graph.add_node(element(part))).collect();
    let handles = |parts: &Vec<usize>| parts.iter().copied().map(NodeHandle::new).collect();
    *graph.dag.ranks_mut() = columns.order.iter().map(handles).collect();
    for (&node, part) in nodes.iter().zip(&columns.parts) {
        part.neighbors[1].iter().for_each(|&next| graph.dag.add_edge(node, nodes[next]));
    }
    Placer::new(&mut graph).layout(false);
    nodes.into_iter().map(|node| graph.pos(node).center().x).collect()
}

fn element(part: &Part) -> Element {
    let mut element = Element::empty_connector(Orientation::TopToBottom);
    let mut size = Point::splat(1.0);
    if let Some(rect) = part.size {
        (element.shape, size) = (ShapeKind::None, Point::new(rect.height, rect.width));
    }
    element.pos = Position::new(Point::zero(), size, Point::zero(), Point::splat(SPACING));
    element
}

impl Placed {
    /// Level within columns, and curved only between them, so that it crosses no other box.
    pub(super) fn path(&self, columns: &Columns, route: &[usize]) -> String {
        let mut path = String::new();
        for pair in route.windows(2) {
            let [from, to] = [pair[0], pair[1]];
            let is_forward = columns.parts[from].column < columns.parts[to].column;
            let (start, start_side, start_y) = self.port(columns, from, is_forward, is_forward);
            let (end, end_side, end_y) = self.port(columns, to, !is_forward, is_forward);
            let (verb, middle) =
                (if path.is_empty() { 'M' } else { 'L' }, (start_side + end_side) / 2.0);
            path += &format!("{verb}{start} {start_y}");
            path += &if start == start_side { String::new() } else { format!("H{start_side}") };
            path += &format!("C{middle} {start_y} {middle} {end_y} {end_side} {end_y}");
            path += &if end == end_side { String::new() } else { format!("H{end}") };
        }
        path
    }

    /// Where a curve meets a part: the side of its box, that of its column, and the height.
    fn port(&self, columns: &Columns, part: usize, right: bool, forward: bool) -> (f64, f64, f64) {
        let (rect, Part { column, size, .. }) = (self.rects[part], &columns.parts[part]);
        let offset = if forward { -PORT } else { PORT };
        let y = rect.center().1 + size.map_or(0.0, |_| offset);
        (if right { rect.x + rect.width } else { rect.x }, self.sides[*column][right as usize], y)
    }
}
