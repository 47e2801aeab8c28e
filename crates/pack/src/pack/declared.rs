//! A manifest, read with its defaults and a caller's settings, before any behavior file is.

use std::sync::Arc;

use kennel_learning::GrowthManifest;
use kennel_text::{Diagnostic, did_you_mean};

use super::manifest::{Asked, Manifest, TeacherLists};
use super::sources::Manifests;
use super::words::Words;
use super::{GROWTH_SECTIONS, check, check_words, defaults, upgrade};
use crate::overlay::Overlay;
use crate::{LoadError, Setting, document};

pub(super) struct Declared {
    pub(super) overlay: Overlay,
    /// What the files say, for the pack's digest.
    pub(super) figures: String,
    pub(super) traits: Traits,
    pub(super) manifest: Manifest,
    pub(super) growth: GrowthManifest,
    pub(super) asked: Asked,
    pub(super) words: Arc<Words>,
    /// The settings that are for gauges and counters.
    pub(super) number_settings: Vec<Setting>,
}

/// What kind of pack a manifest makes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    pub(super) is_standalone: bool,
    /// Whether the pet has nothing but what it declares or uses.
    pub(super) is_own_pet: bool,
    /// Whether it has `[stages]`, its own or the built-in ones.
    pub(super) grows: bool,
    pub(super) is_told_of_interruptions: bool,
    pub(super) is_told_of_failures: bool,
    /// Whether the manifest may name only events that exist.
    pub(super) must_declare_events: bool,
}

impl Declared {
    /// `name` is that of a pack that gives none, and is laid over the built-in one.
    pub(super) fn read(
        manifests: Option<Manifests>,
        name: Option<&str>,
        settings: &[Setting],
    ) -> Result<Self, LoadError> {
        let is_standalone = manifests.as_ref().is_some_and(|it| it.is_standalone);
        let format = manifests.as_ref().map_or(1, |manifests| manifests.format);
        let mut overlay = Overlay::default();
        if !is_standalone {
            Manifests::builtin()?.lay_over(&mut overlay, false);
            if let Some(name) = name {
                overlay.tree.insert("name".into(), name.into());
                defaults::fill_folder(&mut overlay.tree);
            }
        }
        manifests.into_iter().for_each(|it| it.lay_over(&mut overlay, true));
        let figures = serde_json::to_string(&overlay.tree).unwrap_or_default();
        let (number_settings, keys) = sort_settings(&overlay.tree, settings)?;
        overlay.set(&keys);

        let grows = overlay.tree.contains_key("stages");
        let mut traits = Traits {
            is_standalone,
            is_own_pet: is_standalone,
            grows,
            is_told_of_interruptions: true,
            is_told_of_failures: true,
            must_declare_events: true,
        };
        let mut errors = check_words::names_in_two_cases(&overlay.tree);
        if format == 1 {
            errors.extend(upgrade::from_format_1(&mut overlay.tree));
            traits = Traits {
                is_own_pet: false,
                is_told_of_interruptions: false,
                must_declare_events: false,
                ..traits
            };
        }
        if format <= 2 {
            errors.extend(upgrade::from_format_2(&overlay.tree));
            traits.is_told_of_failures = false;
        }
        // Only the built-in pack has no name here.
        if format < 3 && name.is_some() {
            upgrade::keep_learning(&mut overlay);
        }
        errors.extend(check_words::too_many(&overlay.tree));
        if !errors.is_empty() {
            return Err(check::refuse(&overlay, errors.into_iter()));
        }
        if traits.is_own_pet {
            require_basics(&overlay)?;
            defaults::fill_standalone(&mut overlay.tree);
        }
        defaults::fill_entries(&mut overlay.tree);
        let teachers = overlay.take::<TeacherLists>("learning", &TeacherLists::KEYS)?;
        let manifest: Manifest = overlay.convert(|key| !GROWTH_SECTIONS.contains(&key))?;
        let growth = overlay.convert(|key| GROWTH_SECTIONS.contains(&key))?;
        let asked = document::convert(overlay.own.clone())
            .map_err(|(path, message)| overlay.error(&path, Diagnostic::error(message)))?;
        let words = Words::new(&manifest, &growth, teachers, traits).into();
        Ok(Self { overlay, figures, traits, manifest, growth, asked, words, number_settings })
    }
}

fn require_basics(overlay: &Overlay) -> Result<(), LoadError> {
    let personalities = overlay.tree.get("personalities").and_then(toml::Value::as_table);
    let (what, example) = match personalities.is_none_or(toml::Table::is_empty) {
        true => ("a personality", "[personalities.cat], and under it files = [\"b_cat\"]"),
        false if overlay.tree.contains_key("name") => return Ok(()),
        false => ("a name", "name = \"cat\" at the top"),
    };
    let error = Diagnostic::error(format!("a standalone pack needs {what}"));
    Err(overlay.error(&["personalities"], error.hint(format!("write {example}"))))
}

/// Tells the settings of gauges and counters from those of keys. No setting can declare a word, so
/// one that names an unknown word is a slip.
fn sort_settings(
    tree: &toml::Table,
    settings: &[Setting],
) -> Result<(Vec<Setting>, Vec<Setting>), LoadError> {
    let keys = |section: &str| {
        tree.get(section).and_then(toml::Value::as_table).into_iter().flat_map(|it| it.keys())
    };
    for setting in settings.iter() {
        if let [section, name, ..] = &setting.path[..]
            && ["mood", "counters", "values", "events"].contains(&section.as_str())
            && !keys(section).any(|key| key.to_lowercase() == name.to_lowercase())
        {
            let error = Diagnostic::error(format!("[{section}] has no `{name}`"));
            let hint = did_you_mean(name, keys(section).map(String::as_str));
            let error = hint.into_iter().fold(error, Diagnostic::hint);
            return Err(LoadError::Request(error.in_file(format!("--set {setting}"))));
        }
    }
    let is_declared = |name: &str| {
        ["mood", "counters", "values"]
            .into_iter()
            .flat_map(keys)
            .any(|key| key.to_lowercase() == name.to_lowercase())
    };
    Ok(settings
        .iter()
        .cloned()
        .partition(|setting| setting.is_number() || is_declared(&setting.key())))
}
