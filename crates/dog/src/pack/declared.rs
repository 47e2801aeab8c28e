//! A manifest, read with its defaults and a caller's settings, before any behavior file is.

use std::path::Path;
use std::sync::Arc;

use kennel_ir::{OwnWords, Symbol};
use kennel_learning::Teachers;
use kennel_runtime::Points;
use kennel_text::{Diagnostic, did_you_mean};

use super::manifest::{Asked, Manifest, TeacherLists};
use super::sources::Manifests;
use super::words::{Form, newer_keys};
use super::{GROWTH_SECTIONS, MANIFEST, check, defaults};
use crate::file_name::folder_of;
use crate::overlay::Overlay;
use crate::{Files, LoadError, Setting, document, options};

pub(super) struct Declared {
    pub(super) overlay: Overlay,
    /// What the files say, for the pack's digest.
    pub(super) figures: String,
    pub(super) form: Form,
    pub(super) manifest: Manifest,
    pub(super) asked: Asked,
    pub(super) words: Arc<OwnWords>,
    pub(super) teachers: Option<Arc<Teachers>>,
}

impl Declared {
    /// `name` is that of a pack that gives none, and is laid over the built-in one.
    pub(super) fn read(
        manifests: Option<Manifests>,
        name: Option<&str>,
        settings: &[Setting],
    ) -> Result<Self, LoadError> {
        let is_standalone = manifests.as_ref().is_some_and(|it| it.is_standalone);
        let is_format_2 = manifests.as_ref().is_some_and(|it| it.is_format_2);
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
        let (numbers, keys) = sort_settings(&overlay.tree, settings, is_format_2)?;
        overlay.set(&keys);

        let (has_battery, grows) =
            (overlay.tree.contains_key("battery"), overlay.tree.contains_key("stages"));
        let form = Form { is_format_2, is_standalone, has_battery, grows };
        if form.is_own_pet() {
            require_basics(&overlay)?;
            defaults::fill_standalone(&mut overlay.tree);
        }
        if is_format_2 {
            defaults::fill_entries(&mut overlay.tree);
        } else {
            defaults::fill_format_1(&mut overlay.tree);
        }
        let teachers = overlay.take::<TeacherLists>("learning", &TeacherLists::KEYS)?.teachers();
        let manifest: Manifest = overlay.convert(|key| !GROWTH_SECTIONS.contains(&key))?;
        let too_new =
            if is_format_2 { Vec::new() } else { newer_keys(&manifest, teachers.is_some()) };
        if !too_new.is_empty() {
            return Err(check::refuse(&overlay, too_new.into_iter()));
        }
        let asked = document::convert(overlay.own.clone())
            .map_err(|(path, message)| overlay.error(&path, Diagnostic::error(message)))?;
        let words = manifest.words(form);
        options::check_numbers(&numbers, &words)?;
        Ok(Self {
            overlay,
            figures,
            form,
            manifest,
            asked,
            words: words.into(),
            teachers: teachers.map(Arc::new),
        })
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
    is_format_2: bool,
) -> Result<(Vec<Setting>, Vec<Setting>), LoadError> {
    let keys = |section: &str| {
        tree.get(section).and_then(toml::Value::as_table).into_iter().flat_map(|it| it.keys())
    };
    for setting in settings.iter().filter(|_| is_format_2) {
        if let [section, name, ..] = &setting.path[..]
            && ["mood", "counters", "events"].contains(&section.as_str())
            && !keys(section).any(|key| key.to_lowercase() == name.to_lowercase())
        {
            let error = Diagnostic::error(format!("[{section}] has no `{name}`"));
            let hint = did_you_mean(name, keys(section).map(String::as_str));
            let error = hint.into_iter().fold(error, Diagnostic::hint);
            return Err(LoadError::Request(error.in_file(format!("--set {setting}"))));
        }
    }
    let is_number = |it: &Setting| it.gauge().is_some() || (is_format_2 && it.is_number());
    Ok(settings.iter().cloned().partition(is_number))
}

/// What a behavior file takes from the pack that it lies in, when it is read by itself. The default
/// is that of a file in no pack.
#[derive(Clone, Debug, Default)]
pub struct Home {
    pub(crate) words: Arc<OwnWords>,
    /// Where each of its gauges starts.
    pub(crate) gauges: Vec<(Symbol, Points)>,
    pub(crate) teachers: Option<Arc<Teachers>>,
    #[cfg(feature = "lints")]
    manifest: Option<Arc<(Manifest, super::ActionIndex)>>,
}

impl Home {
    /// That of the nearest manifest in or above the file's folder. One of format 1 declares no words,
    /// so its errors do not concern the file.
    pub fn of(files: &dyn Files, file: &Path) -> Result<Self, LoadError> {
        let Some(path) = Self::manifest_of(files, file) else { return Ok(Self::default()) };
        let manifests = match Manifests::in_folder(files, &path) {
            Err(_) if !Manifests::says_format_2(files, &path) => return Ok(Self::default()),
            manifests => manifests?,
        };
        let is_format_2 = manifests.is_format_2;
        match Declared::read(Some(manifests), None, &[]) {
            Ok(it) => Ok(Self::new(&it.manifest, &it.asked, it.form, it.words, it.teachers)),
            Err(_) if !is_format_2 => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    /// The manifest that [`of`](Self::of) reads.
    pub fn manifest_of(files: &dyn Files, file: &Path) -> Option<std::path::PathBuf> {
        let beside = |folder: &Path| {
            let spellings =
                [MANIFEST.to_owned(), MANIFEST.to_uppercase()].map(|it| folder.join(it));
            spellings.into_iter().find(|it| files.kind(it).is_some())
        };
        files.kind(file).filter(|&kind| kind == crate::FileKind::File)?;
        beside(folder_of(file)).or_else(|| files.real(file).ancestors().skip(2).find_map(beside))
    }

    pub(super) fn new(
        manifest: &Manifest,
        #[cfg_attr(not(feature = "lints"), expect(unused_variables))] asked: &Asked,
        form: Form,
        words: Arc<OwnWords>,
        teachers: Option<Arc<Teachers>>,
    ) -> Self {
        let starts = manifest.mood.iter().filter(|_| form.is_format_2);
        Self {
            words,
            gauges: starts.map(|(name, temper)| (name.0, temper.start)).collect(),
            teachers,
            #[cfg(feature = "lints")]
            manifest: Some((manifest.clone(), super::ActionIndex::new(manifest, asked)).into()),
        }
    }

    /// What the lints should know about these files of the pack.
    #[cfg(feature = "lints")]
    pub(crate) fn lint_context<'a>(
        &self,
        tables: impl Iterator<Item = &'a kennel_ir::Table>,
        options: &crate::Options,
    ) -> kennel_analysis::LintContext {
        use super::action_index::Player;

        let mut context = kennel_analysis::LintContext::new(options.bindings.clone(), Vec::new());
        let Some((manifest, index)) = self.manifest.as_deref() else { return context };
        let bindings = manifest.bindings.keys().filter_map(|key| manifest.bindings_of(key));
        context.bindings.extend(bindings.flatten());
        context.known_events =
            manifest.actions.values().filter_map(|action| action.raises).collect();
        (context.timers, context.words) = (manifest.timers, self.words.clone());
        for action in crate::repertoire::actions_of(tables) {
            let spec = index.spec(manifest, action, Player::Dump);
            // A host may end it at once.
            let by_host = spec.host_timeout.map(|most| [kennel_ir::Tick(1), most.max(spec.ticks)]);
            let listed = [spec.ticks, spec.most_ticks.unwrap_or(spec.ticks)];
            context.action_ticks.insert(action, by_host.unwrap_or(listed));
        }
        context
    }

    /// Reads or formats a file that is not going to run. It may have the levels of its pack or,
    /// away from any, whatever does not look like a slip.
    pub fn reading<T, E>(
        files: &dyn Files,
        file: &Path,
        strictness: kennel_parser::Strictness,
        read: impl Fn(&kennel_parser::Dialect) -> Result<T, E>,
    ) -> Result<T, E> {
        let dialect = || {
            let mut dialect = Self::of(files, file).unwrap_or_default().dialect(strictness);
            // A lenient reading skips the lines that a run would skip.
            dialect.takes_any_level =
                strictness == kennel_parser::Strictness::Strict && dialect.levels.is_empty();
            dialect
        };
        match strictness {
            kennel_parser::Strictness::Strict => {
                read(&strictness.into()).or_else(|_| read(&dialect()))
            }
            kennel_parser::Strictness::Lenient => read(&dialect()),
        }
    }

    /// What the pack declares.
    pub fn words(&self) -> &OwnWords {
        &self.words
    }

    /// How its files are read.
    pub fn dialect(&self, strictness: kennel_parser::Strictness) -> kennel_parser::Dialect {
        kennel_parser::Dialect::new(strictness, &self.words)
    }
}
