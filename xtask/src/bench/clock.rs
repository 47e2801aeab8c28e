//! The drift of `kennel live`'s clock, and its load while nothing is sent to it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::report;

const LENGTH: Duration = Duration::from_secs(60);

pub fn run(binary: &Path) -> Result<()> {
    // All of them mostly sleep, so they can share the minute.
    thread::scope(|scope| {
        let screens =
            [(80, 24), (200, 60)].map(|size| (size, scope.spawn(move || screen(binary, size))));
        piped(binary)?;
        for ((columns, rows), screen) in screens {
            let load = screen.join().expect("a measurement panicked")?;
            report(&format!("live, idle on a screen of {columns}x{rows}"), load);
        }
        Ok(())
    })
}

fn live(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.args(["live", "--personality", "rumble-child"]);
    command
}

/// Keeps the input open for a minute from the `start` record, and reads the tick at which it ends.
fn piped(binary: &Path) -> Result<()> {
    let mut child = live(binary)
        .args(["--format", "json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no pipe from kennel")?).lines();
    lines.next().context("`kennel live` printed nothing")??;
    let start = Instant::now();
    let last_line = thread::spawn(move || lines.map_while(Result::ok).last());
    let load = load_until(&child, start + LENGTH);
    drop(child.stdin.take());
    let seconds = start.elapsed().as_secs_f64();

    ensure!(child.wait()?.success(), "`kennel live` failed");
    let end = last_line.join().ok().flatten().context("`kennel live` printed no end")?;
    let end: serde_json::Value = serde_json::from_str(&end)?;
    report("live, the clock", format!("{} ticks in {seconds:.2} s", end["tick"]));
    report("live, idle between pipes", load);
    Ok(())
}

#[cfg(unix)]
fn screen(binary: &Path, (columns, rows): (u16, u16)) -> Result<String> {
    use std::io::{Read, Write};

    let (pty, pts) = pty_process::blocking::open()?;
    pty.resize(pty_process::Size::new(rows, columns))?;
    let mut command = live(binary);
    command.env("TERM", "xterm-256color");
    let mut child = pty_process::blocking::Command::from(command).spawn(pts)?;
    (&pty).read_exact(&mut [0])?;
    thread::scope(|scope| {
        scope.spawn(|| std::io::copy(&mut &pty, &mut std::io::sink()));
        let load = load_until(&child, Instant::now() + LENGTH);
        (&pty).write_all(b"q")?;
        ensure!(child.wait()?.success(), "`kennel live` failed on a terminal");
        Ok(load)
    })
}

#[cfg(not(unix))]
fn screen(_: &Path, _: (u16, u16)) -> Result<String> {
    Ok("not measured".into())
}

/// Sleeps until `end`, and says how much of a core the child used meanwhile, which only Linux tells.
fn load_until(child: &Child, end: Instant) -> String {
    let (start, before) = (Instant::now(), cpu_seconds(child));
    thread::sleep(end - start);
    let used = before.zip(cpu_seconds(child)).map(|(before, after)| after - before);
    let percent = used.map(|used| 100.0 * used / start.elapsed().as_secs_f64());
    percent.map_or("not measured".into(), |percent| format!("{percent:.2}% of a core"))
}

/// The user and system time of all its threads: the fields `utime` and `stime`.
fn cpu_seconds(child: &Child) -> Option<f64> {
    super::measure::cpu_seconds(&child.id().to_string(), 14)
}
