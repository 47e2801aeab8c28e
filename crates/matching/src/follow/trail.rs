//! How a run came to be. Runs share their past, and what no living run came by is freed.

use std::rc::Rc;

use kennel_ir::PatternId;

use crate::Timing;
use crate::deed::Deed;

/// The ways to one run.
#[derive(Clone, Default)]
pub(crate) struct Trail {
    /// The log probability of them all.
    pub(crate) log_sum: f64,
    /// That of the likeliest.
    pub(crate) log_best: f64,
    /// How many inputs the likeliest has had.
    pub(crate) inputs: u32,
    /// The likeliest first. With none, the run stands at `node`.
    ways: Vec<Way>,
    node: Option<Rc<Node>>,
}

/// One step on from an earlier run.
#[derive(Clone)]
pub(crate) struct Way {
    /// `None` is the start.
    pub(crate) from: Option<Rc<Node>>,
    pub(crate) deed: Option<Deed>,
    pub(crate) choice: Option<Rc<Choice>>,
    pub(crate) log_chance: f64,
}

/// A run that has been followed further.
pub(crate) struct Node {
    /// Greater than that of any node before it.
    pub(crate) number: u64,
    pub(crate) ways: Vec<Way>,
}

/// A choice, as it stood when it was made.
pub(crate) struct Choice {
    pub(crate) pattern: PatternId,
    /// Each arc that could be drawn, with its share of the pattern's weights.
    pub(crate) shares: Vec<(usize, f64)>,
    /// How much of the first weights learning has left in them.
    pub(crate) retained: f64,
}

impl Trail {
    pub(crate) fn likelihood(&self, timing: Timing) -> f64 {
        if timing == Timing::Order { self.log_best } else { self.log_sum }
    }

    /// Makes its ways a node, which copies can share.
    pub(crate) fn seal(&mut self, nodes: &mut u64) {
        if !self.ways.is_empty() {
            *nodes += 1;
            self.node = Some(Node { number: *nodes, ways: std::mem::take(&mut self.ways) }.into());
        }
    }

    /// Takes a sealed trail one step on.
    pub(crate) fn extend(&mut self, deed: Deed, choice: Option<Rc<Choice>>, log_chance: f64) {
        debug_assert!(self.ways.is_empty());
        self.inputs += u32::from(matches!(deed, Deed::Input(..)));
        self.ways = vec![Way { from: self.node.take(), deed: Some(deed), choice, log_chance }];
        self.log_sum += log_chance;
        self.log_best += log_chance;
    }

    /// Takes in a trail that is no likelier.
    pub(crate) fn join(&mut self, other: Self, keeps_all_ways: bool) {
        self.log_sum = log_add(self.log_sum, other.log_sum);
        if keeps_all_ways {
            self.ways = Self { ways: std::mem::take(&mut self.ways), ..self.clone() }.into_ways();
            self.ways.extend(other.into_ways());
        }
    }

    pub(crate) fn into_ways(self) -> Vec<Way> {
        let stay = || vec![Way { from: self.node, deed: None, choice: None, log_chance: 0.0 }];
        if self.ways.is_empty() { stay() } else { self.ways }
    }

    /// The deeds of the likeliest way, from the start.
    pub(crate) fn deeds(&self) -> Vec<Deed> {
        let last = self.ways.first().or(self.node.as_ref().map(|node| &node.ways[0]));
        let ways = std::iter::successors(last, |way| way.from.as_ref().map(|node| &node.ways[0]));
        let mut deeds = Vec::from_iter(ways.filter_map(|way| way.deed.clone()));
        deeds.reverse();
        deeds
    }
}

/// By a loop, since a long trail would overflow the stack.
impl Drop for Node {
    fn drop(&mut self) {
        let mut ways = std::mem::take(&mut self.ways);
        while let Some(way) = ways.pop() {
            if let Some(mut node) = way.from.and_then(Rc::into_inner) {
                ways.append(&mut node.ways);
            }
        }
    }
}

/// The log of a sum, from the logs of its parts.
pub(crate) fn log_add(a: f64, b: f64) -> f64 {
    let (high, low) = (a.max(b), a.min(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}
