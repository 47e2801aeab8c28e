//! What the built-in files do only to keep in step with each other, and an owner never sees.

use kennel_dog::{Line, Repertoire};
use kennel_ir::{EventKind, Origin, Step, StepKind};

/// The tag of an action that is only a word from one file to another.
const TAG: &str = "bookkeeping";

/// A step's line, without the built-in files' bookkeeping. The user's own files show everything.
pub(crate) fn line_without_bookkeeping(step: &Step, repertoire: &Repertoire) -> Option<Line> {
    let transition = match step.kind {
        StepKind::Transition(transition) if repertoire.is_builtin(transition.file) => transition,
        _ => return Line::of(step, repertoire),
    };
    let is_own_doing = transition.origin != Origin::Log;
    let is_hidden = match transition.action.zip(repertoire.catalog()) {
        Some((action, catalog)) => catalog.get(action).tags.iter().any(|tag| tag.name() == TAG),
        None => is_own_doing,
    };
    let mut line = Line::of(step, repertoire).filter(|_| !is_hidden)?;
    if is_own_doing && matches!(transition.event.kind(), EventKind::ActOn | EventKind::ActOff) {
        line.event.clear();
    }
    Some(line)
}
