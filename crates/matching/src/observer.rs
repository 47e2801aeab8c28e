//! The person with the pencil: what they miss, what they get wrong, and how late they are.

use kennel_ir::Tick;

use crate::lattice::{Fact, Link};
use crate::{Options, Slip};

/// What each row that is passed over costs one that is taken out of its order.
pub(crate) const OUT_OF_ORDER: f64 = 0.1;
/// The share of rows that may be anywhere within the tolerance, however punctual the others are.
const STRAY_SHARE: f64 = 0.05;
/// A count is not believable if one as high comes less often than this.
const LEAST_CHANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Observer {
    /// The share of played actions that go unnoted.
    pub(crate) missed: f64,
    /// The share of noted actions that get a wrong name.
    pub(crate) misnamed: f64,
    /// The share of rows that note what did not happen. As many stimuli again get a wrong name.
    pub(crate) imagined: f64,
    /// The share of stimuli that go unnoted.
    pub(crate) unnoted: f64,
    pub(crate) stimulus_lag: Lag,
    /// Without one, every time within the tolerance is as good.
    pub(crate) action_lag: Option<Lag>,
}

/// How many ticks late a row is. The distribution is logistic, whose tails suit people better than
/// the normal one's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lag {
    pub(crate) mean: f64,
    pub(crate) deviation: f64,
}

/// What went wrong, by one explanation of a sheet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mistakes {
    pub(crate) notes: usize,
    /// The notes and the stimuli.
    pub(crate) rows: usize,
    /// The actions that began while somebody watched.
    pub(crate) played: usize,
    pub(crate) missed: usize,
    pub(crate) slips: usize,
}

impl Observer {
    pub(crate) fn new(options: &Options, slips: f64) -> Self {
        Self {
            missed: options.missed_rate(),
            misnamed: slips,
            imagined: slips / 3.0,
            unnoted: slips,
            stimulus_lag: Lag { mean: 0.0, deviation: (options.slack().0 as f64 / 4.0).max(0.5) },
            action_lag: None,
        }
    }

    pub(crate) fn slips(&self) -> bool {
        self.misnamed > 0.0
    }

    /// How well it suits an action at `now` that its note is at `noted`. The mean over the
    /// tolerance is 1.
    pub(crate) fn timeliness(&self, noted: Tick, now: Tick, tolerance: Tick) -> f64 {
        let Some(lag) = self.action_lag else { return 1.0 };
        let width = (2 * tolerance.0 + 1) as f64;
        STRAY_SHARE + (1.0 - STRAY_SHARE) * width * lag.chance(noted.0 as f64 - now.0 as f64)
    }

    /// About how many ticks suit a note as well as the best does.
    pub(crate) fn ticks_as_good(&self, tolerance: Tick) -> f64 {
        let width = (2 * tolerance.0 + 1) as f64;
        self.action_lag.map_or(width, |lag| width.min(1.0 / lag.chance(lag.mean)))
    }

    /// The probability that a stimulus which is noted at `noted`, and has not come so far, comes in
    /// the `stride` ticks around `now`.
    pub(crate) fn stimulus_hazard(
        &self,
        noted: Tick,
        now: Tick,
        tolerance: Tick,
        stride: u64,
    ) -> f64 {
        let (late, most) = (noted.0 as f64 - now.0 as f64, tolerance.0 as f64 + 0.5);
        let at_most = |late: f64| {
            let peaked = self.stimulus_lag.at_most(late) - self.stimulus_lag.at_most(-most);
            (STRAY_SHARE * (late + most) / (2.0 * most) + (1.0 - STRAY_SHARE) * peaked).max(0.0)
        };
        let half = stride as f64 / 2.0;
        1.0 - at_most(late - half) / at_most(late + half)
    }
}

impl Lag {
    fn at_most(self, late: f64) -> f64 {
        let scale = self.deviation * 3_f64.sqrt() / std::f64::consts::PI;
        1.0 / (1.0 + ((self.mean - late) / scale).exp())
    }

    /// The probability of being just this many ticks late.
    pub(crate) fn chance(self, late: f64) -> f64 {
        self.at_most(late + 0.5) - self.at_most(late - 0.5)
    }
}

impl Mistakes {
    /// Those of one way through a sheet, which has these slips.
    pub(crate) fn count(way: &[&Link], slips: &[Slip]) -> Self {
        let count = |is: fn(&Fact) -> bool| way.iter().filter(|link| is(&link.fact)).count();
        let noted = count(|fact| matches!(fact, Fact::Noted { .. }));
        let missed = count(|fact| matches!(fact, Fact::Missed(_)));
        let notes = noted + count(|fact| matches!(fact, Fact::Imagined { .. }));
        let rows = notes + count(|fact| matches!(fact, Fact::Stimulus { .. }));
        Self { notes, rows, played: noted + missed, missed, slips: slips.len() }
    }

    /// Whether somebody who is said to miss this share of the actions could have missed so many.
    pub(crate) fn are_misses_believable(&self, rate: f64) -> bool {
        is_believable(self.missed, self.played, rate)
    }

    /// The same for slips. A sheet that is mostly slips shows nothing, however short it is.
    pub(crate) fn are_slips_believable(&self, rate: f64) -> bool {
        2 * self.slips <= self.notes && is_believable(self.slips, self.rows, rate)
    }
}

/// Nobody knows their own rate well, so the count is held against twice the odds.
fn is_believable(count: usize, trials: usize, rate: f64) -> bool {
    let odds = 2.0 * rate / (1.0 - rate);
    let mut log_term = -(trials as f64) * odds.ln_1p();
    let mut fewer = 0.0;
    for below in 0..count.min(trials) {
        fewer += log_term.exp();
        log_term += (odds * (trials - below) as f64 / (below + 1) as f64).ln();
    }
    1.0 - fewer >= LEAST_CHANCE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_held_against_the_binomial_tail() {
        // At twice the odds of a third, each trial is a fair coin: 2^-9 is above the limit, 2^-10 not.
        assert!(is_believable(9, 9, 1.0 / 3.0) && !is_believable(10, 10, 1.0 / 3.0));
        assert!(is_believable(0, 5, 0.0) && !is_believable(1, 5000, 0.0));
        assert!(is_believable(18_000, 100_000, 0.1) && !is_believable(19_000, 100_000, 0.1));
    }
}
