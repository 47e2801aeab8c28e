//! What `raise` and `plan` share: the dog that they start from, their threads and their logs.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use kennel_dog::Dog;
use kennel_ir::TimedEvent;
use kennel_session::RunSpec;
use kennel_text::printable;

use crate::failure::{Failure, Result};
use crate::overwriting::Destination;
use crate::run_args::{self, OptionArgs, PackArgs};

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

    pub(crate) fn load(&self) -> Result<Dog> {
        run_args::load(&self.spec())
    }

    /// Does `work` on the threads that were asked for, with a bar on a terminal that it advances to `lives`.
    pub(crate) fn simulate<T: Send>(
        &self,
        lives: u64,
        work: impl FnOnce(&ProgressBar) -> T + Send,
    ) -> Result<T> {
        // With zero, rayon takes one for each core.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        let pool = (pool.build()).map_err(|cause| {
            Failure::call(format!("cannot start threads: {cause}"), "try --jobs 1")
        })?;
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} lives, {eta} left");
        let bar = ProgressBar::new(lives)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let result = pool.install(|| work(&bar));
        bar.finish_and_clear();
        Ok(result)
    }

    /// Writes the log of life `number`, in which the dog became `dog`. Returns the command that
    /// replays it, which is also the log's first line.
    pub(crate) fn write_log(
        &self,
        file: &Destination,
        dog: &Dog,
        number: u64,
        log: &[TimedEvent],
    ) -> Result<String> {
        let mut spec = RunSpec { logs: vec![file.path().to_owned()], ..self.spec() };
        if self.dog.is_none() {
            spec.model = dog.growth().map(|growth| growth.model().name.to_string());
        }
        if self.dog.is_none() || self.seed.is_some() || number > 0 {
            spec.seed = Some(dog.engine().seed());
        }
        let command = printable(&spec.command("replay", &[])).replace('\n', " ");
        let events = String::from_iter(log.iter().map(|event| format!("{event}\n")));
        file.write(format!("# A synthetic log, for: {command}\n{events}").as_bytes())?;
        Ok(command)
    }
}
