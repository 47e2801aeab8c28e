//! The lines of a pipe. No line, however bad, costs the lines after it.

use std::io::{self, BufRead, BufReader, Read};
use std::{mem, thread};

use crossbeam_channel::{Receiver, bounded};
use kennel_eventlog::limits;
use kennel_ir::Span;
use kennel_text::{Decoder, Diagnostic};

use super::session::WAITING_INPUTS;
use crate::{files, output};

/// How much of a bad line is quoted, in bytes.
const QUOTED: usize = 200;

pub(crate) struct InputLine {
    pub(super) number: u32,
    /// Or else why it was thrown away.
    text: Result<String, String>,
}

impl InputLine {
    /// What it says, unless it is blank or a comment.
    pub(super) fn content(&self) -> Result<Option<&str>, Diagnostic> {
        let text = self.text.as_ref().map_err(Diagnostic::error)?.trim();
        Ok(Some(text).filter(|it| !(it.is_empty() || it.starts_with('#') || it.starts_with("//"))))
    }

    /// Points a message at this line.
    pub(super) fn point(&self, message: Diagnostic) -> Diagnostic {
        let text = self.text.as_deref().unwrap_or_default();
        let text = &text[..text.floor_char_boundary(QUOTED)];
        let span = Span { line: self.number, column: 1, width: text.chars().count() as u32 };
        message.at_line(&files::display_name("-".as_ref()), span, text)
    }
}

/// Reads `input` on a thread, and sends what `interpret` makes of each line. The thread waits while
/// the channel is full, and so makes the producer wait.
pub(crate) fn listen<T: Send + 'static>(
    input: impl Read + Send + 'static,
    mut interpret: impl FnMut(InputLine) -> Option<T> + Send + 'static,
) -> Receiver<T> {
    let (sender, items) = bounded(WAITING_INPUTS);
    // Never joined: the pipe may stay open after the run.
    thread::spawn(move || {
        let deliver = |line| interpret(line).into_iter().for_each(|item| drop(sender.send(item)));
        if let Err(cause) = split(BufReader::new(input), deliver) {
            output::report_one(Diagnostic::warning(format!(
                "cannot read any more events: {cause}"
            )));
        }
    });
    items
}

pub(super) fn split(mut input: impl BufRead, deliver: impl FnMut(InputLine)) -> io::Result<()> {
    let (mut decoder, text) = (Decoder::default(), String::new());
    // Noise from a serial line must not be taken for the start of UTF-16, which would last.
    if !matches!(input.fill_buf()?, [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..]) {
        let _ = decoder.decode(b"UTF-8\n", false, &mut String::new());
    }
    let mut splitter = Splitter { deliver, decoder, text, number: 1, spoiled: None };
    while let bytes @ [_, ..] = input.fill_buf()? {
        // A line at a time, since the decoder drops whatever comes with binary data.
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            splitter.decode(piece, false);
        }
        let count = bytes.len();
        input.consume(count);
    }
    splitter.decode(&[], true);
    Ok(())
}

struct Splitter<F> {
    deliver: F,
    decoder: Decoder,
    /// The line so far, and its number.
    text: String,
    number: u32,
    /// Why the line so far was thrown away.
    spoiled: Option<String>,
}

impl<F: FnMut(InputLine)> Splitter<F> {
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
                Some(line) => self.end_line(line, is_last),
                None if self.spoiled.is_none() => self.text = part.to_owned(),
                None => {}
            }
        }
    }

    fn end_line(&mut self, line: &str, is_last: bool) {
        let text = self.spoiled.take().map_or_else(|| Ok(line.to_owned()), Err);
        // The end of the input ends a line only if one has begun.
        if !(is_last && text.as_ref().is_ok_and(String::is_empty)) {
            (self.deliver)(InputLine { number: self.number, text });
        }
        self.number = self.number.saturating_add(1);
    }
}
