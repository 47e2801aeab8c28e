//! Making, changing and looking at saved dogs.

mod show;
mod weights;

use std::path::{Path, PathBuf};

use kennel_dog::{Dog, Pack, SaveLock, SavedDog, Setting};
use kennel_ir::Symbol;
use kennel_session::RunSpec;
use serde::Serialize;

use crate::failure::Result;
use crate::files::CommandFiles;
use crate::output::{self, Output};
use crate::overwriting;
use crate::run_args::{self, OptionArgs, PackArgs};

/// Make, look at and change saved dogs
#[derive(clap::Subcommand)]
#[command(
    after_help = "Example:\n  kennel dog new rex.dog --model ers-210\n  kennel dog show rex.dog"
)]
pub(crate) enum Command {
    New(NewArgs),
    Show(show::Args),
    Set(SetArgs),
    Weights(weights::Args),
}

/// Make a dog file, which keeps its bindings and settings. An existing file is never overwritten
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel dog new rex.dog --model ers-111a --personality baby")]
pub(crate) struct NewArgs {
    /// Where to keep the dog
    file: PathBuf,

    /// ers-110, ers-111a (the default), ers-111b or ers-210
    #[arg(long)]
    model: Option<String>,

    /// Its personality, from `kennel pack list` [default: a newborn]
    #[arg(long)]
    personality: Option<String>,

    /// Seed its draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    source: PackArgs,

    #[command(flatten)]
    changes: OptionArgs,
}

/// "Brain surgery": change a dog's personality, counters, progress or weights
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  kennel dog set rex.dog personality=baby G_LIFT=1 quality_ticks=290000"
)]
pub(crate) struct SetArgs {
    /// The dog
    file: PathBuf,

    /// personality (another one restarts the stage, and is applied first), a counter, quality_ticks,
    /// experience, real_seconds, days, a gauge such as battery, an ERS-210's remembered
    /// quality_factor, variety, ball_play, praise or scolding, or a weight in percent as
    /// weight.ACTION, weight.FILE.ACTION or weight.FILE:LINE, and for a word as
    /// 'weight.WORD(platz).ACTION'. set_aside=drop drops what is set
    /// aside, and set_aside.NAME=drop that of one action, file, gauge or counter
    #[arg(required = true, value_name = "KEY=VALUE")]
    changes: Vec<Setting>,

    #[command(flatten)]
    source: PackArgs,
}

pub(crate) fn run(command: Command, output: &mut Output) -> Result {
    match command {
        Command::New(args) => new(args, output),
        Command::Show(args) => show::run(args, output),
        Command::Set(args) => set(args, output),
        Command::Weights(args) => weights::run(args, output),
    }
}

fn new(args: NewArgs, output: &mut Output) -> Result {
    let NewArgs { model, personality, source, changes, .. } = args;
    let spec = RunSpec { model, personality, seed: Some(args.seed), ..source.spec() };
    let dog = run_args::load(&changes.applied_to(spec))?;
    SavedDog::create(&dog, &args.file)?;
    confirm("made", &args.file, &dog, output)
}

fn set(args: SetArgs, output: &mut Output) -> Result {
    let mut lock = SaveLock::new(&args.file)?;
    let (mut saved, spec) = (SavedDog::load(&CommandFiles, &args.file)?, args.source.spec());
    let pack = match &spec.pack {
        Some(folder) => {
            saved.open_under(&spec.options, |options| Pack::load(&CommandFiles, folder, options))?
        }
        None => saved.load_pack(&CommandFiles, &spec.options)?,
    };
    Setting::personality(&args.changes).iter().try_for_each(|name| saved.mend(&pack, name))?;
    let (mut dog, changes) = saved.revive(&pack)?;
    output::report(&changes);
    dog.set(&args.changes)?;
    lock.save(&dog)?;
    lock.backup().into_iter().for_each(|kept| overwriting::note_backup(&args.file, kept));
    confirm("changed", &args.file, &dog, output)
}

#[derive(Serialize)]
struct Confirmation<'a> {
    file: &'a str,
    model: Symbol,
    personality: Symbol,
}

fn confirm(verb: &str, path: &Path, dog: &Dog, output: &mut Output) -> Result {
    let Some(growth) = dog.growth() else { return Ok(()) };
    let (file, model, personality) = (path.to_string_lossy(), growth.model(), growth.personality());
    if output.is_json() {
        return output.json(&Confirmation { file: &file, model: model.name, personality });
    }
    output.line(format!("{verb} {file}: {} {personality}", model.title))
}
