//! Reading TOML, with messages that point at the line.

use std::ops::Range;

use kennel_text::{Diagnostic, Source};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;
use toml::de::{DeTable, DeValue};

/// Reads a TOML file as a `T`.
pub fn read<T: DeserializeOwned>(source: &Source) -> Result<T, Diagnostic> {
    convert(parse(source)?)
        .map_err(|(path, message)| at_key(Diagnostic::error(message), source, &path))
}

/// Points a message at a key, or at the nearest table above it that the file has.
pub fn at_key(message: Diagnostic, source: &Source, path: &[impl AsRef<str>]) -> Diagnostic {
    match find(source, path) {
        Some((_, bytes)) => message.at(source, source.span(bytes)),
        None => message.in_file(source.name()),
    }
}

pub(crate) fn parse(source: &Source) -> Result<toml::Table, Diagnostic> {
    // Pasting from a web page leaves these in place of spaces. Both take two bytes, so positions hold.
    toml::from_str(&plain_spaces(source.text())).map_err(|error: toml::de::Error| {
        let message = Diagnostic::error(format!("this is not valid TOML: {}", error.message()));
        match error.span() {
            Some(bytes) => message.at(source, source.span(bytes)),
            None => message.in_file(source.name()),
        }
    })
}

fn plain_spaces(text: &str) -> String {
    text.replace('\u{a0}', "  ")
}

/// Converts a tree. An error comes with the path of the key at fault.
pub(crate) fn convert<T: DeserializeOwned>(tree: toml::Table) -> Result<T, (Vec<String>, String)> {
    serde_path_to_error::deserialize(tree).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } => Some(key.clone()),
            _ => None,
        };
        (error.path().iter().map_while(step).collect(), error.inner().message().to_owned())
    })
}

/// How much of `path` the file has, and where the last of that is. A number picks from an array.
pub(crate) fn find(source: &Source, path: &[impl AsRef<str>]) -> Option<(usize, Range<usize>)> {
    let text = plain_spaces(source.text());
    let root = DeValue::Table(DeTable::parse(&text).ok()?.into_inner());
    let (mut value, mut found) = (&root, None);
    for (depth, step) in (1..).zip(path.iter().map(AsRef::as_ref)) {
        let next = match value {
            DeValue::Table(table) => {
                let entry = table.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case(step));
                entry.map(|(key, value)| (key.span(), value))
            }
            DeValue::Array(items) => step
                .parse()
                .ok()
                .and_then(|at: usize| items.get(at))
                .map(|item| (item.span(), item)),
            _ => None,
        };
        let Some((bytes, next)) = next else { break };
        (value, found) = (next.get_ref(), Some((depth, bytes)));
    }
    found
}
