//! Training and growth, fed with steps written by hand.

mod credit;
mod edits;
mod ers_11x;
mod ers_210;
mod invariants;
mod pupil;
mod puppy;
mod rule_data;
mod saved_training;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

/// What a value is after it has been written as TOML and read again.
fn through_toml<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    toml::from_str(&toml::to_string(value).unwrap()).unwrap()
}
