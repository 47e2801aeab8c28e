use std::path::Path;

use kennel_dog::{Files, LoadError, Options};
use kennel_pack::file_name::{folder_of, portable, stem};
use kennel_text::Diagnostics;
use serde::Serialize;

use crate::document::{Document, Edit, Location};
use crate::project::Project;
use crate::word::{Role, Word};
use crate::{
    Completions, Hover, OutlineItem, Problem, completion, fixes, format, hover, outline, problems,
};

/// One file as it stands, among the others. Open it again after each change.
pub struct Editor<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) document: Document,
}

/// A stretch of text to highlight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Token {
    /// Where it starts.
    pub from: usize,
    /// Where it ends.
    pub to: usize,
    /// What it is.
    pub role: Role,
}

impl<'a> Editor<'a> {
    /// Reads the file at `path`. Its name says what language it is in.
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self, LoadError> {
        Ok(Self { files, document: Document::new(path, files.read_dump(path)?.text()) })
    }

    /// The text that positions count in: decoded, with `\n` between its lines.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// Every word, in order.
    pub fn tokens(&self) -> Vec<Token> {
        let words = self.document.words().iter().filter(|word| !word.bytes.is_empty());
        words.map(|word| self.token(word)).collect()
    }

    /// Its states, its tests, or its tables and the names that they define, in order.
    pub fn outline(&self) -> Vec<OutlineItem> {
        outline::of(&self.document)
    }

    /// What can be typed at a position.
    pub fn complete(&self, position: usize) -> Completions {
        completion::at(&self.document, self.files, self.byte(position))
    }

    /// What the word at a position means.
    pub fn hover(&self, position: usize) -> Option<Hover> {
        hover::of(&self.document, self.files, self.word_at(position)?)
    }

    /// Where the state, the file or the other name at a position is defined, unless it is built in.
    pub fn definition(&self, position: usize) -> Option<Location> {
        let word = self.word_at(position)?;
        let project = Project::around(&self.document, self.files, word.bytes.start);
        let name = self.document.spelling(word);
        let start_of =
            |path: &Path| Location { path: portable(&self.files.real(path)), from: 0, to: 0 };
        match word.role {
            Role::Path => {
                let path = self.files.follow(folder_of(&self.document.path), name.as_ref())?;
                self.files.is_file(&path).then(|| start_of(&path))
            }
            Role::File => {
                let is_meant = |file: &&Document| stem(&file.path) == name.to_lowercase();
                project.own_documents().find(is_meant).map(|file| start_of(&file.path))
            }
            _ => {
                let mut found = project.definitions(word).into_iter();
                let (file, word) = found.find(|&(file, _)| !project.is_built_in(file))?;
                Some(file.locate(&word.bytes, self.files))
            }
        }
    }

    /// The edit that takes the advice of a "did you mean", for a problem that lies in this file.
    pub fn fix(&self, problem: &Problem) -> Option<Edit> {
        let mut advice = problem.hint.iter().chain([&problem.message]);
        let (bytes, text) =
            advice.find_map(|advice| fixes::of(&self.document, self.byte(problem.from), advice))?;
        Some(Edit { location: self.document.locate(&bytes, self.files), text })
    }

    /// The errors and warnings of this file, and of the pack that it lies in.
    pub fn problems(&self, options: &Options) -> Vec<Problem> {
        problems::of(&self.document, self.files, options)
    }

    /// The text in its tidy form, unless it has errors. For a behavior file, that is `kennel fmt`'s.
    pub fn format(&self, options: &Options) -> Result<String, Diagnostics> {
        format::of(&self.document, self.files, options)
    }

    fn byte(&self, position: usize) -> usize {
        self.document.positions().byte(position, self.text())
    }

    pub(crate) fn word_at(&self, position: usize) -> Option<&Word> {
        self.document.word_at(self.byte(position))
    }

    pub(crate) fn token(&self, word: &Word) -> Token {
        let [from, to] = self.document.stretch(&word.bytes);
        Token { from, to, role: word.role }
    }
}
