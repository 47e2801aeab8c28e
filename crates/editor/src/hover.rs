//! What a word means.

use kennel_dog::Files;
use kennel_ir::Weight;
use kennel_parser::Strictness;
use serde::Serialize;

use crate::document::Document;
use crate::project::{self, Found, Project};
use crate::word::{Role, Word};
use crate::{glossary, manifest};

/// How many lines of a state or a table are quoted.
const LINES_QUOTED: usize = 8;

/// What the word under the pointer means.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Hover {
    /// Where the word starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// In sentences. It may be empty.
    pub about: String,
    /// The lines that define it. It may be empty.
    pub source: String,
}

pub(crate) fn of(document: &Document, files: &dyn Files, word: &Word) -> Option<Hover> {
    let project = Project::around(document, files, word.bytes.start);
    let dialect = project.pack().map(|pack| pack.dialect(Strictness::Strict));
    let vocabulary = dialect.map(|dialect| dialect.vocabulary).unwrap_or_default();
    let name = document.spelling(word);
    let mut found = project.definitions(word);
    let about = match word.role {
        Role::Keyword => glossary::keyword(document.language, name)?.to_owned(),
        Role::Weight => share(document, word)?,
        Role::Key => {
            let general = manifest::general(&word.key);
            let keys = project::known_keys().filter(|(_, key)| *key == general).map(|(key, _)| key);
            found =
                Vec::from_iter(keys.filter(|(file, key)| !file.comment_on(key).is_empty()).take(1));
            found.first().map(|(file, key)| file.comment_on(key))?
        }
        Role::Event | Role::Level | Role::Posture
            if let Some(about) = glossary::event(&vocabulary, name) =>
        {
            about
        }
        Role::Gauge
            if found.iter().all(|(file, name)| {
                project.is_built_in(file) || file.comment_on(name).is_empty()
            }) && vocabulary.find_number(name).is_some_and(|id| vocabulary[id].is_gauge()) =>
        {
            "A gauge, from 0 to 100.".to_owned()
        }
        Role::Action if found.is_empty() => {
            "No manifest lists this action, so it takes the default time and changes nothing."
                .to_owned()
        }
        _ => found.first().map(|(file, name)| file.comment_on(name))?,
    };
    let source = Vec::from_iter(found.into_iter().map(quote)).join("\n");
    let [from, to] = document.stretch(&word.bytes);
    Some(Hover { from, to, about, source })
}

/// A definition's line. For a state, or a table with a heading, also the lines that it holds.
fn quote((file, word): Found) -> String {
    let mut lines = file.text[file.line_start(word.bytes.start)..].lines();
    let first = lines.next().unwrap_or_default();
    let length = match word.role {
        Role::State => {
            let is_next =
                |other: &&Word| other.is_definition && other.bytes.start > word.bytes.start;
            let next = file.words().iter().find(is_next);
            let end = next.map_or(file.text.len(), |next| file.line_start(next.bytes.start));
            file.text[word.bytes.start..end].trim_end().lines().count().saturating_sub(1)
        }
        Role::Key => 0,
        _ if first.starts_with('[') => {
            lines.clone().take_while(|line| !line.is_empty() && !line.starts_with('[')).count()
        }
        _ => 0,
    };
    let more = (length > LINES_QUOTED).then_some("    ...");
    Vec::from_iter([first].into_iter().chain(lines.take(length.min(LINES_QUOTED))).chain(more))
        .join("\n")
}

/// How often an arc is drawn, among the arcs of its pattern.
fn share(document: &Document, word: &Word) -> Option<String> {
    // The last figure is the learned one, by which the dog draws.
    let weight = |word: &Word| -> Option<f64> {
        let figure = document.spelling(word).rsplit(['[', '>', '→']).next()?;
        figure.trim_matches([']', '%', ' ']).parse().ok().map(Weight::percent)
    };
    let index = document.words().partition_point(|other| other.bytes.start < word.bytes.start);
    let (above, below) = document.words().split_at(index);
    let is_same_pattern = |other: &&Word| other.role != Role::Event && !other.is_definition;
    let above = above.iter().rev().take_while(is_same_pattern);
    let arcs = above.chain(below.iter().take_while(is_same_pattern));
    let total: f64 = arcs.filter(|arc| arc.role == Role::Weight).filter_map(weight).sum();
    let own = weight(word).filter(|_| total > 0.0)?;
    let percent = (1000.0 * own / total).round() / 10.0;
    Some(format!(
        "Drawn {percent}% of the time while every arc of this pattern is open, before any training."
    ))
}
