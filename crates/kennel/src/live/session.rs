//! The loop that joins the clock, the input and the one dog.

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, never, select_biased};
use kennel_dog::{Dog, Repertoire};
use kennel_ir::{Event, Step, Tick};
use kennel_text::Diagnostic;

use super::clock::Clock;
use super::files::{SAVE_EVERY, SessionFiles};
use super::{Speed, Stop, TickClock};
use crate::failure::Result;
use crate::trace::Trace;

/// The longest that the loop waits for anything, even while the dog's time stands still.
pub(super) const HEARTBEAT: Duration = Duration::from_millis(100);

/// How many inputs may wait. Whoever has more to send is kept waiting too.
pub(super) const WAITING_INPUTS: usize = 1024;

/// The most that is played between two looks at the channels, whatever the speed.
const LONGEST_LEAP: Tick = Tick::HOUR;

/// The outside of a session: where its input comes from, and how the run is shown.
pub(crate) trait View {
    type Input;

    fn inputs(&self) -> Receiver<Self::Input>;

    fn interpret(&mut self, input: Self::Input, scene: &Scene) -> Option<Request>;

    fn observe(&mut self, step: &Step, repertoire: &Repertoire);

    /// Shows what it has observed, and says whether it has room for more. Until it does, the dog waits.
    fn show(&mut self, scene: &Scene) -> Result<bool>;

    fn warn(&mut self, warning: Diagnostic);

    /// Gives up the output, and returns the trace for its end to be written.
    fn close(self) -> Trace;
}

/// What an input means.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    Send(Event),
    TogglePause,
    SetSpeed(Speed),
    Quit,
}

/// The present, for a view to look at.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(super) dog: &'a Dog,
    pub(super) speed: Speed,
    pub(super) is_paused: bool,
    /// Real time since the start.
    pub(super) elapsed: Duration,
}

pub(crate) struct Session<'a> {
    dog: Dog,
    files: SessionFiles,
    clock: &'a dyn Clock,
    tick_clock: TickClock<'a>,
    until: Option<Tick>,
    started: Instant,
    next_save: Instant,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        dog: Dog,
        files: SessionFiles,
        clock: &'a dyn Clock,
        speed: Speed,
        until: Option<Tick>,
    ) -> Self {
        let (tick_clock, started) = (TickClock::start(clock, speed), clock.now());
        Self { dog, files, clock, tick_clock, until, started, next_save: started + SAVE_EVERY }
    }

    /// Runs to the end. The dog is saved and the log closed even after a failure, since time that was
    /// spent with a live dog cannot be played again.
    pub(crate) fn run(mut self, view: &mut impl View, stop: &Stop) -> (Dog, Result) {
        let played = self.play(view, stop);
        let closed = self.files.close(&self.dog);
        (self.dog, closed.and(played))
    }

    fn play<V: View>(&mut self, view: &mut V, stop: &Stop) -> Result {
        let mut inputs = view.inputs();
        self.advance(Tick::ZERO, view);
        loop {
            let warning = self.files.keep(&self.dog, self.clock.now(), &mut self.next_save)?;
            warning.into_iter().for_each(|warning| view.warn(warning));
            if !view.show(&self.scene())? && !stop.is_given() {
                continue;
            }
            let (mut first, mut is_last) = (None, false);
            select_biased! {
                recv(stop.heard) -> _ => is_last = true,
                recv(inputs) -> input => match input {
                    Ok(input) => first = Some(input),
                    Err(_) if self.until.is_some() => inputs = never(),
                    Err(_) => is_last = true,
                },
                recv(self.clock.alarm(self.next_turn())) -> _ => {}
            }
            // The clock is read on every turn, so input that never lets up cannot starve it.
            if self.catch_up(view).is_break() {
                return Ok(());
            }
            for input in first.into_iter().chain(inputs.try_iter().take(WAITING_INPUTS)) {
                if self.handle(input, view)?.is_break() {
                    return Ok(());
                }
            }
            if is_last {
                return Ok(());
            }
        }
    }

    fn next_turn(&self) -> Instant {
        let heartbeat = self.clock.now() + HEARTBEAT;
        self.tick_clock.due().map_or(heartbeat, |due| due.min(heartbeat))
    }

    /// Plays up to the present tick. Breaks once the last tick is over.
    fn catch_up(&mut self, view: &mut impl View) -> ControlFlow<()> {
        let present = self.tick_clock.read().min(self.dog.now() + LONGEST_LEAP);
        let last = self.until.unwrap_or(Tick::MAX);
        self.advance(present.min(last), view);
        if present > last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn advance(&mut self, until: Tick, view: &mut impl View) {
        self.dog.advance(until, &mut |step, repertoire| view.observe(step, repertoire));
    }

    fn handle<V: View>(&mut self, input: V::Input, view: &mut V) -> Result<ControlFlow<()>> {
        match view.interpret(input, &self.scene()) {
            Some(Request::Send(event)) => {
                self.dog.send(&event, &mut |step, repertoire| view.observe(step, repertoire));
                if let Some(recorder) = &mut self.files.recorder {
                    recorder.write(self.dog.now(), event)?;
                }
            }
            Some(Request::TogglePause) => self.tick_clock.toggle_pause(),
            Some(Request::SetSpeed(speed)) => self.tick_clock.set_speed(speed),
            Some(Request::Quit) => return Ok(ControlFlow::Break(())),
            None => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn scene(&self) -> Scene<'_> {
        Scene {
            dog: &self.dog,
            speed: self.tick_clock.speed(),
            is_paused: self.tick_clock.is_paused(),
            elapsed: self.clock.now() - self.started,
        }
    }
}
