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
use crate::{Home, LevelMode, LoadError, Options, Repertoire, Setting, document};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    #[serde(default)]
    timers: Timers,
    #[serde(default)]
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
    pub(crate) teachers: Option<Arc<kennel_learning::Teachers>>,
}

impl BareFile {
    /// Reads the file.
    pub fn new(source: Source, options: &Options) -> Result<Self, LoadError> {
        Self::at(&Home::default(), source, options)
    }

    /// Reads a file that may use the words of the pack that it lies in.
    pub fn at(home: &Home, source: Source, options: &Options) -> Result<Self, LoadError> {
        let (repertoire, learning) = load(source, home, options)?;
        let (options, teachers) = (options.clone(), home.teachers.clone());
        Ok(Self { repertoire: repertoire.into(), learning, options, teachers })
    }
}

fn load(
    source: Source,
    home: &Home,
    options: &Options,
) -> Result<(Repertoire, LearningSettings), LoadError> {
    let defaults = Source::new("bare.toml", include_str!("bare.toml"));
    let (mut overlay, tree) = (Overlay::default(), document::parse(&defaults)?);
    overlay.add(defaults, tree, false);
    let is_number =
        |it: &Setting| it.gauge().is_some() || (home.words.has_interruptions && it.is_number());
    let (numbers, keys): (Vec<_>, Vec<_>) = options.settings.iter().cloned().partition(is_number);
    crate::options::check_numbers(&numbers, &home.words)?;
    overlay.set(&keys);
    let settings: Settings = overlay.convert(|_| true)?;

    let (table, warnings) = kennel_parser::parse_in(&source, &home.dialect(options.strictness));
    if warnings.has_errors() {
        return Err(warnings.into());
    }
    let mut bare = BareOptions::default();
    bare.bindings.clone_from(&options.bindings);
    bare.timers = settings.timers;
    bare.held_levels = options.levels == Some(LevelMode::Held);
    let start = |name: &str| home.gauges.iter().find(|it| it.0.name() == name).map(|it| it.1);
    bare.gauges = Gauges::from_fn(|gauge| {
        let own = start(gauge.name()).filter(|_| home.words.is_complete);
        own.or(settings.gauges.get(&gauge).copied()).unwrap_or_default()
    });
    bare.own_gauges = home.words.own_gauges().iter().filter_map(|it| start(it.name())).collect();
    bare.words = home.words.clone();
    let (setup, sources) = (Setup::bare(table, &bare), vec![(source.into(), Provenance::Own)]);
    let repertoire =
        Repertoire::new(None, setup, sources, options.strictness, settings.touch, warnings);
    Ok((repertoire, settings.learning))
}
