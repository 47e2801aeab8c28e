//! `raise --for`: what dogs did with their time.

use std::io::Write;

use kennel_ir::Tick;
use kennel_raise::{Findings, Owner, Upbringing};
use kennel_report::Page;
use kennel_text::{counted, printable};
use serde::Serialize;

use super::Args;
use crate::failure::{Failure, Result};
use crate::grid;
use crate::output::{self, Format, Output};
use crate::overwriting::{Destination, OutputKind};

/// How many states of a file, and how many actions, the text names.
const SHOWN: usize = 6;

#[derive(Serialize)]
struct Record<'a> {
    owner: Option<&'a str>,
    seed: u64,
    first: u64,
    ticks: Tick,
    #[serde(flatten)]
    findings: &'a Findings,
}

pub(super) fn run(args: &Args, owner: Option<&Owner>, span: Tick, output: &mut Output) -> Result {
    if matches!(output.format(), Format::Csv) {
        return Err(Failure::call("--for has no CSV", "use --format json"));
    }
    let (dog, first) = (args.start.load()?, u64::from(args.first));
    let report = Destination::reserve_if(args.report.as_deref(), OutputKind::PAGE)?;
    let log_out = Destination::reserve_if(args.log_out.as_deref(), OutputKind::SIMULATED_LOG)?;
    let seed = dog.engine().seed();
    let pet = dog.repertoire().personality().zip(dog.pack());
    let pet = pet.map(|(personality, pack)| format!("{personality}, {} pack", pack.id().name));
    let upbringing = Upbringing::lasting(dog, owner, span)?;
    output::report(upbringing.warnings());
    if let Some(file) = log_out {
        let life = upbringing.life(first);
        let command = args.start.write_log(&file, &life.dog, first, &life.log)?;
        output::note(format_args!("wrote the log, for: {command}"));
    }
    let findings = (args.start)
        .simulate(args.dogs, |bar| upbringing.findings(first..first + args.dogs, || bar.inc(1)))?;
    let company = owner.map_or("left alone".into(), |owner| format!("with {}", owner.name()));
    let how = format!("{span}, {company}");
    if let Some(file) = report {
        let details = Vec::from_iter(pet.into_iter().chain([how.clone(), format!("seed {seed}")]));
        file.write(Page::of_findings(&findings, &details).html.as_bytes())?;
        output::note(format_args!("wrote {}", printable(&file.path().to_string_lossy())));
    }
    if output.is_json() {
        let owner = owner.map(Owner::name);
        return output.json(&Record { owner, seed, first, ticks: span, findings: &findings });
    }
    write(&findings, &how, output)
}

fn write(findings: &Findings, how: &str, output: &mut Output) -> Result {
    let heading =
        if findings.concerns.is_empty() { "Nothing looks wrong." } else { "What looks wrong:" };
    writeln!(output, "{heading}")?;
    findings.concerns.iter().try_for_each(|line| writeln!(output, "  {}", printable(line)))?;
    if !findings.neglect.is_empty() {
        writeln!(output, "\nNo fault of the pet, but of its company (see --owner):")?;
        findings.neglect.iter().try_for_each(|line| writeln!(output, "  {}", printable(line)))?;
    }
    let (dogs, running) = (counted(findings.dogs as usize, "dog"), 100.0 * findings.running);
    writeln!(output, "\n{dogs} for {}, running for {running:.0}% of that time.\n", printable(how))?;
    let rows =
        findings.time_in_states.iter().map(|(file, states)| [file.to_string(), largest(states)]);
    grid::write(["file", "time in states"], rows, output)?;
    let pinned = findings.pinned.iter();
    let pinned = pinned
        .map(|(gauge, share)| (format!("{gauge} at {} for", findings.pinned_at[gauge]), share));
    writeln!(output, "\nActions: {}", printable(&largest(&findings.actions)))?;
    writeln!(output, "Pinned gauges: {}", printable(&largest(pinned)))?;
    Ok(writeln!(output, "Longest without an action: {}", findings.longest_without_action_ticks)?)
}

/// `beg 95%, idle 5%`
fn largest<'a>(shares: impl IntoIterator<Item = (impl std::fmt::Display, &'a f64)>) -> String {
    let mut shares = Vec::from_iter(shares);
    shares.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let shown =
        shares.iter().take(SHOWN).map(|(name, share)| format!("{name} {:.1}%", 100.0 * **share));
    let more = (shares.len() > SHOWN).then(|| format!("and {} more", shares.len() - SHOWN));
    if shares.is_empty() { "none".into() } else { Vec::from_iter(shown.chain(more)).join(", ") }
}
