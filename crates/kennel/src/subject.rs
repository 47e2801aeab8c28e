//! The flags that say what runs: one bare file, a saved dog or a fresh one.

use std::path::{Path, PathBuf};

use kennel_analysis::LintContext;
use kennel_dog::{Claim, Dog, LevelMode, Options, Pack, SavedDog, Setting};
use kennel_eventlog::Log;
use kennel_ir::{Binding, EventKind, FileId, Tick};
use kennel_text::{Diagnostic, Diagnostics, Severity, counted, did_you_mean, printable};

use crate::dumps::{self, DumpArgs};
use crate::failure::{Failure, Result};
use crate::log_args::LogArgs;
use crate::output;

/// A real dump has dozens of warnings, which `check` is for. A run shows this many.
const WARNINGS_SHOWN: usize = 3;

/// Which pack a whole dog comes from.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PackArgs {
    /// Use this pack, or folder of b_* dumps, in place of the built-in one
    #[arg(long, value_name = "DIR")]
    pub(crate) pack: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) dump: DumpArgs,
}

/// What a caller can change about any run.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct OptionArgs {
    /// Make an undeciphered condition match an event too
    #[arg(long, value_name = "system(N)=EVENT")]
    pub(crate) bind: Vec<Binding>,

    /// With `held`, a level that already holds fires too; with `events`, only a report of it does
    #[arg(long, value_name = "held|events")]
    pub(crate) levels: Option<LevelMode>,

    /// Freeze the weights: praise and scolding move nothing
    #[arg(long)]
    pub(crate) no_learning: bool,

    /// Replace an assumed number, as in timers.timeout_ticks=50, or set a gauge, as in joy=80
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<Setting>,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "What runs", about = None, long_about = None)]
pub(crate) struct SubjectArgs {
    /// Run this one behavior file, bare
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dog", "model", "personality", "pack"])]
    pub(crate) behavior: Option<PathBuf>,

    /// Run this saved dog, from the tick after its last
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "personality"])]
    pub(crate) dog: Option<PathBuf>,

    /// Run a fresh dog: ers-110, ers-111a (the default), ers-111b or ers-210
    #[arg(long)]
    pub(crate) model: Option<String>,

    /// The fresh dog's personality, from `kennel pack list` [default: a newborn]
    #[arg(long)]
    pub(crate) personality: Option<String>,

    /// Seed the draws [default: 0; a saved dog's generator goes on]
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,

    /// The saved dog was off for this long, and now reboots
    #[arg(long, value_name = "TIME", requires = "dog", conflicts_with_all = ["behavior", "model", "personality"])]
    pub(crate) after: Option<Tick>,

    #[command(flatten)]
    pub(crate) source: PackArgs,

    #[command(flatten)]
    pub(crate) changes: OptionArgs,
}

impl OptionArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        options.bindings.clone_from(&self.bind);
        options.levels = self.levels;
        options.settings.clone_from(&self.set);
        if self.no_learning {
            options.freeze_weights();
        }
        options
    }
}

impl PackArgs {
    /// Opens the pack that was named, or else the built-in one.
    pub(crate) fn open(&self, mut options: Options) -> Result<Pack> {
        options.strictness = self.dump.strictness();
        Ok(match &self.pack {
            Some(folder) => Pack::open(folder, &options)?,
            None => Pack::builtin(&options)?,
        })
    }

    /// Loads a saved dog with its own pack, unless another was named, and says what has changed.
    pub(crate) fn revive(&self, path: &Path, mut options: Options) -> Result<Dog> {
        let saved = SavedDog::read(path)?;
        options.strictness = self.dump.strictness();
        let pack =
            if self.pack.is_some() { self.open(options)? } else { saved.open_pack(&options)? };
        let (dog, warnings) = saved.revive(&pack)?;
        output::report(&warnings);
        Ok(dog)
    }
}

impl SubjectArgs {
    pub(crate) fn options(&self) -> Options {
        let mut options = self.changes.options();
        options.strictness = self.source.dump.strictness();
        options
    }

    /// Takes the sole right to save the dog, if it is to be saved. Call it before loading.
    pub(crate) fn claim(&self, save: bool) -> Result<Option<Claim>> {
        match (&self.dog, save) {
            (_, false) => Ok(None),
            (Some(path), true) => Ok(Some(Claim::new(path)?)),
            (None, true) => Err(Failure::call(
                "--save needs --dog FILE",
                "`kennel dog new FILE` makes a dog to save",
            )),
        }
    }

    /// Loads what runs and opens its logs, of which there may be none, and prints the warnings.
    pub(crate) fn start(&self, logs: &[PathBuf], reading: &LogArgs) -> Result<(Dog, Log)> {
        if self.behavior.as_ref().is_some_and(|it| it == "-") && logs.iter().any(|it| it == "-") {
            return Err(Failure::call("standard input is named twice", "it can be read only once"));
        }
        let mut dog = self.load()?;
        let repertoire = dog.repertoire();
        let log = reading.open(logs, &repertoire.triggers(), repertoire.touch_limits())?;
        dog.resume(self.after, log.start_date().as_ref())?;
        Ok((dog, log))
    }

    /// Loads what runs, and prints the warnings. [`Dog::resume`] is left to the caller.
    pub(crate) fn load(&self) -> Result<Dog> {
        let (options, seed) = (self.options(), self.seed.unwrap_or(0));
        let dog = if let Some(path) = &self.behavior {
            Dog::bare(dumps::read(path)?, &options, seed)?
        } else if let Some(path) = &self.dog {
            let mut dog = self.source.revive(path, options)?;
            self.seed.into_iter().for_each(|seed| dog.reseed(seed));
            dog
        } else {
            let pack = self.source.open(options)?;
            Dog::new(&pack, self.model.as_deref(), self.personality.as_deref(), seed)?
        };
        output::report(dog.repertoire().warnings());
        self.changes.bind.iter().filter_map(misspelt).for_each(|it| output::report(&it.into()));
        if self.behavior.is_some() {
            self.lint(&dog);
        }
        Ok(dog)
    }

    fn lint(&self, dog: &Dog) {
        let (table, source) = (dog.tables().file(FileId(0)), dog.repertoire().source(FileId(0)));
        let context = LintContext::new(self.changes.bind.clone(), Vec::new());
        let (all, mut shown) =
            (kennel_analysis::lint(table, source, &context), Diagnostics::default());
        all.iter().take(WARNINGS_SHOWN).for_each(|warning| shown.push(warning.clone()));
        output::report(&shown);
        if let more @ 1.. = all.count(Severity::Warning).saturating_sub(WARNINGS_SHOWN) {
            let (more, file) = (counted(more, "more warning"), printable(source.name()));
            output::note(format_args!("... and {more}, which `kennel check {file}` shows\n"));
        }
    }
}

/// A binding may name any event of a log, but one that is nearly a known name is most likely a slip.
fn misspelt(binding: &Binding) -> Option<Diagnostic> {
    let is_unknown = binding.to.kinds().contains(EventKind::Other);
    let known = EventKind::NAMED.iter().map(|kind| kind.name());
    let hint = did_you_mean(binding.to.name(), known).filter(|_| is_unknown)?;
    let warning = Diagnostic::warning(format!("`--bind {binding}` names an unknown event"));
    Some(warning.hint(hint))
}
