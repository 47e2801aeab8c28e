use std::path::PathBuf;

use anstyle::Style;
use indexmap::IndexMap;
use kennel_dog::Dog;
use kennel_ir::{NumberWord, Power, Standing, Symbol};
use kennel_learning::{
    Basis, Decision, GrowsBy, Growth, GrowthStatus, Limit, StageProgress, TermStatus,
};
use kennel_raise::CueFinder;
use kennel_text::printable;
use serde::Serialize;

use crate::failure::Result;
use crate::figures::{STAR_NOTE, bar, hours, remaining, star};
use crate::grid;
use crate::output::Output;
use crate::run_args::PackArgs;

/// Show a dog's stage and progress, and what it would become now, term by term
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel dog show rex.dog")]
pub(crate) struct Args {
    /// The dog
    file: PathBuf,

    #[command(flatten)]
    source: PackArgs,
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let dog = args.source.load_dog(&args.file)?;
    let Some(growth) = dog.growth() else { return Ok(()) };
    let Some(status) = dog.growth_status() else { return Ok(()) };
    let (engine, is_own_pet) = (dog.engine(), dog.vocabulary().lists_all_fields);
    let numbers =
        |is_gauge| engine.numbers().filter(move |(number, _)| number.is_gauge() == is_gauge);
    if output.is_json() {
        return output.json(&record(&dog, growth, &status));
    }
    write_identity(&dog, growth, output)?;
    if dog.pack().is_some_and(|pack| pack.grows()) {
        write_progress(growth, &status, output)?;
    }
    let mut cues = CueFinder::new(&dog);
    for (occasion, decision) in [
        ("If it rebooted now, it would be", &status.at_reboot),
        ("If it grew up today, it would become", &status.next),
    ] {
        if let Some(decision) = decision {
            write_decision(occasion, decision, &mut cues, output)?;
            let becomes = decision.becomes;
            if becomes != growth.personality() && !growth.model().can_become(becomes) {
                output.line(format!(
                    "Its pack has no file of a {becomes}, so it would stay as it is."
                ))?;
            }
        }
    }
    let shown = |(number, value): (&NumberWord, u64)| format!("{}={value}", number.name);
    let counters = numbers(false)
        .filter(|&(counter, count)| count > 0 || counter.standing == Standing::Declared);
    let counters = Vec::from_iter(counters.map(shown)).join(" ");
    let gauges = Vec::from_iter(numbers(true).map(shown)).join(" ");
    let values =
        Vec::from_iter(values(&dog).map(|(name, value)| format!("{name}={value}"))).join(" ");
    writeln!(output)?;
    if is_own_pet {
        let rows = [("Gauges", gauges), ("Counters", counters), ("Values", values)];
        let mut rows = rows.into_iter().filter(|(_, text)| !text.is_empty());
        return rows.try_for_each(|(label, text)| output.line(format!("{label:<15} {text}")));
    }
    let counters = if counters.is_empty() { "all 0" } else { &counters };
    writeln!(output, "Mood and battery *: {gauges}")?;
    writeln!(output, "Counters, as kennel counts them *: {counters}\n{STAR_NOTE}")
}

fn values(dog: &Dog) -> impl Iterator<Item = (Symbol, f64)> {
    let names = dog.vocabulary().values().iter().map(|value| value.name);
    names.zip(dog.engine().values().iter().copied())
}

fn write_identity(dog: &Dog, growth: &Growth, output: &mut Output) -> Result {
    let (name, model) = (growth.personality(), growth.model());
    let about = dog.pack().and_then(|pack| pack.personality(name));
    let title = about.map_or(name.name(), |about| &about.title);
    let power = match dog.engine().power() {
        Power::Running => String::new(),
        other => format!(", which is {other}"),
    };
    let heading = match dog.pack().filter(|pack| pack.vocabulary().lists_all_fields) {
        Some(pack) => format!("{title} ({name}), of the pack {}{power}", pack.id().name),
        None => format!("{title} ({name}), an {}{power}", model.title),
    };
    output.heading(heading)?;
    output.lines(about.iter().flat_map(|about| &about.description))
}

fn write_progress(growth: &Growth, status: &GrowthStatus, output: &mut Output) -> Result {
    let (model, stage) = (growth.model(), growth.stage());
    let StageProgress { quality_ticks, experience, real_seconds, days, .. } = status.progress;
    let StageProgress { quality_factor, fraction, .. } = status.progress;
    writeln!(output)?;
    let mut row = |label: &str, text: String| output.line(format!("{label:<15} {text}"));
    let place = model.stage_index(growth.personality()).unwrap_or(0) + 1;
    row("Stage", format!("{}, {place} of {}", stage.title, model.stages.len()))?;
    if let Some(((limit, basis), left)) = stage.limit.zip(status.progress.remaining) {
        let (star, left) = (star(basis), remaining(left));
        row("Progress", format!("{} {:.0}%", bar(fraction), (fraction * 100.0).floor()))?;
        match limit {
            Limit::QualityTime { quality_ticks: limit } => {
                let pace = model.ignored_percent();
                row("Quality time", format!("{quality_ticks} of {limit} ticks{star}"))?;
                row(
                    "Left",
                    format!("{left}{star}; left alone, it grows at {pace}% of that pace *"),
                )?;
            }
            Limit::Experience { experience: points, real_seconds: seconds, days: most_days } => {
                row("Experience", format!("{experience} of {points} points{star}"))?;
                row("Real time", format!("{real_seconds} of {seconds} seconds{star}"))?;
                row("Days of play", format!("{days} of {most_days}{star}"))?;
                row("Left", format!("{left}{star}"))?;
            }
        }
    } else {
        row("Progress", "fully grown".to_owned())?;
    }
    if model.grows_by == GrowsBy::Experience {
        let unit = "points per 100 s in this stage, if a second of play is a point *";
        row("Quality factor", format!("{quality_factor} {unit}"))?;
    }
    Ok(())
}

fn write_decision(
    occasion: &str,
    decision: &Decision,
    cues: &mut CueFinder,
    output: &mut Output,
) -> Result {
    let outcome = output.paint(Style::new().bold(), printable(decision.becomes.name()));
    writeln!(output, "\n{occasion} {outcome}.{}", star(decision.basis))?;
    for candidate in &decision.candidates {
        let (name, basis) = (printable(candidate.personality.name()), decision.basis);
        writeln!(output, "\nFor {name}, all of these must hold ({basis}):")?;
        let rows = candidate.terms.iter().map(|status| term_row(status, cues));
        grid::write(["met", "term", "now", "meaning", "what to do"], rows, output)?;
    }
    if !decision.candidates.is_empty() {
        output.line(format!("Otherwise it is {}.", decision.otherwise))?;
    }
    Ok(())
}

fn term_row(status: &TermStatus, cues: &mut CueFinder) -> [String; 5] {
    let TermStatus { term, value, against, met, meaning, advice, .. } = status;
    let now = if term.other_measure().is_some() {
        format!("{value} to {against}")
    } else {
        value.to_string()
    };
    let cue =
        term.measure.number().filter(|_| !met && term.wants_more()).and_then(|it| cues.earning(it));
    let to_do = match cue {
        _ if *met => String::new(),
        Some(cue) => format!("{cue}{}", star(Basis::Assumed)),
        None => format!("{}{}", advice.text, star(advice.basis)),
    };
    let met = if *met { "yes" } else { "no" };
    let meaning = match term.measure.is_average() {
        true => format!("our moving average of {meaning}{}", star(Basis::Assumed)),
        false => format!("{meaning}{}", star(advice.basis)),
    };
    [met.to_owned(), term.to_string(), now, meaning, to_do]
}

#[derive(Serialize)]
struct DogRecord<'a> {
    model: Symbol,
    personality: Symbol,
    next: Option<Symbol>,
    #[serde(flatten)]
    totals: Totals<'a>,
    stage: Symbol,
    progress: f64,
    hours_of_play_left: Option<f64>,
    hours_on_left: Option<f64>,
    limit: Option<Limit>,
    limit_basis: Option<Basis>,
    decision: Option<&'a Decision>,
    counters: IndexMap<Symbol, u64>,
    gauges: IndexMap<Symbol, u64>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    values: IndexMap<Symbol, f64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Totals<'a> {
    QualityTime {
        quality_ticks: u64,
    },
    Experience {
        experience: u64,
        real_seconds: u64,
        days: u64,
        quality_factor: f64,
        at_reboot: Option<&'a Decision>,
    },
}

fn record<'a>(dog: &Dog, growth: &Growth, status: &'a GrowthStatus) -> DogRecord<'a> {
    let StageProgress { quality_ticks, experience, real_seconds, days, quality_factor, .. } =
        status.progress;
    let (at_reboot, (limit, limit_basis)) =
        (status.at_reboot.as_ref(), growth.stage().limit.unzip());
    let numbers = |is_gauge| {
        let wanted = dog.engine().numbers().filter(|(number, _)| number.is_gauge() == is_gauge);
        wanted.map(|(number, value)| (number.name, value)).collect()
    };
    DogRecord {
        model: growth.model().name,
        personality: growth.personality(),
        next: status.next.as_ref().map(|decision| decision.becomes),
        totals: match growth.model().grows_by {
            GrowsBy::QualityTime => Totals::QualityTime { quality_ticks },
            GrowsBy::Experience => {
                Totals::Experience { experience, real_seconds, days, quality_factor, at_reboot }
            }
        },
        stage: growth.stage().name,
        progress: status.progress.fraction,
        hours_of_play_left: status.progress.remaining.map(|left| hours(left.play)),
        hours_on_left: status.progress.remaining.map(|left| hours(left.on)),
        limit,
        limit_basis,
        decision: status.next.as_ref(),
        counters: numbers(false),
        gauges: numbers(true),
        values: values(dog).collect(),
    }
}
