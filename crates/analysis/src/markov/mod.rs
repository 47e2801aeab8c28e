//! Finite Markov chains, with no idea what their states mean.
//!
//! Every question is turned into the balance of an irreducible chain ([`balance`]), because that can
//! be solved without subtracting: small probabilities then keep all their digits.

mod balance;
mod bounded;
mod eliminate;
mod iterate;
mod order;
mod rows;
mod settle;
mod wide;

pub(crate) use bounded::reach_within;
pub(crate) use rows::Rows;
pub(crate) use settle::Settled;

/// A probability that adds nothing to any sum, and would soon be a slow subnormal number.
pub(crate) const NEGLIGIBLE: f64 = 1e-280;

/// The chain is too tangled to be solved directly, and iteration did not converge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NoConvergence {
    pub(crate) states: usize,
}
