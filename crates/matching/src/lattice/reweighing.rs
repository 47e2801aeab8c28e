//! The likelihood under other parameters, without following the runs again.
//!
//! A lattice is boiled down to the factors that a parameter moves. Given how each factor changes,
//! one pass forward gives the new likelihood, and one backward how often each is expected.

use foldhash::HashMap;

use super::{Fact, Lattice, LinkId};

pub(crate) struct Reweighing {
    /// Node 0 is the start, and has no entry here.
    nodes: Vec<Node>,
    end: usize,
}

#[derive(Clone, Copy)]
enum Node {
    Factor { from: u32, factor: u32 },
    Join { from: u32, other: u32, share: f64 },
}

/// `value` times `STEP` to the power of `steps`: a long sheet's likelihood fits no `f64`, and
/// logarithms would take most of the time.
#[derive(Clone, Copy)]
struct Scaled {
    value: f64,
    steps: i32,
}

const STEP: f64 = 1e100;

impl Scaled {
    fn times(self, factor: f64) -> Self {
        match self.value * factor {
            0.0 => Self { value: 0.0, steps: i32::MIN / 2 },
            value if value < 1e-50 => Self { value: value * STEP, steps: self.steps - 1 },
            value if value > 1e50 => Self { value: value / STEP, steps: self.steps + 1 },
            value => Self { value, steps: self.steps },
        }
    }

    /// Its value in the units of a number that is no smaller.
    fn at(self, steps: i32) -> f64 {
        match steps - self.steps {
            0 => self.value,
            1 => self.value / STEP,
            _ => 0.0,
        }
    }
}

impl Reweighing {
    /// `factors_of` adds the numbers of the factors that a fact has.
    pub(crate) fn new(
        lattice: &Lattice,
        end: LinkId,
        mut factors_of: impl FnMut(&Fact, &mut Vec<u32>),
    ) -> Self {
        let (mut nodes, mut factors) = (Vec::new(), Vec::new());
        // Ways that differ only in their times have the same factors, and become one.
        let (mut places, mut known) = (Vec::<u32>::new(), HashMap::default());
        for link in &lattice.links {
            let mut from = places.get(link.from as usize).copied().unwrap_or(0);
            if let Fact::Join { other, share } = link.fact
                && let other = places[other as usize]
                && other != from
            {
                nodes.push(Node::Join { from, other, share });
                from = nodes.len() as u32;
            }
            factors_of(&link.fact, &mut factors);
            for factor in factors.drain(..) {
                from = *known.entry((from, factor)).or_insert_with(|| {
                    nodes.push(Node::Factor { from, factor });
                    nodes.len() as u32
                });
            }
            places.push(from);
        }
        Self { nodes, end: places[end as usize] as usize }
    }

    /// About how many steps one weighing takes.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len() + 1
    }

    fn forward(&self, ratios: &[f64]) -> Vec<Scaled> {
        let mut values = Vec::with_capacity(self.size());
        values.push(Scaled { value: 1.0, steps: 0 });
        for &node in &self.nodes {
            values.push(match node {
                Node::Factor { from, factor } => {
                    values[from as usize].times(ratios[factor as usize])
                }
                Node::Join { from, other, share } => {
                    let (from, other) = (values[from as usize], values[other as usize]);
                    let steps = from.steps.max(other.steps);
                    let value = (1.0 - share) * from.at(steps) + share * other.at(steps);
                    Scaled { value, steps }.times(1.0)
                }
            });
        }
        values
    }

    /// What the log likelihood gains if each factor is multiplied by its ratio.
    pub(crate) fn gain(&self, ratios: &[f64]) -> f64 {
        let end = self.forward(ratios)[self.end];
        end.value.ln() + f64::from(end.steps) * STEP.ln()
    }

    /// How often a run is then expected to have each factor.
    pub(crate) fn counts(&self, ratios: &[f64]) -> Vec<f64> {
        let values = self.forward(ratios);
        let (mut flows, mut counts) = (vec![0.0; self.size()], vec![0.0; ratios.len()]);
        flows[self.end] = f64::from(values[self.end].value > 0.0);
        for (at, &node) in self.nodes.iter().enumerate().rev() {
            let flow = flows[at + 1];
            match node {
                _ if flow == 0.0 => {}
                Node::Factor { from, factor } => {
                    counts[factor as usize] += flow;
                    flows[from as usize] += flow;
                }
                Node::Join { from, other, share } => {
                    let [first, second] = [from, other].map(|id| values[id as usize]);
                    let steps = first.steps.max(second.steps);
                    let parts = [(1.0 - share) * first.at(steps), share * second.at(steps)];
                    let each = flow / (parts[0] + parts[1]);
                    flows[from as usize] += each * parts[0];
                    flows[other as usize] += each * parts[1];
                }
            }
        }
        counts
    }
}
