//! Finds the few random events that a failure needs, by leaving out ever smaller shares of them.

use crate::run::{Pick, RunWatcher};
use crate::scenario::{Instruction, Statement};

/// Shrinking stops after this many runs, or this many events in all of them.
const MOST_RUNS: u64 = 5000;
const MOST_EVENTS: u64 = 20_000_000;

/// What is left of a failing run's random events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shrunk {
    /// How many there were.
    pub from: usize,
    /// Those with which it still fails, as lines of a log.
    pub events: Vec<String>,
}

/// How many random events `lines` have, and those with which the run still `fails`. `None` if
/// there are none to leave out.
pub(crate) fn shrink(
    lines: &[Statement],
    most_runs: u64,
    fails: impl Fn(&[Pick]) -> bool,
) -> Option<(usize, Vec<Pick>)> {
    let picks = lines.iter().enumerate().flat_map(|(at, line)| {
        let is_random = matches!(line.instruction, Instruction::Random(_));
        (0..line.cost()).filter(move |_| is_random).map(move |part| (at, part))
    });
    let mut kept = Vec::from_iter(picks);
    let from = Some(kept.len()).filter(|&count| count > 0)?;
    let (mut runs, mut events) = (MOST_RUNS.min(most_runs), MOST_EVENTS);
    let mut still_fails = |kept: &[Pick]| {
        (runs, events) = (runs.checked_sub(1)?, events.checked_sub(kept.len() as u64)?);
        Some(fails(kept))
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
