//! One file with no pack around it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use kennel_ir::{Standing, Symbol};
use kennel_learning::LearningSettings;
use kennel_runtime::{BareOptions, Points, Setup, Timers};
use kennel_text::Source;
use serde::Deserialize;

use crate::overlay::Overlay;
use crate::pack::TouchLimits;
use crate::repertoire::Provenance;
use crate::{EnclosingPack, Files, LevelMode, LoadError, Options, Repertoire, Setting, document};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(default)]
    timers: Timers,
    #[serde(default)]
    touch: TouchLimits,
    learning: LearningSettings,
    gauges: BTreeMap<Symbol, Points>,
}

/// One behavior file, read and compiled once for any number of pets. Clones
/// are cheap.
#[derive(Clone, Debug)]
pub struct BareFile {
    /// The file, compiled.
    pub repertoire: Arc<Repertoire>,
    /// How its pets learn.
    pub learning: LearningSettings,
    /// What it was opened with.
    pub options: Options,
}

impl BareFile {
    /// Reads the file.
    pub fn new(source: Source, options: &Options) -> Result<Self, LoadError> {
        Self::at(&EnclosingPack::default(), source, options)
    }

    /// Reads the file at `path`, with the words of the pack that it lies in.
    pub fn load(files: &dyn Files, path: &Path, options: &Options) -> Result<Self, LoadError> {
        let source = files.read_dump(path)?;
        Self::at(&EnclosingPack::of(files, path)?, source, options)
    }

    /// Reads a file that may use the words of the pack that it lies in.
    pub fn at(
        enclosing: &EnclosingPack,
        source: Source,
        options: &Options,
    ) -> Result<Self, LoadError> {
        let defaults = Source::new("bare.toml", include_str!("bare.toml"));
        let (mut overlay, tree) = (Overlay::default(), document::parse(&defaults)?);
        overlay.add(defaults, tree, false);
        let dialect = enclosing.dialect(options.strictness);
        let is_number = |setting: &Setting| {
            setting.is_number() || dialect.vocabulary.find_number(&setting.key()).is_some()
        };
        let (numbers, keys): (Vec<_>, Vec<_>) =
            options.settings.iter().cloned().partition(is_number);
        overlay.set(&keys);
        let settings: Settings = overlay.convert(None, overlay.tree.clone())?;

        let (table, mut warnings) = kennel_parser::parse(&source, &dialect);
        let vocabulary = settings.touch.apply(kennel_behaviors::without_body(
            &enclosing.vocabulary([&table], &options.bindings),
        ));
        crate::options::check_numbers(&numbers, &vocabulary)?;
        if warnings.has_errors() {
            return Err(warnings.into());
        }
        warnings.extend(enclosing.unapplied_bindings(&table, &source, &options.bindings));
        let is_declared = |&(name, _): &_| {
            vocabulary
                .number_id(name)
                .is_some_and(|id| vocabulary[id].standing == Standing::Declared)
        };
        let starts = enclosing.starts().filter(is_declared);
        let bare = BareOptions {
            gauges: settings.gauges.into_iter().chain(starts).collect(),
            vocabulary: vocabulary.into(),
            bindings: options.bindings.clone(),
            timers: settings.timers,
            held_levels: options.levels == Some(LevelMode::Held),
        };
        let (setup, sources) = (Setup::bare(table, &bare), vec![(source.into(), Provenance::Own)]);
        let repertoire = Repertoire::new(None, setup, sources, options.strictness, false, warnings);
        Ok(Self {
            repertoire: repertoire.into(),
            learning: settings.learning,
            options: options.clone(),
        })
    }
}
