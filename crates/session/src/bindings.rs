//! What the Python and JavaScript packages share, so that they only convert values.

mod dog;
mod events;
mod options;
mod pickle;
mod replay;
mod run_files;
mod steps;
#[cfg(test)]
mod tests;

use kennel_text::{Diagnostic, Diagnostics};
use serde::Serialize;

pub use self::dog::{HostedDog, Time};
pub use self::events::read_event;
pub use self::replay::Replay;
pub use self::run_files::RunFiles;
pub use self::steps::Caller;

/// Why a call was refused. The dog is as it was.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(Diagnostics);

/// What a call gives.
pub type Result<T> = std::result::Result<T, Refusal>;

/// The whole message of a refusal, and the place and hint of its first error.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ErrorParts<'a> {
    text: &'a str,
    file: Option<&'a str>,
    line: Option<u32>,
    column: Option<u32>,
    end_column: Option<u32>,
    hint: Option<&'a str>,
}

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    fn with_hint(message: impl Into<String>, hint: &str) -> Self {
        Diagnostic::error(message).hint(hint).into()
    }

    /// What a `KennelError` is made from.
    pub fn to_json(&self) -> String {
        let first = self.0.iter().min_by_key(|error| error.severity());
        let span = first.and_then(Diagnostic::span);
        to_json(&ErrorParts {
            text: self.to_string().trim_end(),
            file: first.and_then(Diagnostic::file),
            line: span.map(|span| span.line),
            column: span.map(|span| span.column),
            end_column: span.map(|span| span.column + span.width),
            hint: first.and_then(Diagnostic::hint_text),
        })
    }
}

impl<E: Into<Diagnostics>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("names and numbers fit JSON")
}

/// The JSON schema of all that a dog gives, from which the packages' types are generated.
#[cfg(feature = "schema")]
pub fn schema() -> String {
    #[derive(schemars::JsonSchema)]
    #[expect(dead_code, reason = "only its schema is read")]
    struct Records {
        step: kennel_dog::Record,
        state: kennel_dog::DogState,
        weight: kennel_dog::ArcWeight,
        error: ErrorParts<'static>,
    }
    let settings = schemars::generate::SchemaSettings::draft07().for_serialize();
    to_json(&settings.into_generator().into_root_schema_for::<Records>())
}
