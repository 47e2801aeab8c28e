//! What a robot or a game tells the engine about the body that it drives.

use kennel_ir::{Ending, StepKind, Tick};

use super::{Context, Engine, Playing};
use crate::Timer;

impl Engine {
    /// Ends the present action as if its time had run out, leaving it to [`step`](Self::step) to
    /// play what follows. The present tick must be finished.
    ///
    /// A body that is still changing posture arrives at once. A dog that is paused ends the action
    /// as it resumes. With no action, nothing happens.
    pub fn finish(&mut self, context: &mut Context<'_>) {
        let Some(Playing { file, action, due: mut planned_end, .. }) = self.present_action() else {
            return;
        };
        let (now, mut turn) = (self.state.timer_clock(), self.turn(context));
        if let Some(anatomy) = turn.setup.anatomy() {
            while let Some(playing) = turn.state.playing.filter(|playing| !playing.has_begun) {
                turn.advance_action(anatomy, playing);
                planned_end +=
                    turn.state.playing.map_or(Tick::ZERO, |next| next.due - turn.state.now);
            }
            turn.state.playing.iter_mut().for_each(|playing| playing.due = now);
        } else {
            turn.state.bare_action = None;
            turn.record(StepKind::ActionEnded { file, action, ending: Ending::Finished });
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
