use std::io;
use std::path::Path;

use kennel_dog::{LoadError, SaveError};
use kennel_text::{Diagnostic, Diagnostics};

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command did not succeed, which decides its exit code.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Exit 1: the input is wrong.
    Input(Diagnostics),
    /// Exit 1: a check found something, and has already said what.
    Found,
    /// Exit 2: a wrong call, or a file that cannot be opened or written.
    Call(Diagnostic),
    /// Exit 130, as after any Ctrl-C: the answer so far has been given.
    Interrupted,
    /// Exit 0: whoever read our output has seen enough, as `head` does.
    ClosedPipe,
}

impl Failure {
    pub(crate) fn call(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Call(Diagnostic::error(message).hint(hint))
    }

    /// `verb` is what could not be done to the file, such as "read".
    pub(crate) fn file(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self::Call(Diagnostic::error(format!("cannot {verb} {}: {cause}", path.display())))
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Self {
        Self::Input(diagnostics)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(diagnostics) => Self::Input(diagnostics),
            LoadError::Request(diagnostic) => Self::Call(diagnostic),
            other => Self::Call(Diagnostic::error(other.to_string())),
        }
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        Self::Call(Diagnostic::error(error.to_string()))
    }
}

/// Only for standard output: an error on a file goes through [`Failure::file`], which names it.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Call(Diagnostic::error(format!("cannot write the output: {error}"))),
        }
    }
}
