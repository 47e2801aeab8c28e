use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::balance::balance;
use super::rows::Rows;
use super::wide::Wide;
use crate::odds::OddsError;

/// Where a chain that starts in its first state ends up, and how long it takes.
pub(crate) struct Settled<'a> {
    steps: &'a Rows<f64>,
    /// The strongly connected classes, each before all that it leads to.
    classes: Vec<Vec<usize>>,
    /// For each state, its class and its place in it.
    places: Vec<(usize, usize)>,
    /// For each state, the chance that its class is entered there.
    entries: Vec<Wide>,
    /// For each class, whether nothing leaves it.
    is_closed: Vec<bool>,
    /// The expected number of steps before a closed class is entered.
    duration: Wide,
}

impl<'a> Settled<'a> {
    /// Follows `steps`, but for the states where it `stops`.
    pub(crate) fn new(
        steps: &'a Rows<f64>,
        stops: impl Fn(usize) -> bool,
    ) -> Result<Self, OddsError> {
        let classes = classes(steps, &stops);
        let mut places = vec![(0, 0); steps.len()];
        for (class, states) in classes.iter().enumerate() {
            states.iter().enumerate().for_each(|(place, &state)| places[state] = (class, place));
        }
        let mut entries = vec![Wide::ZERO; steps.len()];
        entries[0] = Wide::ONE;
        let mut settled =
            Self { steps, classes, places, entries, is_closed: Vec::new(), duration: Wide::ZERO };
        for class in 0..settled.classes.len() {
            let states = &settled.classes[class];
            let is_closed =
                states.iter().all(|&state| stops(state) || settled.exits(state).next().is_none());
            settled.is_closed.push(is_closed);
            if !is_closed && !settled.entry(class).is_zero() {
                settled.pass_through(class)?;
            }
        }
        Ok(settled)
    }

    /// The chance of ending in one of the `wanted` states, and whether there is no other way to end.
    pub(crate) fn chance(&self, wanted: impl Fn(usize) -> bool) -> (f64, bool) {
        let (mut hit, mut missed) = (Wide::ZERO, Wide::ZERO);
        for state in (0..self.steps.len()).filter(|&state| self.is_final(state)) {
            *(if wanted(state) { &mut hit } else { &mut missed }) += self.entries[state];
        }
        ((hit / (hit + missed)).narrow(), missed.is_zero())
    }

    /// Whether a state is in a class that nothing leaves.
    pub(crate) fn is_final(&self, state: usize) -> bool {
        self.is_closed[self.places[state].0]
    }

    /// The expected number of steps until it ends. It may be too large for an `f64`.
    pub(crate) fn duration(&self) -> f64 {
        self.duration.narrow()
    }

    /// The limiting average share of steps in each state, if it stops nowhere.
    pub(crate) fn long_run(&self) -> Result<Vec<f64>, OddsError> {
        let mut shares = vec![0.0; self.steps.len()];
        for class in (0..self.classes.len()).filter(|&class| self.is_closed[class]) {
            let balance = balance(self.rates(class))?;
            let scale = self.entry(class) / balance.iter().copied().sum();
            for (&state, value) in self.classes[class].iter().zip(balance) {
                shares[state] = (value * scale).narrow();
            }
        }
        Ok(shares)
    }

    /// Hands what enters an open class on to later ones. With one more state for the outside, which
    /// feeds the entries and takes the exits, the class is irreducible, and its balance relative to
    /// the outside is the expected number of visits.
    fn pass_through(&mut self, class: usize) -> Result<(), OddsError> {
        let states = &self.classes[class];
        let visits = if let [state] = states[..] {
            vec![self.entries[state] / self.exits(state).map(|(_, chance)| chance).sum()]
        } else {
            let mut rates = self.rates(class);
            let entries = states.iter().map(|&state| self.entries[state]).enumerate();
            rates.push_row(entries.filter(|(_, chance)| !chance.is_zero()));
            let balance = balance(rates)?;
            balance.iter().map(|&value| value / balance[states.len()]).collect()
        };
        for (&state, visits) in states.iter().zip(visits) {
            self.duration += visits;
            for (to, chance) in self.exits(state).collect::<Vec<_>>() {
                self.entries[to] += visits * chance;
            }
        }
        Ok(())
    }

    /// A class by itself, with all exits going to a state after its last.
    fn rates(&self, class: usize) -> Rows<Wide> {
        let (states, mut rates) = (&self.classes[class], Rows::new());
        for &state in states {
            let moves = self.steps.row(state).iter().filter(|&&(to, _)| to != state);
            rates.push_row(moves.map(|&(to, chance)| match self.places[to] {
                (other, place) if other == class => (place, chance.into()),
                _ => (states.len(), chance.into()),
            }));
        }
        rates
    }

    fn entry(&self, class: usize) -> Wide {
        self.classes[class].iter().map(|&state| self.entries[state]).sum()
    }

    fn exits(&self, state: usize) -> impl Iterator<Item = (usize, Wide)> {
        let leaves = move |to: usize| self.places[to].0 != self.places[state].0;
        let exits = self.steps.row(state).iter().filter(move |&&(to, _)| leaves(to));
        exits.map(|&(to, chance)| (to, chance.into()))
    }
}

fn classes(steps: &Rows<f64>, stops: &impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(steps.len(), steps.entry_count());
    let nodes: Vec<_> = steps.iter().map(|_| graph.add_node(())).collect();
    for (from, row) in steps.iter().enumerate().filter(|&(from, _)| !stops(from)) {
        graph.extend_with_edges(row.iter().map(|&(to, _)| (nodes[from], nodes[to])));
    }
    // Tarjan's method in petgraph recurses, which a long chain would turn into a crash.
    let classes = kosaraju_scc(&graph).into_iter().rev().map(|class| {
        let mut states: Vec<_> = class.into_iter().map(NodeIndex::index).collect();
        states.sort_unstable();
        states
    });
    classes.collect()
}
