//! Which column each part of a picture is in, and their order from the top.
//!
//! `layout-rs` has passes for both, but its cycle test takes exponential time and its ordering
//! cubic time, which a state machine of thirty states is enough to show.

use std::collections::VecDeque;

use foldhash::HashMap;
use kennel_ir::StateId;

use super::{Edge, MAX_PARTS, Rect, StateBox};

const ORDERING_SWEEPS: usize = 6;

/// The parts of a picture. The states come first, in the order given.
pub(super) struct Columns {
    pub(super) parts: Vec<Part>,
    /// For each column, its parts from the top.
    pub(super) order: Vec<Vec<usize>>,
    /// For each edge: its state, its label, any bends, and its target.
    pub(super) routes: Vec<Vec<usize>>,
}

/// A state, a label or a bend.
pub(super) struct Part {
    pub(super) column: usize,
    /// A bend has none.
    pub(super) size: Option<Rect>,
    /// What it is joined to in the column before, and in the one after.
    pub(super) neighbors: [Vec<usize>; 2],
}

impl Columns {
    /// `None` if there would be too many parts.
    pub(super) fn new(states: &[StateBox], edges: &[Edge], focus: StateId) -> Option<Self> {
        let place = |id| states.partition_point(|state| state.id < id);
        let ends: Vec<_> = edges.iter().map(|edge| (place(edge.from), place(edge.to))).collect();
        let mut columns = Self { parts: Vec::new(), order: Vec::new(), routes: Vec::new() };
        for (state, depth) in states.iter().zip(depths(states.len(), &ends, place(focus))) {
            columns.add(2 * depth, Some(state.rect));
        }
        let mut bends = HashMap::default();
        for (edge, &(from, to)) in edges.iter().zip(&ends) {
            columns.route(from, edge.rect, to, &mut bends);
            if columns.parts.len() > MAX_PARTS {
                return None;
            }
        }
        columns.untangle();
        Some(columns)
    }

    fn add(&mut self, column: usize, size: Option<Rect>) -> usize {
        self.order.resize(self.order.len().max(column + 1), Vec::new());
        self.order[column].push(self.parts.len());
        self.parts.push(Part { column, size, neighbors: Default::default() });
        self.parts.len() - 1
    }

    /// Long edges to one state share their `bends`, or every way back to state 0 would need a lane.
    fn route(
        &mut self,
        from: usize,
        label: Rect,
        to: usize,
        bends: &mut HashMap<(usize, usize), usize>,
    ) {
        let (start, end) = (self.parts[from].column, self.parts[to].column);
        let mut column = if end < start { start - 1 } else { start + 1 };
        let mut route = vec![from, self.add(column, Some(label))];
        while column.abs_diff(end) > 1 {
            column = if end < column { column - 1 } else { column + 1 };
            route.push(*bends.entry((to, column)).or_insert_with(|| self.add(column, None)));
        }
        route.push(to);
        route.windows(2).for_each(|pair| self.join(pair[0], pair[1]));
        self.routes.push(route);
    }

    fn join(&mut self, a: usize, b: usize) {
        let (left, right) =
            if self.parts[a].column < self.parts[b].column { (a, b) } else { (b, a) };
        if !self.parts[left].neighbors[1].contains(&right) {
            self.parts[left].neighbors[1].push(right);
            self.parts[right].neighbors[0].push(left);
        }
    }

    /// Sweeps to and fro, sorting each column by where its parts' neighbors are.
    fn untangle(&mut self) {
        let mut heights = vec![0.5; self.parts.len()];
        let count = self.order.len();
        for side in (0..=ORDERING_SWEEPS).map(|sweep| sweep % 2) {
            for step in 0..count {
                let column = &mut self.order[if side == 0 { step } else { count - 1 - step }];
                for &part in column.iter() {
                    let neighbors = &self.parts[part].neighbors[side];
                    if !neighbors.is_empty() {
                        let sum: f64 = neighbors.iter().map(|&neighbor| heights[neighbor]).sum();
                        heights[part] = sum / neighbors.len() as f64;
                    }
                }
                column.sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
                for (rank, &part) in column.iter().enumerate() {
                    heights[part] = (rank as f64 + 0.5) / column.len() as f64;
                }
            }
        }
    }
}

/// Each state's distance from `focus`. One that cannot be reached from there is a start of its own.
fn depths(count: usize, edges: &[(usize, usize)], focus: usize) -> Vec<usize> {
    let mut depths = vec![None; count];
    for start in [focus].into_iter().chain(0..count) {
        let mut waiting = VecDeque::from([(start, 0)]);
        while let Some((state, depth)) = waiting.pop_front() {
            if depths[state].is_none() {
                depths[state] = Some(depth);
                let first = edges.partition_point(|&(from, _)| from < state);
                let leaving = edges[first..].iter().take_while(|&&(from, _)| from == state);
                waiting.extend(leaving.map(|&(_, to)| (to, depth + 1)));
            }
        }
    }
    depths.into_iter().flatten().collect()
}
