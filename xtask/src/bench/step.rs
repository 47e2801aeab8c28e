//! Time travel: how long the debugger takes to answer a `seek`, in a log that it has played.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::measure::{Kennel, peak_so_far_mb};
use super::{latency, report, write_log};

const EVENTS: u64 = 1_000_000;
const SEEKS: usize = 1_000;

pub fn run(kennel: &Kennel) -> Result<()> {
    write_log(&kennel.folder.join("step.log"), EVENTS)?;
    seeks(kennel, "1,000 states", "--behavior b_1000", EVENTS)?;
    seeks(kennel, "10,000 states", "--behavior b_10000", EVENTS)?;
    seeks(kennel, "a whole dog", "--model ers-111a", EVENTS)?;
    // Read as seconds, the same log leaves the dog time to act by itself between events.
    seeks(kennel, "a whole dog, 12 days", "--model ers-111a --time-unit s", 10 * EVENTS)
}

fn seeks(kennel: &Kennel, what: &str, subject: &str, ticks: u64) -> Result<()> {
    let mut command = kennel.command(&format!("step step.log {subject} --format json"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let mut replies = BufReader::new(output).lines();
    replies.next().context("no start record")??;
    let mut milliseconds = |tick: u64| -> Result<f64> {
        let start = Instant::now();
        input.write_all(format!("seek {tick}\n").as_bytes())?;
        let reply = replies.next().context("no reply to a seek")??;
        ensure!(reply.starts_with(&format!(r#"{{"type":"stop","tick":{tick},"#)), "{reply}");
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    let first = milliseconds(ticks)?;
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let times = (0..SEEKS).map(|_| milliseconds(random.random_range(0..ticks)));
    let times = latency(times.collect::<Result<_>>()?, 2);
    let peak = peak_so_far_mb(child.id()).map(|peak| format!(", {peak:.0} MB"));
    drop(input);
    ensure!(child.wait()?.success(), "`kennel step` failed");

    let figures = format!("{times}{}; first pass {first:.0} ms", peak.unwrap_or_default());
    report(&format!("seek in a million events, {what}"), figures);
    Ok(())
}
