//! The parts of a file: its states, its tests, or its tables and the names that they define.

use serde::Serialize;

use crate::document::{Document, Language};
use crate::word::{Role, Word};

/// A state, a test, a table of a manifest, or a name that a manifest defines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct OutlineItem {
    /// Its name or number.
    pub name: String,
    /// What it is. A test is [`Role::Text`], and a table is [`Role::Key`].
    pub role: Role,
    /// The comment on its first line, or above it.
    pub comment: String,
    /// Where its name starts.
    pub from: usize,
    /// Where its name ends.
    pub to: usize,
    /// Where its last word ends.
    pub end: usize,
}

pub(crate) fn of(document: &Document) -> Vec<OutlineItem> {
    let words = document.words();
    let begins_item = |index: &usize| {
        let word = &words[*index];
        match document.language {
            Language::Behavior | Language::Scenario => word.is_definition,
            Language::Manifest => match word.role {
                Role::Key => {
                    word.key.len() == 1 && document.text[..word.bytes.start].ends_with('[')
                }
                _ => word.is_definition && word.key.len() == 2 && word.role != Role::Field,
            },
        }
    };
    let starts = Vec::from_iter((0..words.len()).filter(begins_item));
    let item = |(number, &index): (usize, &usize)| {
        let word = &words[index];
        let next = starts.get(number + 1).map(|&next| document.line_start(words[next].bytes.start));
        let is_within = |part: &&Word| next.is_none_or(|next| part.bytes.start < next);
        let code = words[index..].iter().take_while(is_within);
        let last = code.filter(|part| part.role != Role::Comment).last().unwrap_or(word);
        let ([from, to], [_, end]) = (document.stretch(&word.bytes), document.stretch(&last.bytes));
        let (name, comment) = (document.spelling(word).to_owned(), document.comment_on(word));
        OutlineItem { name, role: word.role, comment, from, to, end }
    };
    starts.iter().enumerate().map(item).filter(|item| !item.name.trim().is_empty()).collect()
}
