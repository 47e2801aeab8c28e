//! What the Python and JavaScript packages share, so that they only convert values.

mod dog;
mod options;
mod pickle;
mod replay;
mod source;

use kennel_text::{Diagnostic, Diagnostics};
use serde_json::{Value, json};

pub use self::dog::{HostedDog, Time};
pub use self::options::DogOptions;
pub use self::source::DogSource;
use kennel_pack::LoadError;

/// Why a call was refused. The dog is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(Diagnostics);

/// What a call gives.
pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    fn with_hint(message: impl Into<String>, hint: &str) -> Self {
        Diagnostic::error(message).hint(hint).into()
    }

    /// The whole message as `text`, and the first error's `file`, `line`, `column` and `hint`.
    pub fn to_json(&self) -> String {
        let first = self.0.iter().min_by_key(|it| it.severity());
        let span = first.and_then(Diagnostic::span);
        Value::to_string(&json!({
            "text": self.to_string().trim_end(),
            "file": first.and_then(Diagnostic::file),
            "line": span.map(|it| it.line),
            "column": span.map(|it| it.column),
            "end_column": span.map(|it| it.column + it.width),
            "hint": first.and_then(Diagnostic::hint_text),
        }))
    }
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self(error.into())
    }
}

impl From<LoadError> for Refusal {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Invalid(errors) => Self(errors),
            LoadError::Request(error) => error.into(),
            other => Self::new(other.to_string()),
        }
    }
}
