use std::path::PathBuf;

use crate::debugger::{Prompt, Session};
use crate::failure::{Failure, Result};
use crate::log_args::LogArgs;
use crate::output::Output;
use crate::subject::SubjectArgs;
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
    /// Logs, merged by time. With none, you send the events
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
    subject: SubjectArgs,

    #[command(flatten)]
    reading: LogArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let Args { logs, script, command, trace, subject, reading } = args;
    let is_piped_in = logs.iter().chain(&subject.behavior).any(|path| path == "-");
    if is_piped_in && script.iter().all(|path| path == "-") && command.is_empty() {
        return Err(Failure::call(
            "standard input cannot hold both a file and the commands",
            "name the file, or give the commands with --script or --command",
        ));
    }
    let prompt = Prompt::new(&script, command, output)?;
    Session::start(subject.spec_with(&logs, &reading)?, &subject, trace, output)?.run(prompt)
}
