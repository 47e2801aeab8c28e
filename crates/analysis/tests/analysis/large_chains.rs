//! Chains with known answers that are large enough to need each method of the solver.

use kennel_ir::StateId;

use crate::{assert_close, scramble, solve, walk};

#[test]
fn a_fair_walk_takes_the_square_of_its_length() {
    let text = walk(3000, |state| vec![(50.0, state.saturating_sub(1)), (50.0, state + 1)]);
    assert_close(solve(&text, "PAT", 3000, None).0.expected_steps.unwrap(), 3000.0 * 3001.0);
}

#[test]
fn a_biased_walk_spans_more_than_f64_does() {
    let text =
        walk(1000, |state| vec![(75.0, state.saturating_sub(1)), (25.0, 999.min(state + 1))]);
    let (reach, long_run) = solve(&text, "PAT", 999, None);
    assert_eq!((reach.ever, reach.expected_steps), (1.0, Some(f64::INFINITY)));
    for state in [0, 1, 500] {
        assert_close(long_run.states[&StateId(state)], 2.0 / 3.0 / 3.0_f64.powi(state as i32));
    }
}

/// On an undirected graph, a walk's share of a state is in proportion to the weight of its edges.
fn check_undirected(states: u32, edges: impl Iterator<Item = (u32, u32, f64)>) {
    let mut arcs = vec![Vec::new(); states as usize];
    for (a, b, weight) in edges {
        arcs[a as usize].push((weight, b));
        arcs[b as usize].push((weight, a));
    }
    let (_, long_run) = solve(&walk(states, |state| arcs[state as usize].clone()), "PAT", 0, None);
    let weight = |arcs: &Vec<(f64, u32)>| arcs.iter().map(|arc| arc.0).sum::<f64>();
    let total: f64 = arcs.iter().map(weight).sum();
    for (state, arcs) in (0..).map(StateId).zip(&arcs) {
        assert_close(long_run.states[&state], weight(arcs) / total);
    }
}

fn tangle(first: u32, size: u32) -> impl Iterator<Item = (u32, u32, f64)> {
    let edge = move |n| (first + n % size, first + scramble(n, size), f64::from(1 + n % 7));
    (0..4 * size).map(edge)
}

#[test]
fn a_random_graph_with_a_long_tail() {
    check_undirected(600, tangle(0, 300).chain((300..600).map(|state| (state - 1, state, 1.0))));
}

#[test]
fn two_random_graphs_that_barely_touch() {
    let heavy = tangle(0, 110).chain(tangle(110, 120)).map(|(a, b, weight)| (a, b, weight * 9e3));
    check_undirected(230, heavy.chain([(0, 110, 0.01)]));
}

#[test]
fn a_band_that_mixes_slowly() {
    let edges =
        |state: u32| (1..4).map(move |step| (state, 399.min(state + step), f64::from(step)));
    check_undirected(400, (0..400).flat_map(edges));
}

/// As much enters each state as leaves it, so all have the same share.
#[test]
fn a_ring_with_rare_jumps() {
    let states = 2003;
    let jumps = |state: u32| [5, 77, 610].map(|factor| (0.1, state * factor % states));
    let arcs = |state| jumps(state).into_iter().chain([(99.7, (state + 1) % states)]).collect();
    let (_, long_run) = solve(&walk(states, arcs), "PAT", 0, None);
    assert_eq!(long_run.states.len(), states as usize);
    long_run.states.values().for_each(|&share| assert_close(share, 1.0 / f64::from(states)));
}

#[test]
fn falling_back_at_random_leaves_the_far_states_rare() {
    let back = |state: u32| (0..4).map(move |n| (20.0, scramble(4 * state + n, state + 1)));
    let arcs = |state: u32| back(state).chain([(0.01, (state + 1) % 300)]).collect();
    let (_, long_run) = solve(&walk(300, arcs), "PAT", 0, None);
    // What climbs from state 0 to 1 is what falls from all others to 0.
    let falls = |state: u32| back(state).filter(|arc| arc.1 == 0).count() as f64 * 20.0;
    let falling = long_run.states.iter().skip(1).map(|(state, share)| share * falls(state.0));
    assert_close(falling.sum(), long_run.states[&StateId(0)] * 0.01);
}
