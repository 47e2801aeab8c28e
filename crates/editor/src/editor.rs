use std::path::{Path, PathBuf};

use kennel_dog::{Files, LoadError, Options};
use kennel_pack::file_name::{folder_of, portable, stem};
use kennel_text::{Diagnostic, Diagnostics};
use serde::Serialize;

use crate::document::{Document, Edit, Location};
use crate::project::Project;
use crate::word::{Role, Word};
use crate::{
    Completions, Hover, OutlineItem, Problem, Reference, completion, fixes, format, hover, outline,
    problems, references,
};

/// One file as it stands, among the others. Open it again after each change.
pub struct Editor<'a> {
    files: &'a dyn Files,
    document: Document,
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
        let (word, project) =
            (self.word_at(position)?, Project::around(&self.document, self.files));
        let name = self.document.spelling(word);
        let start_of =
            |path: &Path| Location { path: portable(&self.files.real(path)), from: 0, to: 0 };
        match word.role {
            Role::Path => {
                let path = self.files.follow(folder_of(&self.document.path), name.as_ref())?;
                self.files.is_file(&path).then(|| start_of(&path))
            }
            Role::File => {
                let file =
                    project.documents().find(|file| stem(&file.path) == name.to_lowercase())?;
                (!project.is_built_in(file)).then(|| start_of(&file.path))
            }
            _ => {
                let (file, word) = project
                    .definitions(word)
                    .into_iter()
                    .find(|&(file, _)| !project.is_built_in(file))?;
                Some(file.locate(&word.bytes, self.files))
            }
        }
    }

    /// Every use of the name at a position: in this file, in its pack, and in the scenarios that run
    /// them. Scenarios are looked for in the pack, beside this file, and below `folders`.
    pub fn references(&self, position: usize, folders: &[PathBuf]) -> Vec<Reference> {
        let of = |word| references::of(&self.document, word, self.files, folders);
        self.word_at(position).map(of).unwrap_or_default()
    }

    /// The state's name at a position, which is what [`rename`](Self::rename) takes.
    pub fn renamable(&self, position: usize) -> Option<Token> {
        self.state_at(position).map(|word| self.token(word))
    }

    /// The edits that give the state at a position another name, in all its
    /// [`references`](Self::references). A name that would change what the file does is refused.
    pub fn rename(
        &self,
        position: usize,
        name: &str,
        folders: &[PathBuf],
        options: &Options,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let state = self.state_at(position);
        let state = state.ok_or_else(|| Diagnostic::error("only a state can be renamed"))?;
        references::rename(&self.document, state, name.trim(), self.files, folders, options)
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

    fn word_at(&self, position: usize) -> Option<&Word> {
        self.document.word_at(self.byte(position))
    }

    fn state_at(&self, position: usize) -> Option<&Word> {
        let state = self.word_at(position).filter(|word| word.role == Role::State);
        state.filter(|word| !["", "*"].contains(&self.document.spelling(word)))
    }

    fn token(&self, word: &Word) -> Token {
        let [from, to] = self.document.stretch(&word.bytes);
        Token { from, to, role: word.role }
    }
}
