use std::fmt;

use kennel_dog::LoadError;
use kennel_text::{Diagnostic, Diagnostics};

/// Why a command did nothing. The session goes on.
#[derive(Debug)]
pub enum Error {
    /// The line is no command. A caller that knows where the line came from can add its place.
    NotUnderstood(Diagnostic),
    /// The command cannot be carried out.
    Failed(Diagnostics),
}

impl From<Error> for Diagnostics {
    fn from(error: Error) -> Self {
        match error {
            Error::NotUnderstood(error) => error.into(),
            Error::Failed(errors) => errors,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error.into())
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::Failed(error.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotUnderstood(error) => error.fmt(f),
            Self::Failed(errors) => errors.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
