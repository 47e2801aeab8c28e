use std::path::Path;

use kennel_dog::{FileKind, Files, LoadError, Options};
use kennel_pack::file_name::{folder_of, portable, stem};
use kennel_text::{Diagnostics, Source};
use serde::Serialize;

use crate::document::{Document, Language};
use crate::positions::Positions;
use crate::project::Project;
use crate::word::{Role, Word};
use crate::{Completions, Hover, Problem, completion, format, hover, problems};

/// One file as it stands, among the others. Open it again after each change.
pub struct Editor<'a> {
    files: &'a dyn Files,
    document: Document,
    positions: Positions,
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

/// A state of a behavior file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StateHeading {
    /// Its name or number.
    pub name: String,
    /// The comment on its header.
    pub comment: String,
    /// Where its name starts.
    pub from: usize,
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

impl<'a> Editor<'a> {
    /// Reads the file at `path`. Its name says what [`Language`] it is in.
    pub fn open(files: &'a dyn Files, path: &Path) -> Result<Self, LoadError> {
        let document = Document::new(path, files.read_dump(path)?.text());
        Ok(Self { files, positions: Positions::of(&document.text), document })
    }

    /// The text that positions count in: decoded, with `\n` between its lines.
    pub fn text(&self) -> &str {
        &self.document.text
    }

    /// What it is written in.
    pub fn language(&self) -> Language {
        self.document.language
    }

    /// Every word, in order.
    pub fn tokens(&self) -> Vec<Token> {
        let words = self.document.words.iter().filter(|it| !it.bytes.is_empty());
        let position = |byte| self.positions.position(byte);
        words
            .map(|it| Token {
                from: position(it.bytes.start),
                to: position(it.bytes.end),
                role: it.role,
            })
            .collect()
    }

    /// The states that have a header, in order.
    pub fn states(&self) -> Vec<StateHeading> {
        let headers =
            self.document.words.iter().filter(|it| it.role == Role::State && it.is_definition);
        let heading = |word| StateHeading {
            name: self.document.spelling(word).to_owned(),
            comment: self.document.comment_on(word),
            from: self.positions.position(word.bytes.start),
        };
        headers.map(heading).collect()
    }

    /// What can be typed at a position.
    pub fn complete(&self, position: usize) -> Completions {
        let found = completion::at(&self.document, self.files, self.byte(position));
        Completions { from: self.positions.position(found.from), ..found }
    }

    /// What the word at a position means.
    pub fn hover(&self, position: usize) -> Option<Hover> {
        let found = hover::of(&self.document, &self.project(), self.word_at(position)?)?;
        let [from, to] = [found.from, found.to].map(|byte| self.positions.position(byte));
        Some(Hover { from, to, ..found })
    }

    /// Where the state, the file or the other name at a position is defined, unless it is built in.
    pub fn definition(&self, position: usize) -> Option<Location> {
        let (word, project) = (self.word_at(position)?, self.project());
        let name = self.document.spelling(word);
        let start_of =
            |path: &Path| Location { path: portable(&self.files.real(path)), from: 0, to: 0 };
        match word.role {
            Role::Path => {
                let path = self.files.follow(folder_of(&self.document.path), name.as_ref())?;
                (self.files.kind(&path) == Some(FileKind::File)).then(|| start_of(&path))
            }
            Role::File => {
                let file = project.documents().find(|it| stem(&it.path) == name.to_lowercase())?;
                (!project.is_built_in(file)).then(|| start_of(&file.path))
            }
            _ => {
                let (file, word) =
                    project.definitions(word).into_iter().find(|it| !project.is_built_in(it.0))?;
                let positions = Positions::of(&file.text);
                let [from, to] =
                    [word.bytes.start, word.bytes.end].map(|it| positions.position(it));
                Some(Location { from, to, ..start_of(&file.path) })
            }
        }
    }

    /// The errors and warnings of this file, and of the pack that it lies in.
    pub fn problems(&self, options: &Options) -> Vec<Problem> {
        problems::of(&self.document, self.files, options)
    }

    /// The text in its tidy form, unless it has errors. For a behavior file, that is `kennel fmt`'s.
    pub fn format(&self, options: &Options) -> Result<String, Diagnostics> {
        let source = Source::new(self.files.name(&self.document.path), self.text());
        format::of(&source, self.language(), options)
    }

    fn byte(&self, position: usize) -> usize {
        self.positions.byte(position, self.text())
    }

    fn word_at(&self, position: usize) -> Option<&Word> {
        self.document.word_at(self.byte(position))
    }

    fn project(&self) -> Project<'_> {
        Project::around(&self.document, self.files)
    }
}
