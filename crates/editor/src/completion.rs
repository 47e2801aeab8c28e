//! What can be typed at the cursor.

use std::collections::BTreeSet;

use kennel_dog::{Files, Reading};
use kennel_ir::{EventName, Trigger, Vocabulary};
use kennel_pack::file_name::{folder_of, portable, stem};
use serde::Serialize;

use crate::document::{Document, Language};
use crate::project::{self, Project};
use crate::word::{Role, Word};
use crate::{glossary, manifest};

/// All that could stand in place of the word at the cursor. The editor filters it as the user types.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completions {
    /// Where the word starts.
    pub from: usize,
    /// The likeliest first.
    pub options: Vec<Completion>,
}

/// A word that could be typed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it is.
    pub role: Role,
    /// What it means, if that is known.
    pub about: String,
}

pub(crate) fn at(document: &Document, files: &dyn Files, byte: usize) -> Completions {
    // With a letter typed at the cursor, there is always a word there whose slot can be asked.
    let (before, after) = document.text.split_at(byte);
    let probed = Document::new(&document.path, &format!("{before}x{after}"));
    let Some(word) = probed.word_at(byte).filter(|word| word.bytes.contains(&byte)) else {
        return Completions::default();
    };
    let (project, mut options) = (Project::around(&probed, files, byte), Vec::new());
    let vocabulary = project.pack().map(|pack| pack.vocabulary([], &[])).unwrap_or_default();
    let mut seen = BTreeSet::new();
    let mut offer = |role, label: &str, about: &dyn Fn() -> String| {
        if !label.is_empty() && seen.insert(label.to_owned()) {
            options.push(Completion { label: label.to_owned(), role, about: about() });
        }
    };
    for keyword in word.slot.keywords {
        let about = glossary::keyword(probed.language, keyword).unwrap_or_default();
        offer(Role::Keyword, keyword, &|| about.to_owned());
    }
    for &role in word.slot.names {
        for (file, name) in written(&project, word, role) {
            let about = || match glossary::event(&vocabulary, file.spelling(name)) {
                Some(about) if name.role == Role::Event => about,
                _ if name.is_definition || role == Role::Key => file.comment_on(name),
                _ => String::new(),
            };
            offer(role, file.spelling(name), &about);
        }
        for name in unwritten(&project, &vocabulary, word, role) {
            offer(role, &name, &|| glossary::event(&vocabulary, &name).unwrap_or_default());
        }
    }
    let typed = &probed.text[word.bytes.start..byte];
    let start = if word.role == Role::Path { typed.rfind('/').map_or(0, |at| at + 1) } else { 0 };
    Completions { from: document.positions().position(word.bytes.start + start), options }
}

/// The names of this role that the files have.
fn written<'a>(project: &'a Project, word: &'a Word, role: Role) -> Vec<project::Found<'a>> {
    let words = project.words().filter(|&(file, other)| {
        let is_pattern = other.role == Role::Action && file.spelling(other).contains(['*', '?']);
        !std::ptr::eq(other, word) && !is_pattern && !other.is_event_or_action()
    });
    match role {
        Role::State => {
            project.states(word).filter(|(file, state)| file.spelling(state) != "*").collect()
        }
        Role::Key => {
            let general = manifest::general(&word.key);
            let is_sibling = |key: &[&str]| key[..key.len() - 1] == general[..general.len() - 1];
            let siblings = project::known_keys().filter(|(_, key)| is_sibling(key));
            siblings.map(|(found, _)| found).collect()
        }
        Role::Level => words.filter(|(_, other)| other.role == Role::Level).collect(),
        Role::Text | Role::Number | Role::Path | Role::File | Role::Posture => Vec::new(),
        _ => {
            let may_be_new = matches!(role, Role::Action | Role::Event);
            let mut found =
                Vec::from_iter(words.filter(|(_, other)| {
                    other.role == role && (may_be_new || other.is_definition)
                }));
            found.sort_by_key(|(file, name)| (project.is_built_in(file), !name.is_definition));
            found
        }
    }
}

/// The names of this role that the pet has, or that its files have.
fn unwritten(project: &Project, vocabulary: &Vocabulary, word: &Word, role: Role) -> Vec<String> {
    let Project { edited, files, .. } = *project;
    let has_aibo_words = project.documents().any(|file| project.is_built_in(file));
    let names: Vec<&str> = match role {
        Role::Event => vocabulary.events().iter().map(|word| word.name.name()).collect(),
        Role::Level => vocabulary.level_names().map(Trigger::name).collect(),
        Role::Gauge => vocabulary.gauges().map(|(_, gauge)| gauge.name.name()).collect(),
        Role::Counter if edited.language != Language::Behavior => {
            let counters = vocabulary.counters().map(|(_, counter)| counter.name.name());
            let totals = Reading::TOTALS.map(Reading::name).into_iter();
            counters.chain(totals.filter(|_| has_aibo_words)).collect()
        }
        Role::Posture => vocabulary.postures().map(EventName::name).collect(),
        Role::File => {
            let behaviors = project.documents().filter(|file| file.language == Language::Behavior);
            return behaviors.map(|file| stem(&file.path)).collect();
        }
        Role::Path => {
            let typed = edited.spelling(word).rsplit_once('/').map_or("", |(folder, _)| folder);
            let entries = files.entries(&folder_of(&edited.path).join(typed)).unwrap_or_default();
            return entries
                .iter()
                .filter_map(|entry| Some(portable(entry.file_name()?.as_ref())))
                .collect();
        }
        _ => Vec::new(),
    };
    names.into_iter().map(str::to_owned).collect()
}
