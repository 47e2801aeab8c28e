//! Timers whose lengths are open. Each is put off for ages, so that the engine never ends it by
//! itself, but still stops it in a pause and drops it when its file moves on.
//!
//! One length can end several timers: an action's end frees the body, lets its sequence go on and
//! brings its file's `DONE`. So each open length has a slot, and all its timers are put off by as
//! many ages as the slot's number says.

use kennel_dog::Dog;
use kennel_ir::{Action, FileId, Power, StateId, Tick};
use kennel_runtime::Wait;

use super::{DogCopy, Premises};
use crate::length::OpenLength;

/// Far longer than any time that a file can give.
const PARKED_TICKS: u64 = 4 * Tick::MAX.0;
/// After a gap, a length that is being fitted is taken to have at most this many times its assumed
/// figure left.
const UNKNOWN_LEFT: u64 = 4;

/// A timer that is running.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Countdown {
    pub(super) wait: Wait,
    pub(super) file: FileId,
    pub(super) left: Tick,
}

/// The first timer of an open length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OpenTimer {
    pub(crate) wait: Wait,
    pub(crate) file: FileId,
    pub(crate) length: OpenLength,
    /// For how many ticks it has run.
    pub(crate) age: i64,
    /// The action of a sequence that waits for it.
    pub(super) next: Option<Action>,
    slot: usize,
}

/// What a state says of its `TIMEOVER`.
#[derive(Clone, Copy)]
pub(crate) enum Timeout {
    Default,
    /// The shortest and the longest.
    Own(Tick, Tick),
}

pub(crate) fn timeout_of(dog: &Dog, file: FileId, state: StateId) -> Timeout {
    let program = dog.program();
    let own = program.node(file, state).and_then(|node| {
        let least = program.timeout(node)?;
        Some(Timeout::Own(least, program.timeout_range(node).map_or(least, |range| range.1)))
    });
    own.unwrap_or(Timeout::Default)
}

/// The shortest and the longest time from an arc's action, if it has one, to its file's `DONE`.
pub(crate) fn length_of(dog: &Dog, action: Option<Action>) -> (Tick, Tick) {
    let timers = dog.engine().setup().timers();
    let spec = action.zip(dog.repertoire().catalog()).map(|(action, catalog)| catalog.get(action));
    let usual = if action.is_some() { timers.action_ticks } else { timers.no_action_ticks };
    let least = spec.map_or(usual.ticks(), |spec| spec.ticks);
    (least, spec.and_then(|spec| spec.most_ticks).unwrap_or(least).max(least))
}

pub(crate) fn longest_action(dog: &Dog) -> Tick {
    let actions = dog.repertoire().actions().into_iter().map(Some).chain([None]);
    actions.map(|action| length_of(dog, action).1).max().unwrap_or_default()
}

pub(super) fn next_action(dog: &Dog, wait: Wait) -> Option<Action> {
    let Wait::NextAction(at) = wait else { return None };
    dog.engine().sequences().nth(at)?.1.first().copied()
}

pub(super) fn is_parked(left: Tick) -> bool {
    left.0 > PARKED_TICKS / 2
}

impl Countdown {
    pub(super) fn slot(self) -> Option<usize> {
        is_parked(self.left).then(|| ((self.left.0 - PARKED_TICKS / 2) / PARKED_TICKS) as usize)
    }

    /// What it would have left in the first slot.
    pub(super) fn left_in_first_slot(self) -> Tick {
        self.left - Tick(PARKED_TICKS * self.slot().unwrap_or(0) as u64)
    }
}

impl DogCopy {
    pub(super) fn countdowns(&self) -> impl Iterator<Item = Countdown> {
        self.dog.engine().waits().map(|(wait, file, left)| Countdown { wait, file, left })
    }

    /// The `DONE` that comes as the body ends an action which it has yet to begin.
    pub(super) fn done_after_posture(&self) -> Option<Wait> {
        let playing = self.dog.engine().playing().filter(|_| self.is_done_after_posture)?;
        Some(Wait::Done(playing.file))
    }

    /// The open lengths that can be made to end.
    pub(super) fn open_timers(&self) -> Vec<OpenTimer> {
        let is_running = self.dog.engine().power() == Power::Running;
        let (mut timers, too_early) = (Vec::<OpenTimer>::new(), self.done_after_posture());
        for countdown in self.countdowns().take_while(|_| is_running && !self.slots.is_empty()) {
            let Countdown { wait, file, .. } = countdown;
            if let Some(slot) = countdown.slot().filter(|_| Some(wait) != too_early)
                && let Some(&length) = self.slots.get(slot)
                && timers.len() < u64::BITS as usize
                && timers.iter().all(|known| known.slot != slot)
            {
                let age = PARKED_TICKS as i64 - countdown.left_in_first_slot().0 as i64;
                let next = next_action(&self.dog, wait);
                timers.push(OpenTimer { wait, file, length, age, next, slot });
            }
        }
        timers
    }

    /// Makes some of the [`open_timers`](Self::open_timers) due at `now`, where they come in the engine's
    /// order. Returns those, as old as they are then.
    pub(super) fn end_timers(&mut self, ending: u64, now: Tick) -> Vec<OpenTimer> {
        if ending == 0 {
            return Vec::new();
        }
        let waited = (now - self.dog.now()).0 as i64;
        let chosen =
            self.open_timers().into_iter().enumerate().filter(|(at, _)| ending >> at & 1 == 1);
        let ended =
            Vec::from_iter(chosen.map(|(_, timer)| OpenTimer { age: timer.age + waited, ..timer }));
        if waited > 0 {
            self.dog.advance(now - Tick(1), &mut |_, _| {});
        }
        let is_ended =
            |running: &Countdown| ended.iter().any(|end| running.slot() == Some(end.slot));
        for Countdown { wait, .. } in Vec::from_iter(self.countdowns().filter(is_ended)) {
            self.dog.retime(wait, now - self.dog.now());
        }
        ended
    }

    /// Has these timers end together, after an open length that begins in `lead` ticks.
    pub(super) fn open(&mut self, waits: &[Wait], length: OpenLength, lead: Tick) {
        let others = self.countdowns().filter(|running| !waits.contains(&running.wait));
        let taken = Vec::from_iter(others.filter_map(Countdown::slot));
        let slot = (0..taken.len()).find(|slot| !taken.contains(slot)).unwrap_or(taken.len());
        self.slots.resize(self.slots.len().max(slot + 1), length);
        self.slots[slot] = length;
        for &wait in waits {
            self.dog.retime(wait, Tick(PARKED_TICKS * (slot as u64 + 1)) + lead);
        }
    }

    /// Opens timers that are running already. Those that end together by the engine's figures still do.
    pub(super) fn open_running(
        &mut self,
        mut length_of: impl FnMut(&Dog, Countdown) -> Option<OpenLength>,
    ) {
        let (all, mut joined) = (Vec::from_iter(self.countdowns()), Vec::new());
        let posture = self.dog.engine().playing().filter(|playing| !playing.has_begun);
        for &running in &all {
            let Some(length) = length_of(&self.dog, running) else { continue };
            let done = all.iter().find(|other| other.wait == Wait::Done(running.file));
            let mut waits = vec![running.wait];
            match running.wait {
                wait if joined.contains(&wait) => continue,
                Wait::Body if posture.is_some() => {
                    self.is_done_after_posture = done.is_some_and(|done| done.left > running.left);
                }
                Wait::Body | Wait::NextAction(_) => {
                    waits.extend(
                        done.filter(|done| done.left == running.left).map(|done| done.wait),
                    );
                    joined.extend_from_slice(&waits);
                }
                Wait::Done(_) | Wait::Timeover(_) => {}
            }
            self.open(&waits, length, Tick::ZERO);
        }
    }

    /// Hands every open timer back to the engine, to end at once.
    pub(crate) fn close_timers(&mut self) {
        for running in Vec::from_iter(self.countdowns().filter(|running| is_parked(running.left))) {
            self.dog.retime(running.wait, Tick(1));
        }
        self.is_done_after_posture = false;
    }

    /// Makes the timers of one file, or else all, free to end at any time within their lengths.
    pub(crate) fn forget_ages(&mut self, only: Option<FileId>, premises: &Premises) {
        let up_to = |most: Tick, is_assumed: bool| match premises.unknown_lengths {
            _ if premises.study.options.is_by_order() => OpenLength::Free,
            Some(_) if is_assumed => OpenLength::Between(Tick::ZERO, Tick(most.0 * UNKNOWN_LEFT)),
            _ => OpenLength::Between(Tick::ZERO, most),
        };
        self.is_done_after_posture &= self.done_after_posture() != only.map(Wait::Done);
        let is_of = |wait, file| [Wait::Done(file), Wait::Timeover(file)].contains(&wait);
        let usual_timeout = self.dog.engine().setup().timers().timeout_ticks.ticks();
        self.open_running(|dog, Countdown { wait, file, .. }| match wait {
            _ if only.is_some_and(|only| !is_of(wait, only)) => None,
            Wait::Timeover(_) => Some(match timeout_of(dog, file, dog.engine().state(file)) {
                Timeout::Own(_, most) => up_to(most, false),
                Timeout::Default => up_to(usual_timeout, true),
            }),
            _ => Some(up_to(premises.study.longest_action, true)),
        });
    }
}
