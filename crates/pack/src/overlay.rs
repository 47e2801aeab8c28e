use std::collections::HashMap;
use std::sync::OnceLock;

use kennel_text::{Diagnostic, Source};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::document::KeySpans;
use crate::{LoadError, Setting, document};

/// TOML files and settings laid over each other key by key. It remembers them all, so that a message
/// about a key can point at the one that had the last word.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overlay {
    pub(crate) tree: Table,
    /// The part of it that the user's files and settings gave.
    pub(crate) own: Table,
    /// Each with whether it is the user's.
    sources: Vec<(Source, bool)>,
    /// Of each source. Only messages need them.
    places: OnceLock<Vec<KeySpans>>,
    settings: Vec<Setting>,
}

impl Overlay {
    pub(crate) fn add(&mut self, source: Source, tree: Table, is_own: bool) {
        if is_own {
            merge(&mut self.own, tree.clone());
        }
        merge(&mut self.tree, tree);
        self.sources.push((source, is_own));
    }

    /// Lays the settings over the files.
    pub(crate) fn set(&mut self, settings: &[Setting]) {
        for setting in settings {
            let nest = |value, key: &String| Value::Table(Table::from_iter([(key.clone(), value)]));
            if let Value::Table(tree) = setting.path.iter().rev().fold(setting.value.clone(), nest)
            {
                merge(&mut self.own, tree.clone());
                merge(&mut self.tree, tree);
            }
            self.settings.push(setting.clone());
        }
    }

    /// Converts some of the keys of a section, or with no section those at the top.
    pub(crate) fn convert<T: DeserializeOwned>(
        &self,
        section: Option<&str>,
        keys: Table,
    ) -> Result<T, LoadError> {
        document::convert(keys).map_err(|(mut path, error)| {
            path.splice(..0, section.map(str::to_owned));
            self.error(&path, error)
        })
    }

    /// Blames the setting that gave a key its value, or else the file that did.
    pub(crate) fn error(&self, path: &[impl AsRef<str>], message: Diagnostic) -> LoadError {
        let error = self.blame(path, message);
        if self.is_set(path) { LoadError::Request(error) } else { error.into() }
    }

    /// As [`error`](Self::error), for a warning.
    pub(crate) fn blame(&self, path: &[impl AsRef<str>], message: Diagnostic) -> Diagnostic {
        match self.setting_on(path) {
            Some(setting) => setting.blame(message),
            None => self.locate(path, message),
        }
    }

    /// Whether the user's files or settings gave a key.
    pub(crate) fn is_own(&self, path: &[&str]) -> bool {
        let (last, sections) = path.split_last().expect("a path has a key");
        let table = sections.iter().try_fold(&self.own, |table, key| get(table, key)?.as_table());
        table.is_some_and(|table| get(table, last).is_some())
    }

    pub(crate) fn is_set(&self, path: &[impl AsRef<str>]) -> bool {
        self.setting_on(path).is_some()
    }

    fn setting_on(&self, path: &[impl AsRef<str>]) -> Option<&Setting> {
        let is_on_path = |setting: &&Setting| {
            setting.path.iter().zip(path).all(|(a, b)| a.eq_ignore_ascii_case(b.as_ref()))
        };
        self.settings.iter().rev().find(is_on_path).filter(|_| !path.is_empty())
    }

    /// Points a message at a key, in the last file that has the most of its path.
    pub(crate) fn locate(&self, path: &[impl AsRef<str>], message: Diagnostic) -> Diagnostic {
        let sources = || self.sources.iter().map(|(source, _)| source);
        let places = self.places.get_or_init(|| sources().map(KeySpans::of).collect());
        match sources().zip(places).max_by_key(|(_, places)| places.along(path).count()) {
            Some((source, places)) => places.point(message, source, path),
            None => message,
        }
    }

    /// Where a key is written: `pack.toml:12`.
    pub(crate) fn file_and_line(&self, path: &[&str]) -> String {
        let found = self.locate(path, Diagnostic::error(""));
        let line = found.span().map_or(0, |span| span.line);
        format!("{}:{line}", found.file().unwrap_or(crate::Pack::MANIFEST))
    }

    /// Lays the user's files, and nothing else, over `tree`.
    pub(crate) fn lay_own_over(&self, tree: &mut Table) {
        let own = self.sources.iter().filter(|&&(_, is_own)| is_own);
        own.filter_map(|(source, _)| document::parse(source).ok())
            .for_each(|file| merge(tree, file));
    }
}

fn get<'a>(table: &'a Table, key: &str) -> Option<&'a Value> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// A key that is already there is matched in any letter case.
pub(crate) fn merge(under: &mut Table, over: Table) {
    let spellings: HashMap<_, _> =
        under.keys().map(|key| (key.to_lowercase(), key.clone())).collect();
    for (key, value) in over {
        let key = spellings.get(&key.to_lowercase()).cloned().unwrap_or(key);
        match (under.get_mut(&key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => merge(under, over),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}
