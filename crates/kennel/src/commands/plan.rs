use std::path::PathBuf;

use kennel_dog::Dog;
use kennel_ir::{Symbol, Tick};
use kennel_learning::{Basis, GrowsBy};
use kennel_raise::{OutOfReach, Plan, PlanError, PlanStage, Share, Task};
use kennel_text::{Diagnostic, counted, joined, printable};
use serde::Serialize;

use crate::failure::{Failure, Result};
use crate::figures::{STAR_NOTE, day, duration, hours, percent, remaining, star};
use crate::output::Output;
use crate::overwriting::{Destination, OutputKind};
use crate::progress;
use crate::start_args::StartArgs;

/// Say how to raise a personality, and prove it by simulation
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel plan rumble-dog --model ers-111a --log-out plan.log")]
pub(crate) struct Args {
    /// The personality to reach, from `kennel pack list`
    target: String,

    /// How long the dog is on each day
    #[arg(long, value_name = "TIME", default_value = "4h", value_parser = daily)]
    daily: Tick,

    /// How many seeds to measure the success rate over
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    seeds: u64,

    /// Write a log that reaches the target, when replayed with the same dog and seed
    #[arg(long, value_name = "LOG")]
    log_out: Option<PathBuf>,

    #[command(flatten)]
    start: StartArgs,
}

fn daily(text: &str) -> std::result::Result<Tick, String> {
    let time = text.parse::<Tick>().map_err(|error| error.to_string())?;
    let is_sensible = (Tick(10 * Tick::MINUTE.0)..=Tick::DAY).contains(&time);
    is_sensible.then_some(time).ok_or_else(|| "expected a time from 10m to 24h".to_owned())
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let dog = load(&args)?;
    let log_out = Destination::reserve_if(args.log_out.as_deref(), OutputKind::SIMULATED_LOG)?;
    let plan = match Plan::new(&dog, &args.target, args.daily) {
        Ok(plan) => plan,
        Err(PlanError::OutOfReach(refusal)) => return refuse(&refusal, output),
        Err(PlanError::Request(error)) => return Err(Failure::Call(error)),
    };
    let success = progress::count_lives(args.seeds, |on_life| plan.success(args.seeds, on_life));
    let command = log_out.map(|file| args.start.write_log(&file, plan.proof(), 0)).transpose()?;
    if output.is_json() {
        return output.json(&record(&plan, success));
    }
    write(&plan, success, output)?;
    output.lines(command.map(|command| format!("To see it happen: {command}")))
}

/// Where nothing says which model is meant, the target does.
fn load(args: &Args) -> Result<Dog> {
    let (dog, StartArgs { model, personality, dog: file, .. }) = (args.start.start()?, &args.start);
    let is_free = model.is_none() && personality.is_none() && file.is_none();
    let Some(pack) = dog.pack().filter(|_| is_free) else { return Ok(dog) };
    match pack.rules().model_with(&args.target) {
        Some(model) => Ok(Dog::new(pack, Some(model.name.name()), None, dog.engine().seed())?),
        None => Ok(dog),
    }
}

#[derive(Serialize)]
struct RefusalRecord<'a> {
    target: Symbol,
    from: Symbol,
    reachable: bool,
    reason: &'a str,
    possible: &'a [Symbol],
}

fn refuse(refusal: &OutOfReach, output: &mut Output) -> Result {
    let &OutOfReach { from, target, ref reason, ref possible } = refusal;
    if output.is_json() {
        output.json(&RefusalRecord { target, from, reachable: false, reason, possible })?;
    }
    let hint = match joined(possible) {
        names if names.is_empty() => "it can become nothing else".to_owned(),
        names => format!("it can still become: {names}"),
    };
    Err(Diagnostic::error(refusal.to_string()).hint(hint).into())
}

fn write(plan: &Plan, success: Share, output: &mut Output) -> Result {
    let (proof, target) = (plan.proof(), plan.proof().personality());
    let Some((first, growth)) = plan.legs().first().zip(proof.dog.growth()) else {
        return output.line(format!("The dog is already {target}."));
    };
    let days = counted(day(proof.age.elapsed) as usize, "day");
    let (model, play) = (growth.model().title, duration(proof.age.play));
    let time = match growth.model().grows_by {
        GrowsBy::QualityTime => format!("{play} of play"),
        GrowsBy::Experience => {
            format!("{} switched on, with {play} of play", duration(proof.age.on))
        }
    };
    let is_own_pet = proof.dog.vocabulary().lists_all_fields;
    let model = if is_own_pet { String::new() } else { format!(" on an {model}") };
    output.line(format!("From {} to {target}{model}: {time}, over {days}.", first.personality))?;
    (1..).zip(plan.legs()).try_for_each(|(number, stage)| write_stage(number, stage, output))?;

    let (low, high) = success.interval();
    let [rate, low, high] = [success.fraction(), low, high].map(percent);
    let count = format!("{} of {}", success.count, counted(success.of as usize, "seed"));
    writeln!(output, "\n{STAR_NOTE}. So are the days and the simulated dog's behavior.")?;
    output.line(format!(
        "In simulation, it worked for {count} ({rate}; 95% interval {low} to {high})."
    ))
}

fn write_stage(number: usize, stage: &PlanStage, output: &mut Output) -> Result {
    let PlanStage { stage: title, personality, becomes, .. } = stage;
    writeln!(output)?;
    output.heading(format!("{number}. {title}: from {personality} to {becomes}"))?;
    let (on, play, daily) =
        (duration(stage.lasts.on), duration(stage.daily_play), duration(stage.daily_on));
    let pace =
        if stage.lasts.on > stage.daily_on { format!(", at {daily} a day") } else { String::new() };
    let needs = stage.needs.filter(|needs| needs.days.is_some());
    if let Some(needs) = needs {
        writeln!(output, "   The stage takes {}.{}", remaining(needs), star(stage.time_basis))?;
    }
    let time = match stage.daily_play {
        Tick::ZERO => format!("leave it on and alone for {on}{pace}"),
        _ if stage.daily_play < stage.daily_on => {
            format!("have it on for {on}{pace}, and play for {play} a day")
        }
        _ if needs.is_some() => format!("have it on for {on}{pace}, and play all that you can"),
        _ => format!("play with it for {on}{pace}"),
    };
    writeln!(output, "   - {time}{}", star(stage.time_basis))?;
    for Task { text, term, basis, .. } in &stage.tasks {
        writeln!(output, "   - {} [{term}]{}", printable(text), star(*basis))?;
    }
    Ok(())
}

#[derive(Serialize)]
struct PlanRecord<'a> {
    target: Symbol,
    from: Option<Symbol>,
    reachable: bool,
    model: Option<Symbol>,
    days: u64,
    hours_on: f64,
    hours_of_play: f64,
    stages: Vec<StageRecord<'a>>,
    seeds: u64,
    successes: u64,
    success_rate: f64,
    low: f64,
    high: f64,
}

#[derive(Serialize)]
struct StageRecord<'a> {
    stage: Symbol,
    personality: Symbol,
    becomes: Symbol,
    hours_on: f64,
    hours_of_play: f64,
    daily_hours_on: f64,
    daily_hours_of_play: f64,
    least_hours_on: Option<f64>,
    least_hours_of_play: Option<f64>,
    time_basis: Basis,
    tasks: &'a [Task],
}

fn record<'a>(plan: &'a Plan, success: Share) -> PlanRecord<'a> {
    let stage = |stage: &'a PlanStage| StageRecord {
        stage: stage.stage,
        personality: stage.personality,
        becomes: stage.becomes,
        hours_on: hours(stage.lasts.on),
        hours_of_play: hours(stage.lasts.play),
        daily_hours_on: hours(stage.daily_on),
        daily_hours_of_play: hours(stage.daily_play),
        least_hours_on: stage.needs.map(|needs| hours(needs.on)),
        least_hours_of_play: stage.needs.map(|needs| hours(needs.play)),
        time_basis: stage.time_basis,
        tasks: &stage.tasks,
    };
    let (proof, (low, high)) = (plan.proof(), success.interval());
    PlanRecord {
        target: proof.personality(),
        from: proof.chapters.first().map(|first| first.personality),
        reachable: true,
        model: proof.dog.growth().map(|growth| growth.model().name),
        days: day(proof.age.elapsed),
        hours_on: hours(proof.age.on),
        hours_of_play: hours(proof.age.play),
        stages: Vec::from_iter(plan.legs().iter().map(stage)),
        seeds: success.of,
        successes: success.count,
        success_rate: success.fraction(),
        low,
        high,
    }
}
