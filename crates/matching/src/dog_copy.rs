//! One copy of the dog, and every way in which the real engine can take it one move on.
//!
//! This module is all that following a sheet knows of the engine. It holds no rule of its own: it
//! forces each arc on a copy, and reads what the engine did.

mod identity;
mod lessons;
mod opening;
mod premises;
mod timers;

use std::borrow::Cow;
use std::sync::Arc;

use kennel_dog::Dog;
use kennel_ir::{
    Action, Ending, EventName, FileId, NumberId, Origin, Outcome, Power, StepKind, Tick, Transition,
};
use kennel_runtime::{Timer, Wait};

pub(crate) use self::identity::Identity;
use self::lessons::Lessons;
pub(crate) use self::lessons::{Draw, total_percent};
pub(crate) use self::opening::{DrawnRange, EndedTimer};
pub(crate) use self::premises::{Candidates, Offer, Premises, is_level, is_timer, reads_ticks};
use self::timers::Countdown;
pub(crate) use self::timers::{OpenTimer, Timeout, length_of, longest_action, timeout_of};
use crate::branch;
use crate::length::OpenLength;

/// A copy of the dog.
#[derive(Clone)]
pub(crate) struct DogCopy {
    pub(crate) dog: Dog,
    /// The latest open length of each slot.
    slots: Vec<OpenLength>,
    /// See [`done_after_posture`](Self::done_after_posture).
    is_done_after_posture: bool,
    /// The last file to move, and on what.
    last: Option<(FileId, EventName)>,
    lessons: Lessons,
}

/// What sets a move off.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    /// What is due, and these of [`Identity::open_timers`], a bit for each.
    Timers(u64),
    /// One of the sheet's events.
    Event(u32),
}

/// What the engine did, up to and including one transition.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineMove {
    /// The open timers that were made to end first.
    pub(crate) ended: Box<[OpenTimer]>,
    /// The actions that sequences went on to, before any transition.
    pub(crate) later: Box<[Played]>,
    /// Whether there was a transition or an evolution.
    pub(crate) has_moved: bool,
    pub(crate) transition: Option<Transition>,
    /// The timer that set the transition off. A held level counts as `DONE`, with which it comes.
    pub(crate) timer: Option<Timer>,
    /// Whether its numbers are those of a later personality's files.
    pub(crate) has_evolved: bool,
    /// The arc that a choice took, counted from 0.
    pub(crate) arc: Option<usize>,
    pub(crate) draw: Option<Draw>,
    pub(crate) offers: Box<[Offer]>,
    pub(crate) began: Box<[(FileId, Action)]>,
    /// In the engine's order.
    pub(crate) ranges: Box<[DrawnRange]>,
    /// If the mood is in doubt, the changes to it that would have turned a guard on the way.
    pub(crate) margins: Box<[(NumberId, i8)]>,
}

/// An action that was not suppressed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Played {
    pub(crate) file: FileId,
    pub(crate) action: Action,
    /// How long the body takes to begin it.
    pub(crate) lead: Tick,
}

impl Played {
    fn new(file: FileId, action: Action, outcome: Outcome) -> Option<Self> {
        let Outcome::Played { lead_ticks, .. } = outcome else { return None };
        Some(Self { file, action, lead: Tick(lead_ticks.into()) })
    }

    pub(crate) fn by(transition: &Transition) -> Option<Self> {
        Self::new(transition.file, transition.action?, transition.outcome)
    }
}

impl EngineMove {
    /// Whether an explanation has any use for it.
    pub(crate) fn is_worth_recording(&self) -> bool {
        self.has_moved
            || self.offers.len() + self.ended.len() + self.ranges.len() + self.later.len() > 0
    }
}

impl DogCopy {
    /// A dog before its tick 0, and the ranges that it has drawn from.
    pub(crate) fn new(dog: &Dog, premises: &Premises) -> (Self, EngineMove) {
        let (slots, is_done_after_posture, last, lessons) = Default::default();
        let mut copy = Self { dog: dog.clone(), slots, is_done_after_posture, last, lessons };
        // That draws its first timeouts again, so it must come before they are opened.
        copy.dog.steer();
        copy.hash_lessons(premises);
        let ranges = copy.open_first_timers(premises).into();
        (copy, EngineMove { ranges, ..EngineMove::default() })
    }

    /// About how many bytes it takes.
    pub(crate) fn footprint(&self) -> usize {
        size_of::<Self>() + self.dog.engine().footprint() + self.dog.trainer().footprint()
    }

    fn has_evolved(&self, premises: &Premises) -> bool {
        !Arc::ptr_eq(self.dog.repertoire(), premises.first)
    }

    /// A copy that has waited for a time in which nothing is due, and then has another mood.
    pub(crate) fn shifted(&self, waited: Tick, gauge: NumberId, points: i8) -> Self {
        let mut copy = self.clone();
        if waited > Tick::ZERO {
            copy.dog.advance(self.dog.now() + waited, &mut |_, _| {});
        }
        // One point more, since the gauge may drift before it is read.
        copy.dog.shift_gauge(gauge, points + points.signum());
        copy
    }

    /// Every way to wait for a time in which nothing is due, meet a cause, and make one move.
    pub(crate) fn moves(
        &self,
        waited: Tick,
        cause: Cause,
        premises: &Premises,
    ) -> Vec<(Self, EngineMove)> {
        let (mut start, now) = (self.clone(), self.dog.now() + waited);
        let (mut ended, mut offers, mut received) = (Box::<[_]>::default(), Vec::new(), Vec::new());
        match cause {
            Cause::Timers(ending) => ended = start.end_timers(ending, now).into(),
            Cause::Event(_) => start.dog.advance(now, &mut |_, _| {}),
        }
        let is_running = start.dog.engine().power() == Power::Running;
        let to_come = if is_running { now - start.dog.now() } else { Tick::ZERO };
        let timers =
            start.countdowns().map(|timer| Countdown { left: timer.left - to_come, ..timer });
        let mut timers = Vec::from_iter(timers);
        if let Cause::Event(event) = cause {
            let event = &premises.study.sheet.events[event as usize];
            start.dog.receive(event, &mut |step, _| received.push(step.kind.clone()));
            start.learn(&received, self, premises);
            // A host's `finish` ends some, also before the body is in its posture.
            let is_finish = |step: &StepKind| {
                matches!(
                    step,
                    StepKind::ActionBegan { .. }
                        | StepKind::ActionEnded { ending: Ending::Failed, .. }
                )
            };
            if let Some(done) = self.done_after_posture().filter(|_| received.iter().any(is_finish))
            {
                start.dog.retime(done, Tick::ZERO);
                start.is_done_after_posture = false;
            }
            for ended in start.countdowns().filter(|timer| timer.left == Tick::ZERO) {
                timers.retain(|timer| timer.wait != ended.wait);
                timers.push(ended);
            }
        }
        let mut moves = Vec::new();
        loop {
            if !premises.conditions.is_empty() {
                start.dog.steer().ruled_out = Some(premises.bindings_of(&offers));
            }
            let attempt = |arc: Option<usize>, offers: &[Offer]| {
                let (mut after, mut steps) = (start.clone(), received.clone());
                after.dog.force(arc);
                after.dog.steer().margins = (premises.doubts_mood && arc.is_none()).then(Vec::new);
                let has_moved = after.dog.step(now, &mut |step, _| steps.push(step.kind.clone()));
                after.learn(&steps[received.len()..], &start, premises);
                let timers = after.renumbered(&timers, self);
                let ranges = after.open_new_timers(&steps, &timers, premises).into();
                let read = after.read(&steps, premises);
                let taken =
                    read.transition.as_ref().and_then(|made| premises.offer(&after.dog, made));
                let offers = offers.iter().copied().chain(taken).collect();
                let margins = after.dog.steer().margins.take().unwrap_or_default().into();
                (
                    after,
                    EngineMove { ended: ended.clone(), has_moved, offers, ranges, margins, ..read },
                )
            };
            // What a move depends on is known only once it is made, so a scout goes first.
            let (scout, moved) = attempt(None, &offers);
            let taken = moved.offers.get(offers.len()).copied();
            match moved.transition.clone().filter(|made| made.draw.is_choice()) {
                None => moves.push((scout, moved)),
                Some(choice) => {
                    let (dog, first) = (&scout.dog, moves.len());
                    let shares = branch::shares(dog.steering(), &choice);
                    let (scouted, mut scout) = (moved.arc, Some((scout, moved)));
                    moves.extend(shares.iter().map(|&(arc, _)| {
                        let scout = scout.take_if(|_| scouted == Some(arc));
                        scout.unwrap_or_else(|| attempt(Some(arc), &offers))
                    }));
                    start.describe_draws(&choice, &mut moves[first..], premises);
                }
            }
            match taken {
                Some(offer) => offers.push(Offer { has_fired: false, ..offer }),
                None => return moves,
            }
        }
    }

    /// The timers of an `earlier` copy, by its own files' numbers, which an evolution changes.
    fn renumbered<'a>(&self, timers: &'a [Countdown], earlier: &Self) -> Cow<'a, [Countdown]> {
        if Arc::ptr_eq(self.dog.repertoire(), earlier.dog.repertoire()) {
            return timers.into();
        }
        let renumbered = |&Countdown { wait, file, left }: &Countdown| {
            let file = self.dog.tables().find(earlier.dog.tables().file(file).name.name())?;
            let wait = match wait {
                Wait::Done(_) => Wait::Done(file),
                Wait::Timeover(_) => Wait::Timeover(file),
                other => other,
            };
            Some(Countdown { wait, file, left })
        };
        timers.iter().filter_map(renumbered).collect()
    }

    /// What the steps of a move say of it.
    fn read(&mut self, steps: &[StepKind], premises: &Premises) -> EngineMove {
        let mut moved =
            EngineMove { has_evolved: self.has_evolved(premises), ..EngineMove::default() };
        let (mut began, mut later) = (Vec::new(), Vec::new());
        for step in steps {
            match *step {
                StepKind::Transition(ref transition) => {
                    let Transition { file, event, origin, .. } = *transition;
                    (moved.transition, self.last) = (Some(transition.clone()), Some((file, event)));
                    moved.arc = branch::chosen_arc(transition, self.dog.tables());
                    let is_its = |timer: &Timer| timer.event() == Some(event);
                    moved.timer = match origin {
                        Origin::Held => Some(Timer::Done),
                        Origin::Timer => [Timer::Done, Timer::Timeover].into_iter().find(is_its),
                        _ => None,
                    };
                }
                StepKind::NextAction { file, action, outcome } => {
                    later.extend(Played::new(file, action, outcome))
                }
                StepKind::ActionBegan { file, action, .. } => began.push((file, action)),
                _ => {}
            }
        }
        // A bare file has no body to say when an action begins.
        if self.dog.pack().is_none() {
            let played =
                later.iter().copied().chain(moved.transition.as_ref().and_then(Played::by));
            began.extend(played.map(|played| (played.file, played.action)));
        }
        EngineMove { began: began.into(), later: later.into(), ..moved }
    }
}
