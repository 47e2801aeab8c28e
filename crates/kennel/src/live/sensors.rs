//! Events from a pipe, one a line. No line, however bad, costs the lines after it.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Instant;
use std::{mem, thread};

use crossbeam_channel::{Receiver, bounded};
use kennel_eventlog::{LineReader, limits, parse_event};
use kennel_ir::{Event, EventName, KnownEvents, Span, Tick};
use kennel_text::{Decoder, Diagnostic};

use super::session::WAITING_INPUTS;
use crate::{files, output};

/// How much of a bad line is quoted, in bytes.
const QUOTED: usize = 200;

/// Reads `input` on a thread that waits while the channel is full, and so makes the producer wait.
pub(crate) fn listen(input: impl Read + Send + 'static, reader: LineReader) -> Receiver<Event> {
    let (sender, events) = bounded(WAITING_INPUTS);
    // Never joined: the pipe may stay open after the run.
    thread::spawn(move || {
        let mut sensors = Sensors::new(reader, |reading| match reading {
            Ok(event) => drop(sender.send(event)),
            Err(warning) => output::report(&warning.into()),
        });
        if let Err(cause) = sensors.read(BufReader::new(input)) {
            let warning = Diagnostic::warning(format!("cannot read any more events: {cause}"));
            output::report(&warning.into());
        }
    });
    events
}

/// Reads an event that has no time, or says why its line is skipped.
pub(super) fn parse(line: &str) -> Result<Event, Diagnostic> {
    parse_event(line).map_err(|error| explain(line, &error))
}

fn explain(line: &str, error: &Diagnostic) -> Diagnostic {
    if line.split_whitespace().next().is_some_and(|word| word.parse::<Tick>().is_ok()) {
        let hint = "events are stamped as they arrive; `kennel replay --speed 1` plays a log";
        return skipped("it begins with a time").hint(hint);
    }
    skipped(error.message()).hint("a line is one event and its fields, as in BALL size=320")
}

/// A warning, if no file waits for this event and it is not in the vocabulary either.
pub(super) fn check_name(name: EventName, known: &KnownEvents) -> Option<Diagnostic> {
    if known.knows(name) {
        return None;
    }
    let warning = Diagnostic::warning(format!("unknown event `{}`", name.base()));
    Some(match known.meant(name.name()) {
        Some(meant) => warning.hint(format!("did you mean {meant}?")),
        None => warning,
    })
}

/// Turns bytes into events and warnings, which it hands to `deliver`.
struct Sensors<F> {
    deliver: F,
    reader: LineReader,
    started: Instant,
    decoder: Decoder,
    /// The line so far, and its number.
    text: String,
    line: u32,
    /// Why the line so far was thrown away.
    spoiled: Option<String>,
}

impl<F: FnMut(Result<Event, Diagnostic>)> Sensors<F> {
    fn new(reader: LineReader, deliver: F) -> Self {
        let (decoder, text) = Default::default();
        Self { deliver, reader, started: Instant::now(), decoder, text, line: 1, spoiled: None }
    }

    fn read(&mut self, mut input: impl BufRead) -> io::Result<()> {
        // Noise from a serial line must not be taken for the start of UTF-16, which would last.
        if !matches!(input.fill_buf()?, [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..]) {
            let _ = self.decoder.decode(b"UTF-8\n", false, &mut String::new());
        }
        while let bytes @ [_, ..] = input.fill_buf()? {
            // A line at a time, since the decoder drops whatever comes with binary data.
            bytes
                .split_inclusive(|&byte| byte == b'\n')
                .for_each(|piece| self.decode(piece, false));
            let count = bytes.len();
            input.consume(count);
        }
        self.decode(&[], true);
        Ok(())
    }

    fn decode(&mut self, piece: &[u8], is_last: bool) {
        let mut text = mem::take(&mut self.text);
        if self.decoder.decode(piece, is_last, &mut text).is_err() {
            self.spoiled = Some("it is binary data, not text".into());
            text.extend(piece.ends_with(b"\n").then_some('\n'));
        }
        text.extend(is_last.then_some('\n'));
        for part in text.split_inclusive('\n') {
            if part.trim_end_matches('\n').len() > limits::LINE_BYTES {
                let kib = limits::LINE_BYTES >> 10;
                self.spoiled = Some(format!("it is longer than the limit of {kib} KiB"));
            }
            match part.strip_suffix('\n') {
                Some(line) => self.end_line(line),
                None if self.spoiled.is_none() => self.text = part.to_owned(),
                None => {}
            }
        }
    }

    fn end_line(&mut self, line: &str) {
        let content = line.trim();
        if let Some(why) = self.spoiled.take() {
            self.warn(skipped(&why), "");
        } else if !(content.is_empty() || content.starts_with('#') || content.starts_with("//")) {
            let read = self.reader.read(content, self.started.elapsed());
            self.reader.take_warnings().iter().for_each(|warning| self.warn(warning.clone(), line));
            match read {
                Ok(event) => event.into_iter().for_each(|event| (self.deliver)(Ok(event))),
                Err(error) => self.warn(explain(content, &error), line),
            }
        }
        self.line = self.line.saturating_add(1);
    }

    fn warn(&mut self, warning: Diagnostic, line: &str) {
        let line = &line[..line.floor_char_boundary(QUOTED)];
        let span = Span { line: self.line, column: 1, width: line.chars().count() as u32 };
        (self.deliver)(Err(warning.at_line(&files::display_name("-".as_ref()), span, line)));
    }
}

fn skipped(why: &str) -> Diagnostic {
    Diagnostic::warning(format!("skipped a line: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each event, and each warning as the number of its line.
    fn read(bytes: &[u8], chunk: usize) -> Vec<String> {
        let mut readings = Vec::new();
        let mut sensors = Sensors::new(
            LineReader::new(&Default::default()),
            |reading: Result<Event, Diagnostic>| {
                let line = |warning: Diagnostic| warning.span().unwrap().line.to_string();
                readings.push(reading.map_or_else(line, |event| event.to_string()));
            },
        );
        sensors.read(BufReader::with_capacity(chunk, bytes)).unwrap();
        readings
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
