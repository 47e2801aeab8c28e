//! What differs between the manifests of two packs.

use std::path::Path;

use foldhash::HashMap;
use kennel_text::joined;
use serde::Serialize;
use toml::{Table, Value};

use super::sources::Manifests;
use super::{Pack, is_manifest};
use crate::overlay::Overlay;
use crate::repertoire::alphabetical;
use crate::{Files, LoadError};

/// One key of a manifest that was added, removed or given another value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ManifestChange {
    /// With dots between its parts, as `--set` takes it.
    pub key: String,
    /// As TOML.
    pub old: Option<String>,
    /// As TOML.
    pub new: Option<String>,
}

impl Pack {
    /// Compares the manifests of two folders, as they take effect: with what they include, and over
    /// the built-in one unless they are standalone. Comments, layout and order do not count.
    pub fn manifest_changes(
        files: &dyn Files,
        old: &Path,
        new: &Path,
    ) -> Result<Vec<ManifestChange>, LoadError> {
        let (old, new) = (values(files, old)?, values(files, new)?);
        let keys = alphabetical(old.keys().chain(new.keys()));
        let change = |key: &String| {
            let [before, after] = [&old, &new].map(|side| side.get(key));
            let (spelling, _) = after.or(before)?.clone();
            let [old, new] = [before, after].map(|side| side.map(|(_, value)| value.clone()));
            (old != new).then_some(ManifestChange { key: spelling, old, new })
        };
        Ok(keys.into_iter().filter_map(change).collect())
    }
}

/// Each key as it is spelled and its value, by the key in lower case.
type Values = HashMap<String, (String, String)>;

fn values(files: &dyn Files, folder: &Path) -> Result<Values, LoadError> {
    let path = files.entries(folder).unwrap_or_default().into_iter().find(|path| is_manifest(path));
    let own = path.map(|path| Manifests::in_folder(files, &path)).transpose()?;
    let (mut overlay, is_standalone) =
        (Overlay::default(), own.as_ref().is_some_and(|own| own.is_standalone));
    if !is_standalone {
        Manifests::builtin()?.lay_over(&mut overlay, false);
        super::defaults::fill_folder(&mut overlay.tree);
    }
    own.into_iter().for_each(|own| own.lay_over(&mut overlay, true));
    overlay.tree.insert("standalone".into(), is_standalone.into());
    overlay.tree.entry("lenient").or_insert(false.into());
    let mut values = Values::default();
    flatten(&overlay.tree, "", &mut values);
    Ok(values)
}

fn flatten(table: &Table, prefix: &str, values: &mut Values) {
    for (key, value) in table {
        let key = format!("{prefix}{key}");
        match value {
            Value::Table(table) => flatten(table, &format!("{key}."), values),
            value => _ = values.insert(key.to_lowercase(), (key, text(value))),
        }
    }
}

/// One spelling for equal values: `2` for `2.0`, and the keys of a table in order.
fn text(value: &Value) -> String {
    match value {
        Value::Float(number) => number.to_string(),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(text))),
        Value::Table(table) => {
            let pairs = table.iter().map(|(key, item)| format!("{key} = {}", text(item)));
            format!("{{ {} }}", joined(alphabetical(pairs)))
        }
        value => value.to_string(),
    }
}
