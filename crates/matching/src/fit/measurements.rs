//! The times that an explanation measures. Each runs from one row to another, so it does not depend
//! on when the search took anything to happen.

use std::collections::BTreeMap;

use kennel_ir::{Action, FileId, Origin, Tick, Transition};
use kennel_runtime::Timer;

use super::lengths::LengthFit;
use crate::Study;
use crate::dog_copy::{EngineMove, Played, Premises, Timeout, length_of, timeout_of};
use crate::lattice::{Fact, Link};
use crate::observer::Lag;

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
    /// The time from which they count.
    since: RowTime,
    /// What the arc into the state played, and how long the body took to begin that.
    pub(super) action: Option<Action>,
    pub(super) lead: f64,
    pub(super) timeout: Timeout,
    pub(super) timer: Timer,
    /// The unknown condition that fired, if it was one.
    pub(super) condition: Option<usize>,
    /// Where that may be either timer, `ticks` are those of `DONE`. The timeout began this much earlier,
    /// as it does before the last action of a sequence.
    head_start: f64,
}

/// A move of a file, or the next action of its sequence.
#[derive(Clone, Copy)]
struct Arrival {
    action: Option<Action>,
    lead: f64,
    time: Option<RowTime>,
    /// The wait that it ends, whose `ticks` are known once a row notes its action.
    ends: Option<MeasuredWait>,
}

/// The arrivals, by their places, from which one file's waits count.
#[derive(Clone, Copy, Default)]
struct Latest {
    done: Option<usize>,
    timeout: Option<usize>,
    /// The latest that played an action, whose note may be yet to come.
    played: Option<usize>,
    /// The action after which its sequence goes on.
    sequence: Option<usize>,
}

#[derive(Default)]
struct Arrivals {
    all: Vec<Arrival>,
    files: BTreeMap<FileId, Latest>,
}

/// When something was, by a row, on the clock of the notes. That of a stimulus lacks the lag.
#[derive(Clone, Copy)]
struct RowTime {
    tick: f64,
    is_of_stimulus: bool,
}

impl Measurements {
    pub(super) fn of(way: &[&Link], study: &Study) -> Self {
        let (mut found, mut arrivals, mut stimulus) = (Self::default(), Arrivals::default(), None);
        let longest_lag = 2.0 * study.options.tolerance.0 as f64;
        for link in way {
            match link.fact {
                Fact::Start(_) | Fact::Jumped { .. } => arrivals.files.clear(),
                Fact::Stimulus { row, .. } => {
                    stimulus = Some(study.sheet.stimuli[row as usize].tick)
                }
                Fact::Unnoted { .. } => stimulus = None,
                Fact::Moved { ref moved, .. } if moved.has_evolved => arrivals.files.clear(),
                Fact::Moved { ref moved, .. } => {
                    moved.later.iter().for_each(|&played| arrivals.add_later(played));
                    if let Some(made) = &moved.transition {
                        arrivals.add_move(moved, made, stimulus, study);
                    }
                }
                Fact::Noted { file, action, row, .. } => {
                    let played = arrivals.files.get(&file).and_then(|latest| latest.played);
                    let arrival = played.map(|at| &mut arrivals.all[at]);
                    let arrival = arrival.filter(|arrival| arrival.action == Some(action));
                    let Some(arrival) = arrival else { continue };
                    let tick = study.sheet.notes[row as usize].tick.0 as f64 - arrival.lead;
                    let earlier = arrival.time.replace(RowTime { tick, is_of_stimulus: false });
                    let lag =
                        earlier.filter(|time| time.is_of_stimulus).map(|time| tick - time.tick);
                    // By order, an answer may be any time later, and then says nothing of the lag.
                    found.lags.extend(lag.filter(|&lag| lag <= longest_lag));
                    if let Some(wait) = arrival.ends.take() {
                        found.waits.push(MeasuredWait { ticks: tick - wait.since.tick, ..wait });
                    }
                }
                _ => {}
            }
        }
        let lag = found.lag().mean;
        for wait in found.waits.iter_mut().filter(|wait| wait.since.is_of_stimulus) {
            wait.ticks -= lag;
        }
        found
    }

    /// The waits that can tell `DONE` from `TIMEOVER`: those in which both count from the same row.
    /// In any other, the observer's noise would speak for one of them.
    pub(super) fn comparable(&self) -> Self {
        let waits = self.waits.iter().filter(|wait| wait.head_start == 0.0).copied().collect();
        Self { waits, lags: self.lags.clone() }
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
    pub(super) fn length_fit<'a>(
        &self,
        premises: &'a Premises,
        timers: &[Option<Timer>],
    ) -> LengthFit<'a> {
        let waits = self.waits.iter().filter_map(|&wait| {
            let timer = wait.condition.map_or(Some(wait.timer), |condition| timers[condition])?;
            let head_start = if timer == Timer::Timeover { wait.head_start } else { 0.0 };
            Some(MeasuredWait { timer, ticks: wait.ticks + head_start, ..wait })
        });
        // A wait has the errors of two notes, and a lag those of a note and of a stimulus.
        LengthFit::of(premises, &Vec::from_iter(waits), 1.2 * self.lag().deviation)
    }
}

impl Arrivals {
    fn add_later(&mut self, Played { file, action, lead }: Played) {
        let (latest, at) = (self.files.entry(file).or_default(), Some(self.all.len()));
        let before = latest.sequence.map(|before| self.all[before]);
        let ends = before.and_then(|before| before.wait(Timer::Done, Timeout::Default, None));
        self.all.push(Arrival { action: Some(action), lead: lead.0 as f64, time: None, ends });
        let done = if latest.done == latest.sequence { at } else { latest.done };
        *latest = Latest { done, played: at, sequence: at, ..*latest };
    }

    fn add_move(
        &mut self,
        moved: &EngineMove,
        made: &Transition,
        stimulus: Option<Tick>,
        study: &Study,
    ) {
        let (dog, played) = (study.dog(), Played::by(made));
        let (latest, at) = (self.files.entry(made.file).or_default(), Some(self.all.len()));
        let ended = |timer| {
            let [done, entered] = [latest.done, latest.timeout].map(|at| Some(self.all[at?]));
            let before = if timer == Timer::Timeover { entered? } else { done? };
            let timeout = timeout_of(dog, made.file, made.from);
            // A silent move whose timer is known only puts off the end of the wait before it.
            let known = match (timer, timeout) {
                (Timer::Timeover, Timeout::Own(least, most)) if least == most => Some(least),
                (Timer::Done, _) if before.action.is_none() => Some(length_of(dog, None).0),
                _ => None,
            };
            if let Some((mut wait, known)) = before.ends.zip(known) {
                wait.since.tick += known.0 as f64;
                return Some(wait);
            }
            let fired = moved.offers.last().filter(|offer| offer.has_fired);
            let Some(fired) = fired else { return before.wait(timer, timeout, None) };
            // The two meanings can be compared only on waits that are measured for both.
            let wait = done?.wait(timer, timeout, Some(fired.condition))?;
            let entered =
                entered?.time.filter(|it| it.is_of_stimulus == wait.since.is_of_stimulus)?;
            Some(MeasuredWait { head_start: wait.since.tick - entered.tick, ..wait })
        };
        let asked = stimulus.filter(|_| made.origin == Origin::Log);
        let arrival = Arrival {
            action: made.action,
            lead: played.map_or(0.0, |played| played.lead.0 as f64),
            time: asked.map(|tick| RowTime { tick: tick.0 as f64, is_of_stimulus: true }),
            ends: moved.timer.and_then(ended),
        };
        self.all.push(arrival);

        let arc = dog.tables().arc(made.arc);
        let set_if = |is_set: bool, place: Option<usize>| if is_set { at } else { place };
        *latest = Latest {
            done: set_if(!arc.continues, latest.done),
            timeout: set_if(!arc.continues || moved.timer == Some(Timer::Timeover), latest.timeout),
            played: set_if(played.is_some(), latest.played),
            sequence: set_if(played.is_some() && !arc.later_actions().is_empty(), latest.sequence),
        };
    }
}

impl Arrival {
    /// The wait that began with it, which has yet to be measured.
    fn wait(
        self,
        timer: Timer,
        timeout: Timeout,
        condition: Option<usize>,
    ) -> Option<MeasuredWait> {
        let (Self { action, lead, .. }, since) = (self, self.time?);
        let (ticks, head_start) = (0.0, 0.0);
        Some(MeasuredWait { ticks, since, action, lead, timeout, timer, condition, head_start })
    }
}
