use std::path::PathBuf;

use kennel_pack::file_name::has_extension;
use kennel_testing::Scenario;

use crate::debugger::{self, Prompt};
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::output::{self, Output};
use crate::run_args::RunArgs;
use crate::trace::TraceArgs;

/// Step through a behavior file or a whole dog, forwards and backwards
///
/// Commands are typed or piped, one a line; `help` lists them.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  kennel step --behavior b_demo
  kennel step day.log --personality rumble-child
  kennel step day.log --behavior b_demo --command \"break action WAG\" --command continue")]
pub(crate) struct Args {
    /// Logs, merged by time, or one .scenario. With none, you send the events
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,

    /// Run the commands in this file first; repeat for more
    #[arg(short = 'x', long, value_name = "FILE")]
    script: Vec<PathBuf>,

    /// Run this command, after any script and before the prompt; repeat for more
    #[arg(short, long, value_name = "COMMAND")]
    command: Vec<String>,

    #[command(flatten)]
    trace: TraceArgs,

    #[command(flatten)]
    subject: RunArgs,

    #[command(flatten)]
    reading: LogArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let Args { mut logs, mut script, command, trace, subject, reading } = args;
    let is_scenario = |path: &mut PathBuf| has_extension(path, "scenario");
    let scenarios =
        Vec::from_iter(logs.extract_if(.., is_scenario).chain(script.extract_if(.., is_scenario)));
    if let Some(scenario) = scenarios.first() {
        if scenarios.len() > 1 || !logs.is_empty() {
            let hint = "it can name a log, with `log FILE`";
            return Err(Failure::call("a scenario runs by itself", hint));
        }
        if !reading.applied_to(subject.spec(), &[])?.flags(|_| String::new()).is_empty() {
            output::note("the scenario says what runs, so the flags for that are not used");
        }
        let (spec, moves) = Scenario::session(&CommandFiles, scenario)?;
        let prompt = Prompt::new(&moves, &script, &command, output)?;
        return debugger::run(spec, false, trace, prompt, output);
    }
    let is_piped_in = logs.iter().chain(&subject.named.behavior).any(|path| path == "-");
    if is_piped_in && script.iter().all(|path| path == "-") && command.is_empty() {
        return Err(Failure::call(
            "standard input cannot hold both a file and the commands",
            "name the file, or give the commands with --script or --command",
        ));
    }
    let prompt = Prompt::new(&[], &script, &command, output)?;
    debugger::run(reading.applied_to(subject.spec(), &logs)?, true, trace, prompt, output)
}
