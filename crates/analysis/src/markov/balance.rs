//! The stationary distribution of an irreducible chain.
//!
//! No one method suits all graphs. Elimination is exact and quick on chains and grids, but fills a
//! random graph in until it is dense; iteration is quick on random graphs and crawls along chains.
//! So chains are eliminated first, and what is left gets the method that its depth suggests. If
//! neither is quick, elimination takes the parts that it can, and iteration gets time for the rest.

use super::eliminate::{Eliminated, eliminate};
use super::iterate::{self, Effort};
use super::order::{self, Selection};
use super::rows::{Rows, places};
use super::wide::Wide;
use crate::odds::OddsError;

/// Up to here, even a dense chain is eliminated in milliseconds.
const SMALL: usize = 200;
/// In arcs from the first state.
const DEEP: usize = 40;
/// Each round shortens every chain by a third or more.
const MOST_ROUNDS: usize = 40;

/// Values in proportion to the time spent in each state. `rates` has nothing on its diagonal.
pub(super) fn balance(rates: Rows<Wide>) -> Result<Vec<Wide>, OddsError> {
    let failure = OddsError::NoConvergence { states: rates.len() };
    let ranks = places(&order::downstream(&rates));
    let mut core = Core { rates, ranks, rounds: Vec::new() };
    while core.rates.len() > SMALL && core.rounds.len() < MOST_ROUNDS {
        match order::cheap_states(&core.rates) {
            (_, 0) => break,
            cheap => core.remove(cheap),
        }
    }
    let rest = core.solve().ok_or(failure)?;
    Ok(core.rounds.iter().rev().fold(rest, |rest, round| round.restore(rest)))
}

/// The states that have not been eliminated yet.
struct Core {
    rates: Rows<Wide>,
    /// How far downstream each lies in the whole chain, where that is plainer to see.
    ranks: Vec<usize>,
    rounds: Vec<Eliminated>,
}

impl Core {
    fn remove(&mut self, (order, count): Selection) {
        self.ranks = order[count..].iter().map(|&state| self.ranks[state]).collect();
        let (rest, eliminated) = eliminate(&self.rates, order, count);
        self.rounds.push(eliminated);
        self.rates = rest;
    }

    /// The balance of the states that are left when it returns.
    fn solve(&mut self) -> Option<Vec<Wide>> {
        if self.rates.len() <= SMALL {
            return Some(self.solve_directly((0..self.rates.len()).rev().collect()));
        }
        if !self.is_deep()
            && let Some(balance) = self.iterate(Effort::Brief)
        {
            return Some(balance);
        }
        let (order, is_affordable) = order::sparse(&self.rates)?;
        if is_affordable {
            return Some(self.solve_directly(order));
        }
        self.remove(order::appendages(&self.rates, &order));
        if self.rates.len() <= SMALL { self.solve() } else { self.iterate(Effort::Full) }
    }

    fn solve_directly(&self, order: Vec<usize>) -> Vec<Wide> {
        eliminate(&self.rates, order, self.rates.len() - 1).1.restore(vec![Wide::ONE])
    }

    fn iterate(&self, effort: Effort) -> Option<Vec<Wide>> {
        let mut downstream: Vec<_> = (0..self.rates.len()).collect();
        downstream.sort_unstable_by_key(|&state| self.ranks[state]);
        iterate::balance(&self.rates, &downstream, effort)
    }

    /// Whether some state is far from the first, as in a grid and never in a random graph.
    fn is_deep(&self) -> bool {
        let (mut is_seen, mut front) = (vec![false; self.rates.len()], vec![0]);
        for _ in 0..DEEP {
            let next = front.iter().flat_map(|&state| self.rates.row(state)).map(|&(to, _)| to);
            front = next.filter(|&to| !std::mem::replace(&mut is_seen[to], true)).collect();
        }
        !front.is_empty()
    }
}
