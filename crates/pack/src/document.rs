//! Reading TOML, with messages that point at the line.

mod tree;

use std::collections::HashMap;
use std::ops::Range;

use kennel_text::{Diagnostic, Source};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

pub(crate) use self::tree::Node;

/// Reads a TOML file as a `T`.
pub fn read<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    convert(parse(source)?).map_err(|(path, error)| at_key(error, source, &path))
}

/// Points a message at a key, or at the nearest table above it that the file has.
pub fn at_key(message: Diagnostic, source: &Source, path: &[impl AsRef<str>]) -> Diagnostic {
    KeySpans::of(source).point(message, source, path)
}

/// The tree of a TOML file.
pub fn parse(source: &Source) -> Result<toml::Table, Diagnostic> {
    toml::from_str(&plain_spaces(source.text())).map_err(|error: toml::de::Error| {
        let message = Diagnostic::error(format!("this is not valid TOML: {}", error.message()));
        message.at(source, error.span().map(|bytes| source.span(bytes)))
    })
}

/// Without the non-breaking spaces that pasting from a web page leaves. Each takes two bytes and
/// becomes two spaces, so positions hold.
pub fn plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', "  ")
}

/// Converts a tree. An error comes with the path of the key at fault.
pub fn convert<T: DeserializeOwned>(tree: toml::Table) -> Result<T, (Vec<String>, Diagnostic)> {
    T::deserialize(Node::Table(&tree)).map_err(|fault| (fault.0.0, Diagnostic::error(fault.0.1)))
}

/// The entries of a table at the top of a tree. There are none if it is missing or no table.
pub(crate) fn section<'a>(
    tree: &'a toml::Table,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a toml::Value)> + use<'a> {
    tree.get(key).and_then(toml::Value::as_table).into_iter().flatten()
}

/// Takes some keys out of a table.
pub(crate) fn take(table: &mut toml::Table, keys: &[&str]) -> toml::Table {
    keys.iter().filter_map(|&key| table.remove_entry(key)).collect()
}

/// Where each key of a file stands, by its lower-case name. In an array, the keys are numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeySpans(HashMap<String, (Range<usize>, KeySpans)>);

impl KeySpans {
    pub(crate) fn of(source: &Source) -> Self {
        let text = plain_spaces(source.text());
        let root = DeTable::parse(&text).map(|root| DeValue::Table(root.into_inner()));
        root.map(|root| Self::within(&root)).unwrap_or_default()
    }

    fn within(value: &DeValue<'_>) -> Self {
        let place = |key, bytes, value| (key, (bytes, Self::within(value)));
        Self(match value {
            DeValue::Table(table) => (table.iter())
                .map(|(key, value)| {
                    place(key.get_ref().to_lowercase(), key.span(), value.get_ref())
                })
                .collect(),
            DeValue::Array(items) => (items.iter().enumerate())
                .map(|(at, item)| place(at.to_string(), item.span(), item.get_ref()))
                .collect(),
            _ => HashMap::new(),
        })
    }

    pub(crate) fn point(
        &self,
        message: Diagnostic,
        source: &Source,
        path: &[impl AsRef<str>],
    ) -> Diagnostic {
        message.at(source, self.along(path).last().map(|bytes| source.span(bytes)))
    }

    /// The places of as much of `path` as the file has.
    pub(crate) fn along(&self, path: &[impl AsRef<str>]) -> impl Iterator<Item = Range<usize>> {
        path.iter().scan(self, |places, key| {
            let (bytes, within) = places.0.get(&key.as_ref().to_lowercase())?;
            *places = within;
            Some(bytes.clone())
        })
    }
}
