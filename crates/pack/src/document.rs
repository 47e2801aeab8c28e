//! Reading TOML, with messages that point at the line.

mod tree;

use std::collections::HashMap;
use std::ops::Range;

use kennel_text::{Diagnostic, Source};
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use self::tree::Node;

/// Reads a TOML file as a `T`.
pub fn read<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    convert(parse(source)?)
        .map_err(|(path, message)| at_key(Diagnostic::error(message), source, &path))
}

/// Points a message at a key, or at the nearest table above it that the file has.
pub fn at_key(message: Diagnostic, source: &Source, path: &[impl AsRef<str>]) -> Diagnostic {
    at_bytes(message, source, KeySpans::of(source).along(path).last())
}

/// The tree of a TOML file.
pub fn parse(source: &Source) -> Result<toml::Table, Diagnostic> {
    toml::from_str(&plain_spaces(source.text())).map_err(|error: toml::de::Error| {
        let message = Diagnostic::error(format!("this is not valid TOML: {}", error.message()));
        at_bytes(message, source, error.span())
    })
}

/// Without the non-breaking spaces that pasting from a web page leaves. Each takes two bytes and
/// becomes two spaces, so positions hold.
pub fn plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', "  ")
}

/// Converts a tree. An error comes with the path of the key at fault.
pub fn convert<T: DeserializeOwned>(tree: toml::Table) -> Result<T, (Vec<String>, String)> {
    T::deserialize(Node::Table(&tree)).map_err(|fault| *fault.0)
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

    /// The places of as much of `path` as the file has.
    pub(crate) fn along(&self, path: &[impl AsRef<str>]) -> impl Iterator<Item = Range<usize>> {
        path.iter().scan(self, |places, key| {
            let (bytes, within) = places.0.get(&key.as_ref().to_lowercase())?;
            *places = within;
            Some(bytes.clone())
        })
    }
}

pub(crate) fn at_bytes(
    message: Diagnostic,
    source: &Source,
    bytes: Option<Range<usize>>,
) -> Diagnostic {
    match bytes {
        Some(bytes) => message.at(source, source.span(bytes)),
        None => message.in_file(source.name()),
    }
}
