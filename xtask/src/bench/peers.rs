//! kennel beside other state machines, on one table and one log.
//!
//! The command and a bare Rust loop are timed as whole processes over a long log. The libraries,
//! kennel's two packages among them, have the events in memory, and only their loops are timed.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::measure::Kennel;
use super::{EVENTS, median, report, workload, write_log};
use crate::npm::{self, npm};
use crate::python::{self, Venv};
use crate::shell::{self, cargo};

const FEW_EVENTS: u64 = 200_000;
const ROUNDS: usize = 5;
const QT: &str = "Qt SCXML";
/// Each of kennel's ways in, and a peer that it is compared with.
const COMPARED: [(&str, &str); 6] = [
    ("kennel replay", QT),
    ("kennel replay", "XState"),
    ("kennel replay", "transitions"),
    ("kennel replay", "a bare Rust loop"),
    ("kennel-dog in Node.js", "XState"),
    ("kennel-dog in Python", "transitions"),
];

pub fn run(kennel: &Kennel) -> Result<()> {
    let folder = &kennel.folder;
    let last_state = write_workload(folder)?;
    let mut runners = prepare(kennel)?;
    let mut rates = HashMap::<_, Vec<f64>>::new();
    // They take turns, so that a busy moment slows them all.
    for _ in 0..ROUNDS {
        for (name, command) in &mut runners {
            let rate = rate(command.current_dir(folder), &last_state).context(*name)?;
            rates.entry(*name).or_default().push(rate);
        }
    }
    for (name, _) in &runners {
        report(name, format!("{:.0} events/s", median(rates[name].clone())));
    }
    for (ours, peer) in COMPARED.into_iter().filter(|(_, peer)| rates.contains_key(peer)) {
        let ratios = rates[ours].iter().zip(&rates[peer]).map(|(ours, peer)| ours / peer);
        report(&format!("{ours}, against {peer}"), format!("{:.2}x", median(ratios.collect())));
    }
    Ok(())
}

/// Writes the logs, and `b_1000` in each peer's form. Returns where always taking the first arc ends.
fn write_workload(folder: &Path) -> Result<String> {
    write_log(&folder.join("long.log"), EVENTS)?;
    write_log(&folder.join("short.log"), FEW_EVENTS)?;
    let (mut rows, mut text, mut chart) = (Vec::new(), String::new(), vec![String::new(); 1000]);
    let mut first_targets = HashMap::new();
    for workload::Pattern { state, event, mut arcs } in workload::patterns(1000, 8) {
        // The peers compare a roll with the sum of the weights so far.
        (1..arcs.len()).for_each(|arc| arcs[arc][0] += arcs[arc - 1][0]);
        let numbers = Vec::from_iter(arcs.as_flattened().iter().map(u32::to_string));
        writeln!(text, "{state} {event} {}", numbers.join(" "))?;
        write!(chart[state as usize], r#"<transition event="{event}" target="s{}"/>"#, arcs[0][2])?;
        first_targets.insert((state, event), arcs[0][2]);
        rows.push((state, event, arcs));
    }
    let states =
        chart.iter().enumerate().map(|(id, it)| format!(r#"<state id="s{id}">{it}</state>"#));
    let heading = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" initial="s0">"#;
    fs::write(
        folder.join("machine.scxml"),
        format!("{heading}{}</scxml>", String::from_iter(states)),
    )?;
    fs::write(folder.join("machine.json"), serde_json::to_string(&rows)?)?;
    fs::write(folder.join("machine.txt"), text)?;
    fs::write(folder.join("events.txt"), workload::EVENTS.join("\n"))?;
    let log = fs::read_to_string(folder.join("short.log"))?;
    let events = log.lines().filter_map(|line| line.split(' ').nth(1));
    let last = events.fold(0, |state, event| *first_targets.get(&(state, event)).unwrap_or(&state));
    Ok(format!("s{last}"))
}

/// Builds and installs everything, and returns the command of each.
fn prepare(kennel: &Kennel) -> Result<Vec<(&'static str, Command)>> {
    let (folder, root) = (&kennel.folder, shell::root());
    shell::run(&mut cargo("build --release --package xtask --example bare_loop"))?;
    let bare_loop = shell::target().join("release/examples/bare_loop");

    let venv = Venv::create(folder.join("venv"))?;
    shell::run(venv.pip_install().arg("transitions"))?;
    venv.install_package(true)?;
    let script = root.join(python::FOLDER).join("bench/events.py");
    let python = |library: &str| command(venv.python(), [script.as_os_str(), library.as_ref()]);

    let archive = npm::pack(&npm::Args { debug: false })?;
    fs::write(folder.join("package.json"), r#"{"private": true, "type": "module"}"#)?;
    shell::run(npm("install --no-audit --no-fund xstate@5", folder).arg(archive))?;
    fs::copy(root.join(npm::FOLDER).join("bench/events.js"), folder.join("events.js"))?;
    let node = |library| command("node", ["events.js", library]);

    let replay = "replay long.log --behavior b_1000 --summary --format json";
    let mut runners = vec![("kennel replay", command(&kennel.binary, replay.split(' ')))];
    match build_qt(folder) {
        Ok(()) => runners.push((QT, Command::new(folder.join("qt")))),
        Err(_) => {
            eprintln!("skipping {QT}, which needs g++, pkg-config and Debian's qt6-scxml-dev")
        }
    }
    runners.extend([
        ("XState", node("xstate")),
        ("transitions", python("transitions")),
        ("a bare Rust loop", command(bare_loop, ["long.log"])),
        ("kennel-dog in Node.js", node("kennel")),
        ("kennel-dog in Python", python("kennel")),
    ]);
    Ok(runners)
}

fn command(program: impl AsRef<OsStr>, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(program);
    command.args(words);
    command
}

fn build_qt(folder: &Path) -> Result<()> {
    let flags = shell::printed(&mut command("pkg-config", ["--cflags", "--libs", "Qt6Scxml"]))?;
    let mut compile = command("g++", ["-O2", "-fPIC", "-std=c++17", "xtask/src/bench/qt.cpp"]);
    shell::run(compile.arg("-o").arg(folder.join("qt")).args(flags.split_whitespace()))
}

/// Events a second, once it is clear that the work was done.
fn rate(command: &mut Command, last_state: &str) -> Result<f64> {
    let start = Instant::now();
    let result: Value = shell::printed(command)?.parse()?;
    let (events, seconds) = match result["seconds"].as_f64() {
        Some(seconds) => (FEW_EVENTS as f64, seconds),
        None => (EVENTS as f64, start.elapsed().as_secs_f64()),
    };
    match result["transitions"].as_f64() {
        Some(count) => ensure!((count / events - 0.5).abs() < 0.01, "it made {count} transitions"),
        None => ensure!(result["state"] == last_state, "it ended in {}", result["state"]),
    }
    Ok(events / seconds)
}
