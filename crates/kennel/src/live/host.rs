//! `--clock host`: the dog moves only when a line tells it to, and every line is answered.

use std::io::Read;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select_biased};
use kennel_dog::{Dog, Input, JsonTrace};
use kennel_ir::{Tick, TimeUnit};
use kennel_text::Diagnostic;
use serde_json::json;

use super::files::{SAVE_EVERY, SessionFiles};
use super::lines::{self, InputLine};
use super::printer::PrintQueue;
use super::sensors::Sensors;
use super::session::HEARTBEAT;
use super::stop::Stop;
use crate::failure::Result;
use crate::output;
use crate::trace::Trace;

/// How many transitions of a long `tick` are played between two looks at the output and the signals.
const TRANSITIONS_A_TURN: usize = 256;

/// A run on the host's clock.
pub(crate) struct HostSession {
    pub(crate) dog: Dog,
    pub(crate) files: SessionFiles,
    pub(crate) sensors: Sensors,
    pub(crate) trace: Trace,
    pub(crate) queue: PrintQueue,
    pub(crate) until: Option<Tick>,
    pub(crate) stop: Stop,
}

/// What a line asks for.
enum Command {
    Tick(Tick),
    Apply(Input),
    Where,
    Save,
}

impl HostSession {
    /// Runs until the input ends. The dog is saved and the log closed even after a failure.
    ///
    /// The rest of the output is left to a function, since it may have to wait for its reader.
    pub(crate) fn run(
        mut self,
        input: impl Read + Send + 'static,
    ) -> (Dog, Result, impl FnOnce() -> Trace) {
        let played = self.play(&lines::listen(input, Some), &mut (Instant::now() + SAVE_EVERY));
        let Self { dog, files, trace, queue, .. } = self;
        let ran = files.close(&dog).and(played);
        (dog, ran, move || {
            drop(queue);
            trace
        })
    }

    fn play(&mut self, lines: &Receiver<InputLine>, next_save: &mut Instant) -> Result {
        self.run_to(Tick::ZERO, next_save)?;
        loop {
            self.show(next_save)?;
            let line = select_biased! {
                recv(self.stop.heard) -> _ => return Ok(()),
                recv(lines) -> line => line,
                default(HEARTBEAT) => continue,
            };
            let Ok(line) = line else {
                return self.run_to(self.until.unwrap_or_default(), next_save);
            };
            let mut is_last = false;
            let answer = match self.read(&line) {
                Ok(Some(Command::Tick(until))) => {
                    let last = self.until.unwrap_or(until);
                    is_last = until > last;
                    self.run_to(until.min(last), next_save).map(Ok)?
                }
                Ok(Some(Command::Apply(input))) => self.apply(&input)?,
                Ok(Some(Command::Where)) => {
                    self.trace.add(&JsonTrace::state(&self.dog));
                    Ok(())
                }
                Ok(Some(Command::Save)) => self.save(),
                other => other.map(drop),
            };
            let tick = self.dog.now();
            if let Err(error) = answer {
                self.trace.add(&json!({
                    "type": "error", "tick": tick, "line": line.number,
                    "message": error.message(), "hint": error.hint_text(),
                }));
            }
            self.trace.add(&json!({"type": "ready", "tick": tick}));
            if is_last {
                return Ok(());
            }
        }
    }

    /// `None` for a line that asks for nothing, such as a comment.
    fn read(&mut self, line: &InputLine) -> std::result::Result<Option<Command>, Diagnostic> {
        let order = line.content()?.and_then(|text| self.sensors.order(text)).unwrap_or_default();
        let (word, rest) = order.split_once(char::is_whitespace).unwrap_or((order, ""));
        Ok(match word.to_lowercase().as_str() {
            "tick" => Some(Command::Tick(self.dog.later_by(ticks(rest.trim())?)?)),
            "where" | "save" if !rest.is_empty() => {
                return Err(Diagnostic::error(format!("nothing may follow `{word}`")));
            }
            "where" => Some(Command::Where),
            "save" => Some(Command::Save),
            _ => {
                let now = Duration::from_millis(self.dog.now().0 * 100);
                self.sensors.read(line, now, |it| output::report(&it.into()))?.map(Command::Apply)
            }
        })
    }

    /// The outer error ends the run, and the inner one is the line's answer.
    fn apply(&mut self, input: &Input) -> Result<std::result::Result<(), Diagnostic>> {
        let applied =
            self.dog.apply_and_advance(input, &mut |step, files| self.trace.observe(step, files));
        if let (Ok(()), Some(recorder), Some(event)) =
            (&applied, &mut self.files.recorder, input.to_event())
        {
            recorder.write(self.dog.now(), event)?;
        }
        Ok(applied)
    }

    fn save(&mut self) -> std::result::Result<(), Diagnostic> {
        if self.files.lock.is_none() {
            let error = Diagnostic::error("this run has no dog file to write");
            return Err(error.hint("start it with --dog FILE --save"));
        }
        self.files.save(&self.dog).map_err(|error| Diagnostic::error(error.to_string()))?;
        self.trace.add(&json!({"type": "saved", "tick": self.dog.now()}));
        Ok(())
    }

    /// Plays to the end of `until`, or of the tick in which a signal comes.
    fn run_to(&mut self, mut until: Tick, next_save: &mut Instant) -> Result {
        let mut transitions = 0;
        while self.dog.step(until, &mut |step, files| self.trace.observe(step, files)) {
            transitions += 1;
            if transitions % TRANSITIONS_A_TURN == 0 {
                self.show(next_save)?;
                until = if self.stop.is_given() { self.dog.now() } else { until };
            }
        }
        Ok(())
    }

    /// Hands the trace to the printer, and waits until that has room for more.
    fn show(&mut self, next_save: &mut Instant) -> Result {
        loop {
            let warning = self.files.keep(&self.dog, Instant::now(), next_save)?;
            warning.into_iter().for_each(|warning| output::report(&warning.into()));
            if self.queue.offer(&self.trace.take(), HEARTBEAT) || self.stop.is_given() {
                return Ok(());
            }
        }
    }
}

fn ticks(text: &str) -> std::result::Result<Tick, Diagnostic> {
    let wrong = |why: &dyn std::fmt::Display| {
        Diagnostic::error(format!("`tick {text}`: {why}")).hint("write `tick 5`, or `tick 2s`")
    };
    let nanos = Tick::parse_nanos(if text.is_empty() { "1" } else { text }, None)
        .map_err(|why| wrong(&why))?;
    if !nanos.is_multiple_of(TimeUnit::Tick.nanos().into()) {
        return Err(wrong(&"this is no whole number of ticks of 0.1 s"));
    }
    Tick::from_nanos(nanos).map_err(|why| wrong(&why))
}
