//! The one loop of `live`, which joins the clock, the input and the dog.

#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, never, select_biased};
use kennel_dog::{Dog, Input, Repertoire};
use kennel_ir::{Event, Step, Tick, TimedEvent};
use kennel_session::Host;
use kennel_text::Diagnostic;

use super::clock::Clock;
use super::{Recorder, SessionFiles, Speed, Stop, TickClock};
use crate::failure::Result;
use crate::output;
use crate::trace::Trace;

/// The longest that the loop waits for anything, even while the dog's time stands still.
pub(super) const HEARTBEAT: Duration = Duration::from_millis(100);

/// How many inputs may wait. Whoever has more to send is kept waiting too.
pub(super) const WAITING_INPUTS: usize = 1024;

/// The most that is played between two looks at the channels, whatever the speed.
const LONGEST_LEAP: Tick = Tick::HOUR;

const SAVE_EVERY: Duration = Duration::from_secs(60);

/// The outside of a session: what its input means, and how the run is shown.
pub(crate) trait View {
    type Input;

    /// Whether time passes only when it asks to [wait](Request::Wait).
    const KEEPS_TIME: bool = false;

    fn interpret(&mut self, input: Self::Input, scene: &Scene) -> Option<Request>;

    /// Is told of each input that it is dealt with, and why if it was refused.
    fn answer(&mut self, _refusal: Option<Diagnostic>, _dog: &Dog) {}

    fn trace(&mut self) -> &mut Trace;

    fn observe(&mut self, step: &Step, repertoire: &Repertoire) {
        self.trace().observe(step, repertoire);
    }

    /// Shows what it has observed, and says whether it has room for more. Until it does, the dog waits.
    fn show(&mut self, scene: &Scene) -> Result<bool>;

    fn warn(&mut self, warning: Diagnostic) {
        output::report_one(warning);
    }
}

/// What an input means.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    Send(Event),
    Apply(Input),
    /// Until the end of this tick.
    Wait(Tick),
    Save,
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

pub(crate) struct Session<'a, V> {
    view: &'a mut V,
    stop: &'a Stop,
    files: SessionFiles,
    clock: &'a dyn Clock,
    tick_clock: TickClock<'a>,
    until: Option<Tick>,
    started: Instant,
    next_save: Instant,
    /// A failure to write, which ends the run.
    written: Result,
}

impl<V: View> Host for Session<'_, V> {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        self.view.observe(step, repertoire);
    }

    fn goes_on(&mut self, dog: &Dog) -> bool {
        if self.written.is_ok() {
            self.written = self.show(dog);
        }
        self.written.is_ok() && !self.stop.is_given()
    }

    fn record(&mut self, tick: Tick, event: &Event) {
        if let (Some(recorder), Ok(())) = (&mut self.files.recorder, &self.written) {
            self.written = recorder.line(TimedEvent { tick, event: event.clone() });
        }
    }
}

impl<'a, V: View> Session<'a, V> {
    pub(crate) fn new(
        view: &'a mut V,
        stop: &'a Stop,
        files: SessionFiles,
        clock: &'a dyn Clock,
        speed: Speed,
        until: Option<Tick>,
    ) -> Self {
        let (mut tick_clock, started) = (TickClock::start(clock, speed), clock.now());
        if V::KEEPS_TIME {
            tick_clock.toggle_pause();
        }
        let next_save = started + SAVE_EVERY;
        Self { view, stop, files, clock, tick_clock, until, started, next_save, written: Ok(()) }
    }

    /// Runs to the end. The dog is saved and the log closed even after a failure, since time that was
    /// spent with a live dog cannot be played again.
    pub(crate) fn run(mut self, dog: &mut Dog, inputs: Receiver<V::Input>) -> Result {
        let played = self.play(dog, inputs);
        self.files.close(dog).and(self.written).and(played)
    }

    fn play(&mut self, dog: &mut Dog, mut inputs: Receiver<V::Input>) -> Result {
        self.run_to(dog, Tick::ZERO);
        while self.written.is_ok() {
            self.show(dog)?;
            let (mut first, mut is_last) = (None, false);
            select_biased! {
                recv(self.stop.heard) -> _ => is_last = true,
                recv(inputs) -> input => match (input, self.until) {
                    (Ok(input), _) => first = Some(input),
                    (Err(_), None) => is_last = true,
                    (Err(_), Some(until)) if V::KEEPS_TIME => {
                        self.run_to(dog, until);
                        is_last = true;
                    }
                    (Err(_), Some(_)) => inputs = never(),
                },
                recv(self.clock.alarm(self.next_turn())) -> _ => {}
            }
            // The clock is read on every turn, so input that never lets up cannot starve it.
            let present = self.tick_clock.read().min(dog.now() + LONGEST_LEAP);
            if self.wait(dog, present).is_break() {
                break;
            }
            let mut waiting = first.into_iter().chain(inputs.try_iter().take(WAITING_INPUTS));
            if waiting.try_for_each(|input| self.handle(dog, input)).is_break() || is_last {
                break;
            }
        }
        Ok(())
    }

    fn next_turn(&self) -> Instant {
        let heartbeat = self.clock.now() + HEARTBEAT;
        self.tick_clock.due().map_or(heartbeat, |due| due.min(heartbeat))
    }

    /// Plays to the end of a tick. Breaks if the run ends before then.
    fn wait(&mut self, dog: &mut Dog, tick: Tick) -> ControlFlow<()> {
        self.run_to(dog, tick.min(self.until.unwrap_or(Tick::MAX)));
        if dog.now() < tick { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn handle(&mut self, dog: &mut Dog, input: V::Input) -> ControlFlow<()> {
        let (scene, mut flow, mut refusal) = (self.scene(dog), ControlFlow::Continue(()), None);
        match self.view.interpret(input, &scene) {
            Some(Request::Send(event)) => self.send(dog, &event),
            Some(Request::Apply(input)) => refusal = self.apply(dog, &input).err(),
            Some(Request::Wait(tick)) => flow = self.wait(dog, tick),
            Some(Request::Save) => refusal = self.save(dog).err(),
            Some(Request::TogglePause) => self.tick_clock.toggle_pause(),
            Some(Request::SetSpeed(speed)) => self.tick_clock.set_speed(speed),
            Some(Request::Quit) => flow = ControlFlow::Break(()),
            None => {}
        }
        if self.written.is_err() {
            return ControlFlow::Break(());
        }
        self.view.answer(refusal, dog);
        flow
    }

    fn save(&mut self, dog: &Dog) -> std::result::Result<(), Diagnostic> {
        if self.files.lock.is_none() {
            let error = Diagnostic::error("this run has no dog file to write");
            return Err(error.hint("start it with --dog FILE --save"));
        }
        self.files.save(dog).map_err(|error| Diagnostic::error(error.to_string()))
    }

    /// Keeps the files up to date, and waits until the view has room for more.
    fn show(&mut self, dog: &Dog) -> Result {
        loop {
            // First, so that whatever was seen is in the log even after a kill.
            self.files.recorder.as_mut().map_or(Ok(()), Recorder::flush)?;
            if self.clock.now() >= self.next_save {
                self.next_save = self.clock.now() + SAVE_EVERY;
                if let Err(error) = self.files.save(dog) {
                    let hint = "the dog runs on, and kennel tries again in a minute";
                    self.view.warn(Diagnostic::warning(error.to_string()).hint(hint));
                }
            }
            let scene = self.scene(dog);
            if self.view.show(&scene)? || self.stop.is_given() {
                return Ok(());
            }
        }
    }

    fn scene<'dog>(&self, dog: &'dog Dog) -> Scene<'dog> {
        Scene {
            dog,
            speed: self.tick_clock.speed(),
            is_paused: self.tick_clock.is_paused(),
            elapsed: self.clock.now() - self.started,
        }
    }
}
