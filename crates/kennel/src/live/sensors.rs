//! Events from a pipe, one a line.

use std::io::Read;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use kennel_dog::Input;
use kennel_eventlog::{LineReader, parse_event};
use kennel_ir::{Event, Tick, Vocabulary};
use kennel_session::Slips;
use kennel_text::Diagnostic;

use super::lines::{self, InputLine};
use crate::output;

/// The events of `input`. A bad line is reported and skipped.
pub(crate) fn listen(input: impl Read + Send + 'static, mut sensors: Sensors) -> Receiver<Event> {
    let started = Instant::now();
    lines::listen(input, move |line| {
        let read = sensors.read(&line, started.elapsed(), output::report_one);
        let skip = |error| output::report_one(line.point(skipped(&error)));
        read.map_err(skip).ok()??.to_event()
    })
}

/// Reads events, and a host's `finish` and `set`.
pub(crate) struct Sensors {
    pub(crate) reader: LineReader,
    /// The words that are events, although a host has orders of the same names.
    pub(crate) known: std::sync::Arc<Vocabulary>,
    /// Whether such a word is an order all the same if it is in small letters.
    pub(crate) prefers_orders: bool,
    pub(crate) slips: Slips,
}

impl Sensors {
    /// What a line does to the dog, if anything. `now` times a touch.
    pub(super) fn read(
        &mut self,
        line: &InputLine,
        now: Duration,
        mut warn: impl FnMut(Diagnostic),
    ) -> Result<Option<Input>, Diagnostic> {
        let Some(text) = line.content()? else { return Ok(None) };
        if let Some(order) = self.order(text).and_then(Input::parse_order) {
            return order.map(Some);
        }
        let event = self.reader.read(text, now);
        let mut warnings = Vec::from_iter(self.reader.take_warnings().iter().cloned());
        let read = event.iter().flatten();
        for stray in read.flat_map(|event| self.slips.of_fields(event, &self.known)) {
            // The reader's guess at a field does not know its event, and so gives way.
            warnings.retain(|other| !other.has_suggestion() || subject(other) != subject(&stray));
            if warnings.iter().all(|other| subject(other) != subject(&stray)) {
                warnings.push(stray);
            }
        }
        warnings.into_iter().for_each(|warning| warn(line.point(warning)));
        let Some(event) = event.map_err(|error| explain(text, &error))? else { return Ok(None) };
        let order = event.order().and_then(Input::parse_order);
        order.unwrap_or(Ok(Input::Event(event))).map(Some)
    }

    /// A line without its comment, unless it begins with an event that the files know.
    pub(super) fn order<'a>(&self, text: &'a str) -> Option<&'a str> {
        let order = text.split('#').next()?.trim();
        let word = order.split_whitespace().next()?;
        ((self.prefers_orders && word == word.to_lowercase()) || !self.known.knows_text(word))
            .then_some(order)
    }
}

/// The name that a warning is about.
fn subject(warning: &Diagnostic) -> Option<&str> {
    warning.message().split('`').nth(1)
}

/// Reads an event that has no time, or says why its line is skipped.
pub(super) fn parse(line: &str) -> Result<Event, Diagnostic> {
    parse_event(line).map_err(|error| skipped(&explain(line, &error)))
}

fn explain(line: &str, error: &Diagnostic) -> Diagnostic {
    if line.split_whitespace().next().is_some_and(|word| word.parse::<Tick>().is_ok()) {
        let hint = "events are stamped as they arrive; `kennel replay --speed 1` plays a log";
        return Diagnostic::error("it begins with a time").hint(hint);
    }
    Diagnostic::error(error.message())
        .hint("a line is one event and its fields, as in BALL size=320")
}

fn skipped(error: &Diagnostic) -> Diagnostic {
    let warning = Diagnostic::warning(format!("skipped a line: {}", error.message()));
    warning.maybe_hint(error.hint_text())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event, and each warning as the number of its line.
    fn read(bytes: &[u8], chunk: usize) -> Vec<String> {
        let mut readings = Vec::new();
        let reader = LineReader::new(&Default::default()).unwrap();
        let mut sensors = Sensors {
            reader,
            known: kennel_behaviors::aibo().clone(),
            prefers_orders: false,
            slips: Slips::default(),
        };
        let read = |line: InputLine| {
            let number = line.number.to_string();
            match sensors.read(&line, Duration::ZERO, |_| readings.push(number.clone())) {
                Ok(input) => readings.extend(input.and_then(|it| Some(it.to_event()?.to_string()))),
                Err(_) => readings.push(number),
            }
        };
        lines::split(std::io::BufReader::with_capacity(chunk, bytes), read).unwrap();
        readings
    }

    #[test]
    fn a_robot_on_the_real_clock_can_finish_and_set() {
        let lines = b"finish # done\n[finish]\nset joy=80\nset joy\n";
        assert_eq!(read(lines, 99), ["[finish]", "[finish]", "[set joy=80]", "4"]);
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let (long, long_binary) = (vec![b'x'; 200_000], vec![0; 200_000]);
        let bad: [&[u8]; 7] =
            [b"BALL size=big", b"12 PAT", b"\xff\xfe=", b"\0\x01", b"a b", &long, &long_binary];
        for (line, chunk) in bad.into_iter().flat_map(|line| [(line, 999), (line, 8192)]) {
            let input = [line, b"\nPAT\n", line, b"\nHIT\n", line].concat();
            assert_eq!(read(&input, chunk), ["1", "PAT", "3", "HIT", "5"], "{:?}", &line[..2]);
        }
    }

    #[test]
    fn any_usual_encoding_and_line_ending_will_do() {
        let text = "\u{feff}pat\r\n\r\n# a comment\r\nball Size=3 // near\rhit";
        let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, chunk) in [(text.as_bytes(), 1), (text.as_bytes(), 99), (&wide, 5), (&wide, 99)]
        {
            assert_eq!(read(bytes, chunk), ["PAT", "BALL size=3", "HIT"]);
        }
    }

    #[test]
    fn an_unknown_name_is_delivered_with_one_warning() {
        assert_eq!(read(b"PATT\nPATT\n", 99), ["1", "PATT", "PATT"]);
    }
}
