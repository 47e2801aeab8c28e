//! One file with no pack around it.

use std::collections::BTreeMap;
use std::sync::Arc;

use kennel_ir::{Gauge, Gauges, TouchLimits};
use kennel_learning::LearningSettings;
use kennel_runtime::{BareOptions, Points, Setup, Timers};
use kennel_text::Source;
use serde::Deserialize;

use crate::overlay::Overlay;
use crate::repertoire::Provenance;
use crate::{LevelMode, LoadError, Options, Repertoire, document};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    timers: Timers,
    touch: TouchLimits,
    learning: LearningSettings,
    gauges: BTreeMap<Gauge, Points>,
}

/// One behavior file, read and compiled once for any number of [pets](crate::Dog::of_file). Clones
/// are cheap.
#[derive(Clone, Debug)]
pub struct BareFile {
    pub(crate) repertoire: Arc<Repertoire>,
    pub(crate) learning: LearningSettings,
    pub(crate) options: Options,
}

impl BareFile {
    /// Reads the file.
    pub fn new(source: Source, options: &Options) -> Result<Self, LoadError> {
        let (repertoire, learning) = load(source, options)?;
        Ok(Self { repertoire: repertoire.into(), learning, options: options.clone() })
    }
}

fn load(source: Source, options: &Options) -> Result<(Repertoire, LearningSettings), LoadError> {
    let defaults = Source::new("bare.toml", include_str!("bare.toml"));
    let (mut overlay, tree) = (Overlay::default(), document::parse(&defaults)?);
    overlay.add(defaults, tree, false);
    overlay.set(&options.settings);
    let settings: Settings = overlay.convert(|_| true)?;

    let (table, warnings) = kennel_parser::parse(&source, options.strictness);
    if warnings.has_errors() {
        return Err(warnings.into());
    }
    let mut bare = BareOptions::default();
    bare.bindings.clone_from(&options.bindings);
    bare.timers = settings.timers;
    bare.held_levels = options.levels == Some(LevelMode::Held);
    bare.gauges = Gauges::from_fn(|gauge| settings.gauges.get(&gauge).copied().unwrap_or_default());
    let repertoire = Repertoire {
        personality: None,
        setup: Setup::bare(table, &bare).into(),
        sources: vec![(source.into(), Provenance::Own)],
        strictness: options.strictness,
        touch: settings.touch,
        warnings,
        lines: Default::default(),
    };
    Ok((repertoire, settings.learning))
}
