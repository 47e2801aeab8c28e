//! Finds the few random events that a failure needs, by leaving out ever smaller shares of them.

use crate::run::{Pick, RunWatcher};
use crate::scenario::Instruction;
use crate::trial::Trial;

/// Shrinking stops after this many runs, or this many events in all of them.
const MOST_RUNS: u64 = 5000;
const MOST_EVENTS: u64 = 20_000_000;

/// What is left of a failing run's random events.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shrunk {
    /// How many there were.
    pub from: usize,
    /// Those with which it still fails, as lines of a log.
    pub events: Vec<String>,
}

/// The random events of the lines above `failed`, and those with which the `index`th run still
/// fails there. `None` if there are none to leave out.
pub(crate) fn shrink(trial: &Trial, index: u64, failed: usize) -> Option<(usize, Vec<Pick>)> {
    let picks = trial.plan.lines[..failed].iter().enumerate().flat_map(|(at, line)| {
        let is_random = matches!(line.instruction, Instruction::Random(_));
        (0..line.cost()).filter(move |_| is_random).map(move |part| (at, part))
    });
    let mut kept = Vec::from_iter(picks);
    let from = Some(kept.len()).filter(|&count| count > 0)?;
    let (mut runs, mut events) = (MOST_RUNS.min(trial.most_runs()), MOST_EVENTS);
    let mut still_fails = |kept: &[Pick]| {
        (runs, events) = (runs.checked_sub(1)?, events.checked_sub(kept.len() as u64)?);
        let watcher: &mut dyn RunWatcher = &mut ();
        Some(trial.check_run(index, Some(kept), watcher).is_err_and(|(at, _)| at == failed))
    };
    let mut share = kept.len();
    loop {
        let (mut start, before) = (0, kept.len());
        while start < kept.len() {
            let rest = [&kept[..start], &kept[kept.len().min(start + share)..]].concat();
            match still_fails(&rest) {
                Some(true) => kept = rest,
                Some(false) => start += share,
                None => return Some((from, kept)),
            }
        }
        if share == 1 && kept.len() == before {
            return Some((from, kept));
        }
        share = share.div_ceil(2);
    }
}

/// Notes the random events that a run sends.
#[derive(Default)]
pub(crate) struct Picked(pub(crate) Vec<String>);

impl kennel_session::Watcher for Picked {}

impl RunWatcher for Picked {
    fn pick(&mut self, tick: kennel_ir::Tick, input: &kennel_dog::Input) {
        self.0.extend(input.to_event().map(|event| format!("{} {event}", tick.0)));
    }
}
