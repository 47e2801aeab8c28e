//! Ten thousand whole dogs in a game loop: how long a tick takes, and how much memory a dog.
//! `cargo xtask bench crowd` runs it.

use std::error::Error;
use std::io::{self, Write};
use std::time::Instant;

use kennel_dog::{Dog, EventName, Options, Pack, Tick};

const DOGS: u64 = 10_000;

fn main() -> Result<(), Box<dyn Error>> {
    let pack = Pack::builtin(&Options::default())?;
    let events = ["BALL", "PAT", "BALL_LOST", "HIT"].map(EventName::new);
    let hatch = |seed| Dog::new(&pack, None, Some("adult-2"), seed);
    hatch(0)?;
    let before = resident_bytes();
    let mut dogs = (0..DOGS).map(hatch).collect::<Result<Vec<_>, _>>()?;

    let (mut millis, mut steps) = (Vec::new(), 0_u64);
    for tick in 0..10 * Tick::MINUTE.0 {
        let start = Instant::now();
        for (number, dog) in (0..).zip(&mut dogs) {
            dog.advance_by(Tick(1), &mut |_, _| steps += 1);
            // Each dog meets something every ten seconds.
            if (tick + number) % 100 == 0 {
                dog.send(&events[(tick / 100 % 4) as usize].into(), &mut |_, _| steps += 1);
            }
        }
        millis.push(start.elapsed().as_secs_f64() * 1e3);
    }
    millis.sort_by(f64::total_cmp);
    let (median, slow) = (millis[millis.len() / 2], millis[millis.len() * 99 / 100]);
    let mut out = io::stdout();
    writeln!(
        out,
        "a tick of {DOGS} dogs: {median:.2} ms, and {slow:.2} ms at the 99th percentile ({steps} steps)"
    )?;
    if let Some((after, before)) = resident_bytes().zip(before) {
        writeln!(out, "a dog, after ten minutes: {} bytes", (after - before) / DOGS)?;
    }
    Ok(())
}

/// Only Linux tells.
fn resident_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}
