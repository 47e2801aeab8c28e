//! Why a run went quiet.

use std::collections::BTreeSet;

use kennel_ir::{EventName, FileId, PatternId, Power};
use kennel_runtime::Stall;
use kennel_text::{counted, printable};

use crate::{Dog, Summary};

/// How many conditions a note names.
const NAMED: usize = 8;

/// For each file, how long it has waited where an unbound `system(N)` might have moved it.
pub fn unbound_advice(dog: &Dog) -> Vec<String> {
    let stuck = |file| match dog.engine().stall(file)? {
        Stall::Unbound(pattern) => {
            let (state, (trigger, place)) =
                (dog.engine().state_name(file), written(dog, file, pattern));
            Some(format!(
                "{} rests in state {state}, which only {trigger} can leave ({place}); {}",
                dog.tables().file(file).name,
                try_binding(trigger)
            ))
        }
        _ => None,
    };
    let waits = dog.unbound_waits();
    let mut notes = Vec::from_iter(waits.iter().map(|wait| {
        let ending = dog.tables().find(wait.file.name()).and_then(stuck);
        format!("{} waited {} {}", wait.file, wait.ticks, unbound_wait(&wait.conditions, ending))
    }));
    // These have only just come to such a state.
    let others =
        dog.tables().files().filter(|(_, table)| waits.iter().all(|wait| wait.file != table.name));
    notes.extend(others.filter_map(|(file, _)| stuck(file)));
    notes.iter().map(|note| printable(note).into_owned()).collect()
}

/// Says of a wait that one of these conditions, which must not be none, might have ended it. Without
/// an `ending`, it goes on to name `--bind`.
pub fn unbound_wait(conditions: &BTreeSet<EventName>, ending: Option<String>) -> String {
    let mut names = Vec::from_iter(conditions.iter().map(|name| name.name()));
    names.sort_by_key(|name| (name.len(), *name));
    let more = names.split_off(names.len().min(NAMED)).len();
    let more = if more > 0 { format!(" or {more} more") } else { String::new() };
    let ending = ending
        .map_or_else(|| format!("; {}", try_binding(names[0])), |ending| format!(". {ending}"));
    format!("where the unbound {}{more} might have moved it{ending}", names.join(" or "))
}

/// The other reasons that the user can remove for which a dog did less than it might have.
pub fn advice(dog: &Dog, summary: &Summary) -> Vec<String> {
    let mut notes =
        Vec::from_iter(dog.tables().files().filter_map(|(file, _)| held_level(dog, file)));
    notes.extend(stays_note(dog));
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

/// Says that a dog has not changed its personality for want of files, if that is so.
pub fn stays_note(dog: &Dog) -> Option<String> {
    let (present, missed) = (dog.growth()?.personality(), dog.growth()?.missed()?);
    Some(format!(
        "the dog stays a {present}: it would be a {missed} by now, but its pack has no file of that personality"
    ))
}

fn try_binding(condition: &str) -> String {
    format!("try --bind \"{condition}=DONE\"")
}

/// A pattern's trigger, and its place.
fn written(dog: &Dog, file: FileId, pattern: PatternId) -> (&'static str, String) {
    let (pattern, source) = (dog.tables().pattern(pattern), dog.repertoire().source(file));
    let place = format!("{}:{}:{}", source.name(), pattern.span.line, pattern.span.column);
    (pattern.condition.trigger.name(), place)
}

fn held_level(dog: &Dog, file: FileId) -> Option<String> {
    let Stall::LevelHolds(pattern) = dog.engine().stall(file)? else { return None };
    let (name, state) = (dog.tables().file(file).name, dog.engine().state_name(file));
    let (trigger, place) = written(dog, file, pattern);
    // A standalone pack is written for the kind of levels that its manifest names.
    let is_in_doubt = dog.repertoire().can_hold_levels(file)
        && !dog.pack().is_some_and(kennel_pack::Pack::is_standalone);
    is_in_doubt.then(|| format!("{name} rests in state {state}, waiting for {trigger}, which already holds ({place}); try --levels held"))
}
