//! What the built-in files do only to keep in step with each other, and an owner never sees.

use kennel_ir::{Action, Origin, Step, StepKind};
use kennel_pack::Repertoire;

use crate::StepText;

/// The tag of an action that is only a word from one file to another.
const TAG: &str = "bookkeeping";

/// Whether a step is the built-in files' bookkeeping. The user's own files have none.
pub fn is_bookkeeping(step: &Step, repertoire: &Repertoire) -> bool {
    let StepKind::Transition(transition) = &step.kind else { return false };
    repertoire.is_builtin(transition.file)
        && match transition.action.filter(|_| repertoire.catalog().is_some()) {
            Some(action) => is_bookkeeping_action(action, repertoire),
            None => transition.origin != Origin::Log,
        }
}

/// Whether an action is only a word from one file to another.
pub fn is_bookkeeping_action(action: Action, repertoire: &Repertoire) -> bool {
    let mut tags = repertoire.catalog().into_iter().flat_map(|catalog| &catalog.get(action).tags);
    tags.any(|tag| tag.name() == TAG)
}

/// A step's line, without the built-in files' bookkeeping.
pub fn line_without_bookkeeping(step: &Step, repertoire: &Repertoire) -> Option<StepText> {
    let mut line = StepText::of(step, repertoire).filter(|_| !is_bookkeeping(step, repertoire))?;
    if let StepKind::Transition(it) = &step.kind
        && repertoire.is_builtin(it.file)
        && it.origin != Origin::Log
        && matches!(it.event.base().name(), "ACT_ON" | "ACT_OFF")
    {
        line.event.clear();
    }
    Some(line)
}
