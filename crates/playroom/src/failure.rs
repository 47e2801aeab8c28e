use std::fmt::Display;

use kennel_dog::Files;
use kennel_editor::Problem;
use kennel_text::Diagnostics;
use serde::Serialize;

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

page_types! {
    /// Why a call did nothing.
    #[derive(Serialize)]
    pub(crate) struct Failure {
        /// As the command prints it.
        message: String,
        /// The same, placed in the files, for the editor.
        problems: Vec<Problem>,
    }
}

impl<E: Display> From<E> for Failure {
    fn from(message: E) -> Self {
        Self { message: message.to_string(), problems: Vec::new() }
    }
}

impl Failure {
    pub(crate) fn in_files(errors: impl Into<Diagnostics>, files: &dyn Files) -> Self {
        let errors = errors.into();
        let problems = Problem::list(errors.iter(), "".as_ref(), files);
        Self { message: errors.to_string(), problems }
    }
}
