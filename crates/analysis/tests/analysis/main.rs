//! Lints, diffs, odds and pictures, through their public functions.

mod diff;
mod large_chains;
mod layout;
mod lint;
mod odds;
mod sampling;

use kennel_analysis::odds::{Chain, Given, LongRun, Reach};
use kennel_ir::{StateId, Table};
use kennel_parser::Dialect;
use kennel_runtime::{BareOptions, Setup};
use kennel_text::Source;

/// In these tests' dumps, `|` ends a line.
fn source(text: &str) -> Source {
    Source::new("b_demo", &text.replace('|', "\n"))
}

#[track_caller]
fn table(text: &str) -> Table {
    let (table, diagnostics) = kennel_parser::parse(&source(text), &Dialect::default());
    assert!(diagnostics.is_empty(), "{diagnostics}");
    table
}

fn setup(text: &str) -> Setup {
    Setup::bare(table(text), &options())
}

fn options() -> BareOptions {
    BareOptions { vocabulary: Dialect::default().vocabulary, ..BareOptions::default() }
}

fn solve(text: &str, mix: &str, goal: u32, within: Option<u64>) -> (Reach, LongRun) {
    let setup = setup(text);
    let chain = Chain::new(&setup, &mix.parse().unwrap(), &Given::default()).unwrap();
    (chain.reach(StateId(goal), within).unwrap(), chain.long_run().unwrap())
}

/// Equal to nine digits, however small.
#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected, "{found} is not {expected}");
}

/// A dump in which each state has one pattern, of these weights and targets.
fn walk(states: u32, mut arcs: impl FnMut(u32) -> Vec<(f64, u32)>) -> String {
    let state = |state| {
        let arcs = arcs(state).into_iter().map(|(weight, to)| format!("[{weight}%] goto {to}|"));
        format!("{state}:|if PAT then|{}", String::from_iter(arcs))
    };
    (0..states).map(state).collect()
}

/// A number below `bound` that looks random, and depends on nothing but `seed`.
fn scramble(seed: u32, bound: u32) -> u32 {
    let mixed = (u64::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) as u32 % bound
}
