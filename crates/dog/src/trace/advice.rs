//! Why a run went quiet.

use kennel_ir::{FileId, Power};
use kennel_runtime::Stall;
use kennel_text::{counted, printable};

use crate::{Dog, Pack, Summary};

/// Advice for a run that went quiet for a reason that the user can remove.
pub fn advice(dog: &Dog, summary: &Summary) -> Vec<String> {
    let own = dog.tables().files().filter(|&(file, _)| !dog.repertoire().is_builtin(file));
    let mut notes: Vec<_> = own.filter_map(|(file, _)| stall(dog, file)).collect();
    if summary.unseen() > 0 && dog.engine().power() != Power::Running {
        let cure = match dog.engine().power() {
            Power::Paused => "KEYSW_ON resumes it",
            _ => "POWER_ON in the log, or --after for a saved dog, switches it on",
        };
        let missed = counted(summary.unseen() as usize, "event");
        notes.push(format!("the dog is {}, and has missed {missed}: {cure}", dog.engine().power()));
    }
    notes.iter().map(|note| printable(note).into_owned()).collect()
}

fn stall(dog: &Dog, file: FileId) -> Option<String> {
    let (tables, source) = (dog.tables(), dog.repertoire().source(file));
    let written = |pattern| {
        let pattern = tables.pattern(pattern);
        (
            pattern.condition.trigger,
            format!("{}:{}:{}", source.name(), pattern.span.line, pattern.span.column),
        )
    };
    let why = match dog.engine().stall(file)? {
        Stall::Unbound(pattern) => {
            let (trigger, place) = written(pattern);
            format!(
                "which only the unbound {trigger} can leave ({place}); try --bind \"{trigger}=DONE\""
            )
        }
        // A standalone pack is written for the kind of levels that its manifest names.
        Stall::LevelHolds(pattern)
            if dog.repertoire().can_hold_levels(file)
                && !dog.pack().is_some_and(Pack::is_standalone) =>
        {
            let (trigger, place) = written(pattern);
            format!("waiting for {trigger}, which already holds ({place}); try --levels held")
        }
        _ => return None,
    };
    Some(format!(
        "{} rests in state {}, {why}",
        tables.file(file).name,
        dog.engine().state_name(file)
    ))
}
