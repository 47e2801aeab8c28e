//! Simulated lives: one as a story, or many as a population.

mod findings;
mod population;
mod story;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kennel_dog::Files;
use kennel_ir::Tick;
use kennel_raise::{Owner, Population, Upbringing};
use kennel_report::Page;
use kennel_text::did_you_mean;
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::files;
use crate::output::{self, Format, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::progress::count_lives;
use crate::start_args::StartArgs;

/// Simulate lives with an owner, from birth to adulthood, or see how any pet spends its time
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel raise --owner blue-room --dogs 100\n  \
    kennel raise --pack my-pet --for 7d\n  \
    kennel raise --owner active --print-owner > me.toml")]
pub(crate) struct Args {
    /// very-active, active, lazy, blue-room, orange-room, or an owner file
    #[arg(long, value_name = "NAME|FILE", required_unless_present = "span")]
    owner: Option<PathBuf>,

    /// Live this long, as in 7d, and say what looks dull. Without an owner, the pet is left alone
    #[arg(long = "for", value_name = "TIME", conflicts_with = "print_owner")]
    span: Option<Tick>,

    /// Print the owner's file, to copy and change, and raise nothing
    #[arg(long)]
    print_owner: bool,

    /// How many dogs. One gives its life story
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    dogs: u64,

    /// The first dog's number. A dog depends only on the seed and its number, so ranges add up
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u32,

    /// Keep the first dog's life as a log
    #[arg(long, value_name = "LOG")]
    log_out: Option<PathBuf>,

    /// Draw the dogs on their evolution chart, or what --for finds, as one web page
    #[arg(long, value_name = "FILE.html", conflicts_with = "print_owner")]
    report: Option<PathBuf>,

    /// How results are printed
    // This stands in for the global flag, to offer one more value.
    #[arg(long, default_value = "text", help_heading = "Output", value_parser = formats())]
    format: Format,

    #[command(flatten)]
    start: StartArgs,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json", "csv"]).map(|name| match name.as_str() {
        "json" => Format::Json,
        "csv" => Format::Csv,
        _ => Format::Text,
    })
}

#[derive(Serialize)]
struct Raised<'a> {
    #[serde(flatten)]
    population: population::PopulationRecord<'a>,
    owner: &'a str,
    seed: u64,
    first: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    life: Option<story::LifeRecord<'a>>,
}

#[derive(Serialize)]
struct OwnerRecord<'a> {
    owner: &'a str,
    text: &'a str,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let owner = args.owner.as_deref().map(load_owner).transpose()?;
    if let Some(owner) = owner.as_ref().filter(|_| args.print_owner) {
        return print_owner(owner, output);
    }
    if args.span.is_some() && output.format == Format::Csv {
        return Err(Failure::call("--for has no CSV", "use --format json"));
    }
    let (dog, first) = (args.start.start()?, u64::from(args.first));
    let report = Destination::reserve_if(args.report.as_deref(), OutputKind::PAGE)?;
    let log_out = Destination::reserve_if(args.log_out.as_deref(), OutputKind::SIMULATED_LOG)?;
    let seed = dog.engine().seed();
    let upbringing = match (args.span, &owner) {
        (Some(span), _) => Upbringing::lasting(dog, owner.as_ref(), span)?,
        (None, Some(owner)) => Upbringing::new(dog, owner)?,
        (None, None) => unreachable!("the owner is required without --for"),
    };
    output::report(upbringing.warnings());
    let is_story = args.dogs == 1 && args.span.is_none();
    let life = (is_story || log_out.is_some()).then(|| upbringing.life(first));
    if let Some((file, life)) = log_out.zip(life.as_ref()) {
        output::inform(format!(
            "wrote the log, for: {}",
            args.start.write_log(&file, life, first)?
        ));
    }
    let (None, Some(owner)) = (args.span, &owner) else {
        return findings::run(&args, &upbringing, owner.as_ref(), report, output);
    };
    life.iter().filter_map(|life| kennel_dog::stays_note(&life.dog)).for_each(output::note);

    let mut population = Population::new(upbringing.model().clone());
    life.iter().for_each(|life| population.add(life));
    let rest = first + population.dogs()..first + args.dogs;
    let rest = count_lives(rest.end - rest.start, |on_life| upbringing.population(rest, on_life));
    let population = population.merge(rest);
    if let Some(file) = report {
        let details = [format!("raised by {}", owner.name()), format!("seed {seed}")];
        write_page(&file, Page::of_population(&population, &details))?;
    }

    let life = life.filter(|_| is_story);
    match (output.format, &life) {
        (Format::Csv, _) => population::write_csv(&population, output),
        (Format::Json, _) => {
            let (population, life) =
                (population::record(&population), life.as_ref().map(story::record));
            output.json(&Raised { population, owner: owner.name(), seed, first, life })
        }
        (Format::Text, Some(life)) => story::write(life, population.model(), owner, output),
        (Format::Text, None) => population::write(&population, owner, output),
    }
}

fn write_page(file: &Destination, page: Page) -> Result {
    file.write(page.html.as_bytes())?;
    output::inform(format!("wrote {}", file.path.display()));
    Ok(())
}

fn load_owner(path: &Path) -> Result<Owner> {
    let name = path.to_string_lossy();
    if let Some(owner) = Owner::builtin(&name) {
        return Ok(owner);
    }
    if path != "-" && !path.exists() {
        let guess = did_you_mean(&name, Owner::builtin_names()).map(|hint| hint + " ");
        let names = Vec::from_iter(Owner::builtin_names()).join(", ");
        let hint = format!("{}the built-in owners are {names}", guess.unwrap_or_default());
        return Err(Failure::call(format!("there is no owner or file `{name}`"), hint));
    }
    Ok(Owner::read(files::CommandFiles.read(path, Owner::MAX_FILE_MIB)?)?)
}

fn print_owner(owner: &Owner, output: &mut Output) -> Result {
    if output.is_json() {
        return output.json(&OwnerRecord { owner: owner.name(), text: owner.text() });
    }
    output.lines(owner.text().lines())
}

/// Who raised what, and what that owner is like.
fn introduce(dogs: &str, owner: &Owner, output: &mut Output) -> Result {
    let line = format!("{dogs}, raised by {}. {}", owner.name(), owner.description());
    output.lines([line.trim_end(), ""])
}
