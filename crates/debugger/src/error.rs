use kennel_dog::LoadError;
use kennel_text::{Diagnostic, Diagnostics};

/// Why a command did nothing. The session goes on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The line is no command. A caller that knows where the line came from can add its place.
    #[error(transparent)]
    NotUnderstood(Diagnostic),
    /// The command cannot be carried out.
    #[error(transparent)]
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
