//! What a robot or a game tells the engine about the body that it drives.

use std::{fmt, str};

use kennel_ir::{Ending, EventName, StepKind, Tick};

use super::{Context, Engine, Playing, Raised};
use crate::Timer;

/// A host's word that an action is over: `finish`, `finish 7` or `finish 7 failed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Finish {
    /// The action, by the id with which it began. Without one it is the present action, whichever that is.
    pub id: Option<u64>,
    /// Whether the host could not play it, so that it has no effects.
    pub failed: bool,
}

impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("finish")?;
        self.id.iter().try_for_each(|id| write!(f, " {id}"))?;
        f.write_str(if self.failed { " failed" } else { "" })
    }
}

/// Reads what follows the word `finish`.
impl str::FromStr for Finish {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = Vec::from_iter(text.split_whitespace());
        let failed = words.pop_if(|word| word.eq_ignore_ascii_case("failed")).is_some();
        Ok(Self { id: (!words.is_empty()).then(|| words.join(" ").parse()).transpose()?, failed })
    }
}

impl Engine {
    /// The id of the action that has a whole dog's body, once it has begun.
    pub fn action_id(&self) -> Option<u64> {
        self.state.playing.filter(|playing| playing.has_begun).map(|_| self.state.body_action_id)
    }

    /// The id of the last action that began, or 0.
    pub fn last_action_id(&self) -> u64 {
        self.state.last_action_id
    }

    /// The action that `finish` speaks of, unless that is over.
    pub fn finished_by(&self, finish: Finish) -> Option<Playing> {
        self.present_action().filter(|_| finish.id.is_none() || finish.id == self.action_id())
    }

    /// Ends an action as if its time had run out, leaving it to [`step`](Self::step) to
    /// play what follows. The present tick must be finished.
    ///
    /// A body that is still changing posture arrives at once. A dog that is paused ends the action
    /// as it resumes. If the action is over, nothing happens.
    pub fn finish(&mut self, finish: Finish, context: &mut Context<'_>) {
        let Some(Playing { file, action, due: mut planned_end, .. }) = self.finished_by(finish)
        else {
            return;
        };
        let left = self.state.action_left(&self.setup, file);
        let (now, mut turn) = (self.state.timer_clock(), self.turn(context));
        if finish.failed {
            (turn.state.playing, turn.state.bare_action) = (None, None);
            turn.record(|| StepKind::ActionEnded { file, action, ending: Ending::Failed });
            turn.release_sequence(false);
            turn.state
                .sequences
                .retain(|sequence| (sequence.file, sequence.due) != (file, planned_end));
            // It comes before the timers, so `DONE` follows only if the file enters no state.
            let failure = Raised { due: now, event: EventName::FAILED, only: Some(file) };
            turn.state.raised.extend(turn.setup.parts.tells_failures.then_some(failure));
            if let Some(left) = left {
                planned_end = now + left;
            }
        } else if let Some(anatomy) = turn.setup.anatomy() {
            while turn.state.playing.is_some_and(|playing| !playing.has_begun) {
                turn.advance_action(anatomy);
                planned_end +=
                    turn.state.playing.map_or(Tick::ZERO, |next| next.due - turn.state.now);
            }
            turn.state.playing.iter_mut().for_each(|playing| playing.due = now);
        } else {
            turn.state.bare_action = None;
            turn.state.sequences.iter_mut().for_each(|sequence| sequence.due = now);
            turn.record(|| StepKind::ActionEnded { file, action, ending: Ending::Finished });
        }
        // A file that has moved on since then waits for something else.
        for timer in [Timer::Held, Timer::Done] {
            if self.state.machines[file.index()].due[timer as usize] == planned_end {
                self.state.machines.set_due(file, timer, now);
            }
        }
        self.state.reschedule();
    }

    /// The action that has the body, or that a bare file is playing.
    pub fn present_action(&self) -> Option<Playing> {
        self.state.playing.or(self.state.bare_action.filter(|action| action.due > self.state.now))
    }

    /// The time until the present action ends by itself or, before it has begun, until the body
    /// reaches its next posture.
    pub fn action_ticks_left(&self) -> Option<Tick> {
        Some(self.present_action()?.due - self.state.timer_clock())
    }

    /// Whether actions with a `host_timeout` wait.
    pub fn has_host(&self) -> bool {
        self.state.has_host
    }

    /// Says whether there is a host to wait for. Without one, an action that has a `host_timeout`
    /// lasts its `ticks`. An engine starts with one.
    pub fn set_has_host(&mut self, has_host: bool) {
        self.state.has_host = has_host;
    }
}
