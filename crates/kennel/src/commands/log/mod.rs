mod convert;
mod stats;

use std::path::PathBuf;

use kennel_eventlog::{Log, Observation};
use kennel_ir::TimedEvent;

use crate::failure::Result;
use crate::log_args::LogArgs;
use crate::output::{self, Output};

/// Convert event logs, or see what they hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel log stats kitchen.csv")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Convert(convert::Args),
    Stats(stats::Args),
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    match args.command {
        Command::Convert(args) => convert::run(args, output),
        Command::Stats(args) => stats::run(args, output),
    }
}

#[derive(clap::Args)]
struct Logs {
    /// Text, CSV, TSV, JSON or MCAP logs, or rosbag2 folders, which are merged by time; - is standard input
    #[arg(required = true, value_name = "LOG")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: LogArgs,
}

/// Hands over all the events, and then reports the warnings, also after an error.
fn for_each_batch(
    log: &mut Log,
    mut take: impl FnMut(&[TimedEvent], Vec<Observation>) -> Result,
) -> Result {
    let mut batch = Vec::new();
    let mut read = || loop {
        batch.clear();
        let read = log.read_batch(&mut batch);
        take(&batch, log.take_observations())?;
        if batch.is_empty() {
            return Ok(read?);
        }
    };
    let result = read();
    output::report(&log.take_warnings());
    result
}
