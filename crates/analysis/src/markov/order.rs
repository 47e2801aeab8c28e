//! The orders in which states are best eliminated, or swept.

use std::mem;

use super::rows::{Rows, places};
use super::wide::Wide;

const MOST_NEIGHBORS: usize = 16;
/// What elimination may cost: about 700 MB, and about ten seconds.
const MOST_FILL: f64 = 12e6;
const MOST_PRODUCTS: f64 = 3e9;
/// A state with more neighbors than this, when its turn comes, is in a tangle.
const WIDEST_FRONT: usize = 600;

/// All states, beginning with those to be eliminated; and how many those are.
pub(super) type Selection = (Vec<usize>, usize);

fn select(order: impl Iterator<Item = usize>, is_chosen: &[bool]) -> Selection {
    let (chosen, mut others): (Vec<_>, Vec<_>) = order.partition(|&state| is_chosen[state]);
    others.sort_unstable();
    let count = chosen.len();
    ([chosen, others].concat(), count)
}

/// Some states whose removal adds hardly any arcs, and of which no two are neighbors.
pub(super) fn cheap_states(rates: &Rows<Wide>) -> Selection {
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
    select(0..rates.len(), &is_chosen)
}

/// An order of elimination with little fill, and whether all of it is affordable.
pub(super) fn sparse(rates: &Rows<Wide>) -> Option<(Vec<usize>, bool)> {
    let (size, starts) = (rates.len(), &rates.starts);
    let columns: Vec<_> = rates.iter().flatten().map(|&(to, _)| to).collect();
    let (order, _, cost) = amd::order(size, starts, &columns, &amd::Control::default()).ok()?;
    Some((order, cost.n_div as f64 <= MOST_FILL && cost.n_mult_subs_lu as f64 <= MOST_PRODUCTS))
}

/// The parts that hang on the rest by few states, such as a band on a random graph: the subtrees
/// of a [`sparse`] elimination that take away more arcs than they leave behind.
pub(super) fn appendages(rates: &Rows<Wide>, order: &[usize]) -> Selection {
    let size = rates.len();
    let (mut fronts, mut is_tangled) = (later_neighbors(rates, order), vec![false; size]);
    let mut arcs: Vec<_> = order.iter().map(|&state| rates.row(state).len()).collect();
    let (mut parents, mut is_chosen) = (vec![None; size], vec![false; size]);
    let (mut fill, mut products) = (0.0, 0.0);
    for place in 0..size {
        let mut front = mem::take(&mut fronts[place]);
        front.sort_unstable();
        front.dedup();
        let is_spent = fill > MOST_FILL || products > MOST_PRODUCTS;
        if is_tangled[place] || front.len() > WIDEST_FRONT || is_spent {
            front.iter().for_each(|&later| is_tangled[later] = true);
        } else if let [parent, others @ ..] = &front[..] {
            fronts[*parent].extend(others);
            arcs[*parent] += arcs[place];
            parents[place] = Some(order[*parent]);
            is_chosen[order[place]] = front.len().pow(2) <= arcs[place];
            fill += front.len() as f64;
            products += front.len().pow(2) as f64;
        }
    }
    for (&state, parent) in order.iter().zip(parents).rev() {
        is_chosen[state] |= parent.is_some_and(|parent| is_chosen[parent]);
    }
    select(order.iter().copied(), &is_chosen)
}

/// For each place in `order`, the later places that an arc joins it to, either way.
fn later_neighbors(rates: &Rows<Wide>, order: &[usize]) -> Vec<Vec<usize>> {
    let (places, mut neighbors) = (places(order), vec![Vec::new(); order.len()]);
    for (row, &from) in rates.iter().zip(&places) {
        row.iter().for_each(|&(to, _)| neighbors[from.min(places[to])].push(from.max(places[to])));
    }
    neighbors
}

/// All states, each before the one that it most likely goes to, but for one in each cycle. A sweep
/// in this order carries a change all the way downstream, not just one arc.
pub(super) fn downstream(rates: &Rows<Wide>) -> Vec<usize> {
    let likeliest = |state: usize| {
        let arcs = rates.row(state).iter().rev();
        arcs.max_by(|a, b| a.1.narrow().total_cmp(&b.1.narrow())).map_or(state, |&(to, _)| to)
    };
    let (mut is_seen, mut order) = (vec![false; rates.len()], Vec::new());
    for source in 0..rates.len() {
        let (start, mut state) = (order.len(), source);
        while !mem::replace(&mut is_seen[state], true) {
            order.push(state);
            state = likeliest(state);
        }
        order[start..].reverse();
    }
    order.reverse();
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chain<const N: usize>(size: usize, arcs: impl Fn(usize) -> [(usize, f64); N]) -> Rows<Wide> {
        let mut rates = Rows::new();
        for state in 0..size {
            let moves = arcs(state).into_iter().filter(|&(to, _)| to != state);
            rates.push_row(moves.map(|(to, rate)| (to, rate.into())));
        }
        rates
    }

    #[test]
    fn downstream_follows_the_likeliest_arcs() {
        let rates = chain(5, |state| [((state + 1) % 5, 0.1), ([3, 0, 4, 2, 0][state], 0.9)]);
        assert_eq!(downstream(&rates), [1, 0, 3, 2, 4]);
    }

    #[test]
    fn a_band_is_an_appendage_and_a_tangle_is_not() {
        const TANGLE: usize = 4001;
        const SIZE: usize = 5000;
        let rates = chain(SIZE, |state| {
            let targets = match state {
                ..TANGLE => {
                    [state + 1, state * 5 % TANGLE, state * 77 % TANGLE, state * 610 % TANGLE]
                }
                _ => [state - 9, state - 1, state + 1, state + 7].map(|to| to.min(SIZE - 1)),
            };
            targets.map(|to| (to, 1.0))
        });
        let (order, count) = appendages(&rates, &sparse(&rates).unwrap().0);
        let in_band = order[..count].iter().filter(|&&state| state >= TANGLE).count();
        assert!(in_band > 950 && count - in_band < 50, "{in_band} of {count}");
    }
}
