//! What `raise` and `plan` share: the dog that they start from, their threads and their logs.

use std::path::PathBuf;

use kennel_dog::Dog;
use kennel_raise::Life;
use kennel_session::RunSpec;

use crate::failure::Result;
use crate::overwriting::Destination;
use crate::progress;
use crate::run_args::{self, OptionArgs, PackArgs};
use crate::study;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The dog", about = None, long_about = None)]
pub(crate) struct StartArgs {
    /// Start from a fresh dog: ers-110, ers-111a (the default), ers-111b or ers-210
    #[arg(long)]
    pub(crate) model: Option<String>,

    /// The fresh dog's personality, from `kennel pack list` [default: the youngest that has files]
    #[arg(long)]
    pub(crate) personality: Option<String>,

    /// Start from this saved dog, which is not changed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "personality"])]
    pub(crate) dog: Option<PathBuf>,

    /// Seed the dog and the owner [default: 0; a saved dog's generator goes on]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Use this many threads, which does not change the result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,

    #[command(flatten)]
    source: PackArgs,

    #[command(flatten)]
    changes: OptionArgs,
}

impl StartArgs {
    fn spec(&self) -> RunSpec {
        let Self { model, personality, dog, seed, source, changes, .. } = self.clone();
        changes.applied_to(RunSpec { model, personality, dog, seed, ..source.spec() })
    }

    /// Loads the dog, and starts the threads.
    pub(crate) fn start(&self) -> Result<Dog> {
        progress::use_threads(self.jobs.map(usize::from))?;
        run_args::load(&self.spec())
    }

    /// Writes the log of life `number`, and returns the command that replays it.
    pub(crate) fn write_log(&self, file: &Destination, life: &Life, number: u64) -> Result<String> {
        let mut spec = self.spec();
        if self.dog.is_none() {
            spec.model = life.dog.growth().map(|growth| growth.model().name.to_string());
        }
        if self.dog.is_none() || self.seed.is_some() || number > 0 {
            spec.seed = Some(life.dog.engine().seed());
        }
        let events = String::from_iter(life.log.iter().map(|event| format!("{event}\n")));
        study::write_log(file, spec, &events)
    }
}
