//! A manifest, read with its defaults and a caller's settings, before any behavior file is.

use std::sync::Arc;

use kennel_learning::GrowthManifest;
use kennel_text::Diagnostic;

use super::action_index::ActionIndex;
use super::check::KeyErrors;
use super::manifest::Manifest;
use super::sources::Manifests;
use super::words::{TeacherLists, Words};
use super::{GROWTH_SECTIONS, check_words, defaults, upgrade};
use crate::overlay::Overlay;
use crate::{LoadError, Setting, document};

pub(super) struct Declared {
    pub(super) overlay: Overlay,
    /// What the files say, for the pack's digest.
    pub(super) figures: String,
    pub(super) traits: Traits,
    pub(super) manifest: Arc<Manifest>,
    pub(super) growth: GrowthManifest,
    pub(super) action_index: Arc<ActionIndex>,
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
        let is_standalone = manifests.as_ref().is_some_and(|own| own.is_standalone);
        let format = manifests.as_ref().map_or(1, |manifests| manifests.format);
        let mut overlay = Overlay::default();
        if !is_standalone {
            Manifests::builtin()?.lay_over(&mut overlay, false);
            if let Some(name) = name {
                overlay.tree.insert("name".into(), name.into());
                defaults::fill_folder(&mut overlay.tree);
            }
        }
        let mut errors = KeyErrors::default();
        for tree in manifests.iter().flat_map(Manifests::trees) {
            check_words::names_in_two_cases(tree, &[], &mut errors);
        }
        manifests.into_iter().for_each(|own| own.lay_over(&mut overlay, true));
        let figures = serde_json::to_string(&overlay.tree).unwrap_or_default();
        let (number_settings, keys) = split_settings(&overlay.tree, settings)?;
        overlay.set(&keys);

        let grows = overlay.tree.contains_key("stages");
        let traits = Traits {
            is_standalone,
            is_own_pet: is_standalone && format > 1,
            grows,
            is_told_of_interruptions: format > 1,
            is_told_of_failures: format > 2,
            must_declare_events: format > 1,
        };
        if format == 1 {
            upgrade::from_format_1(&mut overlay.tree, &mut errors);
        }
        if format <= 2 {
            upgrade::from_format_2(&overlay.tree, &mut errors);
        }
        // Only the built-in pack has no name here.
        if format < 3 && name.is_some() {
            upgrade::keep_earlier_learning(&mut overlay);
        }
        check_words::limit_word_counts(&overlay.tree, &mut errors);
        errors.refuse(&overlay)?;
        if traits.is_own_pet {
            require_basics(&overlay)?;
            defaults::fill_standalone(&mut overlay.tree);
        }
        defaults::fill_entries(&mut overlay.tree);
        let learning = overlay.tree.get_mut("learning").and_then(toml::Value::as_table_mut);
        let teachers = learning.map(|learning| document::take(learning, &TeacherLists::KEYS));
        let teachers = overlay.convert(Some("learning"), teachers.unwrap_or_default())?;
        let is_growth = |(key, _): &(String, _)| GROWTH_SECTIONS.contains(&key.as_str());
        let (growth, others) = overlay.tree.clone().into_iter().partition(is_growth);
        let manifest: Manifest = overlay.convert(None, others)?;
        let growth = overlay.convert(None, growth)?;
        let asked = overlay.own.get("actions").and_then(toml::Value::as_table).cloned();
        let asked = overlay.convert(Some("actions"), asked.unwrap_or_default())?;
        let words = Arc::new(Words::new(&manifest, &growth, teachers, traits));
        let action_index = ActionIndex::new(&manifest, &asked, &words).into();
        let manifest = manifest.into();
        Ok(Self {
            overlay,
            figures,
            traits,
            manifest,
            growth,
            action_index,
            words,
            number_settings,
        })
    }
}

fn require_basics(overlay: &Overlay) -> Result<(), LoadError> {
    let (what, example) = match document::section(&overlay.tree, "personalities").next().is_none() {
        true => ("a personality", "[personalities.cat], and under it files = [\"b_cat\"]"),
        false if overlay.tree.contains_key("name") => return Ok(()),
        false => ("a name", "name = \"cat\" at the top"),
    };
    let error = Diagnostic::error(format!("a standalone pack needs {what}"));
    Err(overlay.error(&["personalities"], error.hint(format!("write {example}"))))
}

/// Tells the settings of gauges and counters from those of keys. No setting can declare a word, so
/// one that names an unknown word is a slip.
fn split_settings(
    tree: &toml::Table,
    settings: &[Setting],
) -> Result<(Vec<Setting>, Vec<Setting>), LoadError> {
    let keys = |section: &str| document::section(tree, section).map(|(key, _)| key.as_str());
    let has =
        |section, name: &str| keys(section).any(|key| key.to_lowercase() == name.to_lowercase());
    for setting in settings.iter() {
        if let [section, name, ..] = &setting.path[..]
            && check_words::WORD_SECTIONS.contains(&section.as_str())
            && !has(section.as_str(), name)
        {
            let error = Diagnostic::error(format!("[{section}] has no `{name}`"));
            return Err(LoadError::Request(setting.blame(error.suggest(name, keys(section)))));
        }
    }
    let is_declared =
        |name: &str| ["mood", "counters", "values"].into_iter().any(|section| has(section, name));
    let is_of_a_number = |setting: &Setting| setting.is_number() || is_declared(&setting.key());
    Ok(settings.iter().cloned().partition(is_of_a_number))
}
