//! Which timers a move has started, and which of their lengths are open.

use kennel_dog::Dog;
use kennel_ir::{Action, ActionSpec, FileId, Outcome, StepKind, Tick};
use kennel_runtime::Wait;

use super::timers::{Countdown, OpenTimer, Timeout, is_parked, length_of, next_action, timeout_of};
use super::{DogCopy, Premises};
use crate::length::OpenLength;

/// A length that the engine drew.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawnRange {
    pub(crate) file: FileId,
    pub(crate) ends: EndedTimer,
    pub(crate) least: Tick,
    pub(crate) most: Tick,
    /// How long the body changes posture before it begins.
    pub(crate) lead: Tick,
}

/// Which of its file's timers a drawn length ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EndedTimer {
    Timeout,
    /// `next` is the action that waits for it, unless that waits for the body.
    Action {
        done: bool,
        body: bool,
        next: Option<Action>,
    },
}

impl EndedTimer {
    pub(crate) fn includes(self, timer: &OpenTimer) -> bool {
        match (self, timer.wait) {
            (Self::Timeout, Wait::Timeover(_)) => true,
            (Self::Timeout, _) | (_, Wait::Timeover(_)) => false,
            (Self::Action { done, .. }, Wait::Done(_)) => done,
            (Self::Action { body, .. }, Wait::Body) => body,
            (Self::Action { next, .. }, Wait::NextAction(_)) => next == timer.next,
        }
    }
}

/// Timers that have started together.
struct Start {
    waits: Vec<Wait>,
    length: Option<OpenLength>,
    lead: Tick,
}

/// Reads the steps of one move.
struct Opener<'a> {
    dog: &'a Dog,
    premises: &'a Premises<'a>,
    /// The timers that were due as the move began.
    due: Vec<Wait>,
    /// Those that have started since, as far as their times show it, and that no step accounts for.
    fresh: Vec<Countdown>,
    starts: Vec<Start>,
    ranges: Vec<DrawnRange>,
    done_after_posture: Option<Wait>,
}

impl Premises<'_> {
    fn length_of_action(&self, dog: &Dog, action: Option<Action>) -> Option<OpenLength> {
        match (action, length_of(dog, action)) {
            _ if self.study.options.is_by_order() => Some(OpenLength::Free),
            (_, (least, most)) if least < most => Some(OpenLength::Between(least, most)),
            (Some(action), _) if self.unknown_lengths.as_ref()?.contains(&action) => {
                Some(OpenLength::OfAction(action))
            }
            _ => None,
        }
    }

    fn length_of_timeout(&self, timeout: Timeout) -> Option<OpenLength> {
        match timeout {
            _ if self.study.options.is_by_order() => Some(OpenLength::Free),
            Timeout::Own(least, most) => (least < most).then_some(OpenLength::Between(least, most)),
            Timeout::Default => self.unknown_lengths.as_ref().map(|_| OpenLength::Timeout),
        }
    }
}

impl DogCopy {
    /// Opens the timers of a dog before its tick 0, and returns the ranges among them.
    pub(super) fn open_first_timers(&mut self, premises: &Premises) -> Vec<DrawnRange> {
        match self.dog.clock() {
            _ if premises.study.options.is_by_order() => {
                self.open_running(|_, _| Some(OpenLength::Free))
            }
            Tick::ZERO => return self.open_new_timers(&[], &[], premises),
            // A saved dog knows how long its timers have left.
            _ => {}
        }
        Vec::new()
    }

    /// Opens the timers that a move started, and returns the ranges that it drew from, in the engine's
    /// order. `before` are the timers as it began.
    pub(super) fn open_new_timers(
        &mut self,
        steps: &[StepKind],
        before: &[Countdown],
        premises: &Premises,
    ) -> Vec<DrawnRange> {
        let is_fresh = |running: &Countdown| running.left > Tick::ZERO && !is_parked(running.left);
        let mut fresh = Vec::from_iter(self.countdowns().filter(is_fresh));
        for old in before {
            let is_same = |new: &Countdown| match (old.wait, new.wait) {
                // A sequence's number changes as others end.
                (Wait::NextAction(_), Wait::NextAction(_)) => {
                    (old.file, old.left) == (new.file, new.left)
                }
                _ => old == new,
            };
            fresh.iter().position(is_same).map(|at| fresh.remove(at));
        }
        let due = before.iter().filter(|old| old.left == Tick::ZERO).map(|old| old.wait).collect();
        let (dog, done_after_posture) = (&self.dog, self.done_after_posture());
        let (starts, ranges) = Default::default();
        let mut opener = Opener { dog, premises, due, fresh, starts, ranges, done_after_posture };
        opener.read(steps);

        let Opener { starts, ranges, done_after_posture, .. } = opener;
        let owner = self.dog.engine().playing().map(|playing| Wait::Done(playing.file));
        self.is_done_after_posture = owner.is_some() && owner == done_after_posture;
        for Start { mut waits, length, lead } in starts {
            waits.retain(|&wait| {
                self.countdowns().any(|running| running.wait == wait && running.left > Tick::ZERO)
            });
            if let Some(length) = length.filter(|_| !waits.is_empty()) {
                self.open(&waits, length, lead);
            }
        }
        ranges
    }
}

impl Opener<'_> {
    fn read(&mut self, steps: &[StepKind]) {
        let dog = self.dog;
        let entered = |step: &StepKind| match step {
            StepKind::Transition(made) => Some(made.file),
            &StepKind::Restarted { file, .. } => Some(file),
            _ => None,
        };
        for step in steps {
            match *step {
                StepKind::Transition(ref made) => {
                    self.start_fresh_timeouts(|file| {
                        steps.iter().all(|step| entered(step) != Some(file))
                    });
                    let enters = !dog.tables().arc(made.arc).continues;
                    self.play(made.file, made.action, made.outcome, enters);
                    if enters {
                        self.start_timeout(made.file);
                    }
                }
                StepKind::NextAction { file, action, outcome } => {
                    // It puts off only a `DONE` that has come.
                    let done = self.due.iter().position(|&wait| wait == Wait::Done(file));
                    let puts_off = done.map(|at| self.due.remove(at)).is_some();
                    self.play(file, Some(action), outcome, puts_off);
                }
                StepKind::Restarted { file, .. } => {
                    self.play(file, None, Outcome::NoAction, true);
                    self.start_timeout(file);
                }
                StepKind::PostureBegan { .. } => self.start(vec![Wait::Body], None, Tick::ZERO),
                StepKind::ActionBegan { action, .. } if self.body_spec(Some(action)).is_some() => {
                    let done = self.done_after_posture.take();
                    let action = Some(action).filter(|&action| !self.waits_for_host(action));
                    self.start([Wait::Body].into_iter().chain(done).collect(), action, Tick::ZERO);
                }
                _ => {}
            }
        }
        // No step shows a timeout that starts again, a host's `set state`, or a file that is new.
        self.start_fresh_timeouts(|_| true);
        while let Some(running) = self.fresh.pop() {
            self.start(vec![running.wait], None, Tick::ZERO);
        }
    }

    /// What an action is like, if it takes the body.
    fn body_spec(&self, action: Option<Action>) -> Option<&ActionSpec> {
        Some(self.dog.repertoire().catalog()?.get(action?)).filter(|spec| spec.body)
    }

    fn waits_for_host(&self, action: Action) -> bool {
        let spec = self.body_spec(Some(action));
        spec.is_some_and(|spec| spec.host_timeout.is_some()) && self.dog.engine().has_host()
    }

    /// `sets_done` says whether its file's `DONE` is to come as the action ends.
    fn play(&mut self, file: FileId, action: Option<Action>, outcome: Outcome, sets_done: bool) {
        let played = match outcome {
            Outcome::Played { lead_ticks, ticks } => {
                Some([lead_ticks, ticks].map(|ticks| Tick(ticks.into())))
            }
            _ => None,
        };
        let ([lead, ticks], (least, most)) =
            (played.unwrap_or_default(), length_of(self.dog, action));
        let body = played.is_some() && self.body_spec(action).is_some();
        let is_its_sequence = |running: &&Countdown| {
            matches!(running.wait, Wait::NextAction(_))
                && (running.file, running.left) == (file, ticks)
        };
        let sequence = self.fresh.iter().find(is_its_sequence).map(|running| running.wait);
        let sequence = sequence.filter(|_| !body);
        let next = sequence.and_then(|wait| next_action(self.dog, wait));
        let ends = EndedTimer::Action { done: sets_done, body, next };
        self.ranges.extend((least < most).then_some(DrawnRange { file, ends, least, most, lead }));

        let done = sets_done.then_some(Wait::Done(file));
        self.done_after_posture.take_if(|&mut waiting| Some(waiting) == done);
        if body {
            self.done_after_posture = done;
            let action = action.filter(|&action| !self.waits_for_host(action));
            return self.start(Vec::from_iter(done), action, lead);
        }
        self.start(done.into_iter().chain(sequence).collect(), action, lead);
    }

    fn start_fresh_timeouts(&mut self, is_wanted: impl Fn(FileId) -> bool) {
        let is_next = |running: &&Countdown| {
            running.wait == Wait::Timeover(running.file) && is_wanted(running.file)
        };
        while let Some(&Countdown { file, .. }) = self.fresh.iter().find(is_next) {
            self.start_timeout(file);
        }
    }

    fn start_timeout(&mut self, file: FileId) {
        let (engine, wait) = (self.dog.engine(), Wait::Timeover(file));
        if engine.waits().all(|(running, ..)| running != wait) {
            return;
        }
        let (timeout, lead) = (timeout_of(self.dog, file, engine.state(file)), Tick::ZERO);
        if let Timeout::Own(least, most) = timeout
            && least < most
        {
            self.ranges.push(DrawnRange { file, ends: EndedTimer::Timeout, least, most, lead });
        }
        let length = self.premises.length_of_timeout(timeout);
        self.add(Start { waits: vec![wait], length, lead });
    }

    /// Timers that last as long as an action does, or without one as long as the engine says.
    fn start(&mut self, waits: Vec<Wait>, action: Option<Action>, lead: Tick) {
        self.add(Start { waits, length: self.premises.length_of_action(self.dog, action), lead });
    }

    /// Of two starts of one timer, the later counts.
    fn add(&mut self, start: Start) {
        self.fresh.retain(|running| !start.waits.contains(&running.wait));
        for earlier in &mut self.starts {
            earlier.waits.retain(|wait| !start.waits.contains(wait));
        }
        self.starts.push(start);
    }
}
