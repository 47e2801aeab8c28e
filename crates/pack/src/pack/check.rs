//! Faults of a pack as a whole: errors that keep it from running, and warnings for `kennel check`.

use foldhash::HashSet;
use kennel_ir::{Action, Symbol};
use kennel_learning::RuleProblem;
use kennel_text::{Diagnostic, Diagnostics, Severity, did_you_mean};

use super::action_index::is_pattern;
use super::manifest::Name;
use super::unused::Audience;
use super::{Contents, Pack, personalities_of};
use crate::LoadError;
use crate::document::section;
use crate::error::choices;
use crate::overlay::Overlay;
use crate::repertoire::{actions_of, alphabetical};

/// Each pattern is tried on every action.
const MAX_PATTERNS: usize = 1000;

/// A key of the manifest, part by part.
type Key<'a> = &'a [&'a dyn ToString];

/// Errors, each with the key that it is about. Placing one is costly, so that waits for the end.
#[derive(Default)]
pub(super) struct KeyErrors(Vec<(Vec<String>, Diagnostic)>);

impl From<Vec<RuleProblem>> for KeyErrors {
    fn from(problems: Vec<RuleProblem>) -> Self {
        let error = |problem: RuleProblem| (problem.path, Diagnostic::error(problem.message));
        Self(problems.into_iter().map(error).collect())
    }
}

impl KeyErrors {
    pub(super) fn add(&mut self, key: Key, message: impl Into<String>, hint: impl Into<String>) {
        let key = key.iter().map(|part| part.to_string()).collect();
        self.0.push((key, Diagnostic::error(message).hint(hint)));
    }

    /// Adds the error for an event, a gauge or a counter that is not declared.
    pub(super) fn unknown(&mut self, key: Key, (kind, name): (&str, &str), meant: Option<String>) {
        let section = if kind == "gauge" { "mood".to_owned() } else { format!("{kind}s") };
        let hint = meant.unwrap_or_else(|| format!("declare it under [{section}]"));
        self.add(key, format!("unknown {kind} `{name}`"), hint);
    }

    /// Whether one more would be shown, and so is worth a search for a hint.
    fn has_room(&self) -> bool {
        self.0.len() < Diagnostics::KEPT
    }

    /// Fails if there are any.
    pub(super) fn refuse(self, overlay: &Overlay) -> Result<(), LoadError> {
        if self.0.is_empty() { Ok(()) } else { Err(self.into_error(overlay)) }
    }

    pub(super) fn into_error(self, overlay: &Overlay) -> LoadError {
        let mut errors = Diagnostics::default();
        for (key, message) in self.0 {
            if overlay.is_set(&key) {
                return overlay.error(&key, message);
            }
            errors.push_with(Severity::Error, || overlay.locate(&key, message));
        }
        errors.into()
    }
}

impl Contents {
    /// `errors` are those of its dumps.
    pub(super) fn validate(&self, mut errors: Diagnostics) -> Result<(), LoadError> {
        let mut key_errors = KeyErrors::default();
        self.validate_modes(&mut key_errors);
        self.validate_personalities(&mut key_errors);
        self.validate_keys(&mut key_errors);
        self.validate_words(&mut key_errors);
        match key_errors.into_error(&self.overlay) {
            LoadError::Invalid(more) => errors.append(more),
            wrong_setting if errors.is_empty() => return Err(wrong_setting),
            _ => {}
        }
        if errors.has_errors() { Err(errors.into()) } else { Ok(()) }
    }

    fn validate_modes(&self, errors: &mut KeyErrors) {
        let modes: Vec<_> = self.manifest.modes.iter().map(|mode| mode.name()).collect();
        if modes.is_empty() && !self.traits.is_own_pet {
            errors.add(&[&"modes"], "there is no mode", "a dog boots in the first");
        }
        let known = HashSet::from_iter(&self.manifest.modes);
        let mut expect_mode = |mode: Symbol, path: &[&dyn ToString]| {
            if !known.contains(&mode) {
                let hint = match errors.has_room() {
                    true if modes.is_empty() => format!("write `modes = [\"{mode}\"]` at the top"),
                    true => choices(mode.name(), &modes),
                    false => String::new(),
                };
                errors.add(path, format!("unknown mode `{mode}`"), hint);
            }
        };
        // What the built-in manifest says of a mode goes when that mode does.
        let is_own = |path: &[&str]| self.overlay.is_own(path);
        for (key, role) in
            self.manifest.roles.iter().filter(|(key, _)| is_own(&["roles", key, "modes"]))
        {
            for (index, &mode) in role.modes.iter().flatten().enumerate() {
                expect_mode(mode, &[&"roles", key, &"modes", &index]);
            }
        }
        for (key, action) in &self.manifest.actions {
            if let Some(mode) = action
                .mode
                .filter(|mode| !known.contains(mode) && is_own(&["actions", key, "mode"]))
            {
                expect_mode(mode, &[&"actions", key, &"mode"]);
            }
        }
        for mode in
            self.manifest.mode_while.keys().filter(|mode| is_own(&["mode_while", mode.name()]))
        {
            expect_mode(*mode, &[&"mode_while", mode]);
        }
        let files = self.own.keys().chain(self.builtin.keys().filter(|_| self.has_stand_ins()));
        let stranded = |file| {
            let modes = self.manifest.role(file).modes?;
            Some((file, *modes.first()?)).filter(|_| modes.iter().all(|mode| !known.contains(mode)))
        };
        if errors.0.is_empty()
            && let Some((file, mode)) = files.map(String::as_str).find_map(stranded)
        {
            let hint = format!("add \"{mode}\", or give the file other `modes` under [roles]");
            errors.add(&[&"modes"], format!("{file} is active in none of these modes"), hint);
        }
        for (mode, &level) in &self.manifest.mode_while {
            if self.vocabulary.level_of(level).is_none() {
                let hint = "write it like `mode_while = { station = \"ON_STATION\" }`";
                errors.add(&[&"mode_while", mode], format!("`{level}` is not a level"), hint);
            }
        }
    }

    fn validate_personalities(&self, errors: &mut KeyErrors) {
        let mut seen = HashSet::default();
        for stage in self.rules.models().iter().flat_map(|model| &model.stages) {
            for (index, name) in stage.personalities.iter().enumerate() {
                let path: [&dyn ToString; _] = [&"stages", &stage.name, &"personalities", &index];
                let message = format!("unknown personality `{name}`");
                if !self.manifest.personalities.contains_key(name) && seen.insert(name) {
                    errors.add(&path, message, format!("add a [personalities.{name}]"));
                }
            }
        }
        for (name, personality) in &self.manifest.personalities {
            for (index, file) in personality.files.iter().enumerate() {
                let key = file.to_lowercase();
                if !self.own.contains_key(&key) && !self.builtin.contains_key(&key) {
                    let names =
                        self.own.keys().map(String::as_str).take_while(|_| errors.has_room());
                    let hint = did_you_mean(&key, names).unwrap_or(
                        "behavior files are named b_*, and listed without an extension".into(),
                    );
                    let path: [&dyn ToString; _] = [&"personalities", name, &"files", &index];
                    errors.add(&path, format!("missing file `{file}`"), hint);
                }
            }
        }
    }

    fn validate_keys(&self, errors: &mut KeyErrors) {
        for key in
            self.manifest.bindings.keys().filter(|key| self.manifest.bindings_of(key).is_none())
        {
            let message = format!("`{key}` is not a system(N)");
            errors.add(&[&"bindings", key], message, "write \"system(3)\" = \"DONE\"");
        }
        if self.manifest.actions.keys().filter(|key| is_pattern(key)).count() > MAX_PATTERNS {
            let message = format!("there are more than the limit of {MAX_PATTERNS} patterns");
            errors.add(&[&"actions"], message, "name actions exactly");
        }
        // A misspelt action would otherwise be a setting that silently does nothing.
        for setting in &self.options.settings {
            if let [section, key, ..] = &setting.path[..]
                && section == "actions"
                && let Some(hint) = self.unplayed_hint(&self.all_actions(), key)
            {
                errors.add(&[section, key], format!("unknown action `{key}`"), hint);
            }
        }
    }

    pub(super) fn all_actions(&self) -> Vec<Action> {
        let builtin = self.builtin.values().filter(|_| !self.traits.is_standalone);
        actions_of(self.own.values().chain(builtin).map(|dump| dump.table()))
    }

    /// A hint, if the line of the catalogue with this key speaks of none of `actions`.
    fn unplayed_hint(&self, actions: &[Action], key: &str) -> Option<String> {
        let line = self.manifest.actions.get_index_of(key)?;
        let is_played =
            actions.iter().any(|&action| self.action_index.lines(action).contains(&line));
        (!is_played).then(|| misspelling_hint(key, actions))
    }

    /// Adds a message about a key, which is placed only if it will be shown.
    fn report(&self, all: &mut Diagnostics, key: &[&str], message: Diagnostic) {
        all.push_with(message.severity(), || self.overlay.locate(key, message));
    }

    fn warn_of_files(&self, warnings: &mut Diagnostics) {
        let mut staged = HashSet::default();
        for (model, name) in personalities_of(&self.rules).filter(|&(_, name)| staged.insert(name))
        {
            let (parts, missing) = self.resolve_files(model, name);
            let lacks = |file: &str| {
                self.traits.is_standalone
                    && self.manifest.stand_ins.is_none()
                    && missing.contains(&file.to_lowercase())
            };
            let listed = self.manifest.personalities[&name].files.iter().enumerate();
            for (index, file) in listed.filter(|(_, file)| lacks(file)) {
                let error = Diagnostic::error(format!("missing file `{file}`"))
                    .hint("add it, or take it off the list");
                let path = ["personalities", name.name(), "files", &index.to_string()];
                self.report(warnings, &path, error);
            }
            warnings.extend(self.unfed_counters(model, name, &parts));
        }
        let known = alphabetical(staged.iter().map(|name| name.name()));
        for name in self.manifest.personalities.keys().filter(|name| !staged.contains(name)) {
            let error = Diagnostic::error(format!("unknown personality `{name}`: no stage has it"));
            let path = ["personalities", name.name()];
            warnings.push_with(Severity::Error, || {
                self.overlay.locate(&path, error.hint(choices(name.name(), &known)))
            });
        }
        warnings.extend(self.idle_files());
    }

    fn warn_of_actions(&self, warnings: &mut Diagnostics) {
        let actions = self.all_actions();
        let used: HashSet<_> =
            actions.iter().flat_map(|&action| self.action_index.lines(action)).collect();
        // A pattern for numbered variants is there for other people's dumps.
        let own = section(&self.overlay.own, "actions").map(|(key, _)| key);
        for key in own.filter(|key| !key.ends_with('#')) {
            if self.manifest.actions.get_index_of(key).is_some_and(|line| !used.contains(&line)) {
                warnings.push_with(Severity::Warning, || {
                    let warning =
                        Diagnostic::warning(format!("unused action `{key}`: no file plays it"));
                    self.overlay
                        .locate(&["actions", key], warning.hint(misspelling_hint(key, &actions)))
                });
            }
        }
        self.warn_of_unlisted_actions(self.own.values(), Audience::Check, warnings);
    }

    /// Declarations that cannot do what they seem to.
    fn warn_of_words(&self, warnings: &mut Diagnostics) {
        let mut warn = |key: &[&str], warning| self.report(warnings, key, warning);
        let vocabulary = &self.vocabulary;
        for group in vocabulary.level_ids() {
            let [only] = Vec::from_iter(vocabulary.members(group))[..] else { continue };
            let (only, Some(level)) = (only.name, only.level) else { continue };
            let others = self.manifest.events.iter().filter(|&(&name, _)| name != only);
            let message = format!("`{only}` is alone in the level `{level}`, so it always holds");
            let warning = Diagnostic::warning(message)
                .hint("give the event that ends it the same `level`")
                .suggest(level.name(), others.filter_map(|(_, line)| Some(line.level?.name())));
            warn(&["events", only.name(), "level"], warning);
        }
        let tagged =
            self.manifest.actions.values().flat_map(|entry| entry.counters.iter().flatten());
        let tagged = HashSet::from_iter(tagged.map(|name| Symbol::lowercase(name)));
        for (Name(name), counter) in &self.manifest.counters {
            if counter.on.is_empty() && !tagged.contains(name) {
                let warning = Diagnostic::warning(format!("nothing feeds the counter `{name}`"));
                let hint = "list events or actions in its `on`";
                warn(&["counters", name.name()], warning.hint(hint));
            }
        }
    }

    /// Lengths that are no whole number of ticks, in `value` and below it.
    fn warn_of_rounding(&self, path: &[&str], value: &toml::Value, warnings: &mut Diagnostics) {
        let is_length = |key: &&str| key.ends_with("ticks") || *key == "host_timeout";
        match value {
            toml::Value::Table(table) => {
                for (key, value) in table.iter().filter(|(key, _)| *key != "data") {
                    self.warn_of_rounding(&[path, &[key]].concat(), value, warnings);
                }
            }
            toml::Value::Array(ends) => {
                ends.iter().for_each(|end| self.warn_of_rounding(path, end, warnings))
            }
            toml::Value::String(text) if path.last().is_some_and(is_length) => {
                if let Some(message) = kennel_ir::Tick::rounding(text) {
                    let warning = Diagnostic::warning(message).hint("a tick is 0.1 s");
                    self.report(warnings, path, warning);
                }
            }
            _ => {}
        }
    }
}

fn misspelling_hint(key: &str, actions: &[Action]) -> String {
    did_you_mean(key, actions.iter().map(|action| action.name()))
        .unwrap_or_else(|| "remove it, or check its spelling".to_owned())
}

impl Pack {
    /// What is amiss in a pack that opens: files and actions that are missing or unused, personalities
    /// that no model has, counters that nothing feeds, and lines that were skipped.
    pub fn check(&self) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        self.0.own.values().for_each(|dump| warnings.append(dump.warnings().clone()));
        warnings.extend(self.require_running_file().err());
        self.0.warn_of_files(&mut warnings);
        self.0.warn_of_actions(&mut warnings);
        self.0.warn_of_settings(Audience::Check, &mut warnings);
        self.0.warn_of_words(&mut warnings);
        for (key, value) in &self.0.overlay.own {
            self.0.warn_of_rounding(&[key], value, &mut warnings);
        }
        warnings
    }
}
