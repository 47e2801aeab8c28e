//! Making timers late or early, to follow a dog whose actions are not as long as we guess.

use kennel_ir::{Action, FileId, Tick};

use super::{Engine, State};
use crate::Timer;

/// Something that the engine is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// A file's `DONE`, and the held level that is offered with it.
    Done(FileId),
    /// A file's `TIMEOVER`.
    Timeover(FileId),
    /// The events that the body has raised, or else its next posture or the end of its action.
    Body,
    /// The next action of a sequence that does not wait for the body, by its place among all sequences.
    NextAction(usize),
}

/// The timers that run until a file's action is over.
const BUSY: [Timer; 2] = [Timer::Held, Timer::Done];

impl Engine {
    /// All that it is waiting for, each with its file and the time that it has left. A file's `DONE`
    /// comes after the body and the sequences, whose ends it may share.
    pub fn waits(&self) -> impl Iterator<Item = (Wait, FileId, Tick)> {
        let (state, now) = (&self.state, self.state.timer_clock());
        let body = state.playing.map(|playing| (Wait::Body, playing.file, playing.due));
        let sequences = state.sequences.iter().enumerate();
        let sequences = sequences.map(|(at, rest)| (Wait::NextAction(at), rest.file, rest.due));
        let timers = state.machines.iter().zip((0..).map(FileId)).flat_map(|(machine, file)| {
            let [held, done, timeover] = machine.due;
            [(Wait::Done(file), file, held.min(done)), (Wait::Timeover(file), file, timeover)]
        });
        let running = body.into_iter().chain(sequences).chain(timers);
        running
            .filter(|&(.., due)| due != Tick::NEVER)
            .map(move |(wait, file, due)| (wait, file, due - now))
    }

    /// What each sequence has yet to play, and its file.
    pub fn sequences(&self) -> impl Iterator<Item = (FileId, &[Action])> {
        self.state.sequences.iter().map(|rest| (rest.file, &rest.actions[..]))
    }

    /// Makes it due in the present tick, if it is running. A body that has nothing to do stands for
    /// the first sequence, as in a bare file.
    pub fn hasten(&mut self, mut wait: Wait) {
        let now = self.state.timer_clock();
        let State { machines, playing, raised, sequences, .. } = &mut self.state;
        if wait == Wait::Body && playing.is_none() && raised.is_empty() {
            wait = Wait::NextAction(0);
        }
        let mut shorten = |file: FileId, timers: &[Timer], least: Tick, by: Tick| {
            for &timer in timers {
                let due = machines[file.index()].due[timer as usize];
                if (least..Tick::NEVER).contains(&due) {
                    machines.set_due(file, timer, (due - by).max(now));
                }
            }
        };
        match (wait, playing) {
            (Wait::Done(file), _) => shorten(file, &BUSY, now, Tick::NEVER),
            (Wait::Timeover(file), _) => shorten(file, &[Timer::Timeover], now, Tick::NEVER),
            (Wait::Body, Some(playing)) if raised.is_empty() => {
                shorten(playing.file, &BUSY, playing.due, playing.due - now);
                playing.due = now;
            }
            (Wait::Body, _) => raised.iter_mut().for_each(|raised| raised.due = now),
            (Wait::NextAction(at), _) => {
                if let Some(rest) = sequences.get_mut(at).filter(|rest| rest.due != Tick::NEVER) {
                    shorten(rest.file, &BUSY, rest.due, rest.due - now);
                    rest.due = now;
                }
            }
        }
        self.state.reschedule();
    }

    /// Makes it due in `left` ticks, if it is running, and moves nothing else.
    pub fn retime(&mut self, wait: Wait, left: Tick) {
        let due = self.state.timer_clock() + left;
        let State { machines, playing, sequences, .. } = &mut self.state;
        let mut set = |file: FileId, timer: Timer| {
            if machines[file.index()].due[timer as usize] != Tick::NEVER {
                machines.set_due(file, timer, due);
            }
        };
        match wait {
            Wait::Done(file) => BUSY.into_iter().for_each(|timer| set(file, timer)),
            Wait::Timeover(file) => set(file, Timer::Timeover),
            Wait::Body => playing.iter_mut().for_each(|playing| playing.due = due),
            Wait::NextAction(at) => {
                let rest = sequences.get_mut(at).filter(|rest| rest.due != Tick::NEVER);
                rest.into_iter().for_each(|rest| rest.due = due);
            }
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
