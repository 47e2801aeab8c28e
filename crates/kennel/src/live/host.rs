//! `--clock host`: the dog moves only when a line tells it to, and every line is answered.

use std::time::Duration;

use kennel_dog::{Dog, DogState};
use kennel_ir::{Tick, TimeUnit};
use kennel_session::read_host_time;
use kennel_text::Diagnostic;
use serde::Serialize;

use super::lines::InputLine;
use super::printer::PrintQueue;
use super::sensors::Sensors;
use super::session::{HEARTBEAT, Request, Scene, View};
use crate::failure::Result;
use crate::output;
use crate::trace::Trace;

/// The view of a program that keeps the time.
pub(crate) struct HostPipe {
    sensors: Sensors,
    trace: Trace,
    queue: PrintQueue,
    /// The number of the line that is being answered, and whether it says `save`.
    line: u32,
    is_saving: bool,
}

/// The records that only the pipe has.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Answer<'a> {
    Error { tick: Tick, line: u32, message: &'a str, hint: Option<&'a str> },
    Ready { tick: Tick },
    Saved { tick: Tick },
}

impl View for HostPipe {
    type Input = InputLine;

    const KEEPS_TIME: bool = true;

    fn interpret(&mut self, line: InputLine, scene: &Scene) -> Option<Request> {
        self.line = line.number;
        let request = self.read(scene.dog, &line);
        self.is_saving = matches!(request, Ok(Some(Request::Save)));
        request.map_err(|error| self.refuse(&error, scene.dog.now())).ok()?
    }

    fn answer(&mut self, refusal: Option<Diagnostic>, dog: &Dog) {
        let tick = dog.now();
        match refusal {
            Some(error) => self.refuse(&error, tick),
            None if self.is_saving => self.trace.add(&Answer::Saved { tick }),
            None => {}
        }
        self.trace.add(&Answer::Ready { tick });
    }

    fn trace(&mut self) -> &mut Trace {
        &mut self.trace
    }

    fn show(&mut self, _: &Scene) -> Result<bool> {
        Ok(self.queue.offer(&self.trace.take(), HEARTBEAT))
    }
}

impl HostPipe {
    pub(crate) fn new(sensors: Sensors, trace: Trace, queue: PrintQueue) -> Self {
        Self { sensors, trace, queue, line: 0, is_saving: false }
    }

    /// `None` for a line that leaves the dog alone, such as a comment or `where`.
    fn read(
        &mut self,
        dog: &Dog,
        line: &InputLine,
    ) -> std::result::Result<Option<Request>, Diagnostic> {
        let order = line.content()?.and_then(|text| self.sensors.order(text)).unwrap_or_default();
        let (word, rest) = order.split_once(char::is_whitespace).unwrap_or((order, ""));
        Ok(match word.to_lowercase().as_str() {
            "tick" => Some(Request::Wait(dog.later_by(ticks(rest.trim())?)?)),
            "where" | "save" if !rest.is_empty() => {
                return Err(Diagnostic::error(format!("nothing may follow `{word}`")));
            }
            "where" => {
                self.trace.add(&DogState::of(dog));
                None
            }
            "save" => Some(Request::Save),
            _ => {
                let now = Duration::from_millis(dog.now().0 * 100);
                self.sensors.read(line, now, output::report_one)?.map(Request::Apply)
            }
        })
    }

    fn refuse(&mut self, error: &Diagnostic, tick: Tick) {
        let (message, hint) = (error.message(), error.hint_text());
        self.trace.add(&Answer::Error { tick, line: self.line, message, hint });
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
