mod census;

use std::io::Write;
use std::path::PathBuf;

use kennel_matching::{ActionLength, Candidate, Fit, FittedWeight, Meaning};
use kennel_text::{counted, printable};
use serde_json::{Map, Value, json};

use super::replay::write_learned;
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::output::{self, Output};
use crate::overwriting::{Destination, OutputKind};
use crate::study::StudyArgs;
use crate::{grid, progress};

/// Estimate unknown conditions, weights and action lengths from what a real dog was seen to do
///
/// With no log, it prints a census of each system(N). Exits 1 if no meanings explain the logs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel fit --pack dumps
  kennel fit monday.csv tuesday.csv --each --pack dumps --manifest-out dumps/pack.toml
  kennel fit seen.log --behavior b_demo --timing order --learned-out b_fitted")]
pub(crate) struct Args {
    /// Logs with observations, merged by time; `-` is standard input
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Write the dump with the fitted weights; for a whole dog, a folder of dumps
    #[arg(long, value_name = "PATH", requires = "logs")]
    learned_out: Option<PathBuf>,
    /// Write the decided bindings and the lengths as a manifest
    #[arg(long, value_name = "FILE", requires = "logs")]
    manifest_out: Option<PathBuf>,
    #[command(flatten)]
    study: StudyArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let subject = &args.study.subject;
    if args.logs.is_empty() {
        return census::run(subject, output);
    }
    if subject.named.behavior.iter().chain(&subject.named.dog).any(|it| it == "-") {
        return Err(Failure::call(
            "`fit` loads what runs more than once",
            "give its path, and not `-`",
        ));
    }
    let study = args.study.open(&args.logs)?;
    let manifest = Destination::reserve_if(args.manifest_out.as_deref(), OutputKind::Manifest)?;
    // Only to fail early.
    Destination::reserve_if(args.learned_out.as_deref(), OutputKind::LearnedDump)?;
    let fit = progress::show(|progress| kennel_matching::fit(&study, &CommandFiles, progress))?;

    output.outlive_reader();
    match &fit.first_failure {
        _ if output.is_json() => output.json(&record(&fit, study.observations()))?,
        Some(failure) => args.study.write_failure(failure, fit.exact, output)?,
        None => write_text(&fit, study.observations(), &args.study, output)?,
    }
    if fit.first_failure.is_some() {
        return Err(Failure::Found);
    }
    output.flush()?;
    if let Some(path) = &args.learned_out {
        write_learned(study.dog(), &fit.learned, path, output)?;
    }
    if let Some(file) = &manifest {
        file.write(fit.manifest(&study).as_bytes())?;
        output::note(printable(&format!("wrote {}", file.path().display())));
    }
    Ok(())
}

fn record(fit: &Fit, observations: usize) -> Value {
    let each = |value: &dyn Fn(&Meaning) -> Option<Value>| {
        Map::from_iter(
            fit.meanings.iter().filter_map(|it| Some((it.condition.to_string(), value(it)?))),
        )
    };
    let candidate =
        |it: &Candidate| json!({"binding": it.name(), "log_likelihood": it.log_likelihood});
    let undecided = fit.meanings.iter().filter(|it| !it.is_decided()).map(|it| it.condition);
    json!({
        "consistent": fit.first_failure.is_none(),
        "exact": fit.exact,
        "observations": observations,
        "log_likelihood": fit.log_likelihood,
        "first_failure": fit.first_failure,
        "bindings": each(&|it| Some(it.candidates.iter().map(candidate).collect())),
        "ruled_out": each(&|it| Some(json!(it.ruled_out))),
        "undecided": Vec::from_iter(undecided),
        "suggestions": each(&|it| (!it.advice.is_empty()).then(|| json!(it.advice.join(" ")))),
        "weights": fit.weights,
        "action_ticks": Map::from_iter(fit.lengths.iter().map(|it| (it.action.to_string(), json!(it.ticks)))),
        "lengths": fit.lengths,
    })
}

fn write_text(fit: &Fit, observations: usize, args: &StudyArgs, output: &mut Output) -> Result {
    let figure = fit
        .log_likelihood
        .map(|it| format!(", with a log likelihood of {it:.3}"))
        .unwrap_or_default();
    writeln!(output, "The tables explain {}{figure}.", counted(observations, "observation"))?;
    if !fit.exact {
        writeln!(output, "{}", args.past_the_bound())?;
    }
    if !fit.meanings.is_empty() {
        writeln!(output)?;
        grid::write(["condition", "means", "evidence"], fit.meanings.iter().map(meaning), output)?;
    }
    for meaning in fit.meanings.iter().filter(|it| !it.advice.is_empty()) {
        writeln!(output, "\nTo decide {}:", printable(meaning.condition.name()))?;
        meaning.advice.iter().try_for_each(|line| writeln!(output, "  {}", printable(line)))?;
    }
    let (drawn, undrawn): (Vec<_>, Vec<_>) = fit.weights.iter().partition(|it| it.draws >= 0.5);
    if !drawn.is_empty() {
        writeln!(output)?;
        let heading = ["weight", "95% interval", "was", "draws", "action", "when", "where"];
        grid::write(heading, drawn.into_iter().map(weight), output)?;
    }
    if !undrawn.is_empty() {
        writeln!(
            output,
            "\nThe logs say next to nothing of {}.",
            counted(undrawn.len(), "other weight")
        )?;
    }
    if !fit.lengths.is_empty() {
        writeln!(output)?;
        grid::write(["action", "lasts", "measured", "if"], fit.lengths.iter().map(length), output)?;
    } else if !args.is_by_order() {
        writeln!(output, "\nWith --timing order, it measures the lengths of actions too.")?;
    }
    Ok(())
}

fn meaning(meaning: &Meaning) -> [String; 3] {
    let allowed = Vec::from_iter(meaning.allowed().iter().map(Candidate::name));
    let (means, evidence) = match &meaning.candidates[..] {
        _ if allowed.len() == meaning.candidates.len() + meaning.ruled_out.len() => {
            ("undecided", "every candidate fits".to_owned())
        }
        [only] => (only.name(), "nothing else fits".to_owned()),
        [best, next, ..] if meaning.is_decided() => {
            let digits = (best.log_likelihood - next.log_likelihood) / std::f64::consts::LN_10;
            (best.name(), format!("10^{} times as likely as {}", digits.floor(), next.name()))
        }
        _ => ("undecided", format!("these fit, best first: {}", allowed.join(", "))),
    };
    [meaning.condition.to_string(), means.to_owned(), evidence]
}

fn weight(it: &FittedWeight) -> [String; 7] {
    let name = |name: Option<&str>, number| name.map_or(format!("{number}"), str::to_owned);
    [
        format!("{:.1}%", it.weight),
        format!("{:.1} to {:.1}", it.low, it.high),
        format!("{}%", it.before),
        format!("{:.0}", it.draws),
        it.action
            .map_or_else(|| format!("goto {}", name(it.goto_name, it.goto)), |it| it.to_string()),
        format!("if {}", it.condition),
        format!("{}, state {}", it.file, name(it.state_name, it.state)),
    ]
}

fn length(it: &ActionLength) -> [String; 4] {
    let assumes = Vec::from_iter(it.assumes.iter().map(|name| format!("{name} is DONE")));
    [it.action.to_string(), it.ticks.to_string(), counted(it.times, "time"), assumes.join(", ")]
}
