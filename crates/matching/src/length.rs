//! Lengths of time that the tables leave open.

use foldhash::HashMap;
use kennel_ir::{Action, Tick};

/// Why the engine's own figure for a timer will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OpenLength {
    /// It is any from the first to the second, each as likely.
    Between(Tick, Tick),
    /// Nobody has said how long this action lasts.
    OfAction(Action),
    /// Nobody has measured the default timeout.
    Timeout,
    /// Times only order the lines.
    Free,
}

/// What is believed of the lengths that are being fitted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lengths {
    pub(crate) measured: HashMap<Action, Survival>,
    /// For any other action.
    pub(crate) unmeasured: Survival,
    pub(crate) timeout: Survival,
}

/// By age in ticks, the probability of lasting at least so long.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survival(Vec<f32>);

impl Survival {
    /// From the probability of each length.
    pub(crate) fn new(chances: &[f64]) -> Self {
        let sums = chances.iter().rev().scan(0.0, |sum, chance| {
            *sum += chance;
            Some(*sum as f32)
        });
        let mut sums = Vec::from_iter(sums);
        sums.reverse();
        Self(sums)
    }

    fn at(&self, age: i64) -> f64 {
        self.0.get(age.max(0) as usize).map_or(0.0, |&left| left.into())
    }
}

impl Lengths {
    /// The probability that a timer which is still running ends in the `stride` ticks around `age`.
    pub(crate) fn hazard(&self, length: OpenLength, age: i64, stride: u64) -> f64 {
        let after = age + stride as i64 / 2 + 1;
        let ages = [after - stride as i64, after];
        let [before, after] = match length {
            OpenLength::Between(least, most) => {
                ages.map(|age| (most.0 as i64 + 1 - age.max(least.0 as i64)).max(0) as f64)
            }
            OpenLength::OfAction(action) => {
                let survival = self.measured.get(&action).unwrap_or(&self.unmeasured);
                ages.map(|age| survival.at(age))
            }
            OpenLength::Timeout => ages.map(|age| self.timeout.at(age)),
            OpenLength::Free => return 0.0,
        };
        if before > 0.0 { 1.0 - after / before } else { 1.0 }
    }
}
