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

pub struct Pattern {
    pub state: u32,
    pub event: &'static str,
    /// Each arc's weight, action and target.
    pub arcs: [[u32; 3]; 3],
}

/// Each state handles some of the events, each with three weighted arcs to anywhere.
pub fn patterns(states: u32, handled: usize) -> Vec<Pattern> {
    let (mut random, mut patterns) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for state in 0..states {
        for &event in EVENTS.sample(&mut random, handled) {
            let (first, second) = (random.random_range(1..50), random.random_range(1..50));
            let arcs = [first, second, 100 - first - second].map(|weight| {
                [weight, random.random_range(0..100), random.random_range(0..states)]
            });
            patterns.push(Pattern { state, event, arcs });
        }
    }
    patterns
}

/// Those patterns as a behavior file.
pub fn write_dump(path: &Path, states: u32, handled: usize) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for of_state in patterns(states, handled).chunks(handled) {
        writeln!(file, "State {}:", of_state[0].state)?;
        for Pattern { event, arcs, .. } in of_state {
            writeln!(file, "if {event} then")?;
            for [weight, action, target] in arcs {
                writeln!(file, "    [{weight}%] play A{action}; goto {target}")?;
            }
        }
    }
    Ok(file.flush()?)
}

/// One event in every tick.
pub fn write_log(path: &Path, events: u64) -> Result<()> {
    write_rows(path, events, "", |tick, event| format!("{tick} {event}"))
}

/// The same events below a `header`, each as `row` writes it.
pub fn write_rows(
    path: &Path,
    events: u64,
    header: &str,
    row: fn(u64, &str) -> String,
) -> Result<()> {
    let (mut random, mut to) = (ChaCha8Rng::seed_from_u64(2), BufWriter::new(File::create(path)?));
    write!(to, "{header}")?;
    for tick in 0..events {
        writeln!(to, "{}", row(tick, EVENTS[random.random_range(0..EVENTS.len())]))?;
    }
    Ok(to.flush()?)
}
