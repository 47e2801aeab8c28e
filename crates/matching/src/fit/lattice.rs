//! Every way through the observations, as a graph that can be weighed again with other weights.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use kennel_ir::Tables;

use crate::deed::Deed;
use crate::follow::trail::{Choice, Node, Trail, Way, log_add};

pub(super) struct Lattice {
    /// All the edges into a node come before any out of it. Node 0 is the start, and the last the end.
    edges: Vec<Edge>,
    nodes: usize,
    choices: Vec<Open>,
}

struct Edge {
    from: u32,
    to: u32,
    /// The log probability of all but the draw.
    fixed: f64,
    /// The choice, and which of its open arcs was drawn.
    draw: Option<(u32, u32)>,
}

/// A choice. An open arc's present share is `learned + retained * share`, with its first share.
struct Open {
    arcs: Range<usize>,
    /// Each arc's id, and `learned`.
    open: Vec<(usize, f64)>,
    retained: f64,
}

/// By arc, what the lattice says for given shares. The slope of the log likelihood in an arc's
/// share is `gained - lost`.
pub(super) struct Tally {
    pub(super) gained: Vec<f64>,
    pub(super) lost: Vec<f64>,
    /// How often the arc's choice was drawn.
    pub(super) draws: Vec<f64>,
}

impl Lattice {
    /// `shares` are each arc's part of its pattern's weights as the runs began.
    pub(super) fn new(trail: Trail, tables: &Tables, shares: &[f64]) -> Self {
        let end = Node { number: u64::MAX, ways: trail.into_ways() };
        let (mut found, mut stack) = (HashMap::default(), vec![&end]);
        while let Some(node) = stack.pop() {
            if found.insert(node.number, node).is_none() {
                stack.extend(node.ways.iter().filter_map(|way| way.from.as_deref()));
            }
        }
        let mut nodes = Vec::from_iter(found.into_values());
        nodes.sort_unstable_by_key(|node| node.number);

        let mut lattice = Self { edges: Vec::new(), nodes: 1, choices: Vec::new() };
        // A node that has one way in and no draw is only its predecessor, at a price.
        let (mut places, mut known) = (HashMap::<u64, (u32, f64)>::default(), HashMap::default());
        for node in nodes {
            let before =
                |way: &Way| way.from.as_ref().map_or((0, 0.0), |from| places[&from.number]);
            if let [way @ Way { choice: None, .. }] = &node.ways[..]
                && node.number != end.number
            {
                let (place, price) = before(way);
                places.insert(node.number, (place, price + way.log_chance));
                continue;
            }
            let to = lattice.nodes as u32;
            for way in &node.ways {
                let (from, price) = before(way);
                let mut edge = Edge { from, to, fixed: price + way.log_chance, draw: None };
                if let (Some(choice), Some(Deed::Move(_, moved))) = (&way.choice, &way.deed) {
                    let number = *known.entry(Rc::as_ptr(choice)).or_insert_with(|| {
                        lattice.choices.push(Open::new(choice, tables, shares));
                        lattice.choices.len() as u32 - 1
                    });
                    let drawn = choice.shares.iter().position(|it| Some(it.0) == moved.arc);
                    edge.fixed -= moved.transition.as_ref().map_or(1.0, crate::branch::chance).ln();
                    edge.draw = drawn.map(|drawn| (number, drawn as u32));
                }
                lattice.edges.push(edge);
            }
            places.insert(node.number, (to, 0.0));
            lattice.nodes += 1;
        }
        lattice
    }

    pub(super) fn edges(&self) -> usize {
        self.edges.len()
    }

    /// The probability that the run took each edge, by the forward-backward algorithm.
    fn posteriors(&self, shares: &[f64], totals: &[f64]) -> Vec<f64> {
        let chance = |edge: &Edge| match edge.draw {
            Some((choice, drawn)) => {
                let present = self.choices[choice as usize].present(drawn as usize, shares);
                edge.fixed + (present / totals[choice as usize]).ln()
            }
            None => edge.fixed,
        };
        let mut forward = vec![f64::NEG_INFINITY; self.nodes];
        forward[0] = 0.0;
        let mut through = Vec::from_iter(self.edges.iter().map(|edge| {
            let through = forward[edge.from as usize] + chance(edge);
            forward[edge.to as usize] = log_add(forward[edge.to as usize], through);
            through
        }));
        let mut visited = vec![0.0; self.nodes];
        visited[self.nodes - 1] = 1.0;
        for (edge, through) in self.edges.iter().zip(&mut through).rev() {
            *through = visited[edge.to as usize] * (*through - forward[edge.to as usize]).exp();
            visited[edge.from as usize] += *through;
        }
        through
    }

    pub(super) fn tally(&self, shares: &[f64]) -> Tally {
        let total = |it: &Open| (0..it.open.len()).map(|arc| it.present(arc, shares)).sum();
        let totals: Vec<f64> = self.choices.iter().map(total).collect();
        let [mut gained, mut lost, mut draws] = [(); 3].map(|()| vec![0.0; shares.len()]);
        let mut made = vec![0.0; self.choices.len()];
        for (edge, posterior) in self.edges.iter().zip(self.posteriors(shares, &totals)) {
            let Some((number, drawn)) = edge.draw else { continue };
            let (choice, drawn) = (&self.choices[number as usize], drawn as usize);
            gained[choice.open[drawn].0] +=
                posterior * choice.retained / choice.present(drawn, shares);
            made[number as usize] += posterior;
        }
        for ((choice, made), total) in self.choices.iter().zip(made).zip(totals) {
            choice.open.iter().for_each(|&(arc, _)| lost[arc] += made * choice.retained / total);
            draws[choice.arcs.clone()].iter_mut().for_each(|draws| *draws += made);
        }
        Tally { gained, lost, draws }
    }
}

impl Open {
    fn new(choice: &Choice, tables: &Tables, shares: &[f64]) -> Self {
        let (arcs, retained) = (tables.arc_range(choice.pattern), choice.retained);
        let learned = |&(arc, present): &(usize, f64)| {
            (arcs.start + arc, (present - retained * shares[arcs.start + arc]).max(0.0))
        };
        Self { open: choice.shares.iter().map(learned).collect(), arcs, retained }
    }

    fn present(&self, open: usize, shares: &[f64]) -> f64 {
        let (arc, learned) = self.open[open];
        (learned + self.retained * shares[arc]).max(1e-300)
    }
}
