//! Synthetic inputs, the same on every run.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[rustfmt::skip]
pub const EVENTS: [&str; 16] = [
    "CLICK", "HIT", "PAT", "LONGPAT", "LOUD", "JAM", "LIFT", "VIBRATION",
    "BALL", "BALL_LOST", "FAV", "FAV_LOST", "OBSTACLE", "SAFE", "ON_STATION", "OFF_STATION",
];

/// Each state handles some of the events, each with three weighted arcs to anywhere.
pub fn write_dump(path: &Path, states: u32, handled: usize) -> Result<()> {
    let (mut random, mut file) =
        (ChaCha8Rng::seed_from_u64(1), BufWriter::new(File::create(path)?));
    for state in 0..states {
        writeln!(file, "State {state}:")?;
        for event in EVENTS.sample(&mut random, handled) {
            writeln!(file, "if {event} then")?;
            let (first, second) = (random.random_range(1..50), random.random_range(1..50));
            for weight in [first, second, 100 - first - second] {
                let (action, target) =
                    (random.random_range(0..100), random.random_range(0..states));
                writeln!(file, "    [{weight}%] play A{action}; goto {target}")?;
            }
        }
    }
    Ok(file.flush()?)
}

/// One event in every tick.
pub fn write_log(to: impl Write, events: u64) -> Result<()> {
    let (mut random, mut to) = (ChaCha8Rng::seed_from_u64(2), BufWriter::new(to));
    for tick in 0..events {
        writeln!(to, "{tick} {}", EVENTS[random.random_range(0..EVENTS.len())])?;
    }
    Ok(to.flush()?)
}
