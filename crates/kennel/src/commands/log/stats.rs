use std::collections::BTreeMap;

use kennel_eventlog::{Reading, Stats, limits};
use kennel_ir::Tick;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::convert::date_of;
use super::{Logs, for_each_batch};
use crate::failure::Result;
use crate::grid::padded;
use crate::output::Output;

/// Say what logs hold, and how they were understood
#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Example:\n  kennel log stats kitchen.csv --time-unit s")]
pub(crate) struct Args {
    #[command(flatten)]
    logs: Logs,
}

#[derive(Serialize)]
struct Report {
    inputs: Vec<Reading>,
    start_date: Option<String>,
    tick_zero: Option<String>,
    /// How often the dog was seen to play each action.
    played: BTreeMap<String, u64>,
    #[serde(flatten)]
    stats: Stats,
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let (mut log, mut stats, mut played) = (args.logs.open()?, Stats::default(), BTreeMap::new());
    for_each_batch(&mut log, |batch, observations| {
        batch.iter().for_each(|event| stats.add(event));
        for seen in observations.into_iter().filter(|seen| !seen.is_unseen()) {
            let name = if played.len() < limits::NAMES { seen.action } else { "...".to_owned() };
            *played.entry(name).or_default() += 1;
        }
        Ok(())
    })?;
    let start_date = log.start_date().map(|start| date_of(Tick::ZERO, &start)).transpose()?;
    let report =
        Report { inputs: log.readings(), start_date, tick_zero: log.tick_zero(), played, stats };
    if output.is_json() {
        return output.json(&report);
    }
    for input in &report.inputs {
        write_section(output, &input.name, &how_it_was_read(input))?;
        let columns =
            input.columns.iter().map(|column| (column.name.as_str(), column.role.clone()));
        write_section(output, "columns", &Vec::from_iter(columns))?;
    }
    write_totals(output, &report)?;
    write_counts(output, &report.stats)?;
    if !report.played.is_empty() {
        writeln!(output)?;
    }
    let played = report.played.iter().map(|(name, count)| (name.as_str(), count.to_string()));
    write_section(output, "seen to play", &Vec::from_iter(played))
}

fn how_it_was_read(input: &Reading) -> Vec<(&'static str, String)> {
    let delimiter = input.delimiter.filter(|&delimiter| delimiter != '\t');
    let delimiter = delimiter.map(|delimiter| format!(" with `{delimiter}`")).unwrap_or_default();
    let unused = if input.columns.is_empty() { &input.unused[..] } else { &[] };
    vec![
        ("format", format!("{}{delimiter}", input.format.name())),
        ("sheet", input.sheet.clone().unwrap_or_default()),
        ("layout", input.layout.clone().unwrap_or_default()),
        ("encoding", input.encoding.unwrap_or_default().to_owned()),
        ("times", input.times.join(", ")),
        ("topics", input.topics.join(", ")),
        ("not used", unused.join(", ")),
    ]
}

fn write_totals(output: &mut Output, Report { tick_zero, stats, .. }: &Report) -> Result {
    let when = |tick: Option<Tick>| tick.map(|tick| format!("tick {} ({})", tick.0, tick.clock()));
    let rows = [
        ("tick 0", tick_zero.clone()),
        ("first", when(stats.first_tick)),
        ("last", when(stats.last_tick)),
        ("longest gap", (stats.events > 1).then(|| stats.longest_gap.to_string())),
    ];
    let title = kennel_text::counted(stats.events as usize, "event");
    write_section(output, &title, &rows.map(|(label, value)| (label, value.unwrap_or_default())))
}

/// Rows without a value are left out.
fn write_section(output: &mut Output, title: &str, rows: &[(&str, String)]) -> Result {
    if rows.is_empty() {
        return Ok(());
    }
    let width = rows.iter().map(|(label, _)| label.width()).max().unwrap_or(0).clamp(12, 48);
    output.heading(title)?;
    for (label, value) in rows.iter().filter(|(_, value)| !value.is_empty()) {
        output.line(format!("  {} {value}", padded(label, width)))?;
    }
    writeln!(output)
}

fn write_counts(output: &mut Output, stats: &Stats) -> Result {
    let events = stats.by_count();
    let name_width = events.iter().map(|(name, _)| name.name().width()).max().unwrap_or(0);
    let count_width = stats.events.to_string().len();
    for (name, event) in events {
        let name = padded(name.name(), name_width);
        let fields: Vec<_> = event.fields.iter().map(|field| field.name()).collect();
        let row = format!("  {name}  {:count_width$}  {}", event.count, fields.join(" "));
        output.line(row.trim_end())?;
    }
    Ok(())
}
