//! The dog file: all of a whole dog, as text.

#[cfg(feature = "disk")]
mod lock;
mod options;
mod renaming;
mod upgrade;

use std::num::NonZeroU32;
use std::ops::Not;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use jiff::Timestamp;
use kennel_ir::{Tick, TimeUnit};
use kennel_learning::{Growth, GrowthError, SavedGrowth, SavedTraining, TrainedPatterns, Trainer};
use kennel_pack::file_name::{folder_of, portable};
use kennel_pack::{Files, LoadError, Options, Pack, PackId, document};
use kennel_parser::Strictness;
use kennel_runtime::{Engine, Snapshot};
use kennel_text::{Diagnostic, Diagnostics, Source};
use serde::{Deserialize, Serialize};

#[cfg(feature = "disk")]
pub use self::lock::{SaveError, SaveLock};
pub(crate) use self::options::SavedOptions;
use self::upgrade::upgrade;
use crate::Dog;
use crate::dog::{Life, Stored, later};

/// The version of the file's form. Every later kennel opens every earlier one.
const FORMAT: i64 = 2;
pub(crate) const MAX_MIB: u64 = 16;
/// What messages call a dog that is in no file.
const UNNAMED: &str = "<dog>";
const HEADING: &str =
    "# A dog, saved by kennel. `kennel dog show` explains it, and `kennel dog set` changes it.\n";

/// The content of a dog file.
#[derive(Clone, Debug)]
pub struct SavedDog {
    path: PathBuf,
    contents: Contents,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: i64,
    /// On the dog's own clock: the tick with which the next run begins.
    next_tick: Tick,
    /// The date of that tick, once a log has had dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next_date: Option<Timestamp>,
    /// Whether it is switched on in that tick.
    #[serde(default, skip_serializing_if = "Not::not")]
    boots: bool,
    /// The time that a host has let pass beyond whole ticks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    spare_nanos: Option<NonZeroU32>,
    /// Whether a host has said `set host=off`.
    #[serde(default, skip_serializing_if = "Not::not")]
    host_off: bool,
    pack: SavedPack,
    #[serde(default, skip_serializing_if = "SavedOptions::is_empty")]
    options: SavedOptions,
    growth: SavedGrowth,
    /// With every gauge and counter, whether or not the pack has a place for it.
    runtime: Snapshot,
    training: SavedTraining,
    /// Last in the file, so that one that was cut short cannot pass for a dog with less training.
    end: End,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedPack {
    #[serde(flatten)]
    id: PackId,
    /// Neither is there for the built-in pack. With both, the dog can move with its pack or without.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    folder_from_here: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    lenient: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct End {}

impl SavedDog {
    /// A whole dog at the end of its present tick. A bare file cannot be saved.
    pub fn new(dog: &Dog) -> Option<Self> {
        let mut dog = dog.clone();
        if dog.has_begun {
            dog.advance(dog.now(), &mut |_, _| {});
        }
        let (life, now) = (dog.life.as_ref()?, dog.clock());
        let next_tick =
            if dog.has_begun { now + Tick((!dog.is_hosted).into()) } else { dog.origin };
        let (growth, mut runtime) = (life.growth.save(now), dog.snapshot());
        runtime.gauges.extend(&life.stored.gauges);
        runtime.values.extend(&life.stored.values);
        runtime.counters.extend(&life.stored.counters);
        runtime.counters.retain(|_, count| *count > 0);
        let contents = Contents {
            format: FORMAT,
            next_tick,
            next_date: dog.date.and_then(|date| later(date, next_tick - dog.origin)),
            boots: dog.boot_at != Tick::NEVER,
            spare_nanos: NonZeroU32::new(dog.spare_nanos),
            host_off: !dog.engine.has_host() && (dog.is_hosted || !dog.has_begun),
            options: life.stored.options.clone(),
            pack: SavedPack {
                id: life.pack.id().clone(),
                folder: life.pack.real_folder().map(|it| it.to_string_lossy().into_owned()),
                folder_from_here: None,
                lenient: life.pack.options().strictness == Strictness::Lenient,
            },
            growth,
            runtime,
            training: dog.trainer.save(dog.tables(), now),
            end: End {},
        };
        Some(Self { path: UNNAMED.into(), contents })
    }

    /// The same dog, to be kept at `path`. It notes the way from there to its pack, so that the two
    /// can be moved together.
    pub fn kept_at(mut self, files: &dyn Files, path: &Path) -> Self {
        let (pack, file) = (&mut self.contents.pack, files.real(path));
        let way = pack.folder.as_ref().zip(file.parent());
        let way = way.and_then(|(folder, home)| pathdiff::diff_paths(folder, home));
        pack.folder_from_here = way.as_deref().map(portable);
        Self { path: path.to_owned(), ..self }
    }

    /// Reads a dog file.
    pub fn load(files: &dyn Files, path: &Path) -> Result<Self, LoadError> {
        Self::parse(&files.read(path, MAX_MIB)?, path)
    }

    /// Reads the text of the dog file at `path`.
    pub fn parse(source: &Source, path: &Path) -> Result<Self, LoadError> {
        let damaged = |error: Diagnostic| {
            error.hint("this is no dog file, or a damaged one; kennel has left it as it is")
        };
        let contents: Contents = match read_in_parts(source.text()) {
            Some(contents) if contents.format <= FORMAT => contents,
            _ => {
                let mut tree = document::parse(source).map_err(damaged)?;
                check_format(&tree, source)?;
                upgrade(&mut tree);
                document::convert(tree)
                    .map_err(|(path, error)| damaged(document::at_key(error, source, &path)))?
            }
        };
        let clock = contents.runtime.tick();
        let latest_start = if contents.boots { Tick::MAX } else { clock + Tick(1) };
        let spare_nanos = contents.spare_nanos.map_or(0, NonZeroU32::get);
        let is_next_tick =
            clock <= Tick::MAX && (clock..=latest_start).contains(&contents.next_tick);
        let checks = [
            ("spare_nanos", u64::from(spare_nanos) < TimeUnit::Tick.nanos()),
            ("format", contents.format == FORMAT),
            ("next_tick", is_next_tick),
        ];
        if let Some((key, _)) = checks.into_iter().find(|&(_, is_sound)| !is_sound) {
            let error = Diagnostic::error(format!("no dog is saved with this `{key}`"));
            return Err(damaged(document::at_key(error, source, &[key])).into());
        }
        Ok(Self { path: path.to_owned(), contents })
    }

    /// The file's text.
    pub fn to_text(&self) -> String {
        HEADING.to_owned()
            + &toml::to_string(&self.contents).expect("a dog's numbers and names fit TOML")
    }

    /// Has `open` open a pack with the bindings and settings that the dog was made with, under the
    /// `options` of this run. Of two bindings for one condition, only the run's holds.
    pub fn open_under<P, E>(
        &self,
        options: &Options,
        open: impl Fn(&Options) -> Result<P, E>,
    ) -> Result<P, E> {
        self.contents.options.open(options, open)
    }

    /// The folder of the pack that the dog was saved with, if it has one and that is still there.
    pub fn find_pack(&self, files: &dyn Files) -> Option<PathBuf> {
        let saved = &self.contents.pack;
        saved.folder_from_here.iter().chain(&saved.folder).find_map(|way| {
            let found = files.follow(folder_of(&files.real(&self.path)), way.as_ref());
            found.filter(|path| files.is_folder(path))
        })
    }

    /// Loads the pack that the dog was saved with, as [`open_under`](Self::open_under) does.
    pub fn load_pack(&self, files: &dyn Files, options: &Options) -> Result<Pack, LoadError> {
        let (saved, mut options) = (&self.contents.pack, options.clone());
        if saved.lenient {
            options.strictness = Strictness::Lenient;
        }
        match (self.find_pack(files), saved.folder.as_ref().or(saved.folder_from_here.as_ref())) {
            (Some(folder), _) => {
                self.open_under(&options, |options| Pack::load(files, &folder, options))
            }
            (None, None) => self.open_under(&options, Pack::builtin),
            (None, Some(folder)) => {
                let message = format!("this dog's pack is no longer in {folder}");
                let error = Diagnostic::error(message).hint("say where it is with --pack DIR");
                Err(LoadError::Request(error.in_file(self.name())))
            }
        }
    }

    /// Says which of the pack's personalities the dog is, if its own is gone and there are several.
    pub fn mend(&mut self, pack: &Pack, personality: &str) -> Result<(), LoadError> {
        self.contents.growth.mend(pack.rules(), personality).map_err(LoadError::request)
    }

    /// The dog, ready to go on. The warnings say what has changed in the pack since, and what is set aside.
    pub fn revive(&self, pack: &Pack) -> Result<(Dog, Diagnostics), LoadError> {
        let contents = &self.contents;
        let growth = Growth::restore(pack.rules(), &contents.growth).map_err(|error| {
            let was = contents.growth.personality();
            let is_stray = pack.personality(was).is_some() && pack.rules().model_with(was.name()).is_none();
            let hint = match is_stray && !pack.is_standalone() {
                true => "no model of kennel's has its personality; a pet of your own needs `standalone = true` in its manifest",
                false => "say what the dog is now with `kennel dog set FILE personality=NAME`",
            };
            let hint = (error != GrowthError::Implausible).then_some(hint);
            Diagnostic::error(error.to_string()).maybe_hint(hint).in_file(self.name())
        })?;
        let (was, is) = (contents.growth.personality(), growth.personality());
        let needs_backup = was != is || contents.growth.model() != growth.model().name;
        let stored = Stored { needs_backup, ..self.stored(pack) }.into();
        let life = Life { pack: pack.clone(), growth, stored };
        let (repertoire, learning_percent) =
            (life.repertoire(), life.growth.stage().learning_percent);
        let (engine, restore_warnings) =
            Engine::restore(repertoire.setup().clone(), &contents.runtime, None);
        let trainer = Trainer::restore(
            repertoire.tables(),
            pack.learning(),
            learning_percent,
            &contents.training,
        );
        let mut dog = Dog::assemble(repertoire, engine, trainer, Some(life), pack.options());
        (dog.origin, dog.date) = (contents.next_tick, contents.next_date);
        dog.boot_at = if contents.boots { dog.origin } else { Tick::NEVER };
        dog.spare_nanos = contents.spare_nanos.map_or(0, NonZeroU32::get);
        dog.restore_lengths(&contents.runtime);
        dog.engine.set_has_host(!contents.host_off);

        let (then, now, mut messages) = (&contents.pack.id, pack.id(), Vec::new());
        if then.digest != now.digest {
            messages.push(format!(
                "the pack has changed since this dog was saved (from {then} to {now})"
            ));
        }
        if was != is {
            messages.push(match pack.rules().model_with(was.name()) {
                Some(_) => format!("its pack has {is} again, so it is no longer {was}"),
                None => format!("its pack no longer has {was}, so it is {is} now"),
            });
        }
        messages.extend(contents.options.missing_from(pack.options()).map(|option| {
            format!("this dog was made with `{option}`, which its pack does not take now")
        }));
        messages.extend(restore_warnings.iter().map(ToString::to_string));
        let warnings = messages.into_iter().map(Diagnostic::warning).chain(dog.review_set_aside());
        Ok((dog, warnings.map(|warning| warning.in_file(self.name())).collect()))
    }

    /// What a dog of this pack has no other place for.
    fn stored(&self, pack: &Pack) -> Stored {
        let Contents { options, runtime, .. } = &self.contents;
        let (mut gauges, mut counters) = (runtime.gauges.clone(), runtime.counters.clone());
        let is_gauge = |name: &kennel_ir::Symbol| {
            pack.vocabulary().find_number(name.name()).map(|id| pack.vocabulary()[id].is_gauge())
        };
        gauges.retain(|name, _| is_gauge(name) != Some(true));
        counters.retain(|name, count| *count > 0 && is_gauge(name) != Some(false));
        let mut values = runtime.values.clone();
        values.retain(|name, _| pack.vocabulary().find_value(name.name()).is_none());
        Stored { options: options.clone(), gauges, counters, values, needs_backup: false }
    }

    /// The folder that its pack was in, unless that is built in.
    pub fn pack_folder(&self) -> Option<&str> {
        self.contents.pack.folder.as_deref().or(self.contents.pack.folder_from_here.as_deref())
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }
}

fn check_format(tree: &toml::Table, source: &Source) -> Result<(), Diagnostic> {
    match tree.get("format").and_then(|it| it.as_integer()) {
        Some(format) if format > FORMAT => {
            let message = format!(
                "this dog file has format version {format}, and this kennel reads up to {FORMAT}"
            );
            let error = Diagnostic::error(message).hint("it was saved by a newer kennel: use that");
            Err(document::at_key(error, source, &["format"]))
        }
        _ => Ok(()),
    }
}

/// Reads a sound file, whose trained patterns are nearly all of it, one pattern at a time. As one
/// tree it would take 50 times the file's size. With any fault, the caller reads it whole for a message.
fn read_in_parts(text: &str) -> Option<Contents> {
    const HEADER: &str = "\n[[training.patterns]]\n";
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Part {
        training: TrainedPatterns,
    }

    fn read<T: serde::de::DeserializeOwned>(text: &str) -> Option<T> {
        let mut tree = toml::from_str(text).ok()?;
        upgrade(&mut tree);
        document::convert(tree).ok()
    }

    let starts = Vec::from_iter(text.match_indices(HEADER).map(|(at, _)| at));
    // The last pattern is followed by the rest of the file, so it is read with that.
    let (first, last) = starts.first().copied().zip(starts.last().copied()).unwrap_or_default();
    let mut contents: Contents = read(&[&text[..first], &text[last..]].concat())?;
    let parts = starts.windows(2).map(|pair| read(&text[pair[0]..pair[1]]));
    let parts: Option<Vec<_>> = parts.map(|part: Option<Part>| Some(part?.training)).collect();
    contents.training.prepend(parts?);
    Some(contents)
}

/// From the text of a dog file. A relative way to its pack starts at the working folder.
impl FromStr for SavedDog {
    type Err = LoadError;

    fn from_str(text: &str) -> Result<Self, LoadError> {
        Self::parse(&Source::decode(UNNAMED, text.as_bytes())?, UNNAMED.as_ref())
    }
}
