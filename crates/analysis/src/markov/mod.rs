//! Finite Markov chains, with no idea what their states mean.
//!
//! Every question is turned into the balance of an irreducible chain ([`balance`]), because that can
//! be solved without subtracting: small probabilities then keep all their digits.

mod balance;
mod bounded;
mod dense;
mod eliminate;
mod gmres;
mod iterate;
mod order;
mod rows;
mod settle;
mod wide;

pub(crate) use bounded::{NEGLIGIBLE, reach_within};
pub(crate) use rows::Rows;
pub(crate) use settle::Settled;
