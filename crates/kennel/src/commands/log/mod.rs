mod convert;
mod stats;

use std::path::PathBuf;

use kennel_dog::Dog;
use kennel_eventlog::{Log, Observation};
use kennel_ir::TimedEvent;
use kennel_session::RunSpec;

use crate::failure::Result;
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::output::{self, Output};

/// Convert event logs, or see what they hold
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  kennel log stats kitchen.csv")]
pub(crate) enum Command {
    Convert(convert::Args),
    Stats(stats::Args),
}

pub(crate) fn run(command: Command, output: &mut Output) -> Result {
    match command {
        Command::Convert(args) => convert::run(args, output),
        Command::Stats(args) => stats::run(args, output),
    }
}

#[derive(clap::Args)]
struct Logs {
    /// Text logs, tables, workbooks, JSON, MCAP or .db3 files, or rosbag2 folders, which are merged by time; - is standard input
    #[arg(required = true, value_name = "LOG")]
    paths: Vec<PathBuf>,

    /// Know the events, levels and actions of this pack
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,

    #[command(flatten)]
    reading: LogArgs,
}

impl Logs {
    /// Opens them, with their observations.
    fn open(&self) -> Result<Log> {
        let spec = RunSpec { pack: self.pack.clone(), ..RunSpec::default() };
        let RunSpec { logs, mut reading, .. } =
            self.reading.applied_to(spec.clone(), &self.paths)?;
        reading.observations = true;
        if self.pack.is_some() {
            let pack = spec.open_pack(&CommandFiles)?;
            reading = Dog::new(&pack, None, None, 0)?.repertoire().reading(reading);
            // The log may be of any personality.
            let arcs = pack.dumps().flat_map(|(_, table)| table.arcs());
            reading.lexicon.actions.extend(arcs.flat_map(|arc| arc.actions()));
        }
        Ok(kennel_session::open_logs(&CommandFiles, &logs, &reading)?)
    }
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
