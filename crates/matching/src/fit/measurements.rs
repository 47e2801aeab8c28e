//! The times that an explanation measures. Each runs from one row to another, so it does not depend
//! on when the search took anything to happen.

use std::collections::BTreeMap;

use kennel_ir::{Action, FileId, Origin, Outcome, Tick, Transition};
use kennel_runtime::Timer;

use super::lengths::Timings;
use crate::Study;
use crate::lattice::{Fact, Link};
use crate::observer::Lag;
use crate::subject::{Move, Premises, Timeout, length_of, timeout_of};

/// The lag that is assumed until it is measured, and how many measurements that is worth.
const USUAL_LAG: Lag = Lag { mean: 3.0, deviation: 6.0 };
const USUAL_LAG_WEIGHT: f64 = 2.0;

#[derive(Default)]
pub(super) struct Measurements {
    pub(super) waits: Vec<MeasuredWait>,
    /// How many ticks after the row of its stimulus each answer is noted.
    pub(super) lags: Vec<f64>,
}

/// How long a file stayed in a state, which a timer then took it out of.
#[derive(Clone, Copy)]
pub(super) struct MeasuredWait {
    pub(super) ticks: f64,
    /// What the arc into the state played, and how long the body took to begin that.
    pub(super) action: Option<Action>,
    pub(super) lead: f64,
    pub(super) timeout: Timeout,
    pub(super) timer: Timer,
    /// The unknown condition that fired, if it was one.
    pub(super) condition: Option<usize>,
}

/// A file's latest move.
struct Entry {
    action: Option<Action>,
    lead: f64,
    /// When it was, by a row, on the clock of the notes. That of a stimulus lacks the lag.
    time: Option<(f64, Source)>,
    /// The wait that it ends, with the time from which that counts.
    ends: Option<(MeasuredWait, f64, Source)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Stimulus,
    Note,
}

impl Measurements {
    pub(super) fn of(way: &[&Link], study: &Study) -> Self {
        let (mut found, mut from_stimuli) = (Self::default(), Vec::new());
        let (mut files, mut stimulus) = (BTreeMap::<FileId, Entry>::new(), None);
        let longest_lag = 2.0 * study.options.tolerance.0 as f64;
        for link in way {
            match link.fact {
                Fact::Start(_) | Fact::Jumped { .. } => files.clear(),
                Fact::Stimulus { row, .. } => {
                    stimulus = Some(study.sheet.stimuli[row as usize].tick)
                }
                Fact::Unnoted { .. } => stimulus = None,
                Fact::Moved { ref moved, .. } if moved.has_evolved => files.clear(),
                Fact::Moved { ref moved, .. } => {
                    let Some(made) = &moved.transition else { continue };
                    let before = files.remove(&made.file);
                    files.insert(made.file, Entry::after(before, moved, made, stimulus, study));
                }
                Fact::Noted { file, action, row, .. } => {
                    let entry = files.get_mut(&file).filter(|entry| entry.action == Some(action));
                    let Some(entry) = entry else { continue };
                    let time = study.sheet.notes[row as usize].tick.0 as f64 - entry.lead;
                    if let Some((asked, Source::Stimulus)) =
                        entry.time.replace((time, Source::Note))
                    {
                        // By order, an answer may be any time later, and then says nothing of the lag.
                        found.lags.extend(Some(time - asked).filter(|&lag| lag <= longest_lag));
                    }
                    if let Some((wait, since, source)) = entry.ends.take() {
                        from_stimuli
                            .extend((source == Source::Stimulus).then_some(found.waits.len()));
                        found.waits.push(MeasuredWait { ticks: time - since, ..wait });
                    }
                }
                _ => {}
            }
        }
        let lag = found.lag().mean;
        from_stimuli.into_iter().for_each(|at| found.waits[at].ticks -= lag);
        found
    }

    /// From the row of a stimulus to that of its answer.
    pub(super) fn lag(&self) -> Lag {
        let count = self.lags.len() as f64 + USUAL_LAG_WEIGHT;
        let mean = (self.lags.iter().sum::<f64>() + USUAL_LAG_WEIGHT * USUAL_LAG.mean) / count;
        let squares: f64 = self.lags.iter().map(|lag| (lag - mean).powi(2)).sum();
        let variance = (squares + USUAL_LAG_WEIGHT * USUAL_LAG.deviation.powi(2)) / count;
        Lag { mean, deviation: variance.sqrt() }
    }

    /// What the waits say of the lengths, if the unknown conditions mean these timers.
    pub(super) fn timings<'a>(
        &self,
        study: &'a Study,
        premises: &'a Premises,
        timers: &[Option<Timer>],
    ) -> Timings<'a> {
        let waits = self.waits.iter().filter_map(|&wait| {
            let timer = wait.condition.map_or(Some(wait.timer), |condition| timers[condition])?;
            Some(MeasuredWait { timer, ..wait })
        });
        // A wait has the errors of two notes, and a lag those of a note and of a stimulus.
        Timings::of(study, premises, &Vec::from_iter(waits), 1.2 * self.lag().deviation)
    }
}

impl Entry {
    fn after(
        before: Option<Self>,
        moved: &Move,
        made: &Transition,
        stimulus: Option<Tick>,
        study: &Study,
    ) -> Self {
        let lead = match made.outcome {
            Outcome::Played { lead_ticks, .. } => lead_ticks.into(),
            _ => 0.0,
        };
        let asked = stimulus.filter(|_| made.origin == Origin::Log);
        let time = asked.map(|tick| (tick.0 as f64, Source::Stimulus));
        let mut entry = Self { action: made.action, lead, time, ends: None };
        let Some((before, timer)) = before.zip(moved.timer) else { return entry };
        let fired = moved.offers.last().filter(|offer| offer.has_fired);
        let (action, lead) = (before.action, before.lead);
        let (timeout, condition) =
            (timeout_of(study.dog(), made.file, made.from), fired.map(|offer| offer.condition));
        let wait = MeasuredWait { ticks: 0.0, action, lead, timeout, timer, condition };
        entry.ends = before.time.map(|(since, source)| (wait, since, source));
        // A silent move whose timer is known only puts off the end of the wait before it.
        let known = match (timer, timeout) {
            (Timer::Timeover, Timeout::Own(least, most)) if least == most => Some(least),
            (Timer::Done, _) if action.is_none() => Some(length_of(study.dog(), None).0),
            _ => None,
        };
        if let Some(((wait, since, source), known)) = before.ends.zip(known) {
            entry.ends = Some((wait, since + known.0 as f64, source));
        }
        entry
    }
}
