//! Retells a run as a scenario, which expects what came of it.

use std::path::Path;

use kennel_dog::history::History;
use kennel_testing::{Recorder, Scenario, Subject};
use kennel_text::{Diagnostic, Source};

use super::origin::Origin;
use crate::failure::Result;
use crate::subject::SubjectArgs;

/// The text, and a warning if it does not repeat the run.
pub(super) fn write(
    history: &History,
    origin: &Origin,
    path: &Path,
) -> Result<(String, Option<Diagnostic>)> {
    let recorder = Recorder::new(&subject(&origin.subject), path);
    let steps = recorder.finish_with(history).ok_or_else(|| Diagnostic::error("interrupted"))?;
    let text = format!("{}.\n{steps}", super::save::MARK);
    let is_same =
        origin.fresh_dog(None)?.repertoire().digest() == history.first_dog().repertoire().digest();
    let warning =
        (!is_same).then(|| Diagnostic::warning("the files have changed since they were read"));
    // A run can be longer than a scenario may be.
    Scenario::parse(&Source::new(path.display().to_string(), &text))?;
    Ok((text, warning))
}

fn subject(args: &SubjectArgs) -> Subject {
    let mut subject = Subject::default();
    subject.behavior.clone_from(&args.behavior);
    subject.dog.clone_from(&args.dog);
    subject.pack.clone_from(&args.source.pack);
    subject.model.clone_from(&args.model);
    subject.personality.clone_from(&args.personality);
    (subject.seed, subject.after, subject.options) = (args.seed, args.after, args.options());
    subject
}
