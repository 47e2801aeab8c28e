//! The observer's real rates and lag.

use serde::Serialize;

use super::measurements::Measurements;
use crate::lattice::Link;
use crate::observer::{Lag, Mistakes, Observer};
use crate::{Options, SlipKind, Study, slips};

/// An assumed rate is worth this many rows.
const PRIOR_ROWS: f64 = 20.0;
/// No estimate goes higher, so that a wrong table cannot pass everything off as mistakes.
const MOST_MISSED: f64 = 0.6;
const MOST_SLIPS: f64 = 0.2;
const MOST_IMAGINED: f64 = 0.02;
/// Where the user gives no rate, a person may be as careless as this.
const CARELESS_MISSED: f64 = 0.3;
const CARELESS_SLIPS: f64 = 0.06;

/// How the observer did, by the likeliest explanation.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct ObserverRates {
    /// The share of the played actions that went unnoted.
    pub missed: f64,
    /// The slips, as a share of the rows.
    pub slips: f64,
    /// The mean time from the row of a stimulus to that of its answer. There is none if no stimulus
    /// was answered.
    pub lag_ticks: Option<f64>,
    /// The standard deviation of that time.
    pub lag_deviation_ticks: Option<f64>,
}

impl ObserverRates {
    pub(super) fn new(mistakes: &Mistakes, measurements: &Measurements) -> Self {
        let (lags, share) =
            (&measurements.lags, |count, all: usize| count as f64 / all.max(1) as f64);
        let mean = (!lags.is_empty()).then(|| lags.iter().sum::<f64>() / lags.len() as f64);
        let variance = |mean: f64| {
            lags.iter().map(|lag| (lag - mean).powi(2)).sum::<f64>() / lags.len() as f64
        };
        Self {
            missed: share(mistakes.missed, mistakes.played),
            slips: share(mistakes.slips, mistakes.rows),
            lag_ticks: mean,
            lag_deviation_ticks: mean.map(|mean| variance(mean).sqrt()),
        }
    }
}

pub(super) fn are_believable(mistakes: &Mistakes, options: &Options) -> bool {
    let (missed, slips) = match options.is_by_machine() {
        true => (options.missed_rate(), options.slip_rate()),
        false => {
            (options.missed.unwrap_or(CARELESS_MISSED), options.slips.unwrap_or(CARELESS_SLIPS))
        }
    };
    mistakes.are_misses_believable(missed) && mistakes.are_slips_believable(slips)
}

/// A careful observer is soon found out from a careless guess, but not the other way round.
pub(super) fn first_guess(observer: &mut Observer, options: &Options) {
    observer.missed = options.missed.unwrap_or(CARELESS_MISSED);
    let tolerance = options.slack().0 as f64;
    observer.action_lag = Some(Lag { mean: tolerance / 6.0, deviation: tolerance / 3.0 });
}

/// Brings the lag, and each rate that the user has not given, closer to one explanation's.
pub(super) fn improve(
    observer: &mut Observer,
    way: &[&Link],
    measurements: &Measurements,
    study: &Study,
    stride: u64,
) {
    let (options, slips) = (study.options, slips::list(way, &study.sheet));
    let mistakes = Mistakes::count(way, &slips);
    let assumed = Observer::new(&options, options.slip_rate());
    let rate = |count: usize, rows: usize, assumed: f64| {
        (count as f64 + PRIOR_ROWS * assumed) / (rows as f64 + PRIOR_ROWS)
    };
    if options.missed.is_none() {
        observer.missed = rate(mistakes.missed, mistakes.played, assumed.missed).min(MOST_MISSED);
    }
    if options.slips.is_none() {
        let count = |kind| slips.iter().filter(|slip| slip.kind == kind).count();
        let unnoted = count(SlipKind::UnnotedStimulus);
        // Only a stimulus that is answered is ever found to be missing.
        let answered = measurements.lags.len() + unnoted;
        observer.misnamed =
            rate(count(SlipKind::WrongName), mistakes.notes, assumed.misnamed).min(MOST_SLIPS);
        observer.imagined =
            rate(count(SlipKind::DidNotHappen), mistakes.rows, assumed.imagined).min(MOST_IMAGINED);
        observer.unnoted = rate(unnoted, answered, assumed.unnoted).min(MOST_SLIPS);
    }
    // Nothing shows how late both kinds of row are, so the stimuli are taken to be on time.
    let lag = measurements.lag();
    let deviation = (0.8 * lag.deviation).max(0.6 * stride as f64);
    observer.stimulus_lag = Lag { mean: 0.0, deviation };
    observer.action_lag = Some(Lag { mean: lag.mean, deviation });
}
