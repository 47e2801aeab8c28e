//! The figures of docs/performance.md: the release binary, as whole processes, on generated workloads.

mod clock;
mod lsp;
mod matching;
mod measure;
mod peers;
mod shapes;
mod step;
mod workload;

use std::path::Path;

use anyhow::{Context, Result};

use self::measure::Kennel;
use self::workload::write_log;
use crate::shell;

const EVENTS: u64 = 5_000_000;

type Measure = fn(&Kennel) -> Result<()>;

pub const GROUPS: [(&str, Measure); 14] = [
    ("replay", replay),
    ("memory", memory),
    ("check", check),
    ("odds", odds),
    ("dog", dog),
    ("match", matching::run),
    ("shapes", shapes::run),
    ("clock", |kennel| clock::run(&kennel.binary)),
    ("step", step::run),
    ("lsp", lsp::run),
    ("crowd", |_| run_example("crowd")),
    ("learning", |_| run_example("learning -- docs/learning.svg")),
    ("peers", peers::run),
    ("playroom", |_| crate::playroom::measure()),
];

pub fn run(groups: &[String], binary: Option<&Path>) -> Result<()> {
    let folder = shell::target().join("bench");
    std::fs::create_dir_all(&folder)?;
    let binary = match binary {
        Some(path) => {
            path.canonicalize().with_context(|| format!("there is no {}", path.display()))?
        }
        None => shell::build_release()?,
    };
    let kennel = Kennel { binary, folder };
    // With more events a state, the largest would pass the size limit of a dump.
    for (states, handled) in [(1_000, 8), (10_000, 4), (100_000, 4)] {
        workload::write_dump(&kennel.folder.join(format!("b_{states}")), states, handled)?;
    }
    let is_chosen = |name| groups.is_empty() || groups.iter().any(|group| group == name);
    GROUPS.iter().filter(|(name, _)| is_chosen(name)).try_for_each(|(_, measure)| measure(&kennel))
}

fn run_example(arguments: &str) -> Result<()> {
    shell::run(&mut shell::cargo(&format!("run --quiet --release --example {arguments}")))
}

fn report(what: &str, figure: String) {
    println!("{what:<52} {figure}");
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median and the worst of some milliseconds.
fn latency(times: Vec<f64>, decimals: usize) -> String {
    let worst = times.iter().copied().fold(0.0, f64::max);
    format!("median {:.decimals$} ms, worst {worst:.1} ms", median(times))
}

fn replay(kennel: &Kennel) -> Result<()> {
    write_log(&kennel.folder.join("long.log"), EVENTS)?;
    let replay = "replay long.log --behavior b_1000 --format json";
    let [summary, trace] = kennel.seconds([&format!("{replay} --summary"), replay], 7)?;
    let rate = EVENTS as f64 / summary / 1e6;
    report(
        "replay --summary, 5 million events",
        format!("{summary:.3} s, {rate:.1} million events/s"),
    );
    report(
        "the same with its JSON trace",
        format!("{trace:.3} s, {:.2}x the time", trace / summary),
    );

    let csv = |tick, event: &str| format!("{}.{},{event}", tick / 10, tick % 10);
    workload::write_rows(&kennel.folder.join("long.csv"), EVENTS, "seconds,event\n", csv)?;
    let json = |tick, event: &str| format!(r#"{{"tick": {tick}, "event": "{event}"}}"#);
    workload::write_rows(&kennel.folder.join("long.jsonl"), EVENTS, "", json)?;
    for format in ["csv", "jsonl"] {
        let [time] =
            kennel.seconds([&format!("replay long.{format} --behavior b_1000 --summary")], 5)?;
        report(
            &format!("the summary from {format}"),
            format!("{time:.3} s, {:.2}x the time", time / summary),
        );
    }
    Ok(())
}

fn memory(kennel: &Kennel) -> Result<()> {
    for events in [EVENTS, 10 * EVENTS] {
        write_log(&kennel.folder.join("sized.log"), events)?;
        let cost = kennel.cost("replay sized.log --behavior b_1000 --summary")?;
        report(&format!("replay --summary, {} million events", events / 1_000_000), cost);
    }
    Ok(std::fs::remove_file(kennel.folder.join("sized.log"))?)
}

fn check(kennel: &Kennel) -> Result<()> {
    for (states, rounds) in [(1_000, 21), (10_000, 7), (100_000, 3)] {
        let [seconds] = kennel.seconds([&format!("check b_{states}")], rounds)?;
        report(&format!("check, {states} states"), format!("{:.1} ms", seconds * 1e3));
    }
    Ok(())
}

fn odds(kennel: &Kennel) -> Result<()> {
    let mix = workload::EVENTS.map(|event| format!("{event}=1")).join(",");
    for (states, rounds) in [(1_000, 7), (100_000, 1)] {
        let [seconds] =
            kennel.seconds([&format!("odds b_{states} --mix {mix} --reach 7")], rounds)?;
        report(&format!("odds --mix --reach, {states} states"), format!("{seconds:.3} s"));
    }
    Ok(())
}

fn dog(kennel: &Kennel) -> Result<()> {
    let [start] = kennel.seconds(["replay --personality rumble-child"], 21)?;
    report("a whole dog, started and stopped", format!("{:.1} ms", start * 1e3));

    let raise = "raise --owner active --model ers-111a --format json";
    let hours =
        kennel.json(raise)?["life"]["hours_on"].as_f64().context("raise gave no hours_on")?;
    let [life] = kennel.seconds([raise], 9)?;
    let figure = format!("{life:.3} s, {:.1} million times real time", hours * 3600.0 / life / 1e6);
    report(&format!("an ERS-111A life, {hours:.0} hours switched on"), figure);

    let [one, two] = [1, 2].map(|jobs| format!("{raise} --dogs 40 --jobs {jobs}"));
    let [one, two] = kennel.seconds([&one, &two], 5)?;
    report(
        "40 lives, on two cores against one",
        format!("{two:.2} s against {one:.2} s, {:.2}x", one / two),
    );
    Ok(())
}
