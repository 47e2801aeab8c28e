//! The stationary distribution of an irreducible chain.
//!
//! No one method suits all graphs. Elimination is exact and quick on chains and grids, but fills a
//! random graph in until it is dense; iteration is quick on random graphs and crawls along chains.
//! So chains are eliminated first, and what is left gets the method that its depth suggests, then the other.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;

use super::eliminate::eliminate;
use super::wide::Wide;
use super::{NoConvergence, Rows, iterate};

/// Up to here, even a dense chain is eliminated in milliseconds.
const SMALL: usize = 200;
/// In arcs from the first state.
const DEEP: usize = 40;
/// Each round shortens every chain by a third or more.
const MOST_ROUNDS: usize = 40;
const MOST_NEIGHBORS: usize = 16;
/// What elimination may cost: about 700 MB, and about ten seconds.
const MOST_FILL: f64 = 12e6;
const MOST_PRODUCTS: f64 = 3e9;

/// Values in proportion to the time spent in each state. `rates` has nothing on its diagonal.
pub(super) fn balance(mut rates: Rows<Wide>) -> Result<Vec<Wide>, NoConvergence> {
    let failure = NoConvergence { states: rates.len() };
    let mut rounds = Vec::new();
    while rates.len() > SMALL && rounds.len() < MOST_ROUNDS {
        let (order, count) = cheap_states_first(&rates);
        if count == 0 {
            break;
        }
        let (rest, eliminated) = eliminate(&rates, order, count);
        rounds.push(eliminated);
        rates = rest;
    }
    let directly = || Some(solve_directly(&rates, sparse_order(&rates)?));
    let rest = match rates.len() {
        size @ ..=SMALL => Some(solve_directly(&rates, (0..size).rev().collect())),
        _ if is_deep(&rates) => directly().or_else(|| iterate::balance(&rates)),
        _ => iterate::balance(&rates).or_else(directly),
    };
    Ok(rounds.iter().rev().fold(rest.ok_or(failure)?, |rest, round| round.restore(rest)))
}

/// Whether some state is far from the first, as in a grid and never in a random graph.
fn is_deep(rates: &Rows<Wide>) -> bool {
    let (mut is_seen, mut front) = (vec![false; rates.len()], vec![0]);
    for _ in 0..DEEP {
        let next = front.iter().flat_map(|&state| rates.row(state)).map(|&(to, _)| to);
        front = next.filter(|&to| !std::mem::replace(&mut is_seen[to], true)).collect();
    }
    !front.is_empty()
}

fn solve_directly(rates: &Rows<Wide>, order: Vec<usize>) -> Vec<Wide> {
    eliminate(rates, order, rates.len() - 1).1.restore(vec![Wide::ONE])
}

/// All states, beginning with some whose removal adds hardly any arcs and of which no two are
/// neighbors; and how many those are.
fn cheap_states_first(rates: &Rows<Wide>) -> (Vec<usize>, usize) {
    let mut ways_in = vec![0; rates.len()];
    rates.iter().flatten().for_each(|&(to, _)| ways_in[to] += 1);
    let (mut is_chosen, mut is_barred) = (vec![false; rates.len()], vec![false; rates.len()]);
    for (state, row) in rates.iter().enumerate() {
        let (before, after) = (ways_in[state] + row.len(), ways_in[state] * row.len());
        // A hub may be cheap too, but it would bar all its neighbors.
        let is_cheap = after <= before + 3 && before <= MOST_NEIGHBORS;
        if is_cheap && !is_barred[state] && row.iter().all(|&(to, _)| !is_chosen[to]) {
            is_chosen[state] = true;
            row.iter().for_each(|&(to, _)| is_barred[to] = true);
        }
    }
    let (chosen, others): (Vec<_>, Vec<_>) = (0..rates.len()).partition(|&state| is_chosen[state]);
    let count = chosen.len();
    ([chosen, others].concat(), count)
}

/// An order of elimination with little fill, unless even that would cost too much.
fn sparse_order(rates: &Rows<Wide>) -> Option<Vec<usize>> {
    let size = rates.len();
    let ends = rates.iter().scan(0, |end, row| {
        *end += row.len();
        Some(*end)
    });
    let starts: Vec<_> = [0].into_iter().chain(ends).collect();
    let columns: Vec<_> = rates.iter().flatten().map(|&(to, _)| to).collect();
    let pattern = SymbolicSparseColMatRef::new_checked(size, size, &starts, None, &columns);
    let mut scratch = MemBuffer::try_new(amd::order_scratch::<usize>(size, columns.len())).ok()?;
    let (mut order, mut places, stack) =
        (vec![0; size], vec![0; size], MemStack::new(&mut scratch));
    let cost = amd::order(&mut order, &mut places, pattern, Default::default(), stack).ok()?;
    (cost.n_div <= MOST_FILL && cost.n_mult_subs_lu <= MOST_PRODUCTS).then_some(order)
}
