mod json;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use kennel_dog::{Dog, SavedDog, Shell};
use kennel_ir::Tick;
use kennel_pack::{BareFile, Files, LoadError, Options, Pack, file_name};
use kennel_parser::Strictness;
use kennel_text::{Diagnostic, Diagnostics};
use serde::{Deserialize, Serialize};

/// What runs: one bare file, a saved dog or a fresh one, and the logs that it is given.
///
/// Each field is the `kennel` flag of the same name. The default is a newborn of the built-in pack.
/// `behavior` goes before `dog`, and `dog` before `model` and `personality`.
///
/// ```
/// use kennel_dog::{MemoryFiles};
/// use kennel_session::{RunSpec};
///
/// let files = MemoryFiles::from_iter([("my dumps/b_demo", "if PAT then play WAG; goto 0")]);
/// let spec = RunSpec { behavior: Some("my dumps/b_demo".into()), ..RunSpec::default() };
/// assert!(spec.load(&files, RunSpec::open_pack)?.warnings.is_empty());
/// assert_eq!(spec.command("step", &[]), r#"kennel step --behavior "my dumps/b_demo""#);
/// # Ok::<(), kennel_dog::LoadError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "json::RunSpecJson"))]
#[serde(into = "json::RunSpecJson", try_from = "json::RunSpecJson")]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
pub struct RunSpec {
    /// Run this one behavior file, bare
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", conflicts_with_all = ["dog", "model", "personality", "pack"]))]
    pub behavior: Option<PathBuf>,
    /// Run this saved dog, from the tick after its last
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", conflicts_with_all = ["model", "personality"]))]
    pub dog: Option<PathBuf>,
    /// Run a fresh dog: ers-110, ers-111a (the default), ers-111b or ers-210
    #[cfg_attr(feature = "clap", arg(long))]
    pub model: Option<String>,
    /// The fresh dog's personality, from `kennel pack list` [default: the youngest that has files]
    #[cfg_attr(feature = "clap", arg(long))]
    pub personality: Option<String>,
    /// Seed the draws [default: 0; a saved dog's generator goes on]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub seed: Option<u64>,
    /// The saved dog was off for this long, and now reboots
    #[cfg_attr(feature = "clap", arg(long, value_name = "TIME", requires = "dog", conflicts_with_all = ["behavior", "model", "personality"]))]
    pub after: Option<Tick>,
    /// Use this pack, or folder of b_* dumps, in place of the built-in one
    #[cfg_attr(feature = "clap", arg(long, value_name = "DIR"))]
    pub pack: Option<PathBuf>,
    /// Bindings, levels, settings and strictness.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub options: Options,
    /// Logs, which are merged by time.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub logs: Vec<PathBuf>,
    /// How the logs are read. Their lexicon comes from the dog.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub reading: kennel_eventlog::Options,
}

/// A dog before tick 0, and what its user should know.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The dog.
    pub dog: Dog,
    /// Every warning: about the dog file, the behavior files and the bindings.
    pub warnings: Diagnostics,
    /// Those of the warnings that say what has changed since the dog was saved.
    pub changes: Diagnostics,
}

pub(crate) fn folder_for_pack(folder: &Path, wanted: &str) -> LoadError {
    let name = folder.display().to_string();
    let hint =
        format!("to run a pack or a folder of dumps, write --pack {}", Shell::NATIVE.quote(&name));
    LoadError::Request(
        Diagnostic::error(format!("this is a folder, and not {wanted}")).in_file(name).hint(hint),
    )
}

/// Reads the value of a flag, or of a package's option.
pub(crate) fn read_value<T: FromStr<Err: Display>>(value: &str) -> Result<T, Diagnostic> {
    value.parse().map_err(|cause| Diagnostic::error(format!("`{value}`: {cause}")))
}

/// A flag's name without its dashes, and its value unless it is a switch.
pub type Flag = (&'static str, Option<String>);

impl RunSpec {
    /// Loads the dog. Call [`open_logs`](Self::open_logs) or [`Dog::resume`] before running it.
    ///
    /// `open_pack` is [`RunSpec::open_pack`], unless the caller keeps packs.
    pub fn load<E: From<LoadError>>(
        &self,
        files: &dyn Files,
        open_pack: impl Fn(&Self, &dyn Files) -> Result<Pack, E>,
    ) -> Result<Loaded, E> {
        let (seed, none) = (self.seed.unwrap_or(0), Diagnostics::default());
        let (dog, changes) = if let Some(path) = &self.behavior {
            if files.is_folder(path) {
                return Err(folder_for_pack(path, "a behavior file").into());
            }
            (Dog::of_file(&BareFile::load(files, path, &self.options)?, seed), none)
        } else if let Some(path) = &self.dog {
            let saved = SavedDog::load(files, path)?;
            let (mut dog, changes) = saved.revive(&match self.pack {
                Some(_) => saved.open_under(&self.options, |options| {
                    open_pack(&Self { options: options.clone(), ..self.clone() }, files)
                })?,
                None => saved.load_pack(files, &self.options)?,
            })?;
            self.seed.into_iter().for_each(|seed| dog.reseed(seed));
            (dog, changes)
        } else {
            let (model, personality) = (self.model.as_deref(), self.personality.as_deref());
            (Dog::new(&open_pack(self, files)?, model, personality, seed)?, none)
        };
        Ok(self.with_warnings(dog, changes))
    }

    /// Adds the warnings about a dog's files and about the bindings to its `changes`.
    pub(crate) fn with_warnings(&self, dog: Dog, changes: Diagnostics) -> Loaded {
        let mut warnings = changes.clone();
        warnings.append(dog.repertoire().warnings().clone());
        warnings.append(dog.binding_warnings(&self.options.bindings));
        Loaded { dog, warnings, changes }
    }

    /// Whether it runs the built-in pack only by default, since it names no file and no model.
    pub fn has_default_pack(&self) -> bool {
        let Self { behavior, dog, pack, model, .. } = self;
        [behavior, dog, pack].iter().all(|path| path.is_none()) && model.is_none()
    }

    /// Opens the pack that is named, or else the built-in one.
    pub fn open_pack(&self, files: &dyn Files) -> Result<Pack, LoadError> {
        match &self.pack {
            Some(folder) => Pack::load(files, folder, &self.options),
            None => Pack::builtin(&self.options),
        }
    }

    /// Takes one of the [`flags`](Self::flags), by its name. The value of a switch is empty.
    pub fn set(&mut self, flag: &str, value: &str) -> Result<(), Diagnostic> {
        match flag {
            "behavior" => self.behavior = Some(value.into()),
            "dog" => self.dog = Some(value.into()),
            "pack" => self.pack = Some(value.into()),
            "model" => self.model = Some(value.into()),
            "personality" => self.personality = Some(value.into()),
            "seed" => self.seed = Some(read_value(value)?),
            "after" => self.after = Some(read_value(value)?),
            "levels" => self.options.levels = Some(read_value(value)?),
            "bind" => self.options.bindings.push(read_value(value)?),
            "set" => self.options.settings.push(read_value(value)?),
            "lenient" => self.options.strictness = Strictness::Lenient,
            _ => self.reading.set(flag, value)?,
        }
        Ok(())
    }

    /// The flags that say all this, but for the logs, with paths as `spell` writes them.
    pub fn flags(&self, spell: impl Fn(&Path) -> String) -> Vec<Flag> {
        let Options { strictness, bindings, levels, settings } = &self.options;
        let single = [
            ("behavior", self.behavior.as_deref().map(&spell)),
            ("dog", self.dog.as_deref().map(&spell)),
            ("pack", self.pack.as_deref().map(&spell)),
            ("model", self.model.clone()),
            ("personality", self.personality.clone()),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("after", self.after.map(|time| time.to_string())),
            ("levels", levels.map(|levels| levels.to_string())),
        ];
        let mut flags = Vec::from_iter(single.into_iter().filter(|(_, value)| value.is_some()));
        flags.extend(bindings.iter().map(|binding| ("bind", Some(binding.to_string()))));
        flags.extend(settings.iter().map(|setting| ("set", Some(setting.to_string()))));
        flags.extend((*strictness == Strictness::Lenient).then_some(("lenient", None)));
        flags.extend(self.reading.flags(spell));
        flags
    }

    /// `kennel SUBCOMMAND` with the logs, the flags and `more`, quoted for this system's shell.
    pub fn command(&self, subcommand: &str, more: &[Flag]) -> String {
        let spell = |path: &Path| match file_name::portable(path) {
            text if text.starts_with('-') && text != "-" => format!("./{text}"),
            text => text,
        };
        let quote = |text: &str| Shell::NATIVE.quote(text).into_owned();
        let mut words = vec![format!("kennel {subcommand}")];
        words.extend(self.logs.iter().map(|log| quote(&spell(log))));
        words.extend(self.flags(spell).iter().chain(more).map(|(name, value)| match value {
            Some(value) if value.starts_with('-') => format!("--{name}={}", quote(value)),
            Some(value) => format!("--{name} {}", quote(value)),
            None => format!("--{name}"),
        }));
        words.join(" ")
    }
}
