//! How long actions and the default timeout last, from the waits that were measured.
//!
//! Each length has a posterior over whole ticks. Its prior puts some weight on the assumed figure,
//! and spreads the rest widely.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use foldhash::HashSet;
use kennel_ir::{Action, EventName, Tick};
use kennel_runtime::Timer;
use serde::Serialize;

use super::Meaning;
use super::measurements::MeasuredWait;
use crate::Study;
use crate::dog_copy::{Premises, Timeout, length_of};
use crate::length::{Lengths, Survival};
use crate::observer::Lag;

/// No length is fitted that is longer than five minutes.
const LONGEST: usize = 3001;
/// The share of the waits that may be anything, since the explanation is wrong there.
const STRAY_SHARE: f64 = 0.1;
/// The share of the actions that last as long as is assumed may be any of these.
const SHARES_AS_ASSUMED: [f64; 3] = [0.3, 0.02, 0.9];
/// How sure the assumed timeout is.
const TIMEOUT_AS_ASSUMED: f64 = 0.99;
/// A real action is not as long every time, and the search tries only some ticks.
const JITTER: Lag = Lag { mean: 0.0, deviation: 2.0 };
/// A length is given if it is this likely to be right, to within twice the error of one measurement.
const LEAST_CONFIDENCE: f64 = 0.6;

/// By length, its probability if nothing is known: most actions last some seconds.
static ANY_LENGTH: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let density = |ticks: f64| (0.01 + (-(ticks / 40.0).ln().powi(2) / 1.6).exp()) / ticks;
    normalised(
        (0..LONGEST).map(|ticks| if ticks == 0 { 0.0 } else { density(ticks as f64) }).collect(),
    )
});

/// How long an action was seen to last.
#[derive(Clone, Debug, Serialize)]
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

/// The actions whose lengths are to be found by the clock, unless none is or the timeout.
pub(super) fn unknown(study: &Study) -> Option<HashSet<Action>> {
    let (dog, options) = (study.dog(), study.options);
    let is_open = |&action: &Action| dog.pack().is_none_or(|pack| !pack.gives_length(action));
    (options.slack() > Tick::ZERO)
        .then(|| dog.repertoire().actions().into_iter().filter(is_open).collect())
}

/// All that some waits say of the lengths.
pub(super) struct LengthFit<'a> {
    premises: &'a Premises<'a>,
    error: Lag,
    actions: BTreeMap<Action, Samples>,
    timeout: Samples,
    /// The log likelihood of the waits whose lengths are known.
    known: f64,
    share_as_assumed: f64,
}

/// The measurements of one length.
struct Samples {
    /// Each with the unknown condition that it rests on.
    ticks: Vec<(f64, Option<usize>)>,
    assumed: usize,
    /// By length, the likelihood of them all, in units of `log_unit`.
    likelihoods: Vec<f64>,
    log_unit: f64,
}

impl<'a> LengthFit<'a> {
    /// `error` is the standard deviation of a measurement.
    pub(super) fn of(premises: &'a Premises, waits: &[MeasuredWait], error: f64) -> Self {
        let dog = premises.study.dog();
        let error = Lag { mean: 0.0, deviation: error.max(JITTER.deviation) };
        let is_open = |action: &Action| {
            premises.unknown_lengths.as_ref().is_none_or(|all| all.contains(action))
        };
        let (mut actions, mut timeouts, mut known) =
            (BTreeMap::<_, Vec<_>>::new(), Vec::new(), 0.0);
        for &MeasuredWait { ticks, action, lead, timeout, timer, condition, .. } in waits {
            let (ticks, (least, most)) = match (timer, timeout, action.filter(is_open)) {
                (Timer::Timeover, Timeout::Own(least, most), _) => (ticks, (least, most)),
                (Timer::Timeover, Timeout::Default, _) => {
                    timeouts.push((ticks, condition));
                    continue;
                }
                (.., Some(action)) => {
                    actions.entry(action).or_default().push((ticks - lead, condition));
                    continue;
                }
                _ => (ticks - lead, length_of(dog, action)),
            };
            let off = ticks - ticks.clamp(least.0 as f64, most.0 as f64);
            let within = error.chance(off) / (1.0 + error.chance(0.0) * (most - least).0 as f64);
            known += (stray(ticks) + (1.0 - STRAY_SHARE) * within).ln();
        }
        let samples =
            |(action, ticks)| (action, Samples::new(ticks, length_of(dog, Some(action)).0, error));
        let timeout =
            Samples::new(timeouts, dog.engine().setup().timers().timeout_ticks.ticks(), error);
        let actions = actions.into_iter().map(samples).collect();
        let mut length_fit =
            Self { premises, error, actions, timeout, known, share_as_assumed: 0.0 };
        // One or two actions cannot tell, and then the first share holds.
        let fit = |share: f64| {
            length_fit.evidence_of_actions(share) + f64::from(share == SHARES_AS_ASSUMED[0]) * 3.0
        };
        let best = SHARES_AS_ASSUMED.into_iter().max_by(|&a, &b| fit(a).total_cmp(&fit(b)));
        length_fit.share_as_assumed = best.unwrap_or_default();
        length_fit
    }

    fn evidence_of_actions(&self, share_as_assumed: f64) -> f64 {
        self.actions.values().map(|samples| samples.evidence(share_as_assumed)).sum()
    }

    /// The log likelihood of the waits, over all lengths that there may be.
    pub(super) fn evidence(&self) -> f64 {
        self.known
            + self.evidence_of_actions(self.share_as_assumed)
            + self.timeout.evidence(TIMEOUT_AS_ASSUMED)
    }

    /// What to expect of each timer in the next round.
    pub(super) fn lengths(&self) -> Lengths {
        let usual = self.premises.study.dog().engine().setup().timers().action_ticks.ticks();
        let of_action = |samples: &Samples| samples.expectation(self.share_as_assumed);
        let measured = self.actions.iter().map(|(&action, samples)| (action, of_action(samples)));
        Lengths {
            measured: measured.collect(),
            unmeasured: of_action(&Samples::new(Vec::new(), usual, self.error)),
            timeout: self.timeout.expectation(TIMEOUT_AS_ASSUMED),
        }
    }

    /// The lengths that are sure enough to be given.
    pub(super) fn sure_lengths(&self, meanings: &[Meaning]) -> Vec<ActionLength> {
        let length = |(&action, samples): (&Action, &Samples)| {
            let (ticks, times, assumes) =
                self.estimate(samples, self.share_as_assumed, meanings)?;
            Some(ActionLength { action, ticks, times, assumes })
        };
        self.actions.iter().filter_map(length).collect()
    }

    /// The default timeout, if it is surely not the assumed one.
    pub(super) fn timeout(&self, meanings: &[Meaning]) -> Option<Tick> {
        let (ticks, times, assumes) = self.estimate(&self.timeout, TIMEOUT_AS_ASSUMED, meanings)?;
        (ticks.0 != self.timeout.assumed as u64 && times > 2 && assumes.is_empty()).then_some(ticks)
    }

    /// A length, how many measurements agree with it, and the undecided conditions that it needs.
    fn estimate(
        &self,
        samples: &Samples,
        share_as_assumed: f64,
        meanings: &[Meaning],
    ) -> Option<(Tick, usize, Vec<EventName>)> {
        let posterior = samples.posterior(share_as_assumed);
        let reach = (2.0 * self.error.deviation).ceil() as usize;
        let around = |ticks: usize| {
            &posterior[ticks.saturating_sub(reach)..(ticks + reach + 1).min(LONGEST)]
        };
        let mode = (0..LONGEST).max_by(|&a, &b| posterior[a].total_cmp(&posterior[b]))?;
        let is_near = |(ticks, _): &&(f64, _)| (ticks - mode as f64).abs() <= 1.5 * reach as f64;
        let near = Vec::from_iter(samples.ticks.iter().filter(is_near));
        if near.is_empty() || around(mode).iter().sum::<f64>() < LEAST_CONFIDENCE {
            return None;
        }
        let mean = near.iter().map(|(ticks, _)| ticks).sum::<f64>() / near.len() as f64;
        // Measurements that agree closely outweigh the error that was expected of them.
        let squares: f64 = near.iter().map(|(ticks, _)| (ticks - mean).powi(2)).sum();
        let error_of_mean = (squares + self.error.deviation.powi(2)).sqrt() / near.len() as f64;
        let is_as_assumed = posterior[samples.assumed] > 0.5
            && (mean - samples.assumed as f64).abs() < 3.0 * error_of_mean + 0.5;
        let ticks =
            if is_as_assumed { samples.assumed as u64 } else { mean.round().max(1.0) as u64 };
        let undecided =
            near.iter().map(|(_, condition)| condition.filter(|&at| !meanings[at].is_decided));
        // One measurement that rests on nothing undecided is enough.
        let assumes = undecided.collect::<Option<BTreeSet<_>>>().unwrap_or_default();
        let assumes = assumes.into_iter().map(|at| self.premises.conditions[at]);
        Some((Tick(ticks), near.len(), assumes.collect()))
    }
}

impl Samples {
    fn new(ticks: Vec<(f64, Option<usize>)>, assumed: Tick, error: Lag) -> Self {
        let (mut logs, mut log_unit) = (vec![0.0; LONGEST], 0.0);
        for &(ticks, _) in &ticks {
            log_unit += stray(ticks).ln();
            let reach = 8.0 * error.deviation;
            let lengths = logs.iter_mut().enumerate().take((ticks + reach) as usize);
            for (length, log) in lengths.skip((ticks - reach) as usize) {
                *log += ((1.0 - STRAY_SHARE) * error.chance(ticks - length as f64) / stray(ticks))
                    .ln_1p();
            }
        }
        let top = logs.iter().copied().fold(0.0, f64::max);
        let likelihoods = logs.into_iter().map(|log| (log - top).exp()).collect();
        Self {
            ticks,
            assumed: (assumed.0 as usize).min(LONGEST - 1),
            likelihoods,
            log_unit: log_unit + top,
        }
    }

    /// By length, its prior times its likelihood.
    fn joint(&self, share_as_assumed: f64) -> Vec<f64> {
        let spread = ANY_LENGTH.iter().zip(&self.likelihoods);
        let mut joint = Vec::from_iter(
            spread.map(|(prior, likelihood)| (1.0 - share_as_assumed) * prior * likelihood),
        );
        joint[self.assumed] += share_as_assumed * self.likelihoods[self.assumed];
        joint
    }

    fn evidence(&self, share_as_assumed: f64) -> f64 {
        self.joint(share_as_assumed).iter().sum::<f64>().ln() + self.log_unit
    }

    fn posterior(&self, share_as_assumed: f64) -> Vec<f64> {
        normalised(self.joint(share_as_assumed))
    }

    fn expectation(&self, share_as_assumed: f64) -> Survival {
        const REACH: usize = 10;
        let jitter = Vec::from_iter((0..=REACH).map(|off| JITTER.chance(off as f64)));
        let mut chances = Vec::from_iter(ANY_LENGTH.iter().map(|chance| STRAY_SHARE * chance));
        for (length, belief) in self.posterior(share_as_assumed).into_iter().enumerate() {
            for ticks in length.saturating_sub(REACH).max(1)..(length + REACH + 1).min(LONGEST) {
                chances[ticks] += (1.0 - STRAY_SHARE) * belief * jitter[ticks.abs_diff(length)];
            }
        }
        Survival::new(&chances)
    }
}

/// The probability that a wait is a stray one, and of this length.
fn stray(ticks: f64) -> f64 {
    STRAY_SHARE * ANY_LENGTH[(ticks as usize).clamp(10, LONGEST - 1)]
}

pub(super) fn normalised(mut chances: Vec<f64>) -> Vec<f64> {
    let sum: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= sum);
    chances
}
