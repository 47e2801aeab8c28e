//! What became of many dogs.

use std::io;

use indexmap::IndexMap;
use kennel_ir::Symbol;
use kennel_raise::{Obstacle, Owner, Population, Share, Spread, StageTimes, Upbringing};
use kennel_text::joined;
use serde::Serialize;

use crate::failure::Result;
use crate::figures::{bar, percent};
use crate::grid;
use crate::output::Output;

/// An ERS-210 has hundreds of paths. JSON and CSV have them all.
const PATHS_SHOWN: usize = 12;

pub(super) fn write(population: &Population, owner: &Owner, output: &mut Output) -> Result {
    let dogs = format!("{} {} dogs", population.dogs(), population.model().title);
    super::introduce(&dogs, owner, output)?;
    let outcomes =
        population.personalities().into_iter().map(|(name, share)| (name.to_string(), share));
    write_shares("became", outcomes, output)?;
    if let unfinished @ 1.. = population.dogs() - population.complete().count {
        let why =
            format!("they had stopped growing, or {} years had passed", Upbringing::MAX_YEARS);
        writeln!(output, "{unfinished} never grew up: {why}.")?;
    }

    writeln!(output)?;
    let paths = population.paths();
    let shown = paths.iter().take(PATHS_SHOWN);
    write_shares("path", shown.map(|&(path, share)| (choices(population, path), share)), output)?;
    if let more @ 1.. = paths.len().saturating_sub(PATHS_SHOWN) {
        writeln!(output, "... and {more} rarer, which --format csv lists")?;
    }

    let spread =
        |it: Spread| format!("{:.1} ± {:.1} ({:.1} to {:.1})", it.mean, it.margin, it.min, it.max);
    let row = |it: &StageTimes| [it.title.to_string(), spread(it.days), spread(it.hours_on)];
    if let stages @ [_, ..] = &population.stages()[..] {
        writeln!(output)?;
        grid::write(["reached", "after days", "after hours on"], stages.iter().map(row), output)?;
    }
    write_obstacles(population, output)
}

/// A path without the stages in which there is only one way to be.
fn choices(population: &Population, path: &[Symbol]) -> String {
    let is_choice = |&&name: &&Symbol| {
        path.last() == Some(&name)
            || population.model().stage_of(name).is_some_and(|it| it.personalities.len() > 1)
    };
    Vec::from_iter(path.iter().filter(is_choice).map(|name| name.name())).join(" > ")
}

fn write_shares(
    heading: &str,
    shares: impl Iterator<Item = (String, Share)>,
    output: &mut Output,
) -> Result {
    let row = |(name, share): (String, Share)| {
        let (fraction, (low, high)) = (share.fraction(), share.interval());
        let interval = format!("{} to {}", percent(low), percent(high));
        let (dogs, figure) = (format!("{:>4}", share.count), format!("{:>6}", percent(fraction)));
        [name, dogs, figure, bar(fraction), interval]
    };
    grid::write([heading, "dogs", " share", "", "95% interval"], shares.map(row), output)
}

fn write_obstacles(population: &Population, output: &mut Output) -> Result {
    let obstacles = population.obstacles();
    let row = |all: &[Obstacle]| {
        let terms = all.iter().take(3).map(|it| format!("{} ({})", it.term, it.share.count));
        let Obstacle { from, missed, share, .. } = &all[0];
        [from.to_string(), missed.to_string(), format!("{:>4}", share.of), joined(terms)]
    };
    if obstacles.is_empty() {
        return Ok(());
    }
    writeln!(output)?;
    let groups = obstacles.chunk_by(|a, b| (a.from, a.missed) == (b.from, b.missed));
    grid::write(["as", "missed", "dogs", "mostly for want of"], groups.map(row), output)
}

#[derive(Serialize)]
pub(super) struct PopulationRecord<'a> {
    dogs: u64,
    personalities: IndexMap<Symbol, u64>,
    model: Symbol,
    unfinished: u64,
    shares: Vec<ShareRecord<'a>>,
    paths: Vec<ShareRecord<'a>>,
    stages: Vec<StageTimes>,
    obstacles: Vec<Obstacle>,
}

#[derive(Serialize)]
struct ShareRecord<'a> {
    #[serde(flatten)]
    group: Group<'a>,
    dogs: u64,
    share: f64,
    low: f64,
    high: f64,
}

/// What the dogs of a share have in common.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Group<'a> {
    Personality(Symbol),
    Path(&'a [Symbol]),
}

pub(super) fn record(population: &Population) -> PopulationRecord<'_> {
    let record = |group, share: Share| {
        let (low, high) = share.interval();
        ShareRecord { group, dogs: share.count, share: share.fraction(), low, high }
    };
    let (outcomes, paths) = (population.personalities(), population.paths());
    PopulationRecord {
        dogs: population.dogs(),
        personalities: outcomes.iter().map(|&(name, share)| (name, share.count)).collect(),
        model: population.model().name,
        unfinished: population.dogs() - population.complete().count,
        shares: outcomes.iter().map(|&(name, it)| record(Group::Personality(name), it)).collect(),
        paths: paths.iter().map(|&(path, share)| record(Group::Path(path), share)).collect(),
        stages: population.stages(),
        obstacles: population.obstacles(),
    }
}

/// One table: each row is an estimate, with its 95% interval.
pub(super) fn write_csv(population: &Population, output: &mut Output) -> Result {
    let mut table = csv::Writer::from_writer(Vec::new());
    table
        .serialize(["kind", "name", "dogs", "estimate", "low", "high"])
        .map_err(io::Error::from)?;
    let mut row = |kind: &str, name: &str, dogs: u64, estimate, (low, high)| {
        let figures = [estimate, low, high].map(|number: f64| format!("{number:.6}"));
        table
            .serialize((kind, grid::spreadsheet_text(name), dogs, figures))
            .map_err(io::Error::from)
    };
    for (name, share) in population.personalities() {
        row("personality", name.name(), share.count, share.fraction(), share.interval())?;
    }
    for (path, share) in population.paths() {
        let path = Vec::from_iter(path.iter().map(|name| name.name())).join(" > ");
        row("path", &path, share.count, share.fraction(), share.interval())?;
    }
    for StageTimes { stage, dogs, days, hours_on, .. } in population.stages() {
        for (kind, Spread { mean, margin, .. }) in [("days", days), ("hours_on", hours_on)] {
            row(kind, stage.name(), dogs, mean, (mean - margin, mean + margin))?;
        }
    }
    output.write_all(&table.into_inner().map_err(|error| error.into_error())?)
}
