//! `--clock host`: the dog moves only when a line tells it to, and every line is answered.

use std::io::Read;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select_biased};
use kennel_dog::{Dog, DogState, Input, Repertoire};
use kennel_ir::{Event, Step, Tick, TimeUnit};
use kennel_session::{Host, read_host_time};
use kennel_text::Diagnostic;
use serde::Serialize;

use super::files::SessionFiles;
use super::lines::{self, InputLine};
use super::printer::PrintQueue;
use super::sensors::Sensors;
use super::session::HEARTBEAT;
use super::stop::Stop;
use crate::failure::Result;
use crate::output;
use crate::trace::Trace;

/// A run on the host's clock.
pub(crate) struct HostSession {
    pub(crate) files: SessionFiles,
    pub(crate) sensors: Sensors,
    pub(crate) trace: Trace,
    pub(crate) queue: PrintQueue,
    pub(crate) until: Option<Tick>,
    pub(crate) stop: Stop,
    pub(crate) next_save: Instant,
    /// A failure to write, which ends the run.
    pub(crate) written: Result,
}

/// What a line asks for.
enum Command {
    Tick(Tick),
    Apply(Input),
    Where,
    Save,
}

/// The records that only the pipe has.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Answer<'a> {
    Error { tick: Tick, line: u32, message: &'a str, hint: Option<&'a str> },
    Ready { tick: Tick },
    Saved { tick: Tick },
}

impl Host for HostSession {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        self.trace.observe(step, repertoire);
    }

    fn goes_on(&mut self, dog: &Dog) -> bool {
        if self.written.is_ok() {
            self.written = self.show(dog);
        }
        self.written.is_ok() && !self.stop.is_given()
    }

    fn record(&mut self, tick: Tick, event: &Event) {
        if let (Some(recorder), Ok(())) = (&mut self.files.recorder, &self.written) {
            self.written = recorder.write(tick, event.clone());
        }
    }
}

impl HostSession {
    /// Runs until the input ends. The dog is saved and the log closed even after a failure.
    ///
    /// The rest of the output is left to a function, since it may have to wait for its reader.
    pub(crate) fn run(
        mut self,
        mut dog: Dog,
        input: impl Read + Send + 'static,
    ) -> (Dog, Result, impl FnOnce() -> Trace) {
        let played = self.play(&mut dog, &lines::listen(input, Some));
        let Self { files, trace, queue, written, .. } = self;
        let ran = files.close(&dog).and(written).and(played);
        (dog, ran, move || {
            drop(queue);
            trace
        })
    }

    fn play(&mut self, dog: &mut Dog, lines: &Receiver<InputLine>) -> Result {
        self.run_to(dog, Tick::ZERO);
        let mut is_last = false;
        while self.written.is_ok() && !is_last {
            self.show(dog)?;
            let line = select_biased! {
                recv(self.stop.heard) -> _ => break,
                recv(lines) -> line => line,
                default(HEARTBEAT) => continue,
            };
            let Ok(line) = line else {
                self.run_to(dog, self.until.unwrap_or_default());
                break;
            };
            let answer = self.read(dog, &line).and_then(|command| {
                match command {
                    Some(Command::Tick(until)) => {
                        let last = self.until.unwrap_or(until);
                        is_last = until > last;
                        self.run_to(dog, until.min(last));
                    }
                    Some(Command::Apply(input)) => self.apply(dog, &input)?,
                    Some(Command::Where) => self.trace.add(&DogState::of(dog)),
                    Some(Command::Save) => self.save(dog)?,
                    None => {}
                }
                Ok(())
            });
            let tick = dog.now();
            if let Err(error) = answer {
                let (message, hint) = (error.message(), error.hint_text());
                self.trace.add(&Answer::Error { tick, line: line.number, message, hint });
            }
            if self.written.is_ok() {
                self.trace.add(&Answer::Ready { tick });
            }
        }
        Ok(())
    }

    /// `None` for a line that asks for nothing, such as a comment.
    fn read(
        &mut self,
        dog: &Dog,
        line: &InputLine,
    ) -> std::result::Result<Option<Command>, Diagnostic> {
        let order = line.content()?.and_then(|text| self.sensors.order(text)).unwrap_or_default();
        let (word, rest) = order.split_once(char::is_whitespace).unwrap_or((order, ""));
        Ok(match word.to_lowercase().as_str() {
            "tick" => Some(Command::Tick(dog.later_by(ticks(rest.trim())?)?)),
            "where" | "save" if !rest.is_empty() => {
                return Err(Diagnostic::error(format!("nothing may follow `{word}`")));
            }
            "where" => Some(Command::Where),
            "save" => Some(Command::Save),
            _ => {
                let now = Duration::from_millis(dog.now().0 * 100);
                self.sensors.read(line, now, |it| output::report(&it.into()))?.map(Command::Apply)
            }
        })
    }

    fn save(&mut self, dog: &Dog) -> std::result::Result<(), Diagnostic> {
        if self.files.lock.is_none() {
            let error = Diagnostic::error("this run has no dog file to write");
            return Err(error.hint("start it with --dog FILE --save"));
        }
        self.files.save(dog).map_err(|error| Diagnostic::error(error.to_string()))?;
        self.trace.add(&Answer::Saved { tick: dog.now() });
        Ok(())
    }

    /// Hands the trace to the printer, and waits until that has room for more.
    fn show(&mut self, dog: &Dog) -> Result {
        loop {
            let warning = self.files.keep(dog, Instant::now(), &mut self.next_save)?;
            warning.into_iter().for_each(|warning| output::report(&warning.into()));
            if self.queue.offer(&self.trace.take(), HEARTBEAT) || self.stop.is_given() {
                return Ok(());
            }
        }
    }
}

fn ticks(text: &str) -> std::result::Result<Tick, Diagnostic> {
    let hint = "write `tick 5`, or `tick 2s`";
    let wrong =
        |why: &dyn std::fmt::Display| Diagnostic::error(format!("`tick {text}`: {why}")).hint(hint);
    let nanos = read_host_time(if text.is_empty() { "1" } else { text })
        .map_err(|error| error.hint(hint))?;
    if !nanos.is_multiple_of(TimeUnit::Tick.nanos().into()) {
        return Err(wrong(&"this is no whole number of ticks of 0.1 s"));
    }
    Tick::from_nanos(nanos).map_err(|why| wrong(&why))
}
