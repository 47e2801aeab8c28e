//! One file's text and words.

use kennel_dog::Files;
use kennel_pack::file_name::{has_extension, portable};

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;

use crate::positions::Positions;
use crate::word::{Role, Word};
use crate::{behavior, manifest, scenario};

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// A behavior file.
    Behavior,
    /// `pack.toml`, or a file that it includes.
    Manifest,
    /// A scenario.
    Scenario,
}

impl Language {
    /// Going by the file's name. A behavior file may be called anything.
    pub fn of(path: &Path) -> Self {
        match () {
            () if has_extension(path, "toml") => Self::Manifest,
            () if has_extension(path, "scenario") => Self::Scenario,
            () => Self::Behavior,
        }
    }
}

/// A stretch of some file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Location {
    /// The file.
    pub path: String,
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
}

/// New text for a stretch of some file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What is replaced.
    pub location: Location,
    /// What takes its place.
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) path: PathBuf,
    pub(crate) language: Language,
    pub(crate) text: String,
    /// Looking for problems needs none.
    words: OnceLock<Vec<Word>>,
    positions: OnceLock<Positions>,
}

impl Document {
    pub(crate) fn new(path: &Path, text: &str) -> Self {
        let (language, (words, positions)) = (Language::of(path), Default::default());
        Self { path: path.to_owned(), language, text: text.to_owned(), words, positions }
    }

    /// In the order of the text.
    pub(crate) fn words(&self) -> &[Word] {
        self.words.get_or_init(|| match self.language {
            Language::Behavior => behavior::words(&self.text),
            Language::Manifest => manifest::words(&self.text),
            Language::Scenario => scenario::words(&self.text),
        })
    }

    pub(crate) fn positions(&self) -> &Positions {
        self.positions.get_or_init(|| Positions::of(&self.text))
    }

    /// The positions at which some bytes start and end.
    pub(crate) fn stretch(&self, bytes: &Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|byte| self.positions().position(byte))
    }

    pub(crate) fn locate(&self, bytes: &Range<usize>, files: &dyn Files) -> Location {
        let [from, to] = self.stretch(bytes);
        Location { path: portable(&files.real(&self.path)), from, to }
    }

    pub(crate) fn spelling(&self, word: &Word) -> &str {
        self.text[word.bytes.clone()].trim_matches('"')
    }

    /// The word that a byte is in, or else the one that ends there.
    pub(crate) fn word_at(&self, byte: usize) -> Option<&Word> {
        let started =
            &self.words()[..self.words().partition_point(|word| word.bytes.start <= byte)];
        let mut near = started.iter().rev().take_while(|word| byte <= word.bytes.end);
        near.find(|word| word.role != Role::Operator)
    }

    /// The words of the line that a word is in.
    pub(crate) fn line_of(&self, word: &Word) -> &[Word] {
        let (start, end) = (self.line_start(word.bytes.start), self.line_end(word.bytes.start));
        let index = |byte| self.words().partition_point(|word| word.bytes.start < byte);
        &self.words()[index(start)..index(end)]
    }

    pub(crate) fn line_start(&self, byte: usize) -> usize {
        self.text[..byte].rfind('\n').map_or(0, |at| at + 1)
    }

    pub(crate) fn line_end(&self, byte: usize) -> usize {
        self.text[byte..].find('\n').map_or(self.text.len(), |at| byte + at)
    }

    /// The comment beside a word's line, or else the one just above it, without its marks.
    pub(crate) fn comment_on(&self, word: &Word) -> String {
        let unmarked = |line: &str| line.trim_start_matches(['#', '/', ' ']).trim_end().to_owned();
        if let Some(comment) = self.line_of(word).last().filter(|last| last.role == Role::Comment) {
            return unmarked(self.spelling(comment));
        }
        let above = self.text[..self.line_start(word.bytes.start)].lines().rev().map(str::trim);
        let mut lines =
            Vec::from_iter(above.take_while(|line| line.starts_with(['#', '/'])).map(unmarked));
        lines.reverse();
        lines.join(" ")
    }
}
