//! `raise --for`: what dogs did with their time.

use kennel_ir::Tick;
use kennel_raise::{Findings, Owner, Upbringing};
use kennel_report::Page;
use kennel_text::{counted, printable};
use serde::Serialize;

use super::Args;
use crate::failure::Result;
use crate::figures::{first_of, largest_first, percent};
use crate::grid;
use crate::output::Output;
use crate::overwriting::Destination;
use crate::progress::count_lives;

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

pub(super) fn run(
    args: &Args,
    upbringing: &Upbringing,
    owner: Option<&Owner>,
    report: Option<Destination>,
    output: &mut Output,
) -> Result {
    let (dog, first, span) =
        (upbringing.dog(), u64::from(args.first), args.span.unwrap_or_default());
    let findings =
        count_lives(args.dogs, |on_life| upbringing.findings(first..first + args.dogs, on_life));
    let seed = dog.engine().seed();
    let company = owner.map_or("left alone".into(), |owner| format!("with {}", owner.name()));
    let how = format!("{span}, {company}");
    if let Some(file) = report {
        let pet = dog.repertoire().personality().zip(dog.pack());
        let pet = pet.map(|(personality, pack)| format!("{personality}, {} pack", pack.id().name));
        let details = Vec::from_iter(pet.into_iter().chain([how.clone(), format!("seed {seed}")]));
        super::write_page(&file, Page::of_findings(&findings, &details))?;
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
    output.lines(findings.concerns.iter().map(|line| format!("  {line}")))?;
    if !findings.neglect.is_empty() {
        writeln!(output, "\nNo fault of the pet, but of its company (see --owner):")?;
        output.lines(findings.neglect.iter().map(|line| format!("  {line}")))?;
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
    writeln!(output, "Longest without an action: {}", findings.longest_without_action_ticks)
}

/// `beg 95%, idle 5%`
fn largest<'a>(shares: impl IntoIterator<Item = (impl std::fmt::Display, &'a f64)>) -> String {
    let mut shares =
        Vec::from_iter(shares.into_iter().map(|(name, &share)| (name.to_string(), share)));
    shares.sort_by(largest_first);
    let all = shares.iter().map(|(name, share)| format!("{name} {}", percent(*share)));
    if shares.is_empty() { "none".into() } else { first_of(all, SHOWN) }
}
