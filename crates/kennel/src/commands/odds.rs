mod figures;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use kennel_analysis::odds::{Forecast, Mix, Reach};
use kennel_dog::LevelMode;
use kennel_eventlog::Until;
use kennel_ir::{EventName, FileId, StateId, StateName, Tick, TimedEvent};
use kennel_session::RunSpec;
use kennel_text::counted;
use serde::Serialize;

use self::figures::{Figures, percent, rounded, significant};
use crate::failure::{Failure, Result};
use crate::feed::Feed;
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::model_args::{Model, ModelArgs};
use crate::output::{self, Output};

/// Compute exact probabilities for a behavior file, under a mix of events or a log
///
/// With --mix, a step is one event drawn from the mix, matched or not, and no timer runs. With
/// --log, the timers run and nothing is learned.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel odds b_demo --mix PAT=3,HIT=1 --reach 11 --within 5")]
#[command(group = clap::ArgGroup::new("events").required(true).args(["mix", "log"]))]
pub(crate) struct Args {
    /// A behavior file, or - for standard input
    file: PathBuf,

    /// Events and their proportions, as in PAT=3,HIT=1
    #[arg(long, value_name = "EVENT=N,...")]
    mix: Option<Mix>,

    /// The odds of getting to this state
    #[arg(long, value_name = "STATE")]
    reach: Option<StateName>,

    /// Getting there in at most this many steps of a mix
    #[arg(long, value_name = "STEPS", requires = "reach")]
    within: Option<u64>,

    /// A log to follow in every way that it can go; repeat to merge several
    #[arg(long)]
    log: Vec<PathBuf>,

    /// End with this tick [default: that of the log's last event]
    #[arg(long, value_name = "TIME", conflicts_with = "mix")]
    until: Option<Until>,

    /// With `held`, a level that already holds fires too; with `events`, only a report of it does
    #[arg(long, value_name = "held|events", conflicts_with = "mix")]
    levels: Option<LevelMode>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    reading: LogArgs,
}

#[derive(Serialize)]
struct MixOdds {
    reach: Option<f64>,
    expected_steps: Option<f64>,
    long_run: Figures,
    long_run_actions: Figures,
    reach_ever: Option<f64>,
    certain: Option<bool>,
    unbound: BTreeSet<EventName>,
}

#[derive(Serialize)]
struct LogOdds {
    r#final: Figures,
    expected_actions: Figures,
    tick: Tick,
    unbound: BTreeSet<EventName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<f64>,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    if args.file == *"-" && args.log.iter().any(|log| log == "-") {
        return Err(Failure::call("standard input is named twice", "it can be read only once"));
    }
    if args.within.is_some() && args.mix.is_none() {
        let hint = "to ask about the first part of a log, use --until TIME";
        return Err(Failure::call("--within counts the steps of a mix, and a log has none", hint));
    }
    let model = args.model.load(&args.file, args.levels)?;
    match &args.mix {
        Some(mix) => under_mix(&args, &model, mix, output),
        None => under_log(&args, &model, output),
    }
}

fn under_mix(args: &Args, model: &Model, mix: &Mix, output: &mut Output) -> Result {
    let (chain, explain) = (model.chain(mix)?, |error| model.explain(error));
    let reach = args.reach.map(|state| model.state(state)).transpose()?;
    let reach = reach.map(|state| chain.reach(state, args.within));
    let reach = reach.transpose().map_err(explain)?;
    let long_run = chain.long_run().map_err(explain)?;
    // A condition that is in the mix has its chance.
    let mut unbound = chain.unbound();
    unbound.retain(|&condition| mix.chances().all(|(event, _)| event != condition));
    let program = model.repertoire().setup().program();
    let waits = |node| program.unbound(node).any(|name| unbound.contains(&name));
    let waiting =
        long_run.states.iter().filter(|&(&id, _)| program.node(FileId(0), id).is_some_and(waits));
    let share = waiting.fold(0.0, |sum, (_, share)| sum + share);
    let (states, actions) = (by_name(&long_run.states, model), figures::of(&long_run.actions));
    let how_long = if share > 0.0 {
        format!("waits for {} of its steps in the long run", percent(share))
    } else {
        "may wait".to_owned()
    };
    note_unbound(model, &how_long, &unbound);
    if output.is_json() {
        return output.json(&MixOdds {
            reach: reach.map(|reach| rounded(reach.within.unwrap_or(reach.ever))),
            expected_steps: reach.and_then(|reach| reach.expected_steps).map(rounded),
            long_run: states,
            long_run_actions: actions,
            reach_ever: reach.map(|reach| rounded(reach.ever)),
            certain: reach.map(|reach| reach.expected_steps.is_some()),
            unbound,
        });
    }
    if let Some((state, reach)) = args.reach.zip(reach) {
        write_reach(state, args.within, reach, output)?;
    }
    figures::write(["state", "long-run share of steps"], &states, percent, output)?;
    figures::write_actions("long-run share of steps", &actions, percent, output)
}

/// The figures are exact only if these conditions never come true.
fn note_unbound(model: &Model, how_long: &str, conditions: &BTreeSet<EventName>) {
    if !conditions.is_empty() {
        let wait = kennel_dog::unbound_wait(conditions, None);
        output::note(format!("{} {how_long} {wait}", model.table().name));
    }
}

fn by_name(states: &BTreeMap<StateId, f64>, model: &Model) -> Figures {
    let mut named = BTreeMap::new();
    named.extend(states.iter().map(|(&id, &figure)| (model.table().name_of(id), figure)));
    figures::of(&named)
}

fn write_reach(state: StateName, within: Option<u64>, reach: Reach, output: &mut Output) -> Result {
    if let Some((steps, chance)) = within.zip(reach.within) {
        let steps = counted(steps as usize, "step");
        writeln!(output, "reaches state {state} within {steps}: {}", percent(chance))?;
    }
    writeln!(output, "reaches state {state} at some time: {}", percent(reach.ever))?;
    let steps = match reach.expected_steps {
        Some(steps) if steps.is_finite() => significant(steps),
        Some(_) => "more than 1e308".to_owned(),
        None => "none, since it may never get there".to_owned(),
    };
    writeln!(output, "expected steps: {steps}\n")
}

fn under_log(args: &Args, model: &Model, output: &mut Output) -> Result {
    let (repertoire, explain) = (model.repertoire(), |error| model.explain(error));
    let RunSpec { logs, reading, .. } = args.reading.applied_to(RunSpec::default(), &args.log)?;
    let log = kennel_session::open_logs(&CommandFiles, &logs, &repertoire.reading(reading))?;
    let until = args.until.map(|until| log.tick_of(until)).transpose()?;
    let (feed, setup) = (Feed::new(log), repertoire.setup());
    let mut forecast = match args.reach {
        Some(state) => {
            Forecast::reaching(setup, &model.given, model.state(state)?).map_err(explain)?
        }
        None => Forecast::new(setup, &model.given).map_err(explain)?,
    };
    let end = feed.play(until, |events| {
        let play =
            |it: &TimedEvent| forecast.advance(it.tick).and_then(|()| forecast.send(&it.event));
        events.iter().try_for_each(play).map_err(explain)
    })?;
    forecast.advance(end).map_err(explain)?;
    let outlook = forecast.outlook();
    let (states, actions) = (by_name(&outlook.states, model), figures::of(&outlook.actions));
    let waited = Tick(outlook.unbound_ticks.round() as u64);
    note_unbound(model, &format!("waited {waited}, on average,"), &outlook.unbound);
    if output.is_json() {
        return output.json(&LogOdds {
            r#final: states,
            expected_actions: actions,
            tick: end,
            unbound: outlook.unbound,
            reach: outlook.reach.map(rounded),
        });
    }
    if let Some((state, chance)) = args.reach.zip(outlook.reach) {
        writeln!(output, "reaches state {state} by {}: {}\n", end.clock(), percent(chance))?;
    }
    let heading = format!("chance at {}", end.clock());
    figures::write(["final state", &heading], &states, percent, output)?;
    figures::write_actions("expected count", &actions, significant, output)
}
