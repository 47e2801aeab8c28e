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

impl Failure {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), problems: Vec::new() }
    }

    pub(crate) fn in_files(errors: impl Into<Diagnostics>, files: &dyn Files) -> Self {
        let errors = errors.into();
        let problems = Problem::list(errors.iter(), "".as_ref(), files);
        Self { message: errors.to_string(), problems }
    }
}
