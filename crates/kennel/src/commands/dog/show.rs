use std::io::Write;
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
pub(super) struct Args {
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
                let note =
                    format!("Its pack has no file of a {becomes}, so it would stay as it is.");
                writeln!(output, "{}", printable(&note))?;
            }
        }
    }
    let shown = |(number, value): (&NumberWord, u64)| format!("{}={value}", number.name);
    let counters = numbers(false)
        .filter(|&(counter, count)| count > 0 || counter.standing == Standing::Declared);
    let (counters, gauges) =
        (Vec::from_iter(counters.map(shown)), Vec::from_iter(numbers(true).map(shown)));
    let values = Vec::from_iter(values(&dog).map(|(name, value)| format!("{name}={value}")));
    if is_own_pet {
        writeln!(output)?;
        let mut rows = [("Gauges", gauges), ("Counters", counters), ("Values", values)]
            .into_iter()
            .filter(|it| !it.1.is_empty());
        return Ok(
            rows.try_for_each(|(label, all)| writeln!(output, "{label:<15} {}", all.join(" ")))?
        );
    }
    let counters = if counters.is_empty() { "all 0".to_owned() } else { counters.join(" ") };
    writeln!(output, "\nMood and battery *: {}", gauges.join(" "))?;
    Ok(writeln!(output, "Counters, as kennel counts them *: {counters}\n{STAR_NOTE}")?)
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
    writeln!(output, "{}", output.paint(Style::new().bold(), printable(&heading)))?;
    Ok(about
        .iter()
        .flat_map(|about| &about.description)
        .try_for_each(|text| writeln!(output, "{}", printable(text)))?)
}

fn write_progress(growth: &Growth, status: &GrowthStatus, output: &mut Output) -> Result {
    let (model, stage) = (growth.model(), growth.stage());
    let StageProgress {
        quality_ticks,
        experience,
        real_seconds,
        days,
        quality_factor,
        fraction,
        ..
    } = status.progress;
    let place = model.stage_index(growth.personality()).unwrap_or(0) + 1;
    let mut lines = vec![("Stage", format!("{}, {place} of {}", stage.title, model.stages.len()))];
    match stage.limit.zip(status.progress.remaining) {
        None => lines.push(("Progress", "fully grown".to_owned())),
        Some(((limit, basis), left)) => {
            let (star, left) = (star(basis), remaining(left));
            lines.push((
                "Progress",
                format!("{} {:.0}%", bar(fraction), (fraction * 100.0).floor()),
            ));
            match limit {
                Limit::QualityTime { quality_ticks: limit } => lines.extend([
                    ("Quality time", format!("{quality_ticks} of {limit} ticks{star}")),
                    (
                        "Left",
                        format!(
                            "{left}{star}; left alone, it grows at {}% of that pace *",
                            model.ignored_percent()
                        ),
                    ),
                ]),
                Limit::Experience {
                    experience: points,
                    real_seconds: seconds,
                    days: most_days,
                } => lines.extend([
                    ("Experience", format!("{experience} of {points} points{star}")),
                    ("Real time", format!("{real_seconds} of {seconds} seconds{star}")),
                    ("Days of play", format!("{days} of {most_days}{star}")),
                    ("Left", format!("{left}{star}")),
                ]),
            }
        }
    }
    if model.grows_by == GrowsBy::Experience {
        lines.push((
            "Quality factor",
            format!(
                "{quality_factor} points per 100 s in this stage, if a second of play is a point *"
            ),
        ));
    }
    writeln!(output)?;
    Ok(lines
        .iter()
        .try_for_each(|(label, text)| writeln!(output, "{label:<15} {}", printable(text)))?)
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
        writeln!(output, "Otherwise it is {}.", printable(decision.otherwise.name()))?;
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
