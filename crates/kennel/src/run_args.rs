//! The flags that say what runs: one bare file, a saved dog or a fresh one.

use std::path::{Path, PathBuf};

use kennel_analysis::LintContext;
use kennel_dog::{Dog, LevelMode, Options, Pack, SaveLock, Setting, Shell};
use kennel_eventlog::Log;
use kennel_ir::{Binding, FileId};
use kennel_pack::EnclosingPack;
use kennel_session::{Loaded, RunSpec};
use kennel_text::{Severity, counted};

use crate::dumps::DumpArgs;
use crate::failure::{Failure, Result};
use crate::files::CommandFiles;
use crate::log_args::LogArgs;
use crate::output;

/// A real dump has dozens of warnings, which `check` is for. A run shows this many.
const WARNINGS_SHOWN: usize = 3;

/// Which pack a whole dog comes from.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PackArgs {
    /// Use this pack, or folder of b_* dumps, in place of the built-in one
    #[arg(long, value_name = "DIR")]
    pub(crate) pack: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) dump: DumpArgs,
}

/// What a caller can change about any run.
#[derive(Clone, Debug, clap::Args)]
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

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "What runs", about = None, long_about = None)]
pub(crate) struct RunArgs {
    // Without its options, which `spec` adds.
    #[command(flatten)]
    pub(crate) named: RunSpec,

    #[command(flatten)]
    dump: DumpArgs,

    #[command(flatten)]
    pub(crate) changes: OptionArgs,
}

impl PackArgs {
    /// A newborn of this pack.
    pub(crate) fn spec(&self) -> RunSpec {
        RunSpec { pack: self.pack.clone(), options: self.dump.options(), ..RunSpec::default() }
    }

    /// Opens the pack that was named, or else the built-in one.
    pub(crate) fn open(&self) -> Result<Pack> {
        Ok(self.spec().open_pack(&CommandFiles)?)
    }

    /// Loads a saved dog with its own pack, unless another was named, and says what has changed.
    pub(crate) fn load_dog(&self, path: &Path) -> Result<Dog> {
        let loaded = RunSpec { dog: Some(path.to_owned()), ..self.spec() }
            .load(&CommandFiles, RunSpec::open_pack)?;
        output::report(&loaded.changes);
        kennel_dog::stays_note(&loaded.dog).iter().for_each(output::note);
        Ok(loaded.dog)
    }
}

impl OptionArgs {
    /// `spec` with these changes.
    pub(crate) fn applied_to(&self, spec: RunSpec) -> RunSpec {
        let Self { bind: bindings, levels, set: settings, no_learning } = self.clone();
        let mut options = Options { bindings, levels, settings, ..spec.options };
        if no_learning {
            options.freeze_weights();
        }
        RunSpec { options, ..spec }
    }
}

impl RunArgs {
    /// What the flags say, with no logs.
    pub(crate) fn spec(&self) -> RunSpec {
        self.changes.applied_to(RunSpec { options: self.dump.options(), ..self.named.clone() })
    }

    /// Takes the sole right to save the dog, if it is to be saved. Call it before loading.
    pub(crate) fn lock(&self, save: bool) -> Result<Option<SaveLock>> {
        match (&self.named.dog, save) {
            (_, false) => Ok(None),
            (Some(path), true) => Ok(Some(SaveLock::new(path)?)),
            (None, true) => Err(Failure::call(
                "--save needs --dog FILE",
                "`kennel dog new FILE` makes a dog to save",
            )),
        }
    }

    /// Loads what runs and opens its logs, of which there may be none, and prints the warnings.
    pub(crate) fn start(&self, logs: &[PathBuf], reading: &LogArgs) -> Result<(Dog, Log)> {
        let spec = reading.applied_to(self.spec(), logs)?;
        let mut dog = load(&spec)?;
        let log = spec.open_logs(&CommandFiles, &mut dog)?;
        Ok((dog, log))
    }
}

/// Loads what runs, and prints the warnings. [`Dog::resume`] is left to the caller.
pub(crate) fn load(spec: &RunSpec) -> Result<Dog> {
    let Loaded { dog, warnings, .. } = spec.load(&CommandFiles, RunSpec::open_pack)?;
    output::report(&warnings);
    if let Some((pack, personality)) = dog.pack().zip(dog.repertoire().personality())
        && pack.chooses_personality()
        && dog.growth().is_some_and(|growth| growth.model().can_become(personality))
        && spec.dog.is_none()
        && spec.personality.is_none()
    {
        output::note(format!(
            "this runs {personality}, the youngest personality that the folder has files for"
        ));
    }
    if let Some(folder) = dog.pack().filter(|pack| pack.dumps().len() == 0).and_then(Pack::folder) {
        output::note(format!("{} has no b_* files, so kennel's own dog runs", folder.display()));
    }
    lint(spec, &dog);
    Ok(dog)
}

/// Prints the first lints of a bare file.
pub(crate) fn lint(spec: &RunSpec, dog: &Dog) {
    let Some(path) = &spec.behavior else { return };
    let (table, source) = (dog.tables().file(FileId(0)), dog.repertoire().source(FileId(0)));
    let enclosing = EnclosingPack::of(&CommandFiles, path).unwrap_or_default();
    let context = LintContext {
        bindings: spec.options.bindings.clone(),
        timers: dog.repertoire().setup().timers(),
        vocabulary: enclosing.vocabulary([table], &spec.options.bindings).into(),
        ..LintContext::default()
    };
    let all = kennel_analysis::lint(table, source, &context);
    output::report(&all.iter().take(WARNINGS_SHOWN).cloned().collect());
    if let more @ 1.. = all.count(Severity::Warning).saturating_sub(WARNINGS_SHOWN) {
        let (more, file) = (counted(more, "more warning"), Shell::NATIVE.quote(source.name()));
        output::inform(format!("... and {more}, which `kennel check {file}` shows"));
        output::inform("");
    }
}
