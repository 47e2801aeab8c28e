//! Where another dog, given the same inputs, first does something else.

use std::collections::VecDeque;
use std::sync::Arc;

use kennel_dog::{Dog, StepText};
use kennel_ir::{Step, StepKind, Tick};
use kennel_pack::Repertoire;

use super::History;
use super::cursor::{Cursor, Edit};

/// The first step at which two runs part.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Difference {
    /// When.
    #[cfg_attr(feature = "schema", schemars(with = "u64"))]
    pub tick: Tick,
    /// What this history's dog did, in one line, unless it did nothing more in that tick.
    pub before: Option<String>,
    /// What the other dog does.
    pub after: Option<String>,
    /// The file and the line of the arc that the other dog takes, if it takes one.
    pub place: Option<(String, u32)>,
}

/// A step, with the files that its numbers belong to.
type Seen = (Step, Arc<Repertoire>);

impl History {
    /// Plays the inputs to `dog` as well, from the start to the end of the present tick. States,
    /// files and actions are compared by name, and odds and line numbers not at all.
    pub fn first_difference(&self, dog: Dog) -> Option<Difference> {
        let start = self.timeline.snapshots.start();
        let run = |cursor| steps(cursor, &self.timeline.edits, self.present.now());
        let (mut old, mut new) =
            (run(start.clone()), run(Cursor::start(start.driver.with_dog(dog))));
        let pair = std::iter::repeat_with(|| [old.next(), new.next()])
            .find(|pair| !matches!(pair, [Some(old), Some(new)] if is_same(old, new)))?;
        let tick = pair.iter().flatten().map(|(step, _)| step.tick).min()?;
        let [before, after] = pair.map(|seen| seen.filter(|(step, _)| step.tick == tick));
        let place = after.as_ref().and_then(|(step, files)| match &step.kind {
            StepKind::Transition(it) => {
                Some((files.source(it.file).name().to_owned(), files.line_of(it.arc)))
            }
            _ => None,
        });
        let [before, after] = [before, after].map(|seen| line(&seen?));
        Some(Difference { tick, before, after, place })
    }
}

/// The steps that an owner could notice.
fn steps(mut cursor: Cursor, edits: &[Edit], until: Tick) -> impl Iterator<Item = Seen> {
    use StepKind::{Evolve, Learn, Mode, Mood, Posture, Power, Transition};
    let mut waiting = VecDeque::new();
    std::iter::from_fn(move || {
        while waiting.is_empty() {
            let mut files = Arc::clone(cursor.driver.dog().repertoire());
            cursor.beat(edits, until, &mut |_, _| {})?;
            for step in &cursor.trail.latest {
                match step.kind {
                    Evolve { .. } => files = Arc::clone(cursor.driver.dog().repertoire()),
                    Transition(_)
                    | Learn(_)
                    | Mood { .. }
                    | Mode { .. }
                    | Posture { .. }
                    | Power { .. } => {}
                    _ => continue,
                }
                waiting.push_back((step.clone(), Arc::clone(&files)));
            }
        }
        waiting.pop_front()
    })
}

fn line((step, files): &Seen) -> Option<String> {
    let StepText { event, file, text, aside, .. } = StepText::of(step, files)?;
    let change = StepText::states(step, files).map(|(from, to)| format!("{from} -> {to}"));
    let aside = if aside.is_empty() { aside } else { format!("({aside})") };
    let parts = [event, file, change.unwrap_or_default(), text, aside];
    Some(Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("  "))
}

fn is_same(old: &Seen, new: &Seen) -> bool {
    let names = |(step, files): &Seen| {
        let StepKind::Transition(it) = &step.kind else { return None };
        let table = files.tables().file(it.file);
        Some((table.name, it.event, table.name_of(it.to), it.action, it.played()))
    };
    old.0.tick == new.0.tick
        && match (names(old), names(new)) {
            (None, None) => old.0.kind == new.0.kind || line(old) == line(new),
            (old, new) => old == new,
        }
}
