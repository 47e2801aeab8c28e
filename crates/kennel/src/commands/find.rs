use std::path::PathBuf;

use kennel_ir::NamePattern;
use kennel_matching::{Goal, Preference, Route};
use kennel_pack::file_name::has_extension;
use kennel_session::RunSpec;

use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::overwriting::{Destination, OutputKind};
use crate::run_args::{self, RunArgs};
use crate::{progress, study};

/// Find what to do to a dog to bring it to a state, or have it play an action
///
/// It gives the way with the fewest events; waiting is free. Exits 1 if it finds none, which for a
/// bare file with no unbound system(N) on the way proves that there is none.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel find --behavior b_demo --action WAG -o wag.log
  kennel find --personality rumble-child --state b_at_c2:30 --likeliest")]
#[command(group(clap::ArgGroup::new("goal").required(true)))]
pub(crate) struct Args {
    /// The state to reach, by number or name
    #[arg(long, value_name = "[FILE:]N", group = "goal")]
    state: Option<String>,
    /// The action to be played; `*` stands for anything
    #[arg(long, value_name = "NAME", group = "goal")]
    action: Option<String>,
    /// Give the way with the best odds
    #[arg(long)]
    likeliest: bool,
    /// Write the way: a .scenario forces the draws, and a .log comes with a seed that works
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    subject: RunArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let goal = match args.action {
        Some(action) => Goal::Action(NamePattern::new(&action)),
        None => Goal::State(args.state.unwrap_or_default()),
    };
    let preference = if args.likeliest { Preference::Likeliest } else { Preference::FewestEvents };
    let spec = args.subject.spec();
    let mut dog = run_args::load(&spec)?;
    dog.resume(spec.after, None)?;
    let reserve = |path: &PathBuf| match path {
        _ if has_extension(path, "scenario") => study::reserve_scenario(path, &spec),
        _ if has_extension(path, "log") => Destination::reserve(path, OutputKind::SIMULATED_LOG),
        _ => Err(Failure::call("-o must name a .scenario or a .log file", "as in -o way.log")),
    };
    let file = args.output.as_ref().map(reserve).transpose()?;
    let (finding, seed) = progress::show(|on_progress| {
        let finding = kennel_matching::find(&dog, &goal, preference, on_progress)?;
        let seed = finding.route.as_ref().and_then(|route| route.seed(&dog, on_progress));
        Ok((finding, seed))
    })
    .map_err(Failure::Call)?;

    let mut lines = finding.lines(&goal);
    if let Some((route, file)) = finding.route.as_ref().zip(file) {
        if has_extension(&file.path, "log") {
            lines.push(write_log(&file, route, spec, seed)?);
        } else {
            let about = format!("find: the way to {goal}.");
            study::write_scenario(&file, &about, (&spec, &dog), &route.moves)?;
        }
    }
    study::write_answer(&finding.record(seed.map(|(seed, _)| seed)), &lines, output)?;
    if finding.route.is_none() {
        study::note_unwritten(&args.output, "no way was found");
    }
    match finding.route {
        _ if finding.is_interrupted => Err(Failure::Interrupted),
        Some(_) => Ok(()),
        None => Err(Failure::Found),
    }
}

/// Returns what to tell the user.
fn write_log(
    file: &Destination,
    route: &Route,
    spec: RunSpec,
    replay: Option<(u64, kennel_ir::Tick)>,
) -> Result<String> {
    let (seed, end) = replay.map_or((None, route.end), |(seed, end)| (Some(seed), end));
    let no_seed = "No seed was found with which the draws go that way. A .scenario forces them.";
    let caveat = if seed.is_some() { String::new() } else { format!("# {no_seed}\n") };
    let command =
        study::write_log(file, RunSpec { seed, ..spec }, &(caveat + &route.log_text(end)))?;
    Ok(if seed.is_some() { format!("To see it: {command}") } else { no_seed.to_owned() })
}
