//! Making timers late or early, to follow a dog whose actions are not as long as we guess.

use kennel_ir::{FileId, Tick};

use super::{Engine, State};
use crate::Timer;

/// Something that the engine is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A file's `DONE`, and the held level that is offered with it.
    Done(FileId),
    /// A file's `TIMEOVER`.
    Timeover(FileId),
    /// The events that the body has raised, or else its next posture or the end of its action.
    Body,
}

/// The timers that run until a file's action is over.
const BUSY: [Timer; 2] = [Timer::Held, Timer::Done];

impl Engine {
    /// Makes it due in the present tick, if it is running.
    pub fn hasten(&mut self, wait: Wait) {
        let now = self.state.timer_clock();
        let State { machines, playing, raised, .. } = &mut self.state;
        let mut shorten = |file: FileId, timers: &[Timer], least: Tick, by: Tick| {
            for &timer in timers {
                let due = machines[file.index()].due[timer as usize];
                if (least..Tick::NEVER).contains(&due) {
                    machines.set_due(file, timer, (due - by).max(now));
                }
            }
        };
        match (wait, playing) {
            (Wait::Done(file), _) => shorten(file, &BUSY, now, Tick::MAX),
            (Wait::Timeover(file), _) => shorten(file, &[Timer::Timeover], now, Tick::MAX),
            (Wait::Body, Some(playing)) if raised.is_empty() => {
                shorten(playing.file, &BUSY, playing.due, playing.due - now);
                playing.due = now;
            }
            (Wait::Body, _) => raised.iter_mut().for_each(|raised| raised.due = now),
        }
        self.state.reschedule();
    }

    /// Makes it due in `left` ticks, if it is running, and moves nothing else.
    pub fn retime(&mut self, wait: Wait, left: Tick) {
        let due = self.state.timer_clock() + left;
        let State { machines, playing, .. } = &mut self.state;
        let mut set = |file: FileId, timer: Timer| {
            if machines[file.index()].due[timer as usize] != Tick::NEVER {
                machines.set_due(file, timer, due);
            }
        };
        match wait {
            Wait::Done(file) => BUSY.into_iter().for_each(|timer| set(file, timer)),
            Wait::Timeover(file) => set(file, Timer::Timeover),
            Wait::Body => playing.iter_mut().for_each(|playing| playing.due = due),
        }
        self.state.reschedule();
    }

    /// Makes every running timer, and the action that has the body, last longer.
    pub fn postpone(&mut self, by: Tick) {
        self.state.machines.change_all(|due| *due += by);
        self.state.playing.iter_mut().for_each(|playing| playing.due += by);
        self.state.sequences.iter_mut().for_each(|sequence| sequence.due += by);
        self.state.reschedule();
    }
}
