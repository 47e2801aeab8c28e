use std::io;
use std::path::{Path, PathBuf};

use kennel_text::{Diagnostic, Diagnostics, did_you_mean};

/// Why a dog, or what it is made of, could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// A file or a folder cannot be opened.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// Which.
        path: PathBuf,
        /// Why.
        cause: io::Error,
    },
    /// A file's content is wrong.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
    /// The caller asked for a model, a personality or a setting that does not exist.
    #[error(transparent)]
    Request(Diagnostic),
}

impl LoadError {
    /// A [`Request`](Self::Request) with this message, and no place or hint.
    pub fn request(message: impl ToString) -> Self {
        Self::Request(Diagnostic::error(message.to_string()))
    }

    /// What to make of a failure to read `path`.
    pub fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unreadable { path: path.to_owned(), cause }
    }
}

impl From<Diagnostic> for LoadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(diagnostic.into())
    }
}

impl From<LoadError> for Diagnostics {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(errors) => errors,
            LoadError::Request(error) => error.into(),
            other => Diagnostic::error(other.to_string()).into(),
        }
    }
}

/// A hint for a name that is none of `valid`: the likely one, then all of them.
pub fn choices(typed: &str, valid: &[&str]) -> String {
    let guess = did_you_mean(typed, valid.iter().copied());
    let guess = guess.map(|hint| hint + " ").unwrap_or_default();
    format!("{guess}the choices are: {}", valid.join(", "))
}
