//! What became of many dogs.

use std::io::{self, Write};

use indexmap::IndexMap;
use kennel_ir::Symbol;
use kennel_raise::{Obstacle, Owner, Population, Share, Spread, StageTimes, Upbringing};
use serde::Serialize;

use crate::failure::Result;
use crate::figures::{bar, percent};
use crate::grid;
use crate::output::Output;

/// An ERS-210 has hundreds of paths. JSON and CSV have them all.
const PATHS_SHOWN: usize = 12;

pub(super) fn write(population: &Population, owner: &Owner, output: &mut Output) -> Result {
    super::introduce(
        &format!("{} {} dogs", population.dogs(), population.model().title),
        owner,
        output,
    )?;
    let outcomes =
        population.personalities().into_iter().map(|(name, share)| (name.to_string(), share));
    write_shares("became", outcomes, output)?;
    if let unfinished @ 1.. = population.dogs() - population.complete().count {
        let years = Upbringing::MAX_YEARS;
        writeln!(
            output,
            "{unfinished} never grew up: they had stopped growing, or {years} years had passed."
        )?;
    }

    writeln!(output)?;
    let paths = population.paths();
    write_shares(
        "path",
        paths.iter().take(PATHS_SHOWN).map(|&(path, share)| (choices(population, path), share)),
        output,
    )?;
    if let more @ 1.. = paths.len().saturating_sub(PATHS_SHOWN) {
        writeln!(output, "... and {more} rarer, which --format csv lists")?;
    }

    let spread =
        |it: Spread| format!("{:.1} ± {:.1} ({:.1} to {:.1})", it.mean, it.margin, it.min, it.max);
    let row = |it: &StageTimes| [it.title.to_string(), spread(it.days), spread(it.hours_on)];
    if !population.stages().is_empty() {
        writeln!(output)?;
        grid::write(
            ["reached", "after days", "after hours on"],
            population.stages().iter().map(row),
            output,
        )?;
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
        [
            name,
            format!("{:>4}", share.count),
            format!("{:>6}", percent(fraction)),
            bar(fraction),
            interval,
        ]
    };
    grid::write([heading, "dogs", " share", "", "95% interval"], shares.map(row), output)
}

fn write_obstacles(population: &Population, output: &mut Output) -> Result {
    let obstacles = population.obstacles();
    let row = |all: &[Obstacle]| {
        let terms = all.iter().take(3).map(|it| format!("{} ({})", it.term, it.share.count));
        let Obstacle { from, missed, share, .. } = &all[0];
        [
            from.to_string(),
            missed.to_string(),
            format!("{:>4}", share.of),
            Vec::from_iter(terms).join(", "),
        ]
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
    stages: Vec<StageRecord>,
    obstacles: Vec<ObstacleRecord>,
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

#[derive(Serialize)]
struct StageRecord {
    stage: Symbol,
    dogs: u64,
    days: Spread,
    hours_on: Spread,
}

#[derive(Serialize)]
struct ObstacleRecord {
    from: Symbol,
    missed: Symbol,
    term: String,
    dogs: u64,
    of: u64,
}

pub(super) fn record(population: &Population) -> PopulationRecord<'_> {
    let record = |group, share: Share| {
        let (low, high) = share.interval();
        ShareRecord { group, dogs: share.count, share: share.fraction(), low, high }
    };
    let stage = |StageTimes { stage, dogs, days, hours_on, .. }| StageRecord {
        stage,
        dogs,
        days,
        hours_on,
    };
    let obstacle = |Obstacle { from, missed, term, share }| ObstacleRecord {
        from,
        missed,
        term,
        dogs: share.count,
        of: share.of,
    };
    let (outcomes, paths) = (population.personalities(), population.paths());
    PopulationRecord {
        dogs: population.dogs(),
        personalities: outcomes.iter().map(|&(name, share)| (name, share.count)).collect(),
        model: population.model().name,
        unfinished: population.dogs() - population.complete().count,
        shares: outcomes
            .iter()
            .map(|&(name, share)| record(Group::Personality(name), share))
            .collect(),
        paths: paths.iter().map(|&(path, share)| record(Group::Path(path), share)).collect(),
        stages: population.stages().into_iter().map(stage).collect(),
        obstacles: population.obstacles().into_iter().map(obstacle).collect(),
    }
}

/// One table: each row is an estimate, with its 95% interval.
pub(super) fn write_csv(population: &Population, output: &mut Output) -> Result {
    let share = |kind, name: String, share: Share| {
        (kind, name, share.count, share.fraction(), share.interval())
    };
    let mean = |kind, stage: &StageTimes, it: Spread| {
        (
            kind,
            stage.stage.to_string(),
            stage.dogs,
            it.mean,
            (it.mean - it.margin, it.mean + it.margin),
        )
    };
    let joined = |path: &[Symbol]| Vec::from_iter(path.iter().map(|name| name.name())).join(" > ");
    let rows = (population
        .personalities()
        .into_iter()
        .map(|(name, it)| share("personality", name.to_string(), it)))
    .chain(population.paths().into_iter().map(|(path, it)| share("path", joined(path), it)))
    .chain(
        population
            .stages()
            .into_iter()
            .flat_map(|it| [mean("days", &it, it.days), mean("hours_on", &it, it.hours_on)]),
    );

    let mut table = csv::Writer::from_writer(Vec::new());
    table
        .write_record(["kind", "name", "dogs", "estimate", "low", "high"])
        .map_err(io::Error::from)?;
    for (kind, name, dogs, estimate, (low, high)) in rows {
        let [estimate, low, high] = [estimate, low, high].map(|number| format!("{number:.6}"));
        let record = [
            kind,
            &crate::grid::spreadsheet_text(&name),
            &dogs.to_string(),
            &estimate,
            &low,
            &high,
        ];
        table.write_record(record).map_err(io::Error::from)?;
    }
    Ok(output.write_all(&table.into_inner().map_err(|error| error.into_error())?)?)
}
