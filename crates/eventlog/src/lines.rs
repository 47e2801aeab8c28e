use std::ops::Range;

use jiff::ZonedDateTime;
use kennel_text::{Decoder, Diagnostic};

use crate::input::Input;
use crate::limits;
use crate::reading::{Format, Reading};
use crate::record_error::RecordError;
use crate::start::Until;

/// How a line of a text log begins that says until when the run goes on after its last event.
pub const END_MARK: &str = "# kennel: until ";

/// How a line begins that gives the date of tick 0, before the first event of a text log.
pub const START_MARK: &str = "# kennel: start ";

/// Small enough to stay in the processor's cache between decoding and parsing.
const READ_BYTES: usize = 64 << 10;

/// A window on the decoded text of an input, which counts the lines that pass through it.
pub(crate) struct Lines {
    pub(crate) input: Input,
    /// The name of the sheet, if the text is that of a workbook.
    sheet: Option<String>,
    /// Whether `10:00:00,923` is one time, although commas may part the cells.
    pub(crate) joins_decimals: bool,
    bytes: Vec<u8>,
    decoder: Decoder,
    text: String,
    /// The start of a line whose end has yet to come.
    unfinished: String,
    /// What was taken last. All after it is unread.
    taken: Range<usize>,
    /// The line on which that began.
    pub(crate) taken_line: u32,
    /// The line on which the unread text begins.
    pub(crate) next_line: u32,
    /// Set once the input has no more to give. An error waits here until the text before it is read.
    end: Option<Result<(), Diagnostic>>,
    pub(crate) marks: Marks,
}

/// What follows the last [`START_MARK`] and [`END_MARK`] that were taken.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    pub(crate) start: Option<ZonedDateTime>,
    pub(crate) end: Option<Until>,
}

impl Lines {
    pub(crate) fn new(input: Input, sheet: Option<String>) -> Self {
        Self {
            input,
            sheet,
            joins_decimals: false,
            bytes: vec![0; READ_BYTES],
            decoder: Decoder::default(),
            text: String::new(),
            unfinished: String::new(),
            taken: 0..0,
            taken_line: 0,
            next_line: 1,
            end: None,
            marks: Marks::default(),
        }
    }

    /// The text that is at hand without waiting.
    #[inline]
    pub(crate) fn unread(&self) -> &str {
        &self.text[self.taken.end..]
    }

    /// Whether there is text at hand.
    pub(crate) fn is_ready(&self) -> bool {
        !self.unread().is_empty()
    }

    /// Waits for more text, and says whether any came.
    pub(crate) fn fill(&mut self) -> Result<bool, Diagnostic> {
        self.text.drain(..self.taken.start);
        self.taken = 0..self.taken.len();
        let before = self.text.len();
        while self.text.len() == before {
            if let Some(end) = &self.end {
                return end.clone().map(|()| false);
            }
            let count = self.input.read(&mut self.bytes)?;
            let decoded =
                self.decoder.decode(&self.bytes[..count], count == 0, &mut self.unfinished);
            let line_end = self.unfinished.rfind('\n').map_or(0, |at| at + 1);
            let whole = match self.unfinished.len() {
                all if count == 0 && decoded.is_ok() => all,
                // JSON may be one long line, and must not be cut within a number.
                all if all - line_end > limits::LINE_BYTES => {
                    self.unfinished[line_end..].rfind(',').map_or(all, |at| line_end + at + 1)
                }
                _ => line_end,
            };
            self.text.push_str(&self.unfinished[..whole]);
            self.unfinished.drain(..whole);
            match decoded {
                Err(error) => self.end = Some(Err(self.not_text(error.into()))),
                Ok(()) if count == 0 => self.end = Some(Ok(())),
                Ok(()) => {}
            }
        }
        // All full-width characters begin with this byte.
        if memchr::memchr(0xef, &self.text.as_bytes()[before..]).is_some() {
            let narrowed: String = self.text.drain(before..).map(narrow).collect();
            self.text += &narrowed;
        }
        self.join_decimals();
        Ok(true)
    }

    /// Puts a point for each comma between the seconds of a clock and three or more decimals.
    pub(crate) fn join_decimals(&mut self) {
        let mut at = self.taken.end;
        while self.joins_decimals
            && let Some(colon) = self.text[at..].find(':')
        {
            at += colon + 1;
            if let [b'0'..=b'9', b'0'..=b'9', b',', rest @ ..] = &self.text.as_bytes()[at..]
                && rest.get(..3).is_some_and(|decimals| decimals.iter().all(u8::is_ascii_digit))
                && !matches!(rest.get(3..5), Some([b'0'..=b'9', b'-' | b'/']))
            {
                self.text.replace_range(at + 2..at + 3, ".");
            }
        }
    }

    fn not_text(&self, error: Diagnostic) -> Diagnostic {
        match self.next_line as usize + self.unread().lines().count() {
            1 => error
                .in_file(&self.input.name)
                .hint("if it is text in UTF-16, save it with a byte order mark, or as UTF-8"),
            line => self.input.error(format!("the text turns into binary data at line {line}")),
        }
    }

    /// The line that begins `offset` bytes into the unread text, with its ending. Empty at the end.
    pub(crate) fn peek(&mut self, offset: usize) -> Result<&str, Diagnostic> {
        let length = loop {
            let rest = &self.unread().as_bytes()[offset..];
            let (ending, at_hand) = (memchr::memchr(b'\n', rest), rest.len());
            if ending.unwrap_or(at_hand) > limits::LINE_BYTES {
                return Err(self.too_long("line", offset));
            }
            match ending {
                Some(at) => break at + 1,
                None if self.fill()? => {}
                None => break at_hand,
            }
        };
        Ok(&self.unread()[offset..offset + length])
    }

    /// The error for a line or a record that begins `offset` bytes into the unread text.
    pub(crate) fn too_long(&self, what: &str, offset: usize) -> Diagnostic {
        let kib = limits::LINE_BYTES >> 10;
        let message = format!("this {what} is longer than the limit of {kib} KiB");
        self.locate_ahead(RecordError::error(message, ""), offset)
    }

    /// Takes the next line, and says whether there was one.
    pub(crate) fn take_line(&mut self) -> Result<bool, Diagnostic> {
        let length = self.peek(0)?.len();
        self.take(length, 1);
        if let Some(time) = self.taken().strip_prefix(END_MARK).map(str::trim) {
            let fault = |error: kennel_ir::TimeError| RecordError::error(error.to_string(), time);
            self.marks.end = Some(time.parse().map_err(|error| self.locate(fault(error)))?);
        }
        if let Some(date) = self.taken().strip_prefix(START_MARK).map(str::trim) {
            let fault = |error: jiff::Error| RecordError::error(error.to_string(), date);
            self.marks.start = Some(date.parse().map_err(|error| self.locate(fault(error)))?);
        }
        Ok(length > 0)
    }

    /// Takes `length` bytes.
    pub(crate) fn take_bytes(&mut self, length: usize) {
        self.take(length, memchr::memchr_iter(b'\n', &self.unread().as_bytes()[..length]).count());
    }

    /// Takes `length` bytes, which hold that many line `endings`.
    #[inline]
    pub(crate) fn take(&mut self, length: usize, endings: usize) {
        self.taken = self.taken.end..self.taken.end + length;
        self.taken_line = self.next_line;
        self.next_line = self.next_line.saturating_add(endings as u32);
    }

    /// What was taken last.
    pub(crate) fn taken(&self) -> &str {
        &self.text[self.taken.clone()]
    }

    pub(crate) fn reading(&self, format: Format) -> Reading {
        match self.sheet.clone() {
            None => {
                Reading { format, encoding: Some(self.decoder.encoding()), ..Reading::default() }
            }
            sheet => Reading { format: Format::Workbook, sheet, ..Reading::default() },
        }
    }

    /// Places a fault in what was taken last.
    pub(crate) fn locate(&self, fault: RecordError) -> Diagnostic {
        self.place(fault, self.taken_line, self.taken())
    }

    /// Places a fault in the line that begins `offset` bytes into the unread text.
    pub(crate) fn locate_ahead(&self, fault: RecordError, offset: usize) -> Diagnostic {
        let (before, text) = self.unread().split_at(offset);
        let line = self.next_line.saturating_add(before.matches('\n').count() as u32);
        self.place(fault, line, &text[..text.floor_char_boundary(200)])
    }

    /// What its user calls a line.
    pub(crate) fn noun(&self) -> &'static str {
        if self.sheet.is_some() { "row" } else { "line" }
    }

    /// A sheet's text is of our making, so its characters are no place.
    fn place(&self, fault: RecordError, line: u32, text: &str) -> Diagnostic {
        match self.sheet {
            Some(_) => fault.diagnostic.in_file(format!("{}, row {line}", self.input.name)),
            None => fault.at_line(&self.input.name, line, text),
        }
    }
}

/// A Japanese keyboard types `ＰＡＴ` and `１２`. Its commas and quotes stay, or they would part cells.
pub(crate) fn narrow(c: char) -> char {
    let ascii = (c as u32).checked_sub(0xfee0).and_then(char::from_u32);
    ascii.filter(|&ascii| ascii.is_ascii_alphanumeric() || "._:=()".contains(ascii)).unwrap_or(c)
}
