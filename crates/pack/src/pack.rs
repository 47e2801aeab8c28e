//! Packs: behavior files, and a manifest that says how they make dogs.

mod action_index;
mod check;
mod check_words;
mod compare;
mod compile;
mod declared;
mod defaults;
mod draft;
mod enclosing;
mod manifest;
#[cfg(feature = "lints")]
mod pictures;
mod resolve_files;
mod sources;
mod unused;
mod upgrade;
mod words;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use kennel_ir::{Action, Binding, Symbol, Table, Vocabulary};
use kennel_learning::{GrowthRules, LearningSettings, Model};
use kennel_parser::{Dialect, Strictness};
use kennel_text::{Diagnostic, Source};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use self::action_index::ActionIndex;
use self::check::KeyErrors;
pub use self::compare::ManifestChange;
use self::declared::{Declared, Traits};
pub use self::enclosing::EnclosingPack;
use self::manifest::Manifest;
pub use self::manifest::Personality;
#[cfg(feature = "lints")]
pub use self::pictures::Picture;
use self::sources::{Dumps, Manifests};
pub(crate) use self::words::TouchLimits;
use self::words::Words;
use crate::file_name::{folder_of, is_dump};
use crate::overlay::Overlay;
use crate::repertoire::Provenance;
use crate::{Files, LoadError, MemoryFiles, Options, Repertoire};

/// The latest version of the manifest's form.
const FORMAT: u32 = 3;
const MANIFEST: &str = "pack.toml";
const GROWTH_SECTIONS: [&str; 4] = ["growth", "models", "stages", "rules"];

/// Behavior files and their manifest, checked, with a caller's [`Options`] applied. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Pack(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    id: PackId,
    folder: Option<PathBuf>,
    /// Found at load, so that saving a dog asks nothing of the system.
    real_folder: Option<PathBuf>,
    has_manifest: bool,
    /// Whether its files decided what a fresh dog is.
    has_chosen: bool,
    traits: Traits,
    words: Arc<Words>,
    vocabulary: Arc<Vocabulary>,
    options: Options,
    dialect: Dialect,
    overlay: Overlay,
    manifest: Arc<Manifest>,

    rules: GrowthRules,
    action_index: Arc<ActionIndex>,
    own: Dumps,
    builtin: Dumps,
    /// By model and personality, each compiled when a dog first needs it.
    repertoires: HashMap<(Symbol, Symbol), OnceLock<Arc<Repertoire>>>,
}

/// What tells one pack from another, for dogs and goldens to remember.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackId {
    /// From the manifest.
    pub name: String,
    /// From the manifest.
    pub version: String,
    /// Changes with any figure of the manifest and any text of a behavior file, but not with settings.
    pub digest: String,
}

/// `built-in 1, 3f2a9c0d1e4b5a67`
impl std::fmt::Display for PackId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}, {}", self.name, self.version, self.digest)
    }
}

impl Pack {
    /// The pack that is part of kennel.
    pub fn builtin(options: &Options) -> Result<Self, LoadError> {
        Self::assemble(&MemoryFiles::default(), None, None, &[], options)
    }

    /// A pack in a folder, or just a folder of dumps.
    pub fn load(files: &dyn Files, folder: &Path, options: &Options) -> Result<Self, LoadError> {
        let folder = if is_manifest(folder) { folder_of(folder) } else { folder };
        if files.is_file(folder) {
            let error = Diagnostic::error("this is a file, and a pack is a folder")
                .hint("--behavior runs one behavior file");
            return Err(LoadError::Request(error.in_file(folder.display().to_string())));
        }
        let paths = files.files_below(folder).map_err(LoadError::unreadable(folder))?;
        let manifests = Self::folders_with_manifests(&paths);
        match manifests[..] {
            [only] if files.real(only) != files.real(folder) => {
                return Self::load(files, only, options);
            }
            [] if !paths.iter().any(|file| is_dump(file)) => {
                let message = format!("this folder holds neither a {MANIFEST} nor b_* files");
                return Err(Diagnostic::error(message).in_file(files.name(folder)).into());
            }
            _ => {}
        }
        let manifest = paths.iter().find(|path| is_manifest(path) && path.parent() == Some(folder));
        let manifests = manifest.map(|path| Manifests::in_folder(files, path)).transpose();
        let pack =
            manifests.and_then(|read| Self::assemble(files, Some(folder), read, &paths, options));
        pack.map_err(|error| {
            sources::with_errors_of_dumps(error, files, manifest, &paths, options.strictness)
        })
    }

    /// The folders of those of `files` that are manifests.
    pub fn folders_with_manifests(files: &[PathBuf]) -> Vec<&Path> {
        files.iter().filter(|file| is_manifest(file)).map(|file| folder_of(file)).collect()
    }

    /// The built-in pack's files, each with its path: written to a folder, they are the same pack.
    pub fn builtin_files() -> impl Iterator<Item = (&'static str, &'static str)> {
        kennel_behaviors::files()
    }

    fn assemble(
        files: &dyn Files,
        folder: Option<&Path>,
        manifests: Option<Manifests>,
        paths: &[PathBuf],
        options: &Options,
    ) -> Result<Self, LoadError> {
        let _span = tracing::info_span!("load pack", ?folder).entered();
        let has_manifest = manifests.is_some();
        let real_folder = folder.map(|folder| files.real(folder));
        let name = folder.zip(real_folder.as_ref()).map(|(folder, real)| {
            folder.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy()
        });
        let declared = Declared::read(manifests, name.as_deref(), &options.settings)?;
        let Declared { overlay, traits, manifest, action_index, words, .. } = declared;
        let strictness = if manifest.lenient { Strictness::Lenient } else { options.strictness };
        let dialect = Dialect::new(strictness, words.widest().into());
        let ((own, errors), builtin) =
            (sources::read_dumps(files, paths, &dialect)?, sources::builtin_dumps());
        let stand_ins = builtin.values().filter(|_| manifest.stand_ins == Some(true));
        let vocabulary = words
            .vocabulary(own.values().chain(stand_ins).map(|dump| dump.table()), &options.bindings);
        crate::options::check_numbers(&declared.number_settings, &vocabulary)?;
        let rules = GrowthRules::new(&declared.growth, &vocabulary)
            .map_err(|problems| KeyErrors::from(problems).into_error(&overlay))?;
        let in_use = own.iter().chain(builtin.iter().filter(|_| !traits.is_standalone));
        let texts = in_use.map(|(name, dump)| (name.as_str(), dump.source.text()));
        let digest = digest(&declared.figures, texts);
        let id = PackId { name: manifest.name.clone(), version: manifest.version.clone(), digest };
        let slots =
            personalities_of(&rules).map(|(model, name)| ((model.name, name), OnceLock::new()));
        let mut contents = Contents {
            id,
            folder: folder.map(Path::to_owned),
            real_folder,
            has_manifest,
            has_chosen: false,
            traits,
            action_index,
            words,
            vocabulary: vocabulary.into(),
            options: options.clone(),
            dialect,
            repertoires: slots.collect(),
            overlay,
            manifest,
            rules,
            own,
            builtin,
        };
        contents.validate(errors)?;
        let (fits, has_stand_ins) = (contents.fits(), contents.has_stand_ins());
        if !fits.is_empty() {
            let fit = |model, name| fits.get(&(model, name)).copied();
            contents.rules.keep_to(fit, has_stand_ins);
            contents.has_chosen = true;
        }
        Ok(Self(contents.into()))
    }

    /// Its name, version and digest.
    pub fn id(&self) -> &PackId {
        &self.0.id
    }

    /// Where it was read from, unless it is built in.
    pub fn folder(&self) -> Option<&Path> {
        self.0.folder.as_deref()
    }

    /// Its folder, with links followed.
    pub fn real_folder(&self) -> Option<&Path> {
        self.0.real_folder.as_deref()
    }

    /// Says where saved dogs are to look for a pack that was just loaded from a copy in memory.
    pub fn kept_in(mut self, folder: &Path) -> Self {
        if let Some(contents) = Arc::get_mut(&mut self.0) {
            contents.real_folder = Some(folder.to_owned());
        }
        self
    }

    /// Whether it is complete in itself, rather than laid over the built-in pack.
    pub fn is_standalone(&self) -> bool {
        self.0.traits.is_standalone
    }

    /// Whether the names of its files, and not its manifest, say what a fresh dog is.
    pub fn chooses_personality(&self) -> bool {
        self.0.has_chosen && !self.0.traits.is_standalone
    }

    /// Whether any of its files is more than a trained copy of a built-in one.
    pub fn has_own_work(&self) -> bool {
        self.0.own.values().any(|dump| self.0.provenance(dump) == Provenance::Own)
    }

    /// Its events, levels, gauges and counters.
    pub fn vocabulary(&self) -> &Arc<Vocabulary> {
        &self.0.vocabulary
    }

    /// Whether it has stages. If not, its [`rules`](Self::rules) hold one model with one stage, both
    /// named after the pack, and its pets never change.
    pub fn grows(&self) -> bool {
        self.0.traits.grows
    }

    /// Whether any of its actions has a `host_timeout`.
    pub fn waits_for_host(&self) -> bool {
        self.0.manifest.actions.values().any(|entry| entry.host_timeout.is_some())
    }

    /// The options that it was opened with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// Its models, and how each grows up.
    pub fn rules(&self) -> &GrowthRules {
        &self.0.rules
    }

    /// How its pets learn.
    pub fn learning(&self) -> LearningSettings {
        self.0.manifest.learning
    }

    #[cfg(feature = "lints")]
    pub(crate) fn as_enclosing(&self) -> EnclosingPack {
        let Contents { manifest, action_index, words, .. } = &*self.0;
        EnclosingPack {
            words: words.clone(),
            manifest: Some((manifest.clone(), action_index.clone())),
        }
    }

    /// Whether the manifest says how long an action lasts.
    pub fn gives_length(&self, action: Action) -> bool {
        self.key_of_length(action).is_some()
    }

    /// Where the manifest says how long an action lasts: `the length of NAP at pack.toml:12`.
    pub fn place_of_ticks(&self, action: Action) -> String {
        let path = ["actions", self.key_of_length(action).unwrap_or_default(), "ticks"];
        format!("the length of {action} at {}", self.0.overlay.file_and_line(&path))
    }

    /// The key of the line of `[actions]` that decides how long an action lasts.
    fn key_of_length(&self, action: Action) -> Option<&str> {
        let lines = self.0.action_index.lines(action).into_iter();
        let mut lines = lines.filter_map(|place| self.0.manifest.actions.get_index(place));
        lines.rfind(|(_, entry)| entry.ticks.is_some()).map(|(key, _)| key.as_str())
    }

    /// What it says of one of its personalities.
    pub fn personality(&self, name: Symbol) -> Option<&Personality> {
        self.0.manifest.personalities.get(&name)
    }

    /// What `system(N)` also matches: the manifest's bindings, then the caller's.
    pub fn bindings(&self) -> Vec<Binding> {
        self.0.bindings()
    }

    /// The behavior files that were read from its folder.
    pub fn dumps(&self) -> impl ExactSizeIterator<Item = (&Source, &Table)> + Clone {
        self.0.own.values().map(|dump| (&*dump.source, dump.table()))
    }

    /// The files that a personality runs, if the model has that personality.
    pub fn repertoire(&self, model: Symbol, personality: Symbol) -> Option<&Arc<Repertoire>> {
        let slot = self.0.repertoires.get(&(model, personality))?;
        let model = self.0.rules.model(model.name()).ok()?;
        Some(slot.get_or_init(|| self.0.compile(model, personality).into()))
    }
}

impl Contents {
    fn bindings(&self) -> Vec<Binding> {
        self.manifest.all_bindings().chain(self.options.bindings.iter().cloned()).collect()
    }
}

/// Each personality of each model.
fn personalities_of(rules: &GrowthRules) -> impl Iterator<Item = (&Model, Symbol)> {
    rules.models().iter().flat_map(|model| model.personalities().map(move |name| (&**model, name)))
}

fn is_manifest(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST))
}

fn digest<'a>(figures: &'a str, files: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut hash = Xxh3Default::new();
    for text in files.flat_map(<[_; 2]>::from).chain([figures]) {
        hash.update(text.as_bytes());
        hash.update(&[0]);
    }
    format!("{:016x}", hash.digest())
}
