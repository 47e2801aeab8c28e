//! How long actions last: the time from an action to the next, where only its `DONE` lay between.

use std::collections::{BTreeMap, BTreeSet};

use kennel_ir::{Action, EventName, FileId, Origin, Outcome, Tick, Transition};
use serde::Serialize;

use super::Meaning;
use crate::Study;
use crate::census::condition_of;
use crate::deed::Deed;

/// How long an action was seen to last.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ActionLength {
    /// The action.
    pub action: Action,
    /// Its length.
    pub ticks: Tick,
    /// How many times it was measured.
    pub times: usize,
    /// The undecided conditions that must mean `DONE` for this to hold.
    pub assumes: Vec<EventName>,
}

/// An action that was noted, and whose file has since moved by nothing but `DONE`.
struct Running {
    action: Action,
    /// When it would be noted if the action took no time.
    from: Tick,
    assumes: BTreeSet<EventName>,
}

pub(super) fn measure(study: &Study, deeds: &[Deed], meanings: &[Meaning]) -> Vec<ActionLength> {
    let sessions = study.sessions.iter().enumerate();
    let seen =
        sessions.flat_map(|(at, it)| it.observations.iter().map(move |seen| (at, seen.tick)));
    let (seen, dog) = (Vec::from_iter(seen), study.dog());
    let idle = dog.engine().setup().timers().no_action_ticks.ticks();
    let (mut running, mut session) = (BTreeMap::<FileId, Running>::new(), 0);
    let mut samples = BTreeMap::<Action, Vec<(Tick, BTreeSet<EventName>)>>::new();
    let mut has_evolved = false;
    for deed in deeds {
        let Deed::Move(_, moved) = deed else { continue };
        let noted = moved.observation.map(|at| seen[at]);
        if let Some((next, _)) = noted.filter(|it| it.0 != session) {
            (session, has_evolved) = (next, false);
            running.clear();
        }
        // The numbers of a later personality's patterns mean nothing in the first one's tables.
        has_evolved |= moved.transition.is_none();
        let Some(transition) = moved.transition.clone().filter(|_| !has_evolved) else { continue };
        let Transition { file, event, origin, pattern, action, outcome, .. } = transition;
        let is_done = origin == Origin::Held || (origin, event) == (Origin::Timer, EventName::DONE);
        if let Some(mut earlier) = running.remove(&file).filter(|_| is_done) {
            let condition = condition_of(dog.tables().pattern(pattern).condition.trigger);
            let is_open = |name: &EventName| {
                meanings.iter().any(|it| it.condition == *name && !it.is_decided())
            };
            earlier.assumes.extend(condition.filter(is_open));
            if let Some((_, tick)) = noted {
                samples
                    .entry(earlier.action)
                    .or_default()
                    .push((tick - earlier.from, earlier.assumes));
            } else if action.is_none() {
                running.insert(file, Running { from: earlier.from + idle, ..earlier });
            }
        }
        if let (Some((_, tick)), Some(action), Outcome::Played { lead_ticks, .. }) =
            (noted, action, outcome)
        {
            let from = tick + Tick(lead_ticks.into());
            running.insert(file, Running { action, from, assumes: BTreeSet::new() });
        }
    }
    let length = |(action, mut samples): (Action, Vec<(Tick, BTreeSet<EventName>)>)| {
        if samples.iter().any(|it| it.1.is_empty()) {
            samples.retain(|it| it.1.is_empty());
        }
        let assumes = BTreeSet::from_iter(samples.iter().flat_map(|it| it.1.iter().copied()));
        let ticks = typical(samples.iter().map(|it| it.0.0).collect()).clamp(Tick(1), Tick::YEAR);
        ActionLength { action, ticks, times: samples.len(), assumes: assumes.into_iter().collect() }
    };
    samples.into_iter().map(length).collect()
}

/// The mean of the times that lie near their median. The others hide an action that was missed.
fn typical(mut times: Vec<u64>) -> Tick {
    let median = |values: &mut [u64]| *values.select_nth_unstable((values.len() - 1) / 2).1;
    let middle = median(&mut times);
    let spread = median(&mut Vec::from_iter(times.iter().map(|time| time.abs_diff(middle))));
    times.retain(|time| time.abs_diff(middle) <= 4 * spread + 1);
    Tick((times.iter().map(|&time| time as f64).sum::<f64>() / times.len() as f64).round() as u64)
}
