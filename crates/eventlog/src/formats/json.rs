//! JSON Lines, and a JSON array of the same objects. Either may be indented or on one line.

use kennel_text::Diagnostic;

use super::heading::{Heading, Rank};
use super::layout::{self, Layout, TimeColumn, Wanted};
use super::object::{self, Object, Shapes};
use super::{Context, Next, Reader, Record};
use crate::fault::Fault;
use crate::lines::Lines;
use crate::number::Numbers;
use crate::time::Clock;
use crate::{Format, Options, Reading, limits};

pub(super) struct JsonReader {
    lines: Lines,
    rows: Rows,
    format: Format,
    in_array: bool,
    records: u32,
}

/// Turns objects into records.
struct Rows {
    wanted: Wanted,
    numbers: Numbers,
    shapes: Shapes<(TimeColumn, Layout)>,
    /// Whether the first object has its time under `ms`.
    timed_by_ms: Option<bool>,
}

impl JsonReader {
    pub(super) fn new(lines: Lines, options: &Options) -> Self {
        let numbers = Numbers::new(options.decimal_mark, false);
        let rows = Rows {
            wanted: Wanted::new(options),
            numbers,
            shapes: Shapes::new(),
            timed_by_ms: None,
        };
        Self { lines, rows, format: Format::JsonLines, in_array: false, records: 0 }
    }

    /// Reads the object that the unread text begins with.
    fn object(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        loop {
            let text = self.lines.unread();
            let text = &text[..text.floor_char_boundary(limits::LINE_BYTES)];
            let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
            let error = match objects.next() {
                Some(Ok(object)) => {
                    self.records = self.records.saturating_add(1);
                    let position =
                        if self.in_array { self.records } else { self.lines.next_line() };
                    let record = self.rows.record(&object, position, clock, context);
                    self.lines.take_bytes(objects.byte_offset());
                    return record.map(Next::Record).map_err(|fault| self.locate(fault));
                }
                Some(Err(error)) => error,
                None => return Ok(Next::End),
            };
            if error.is_eof() && text.len() < self.lines.unread().len() {
                return Err(self.lines.too_long("record", 0));
            }
            if !error.is_eof() || !self.lines.fill()? {
                return Err(self.bad_json(&error));
            }
        }
    }

    fn bad_json(&self, error: &serde_json::Error) -> Diagnostic {
        // An object that lacks its end is only noticed at the next one.
        let lines = self.lines.unread().split_inclusive('\n').take(error.line());
        let starts: Vec<_> = lines
            .scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)))
            .collect();
        let is_within = |(_, line): &&(usize, &str)| !error.is_eof() && !line.starts_with('{');
        let offset = starts.last().filter(is_within).map_or(0, |&(start, _)| start);
        self.lines.locate_ahead(Fault::error(object::complaint(error), ""), offset)
    }
}

impl Rows {
    fn record(
        &mut self,
        object: &Object,
        position: u32,
        clock: &mut Clock,
        context: &mut Context,
    ) -> Result<Record, Fault> {
        let (keys, values) = (object.keys(), object.values());
        let (column, layout) = self.shapes.get_or_make(&keys, || {
            let time = TimeColumn::find(&keys, self.wanted.time.as_deref())?;
            // Where the time has another key, `ms` is the length of a touch.
            let by_ms = matches!(
                Heading::of(keys[time.index]),
                Heading::Time(Rank::Milliseconds | Rank::Short, _)
            );
            if by_ms && !*self.timed_by_ms.get_or_insert(true) {
                return Err(Fault::error("this event has no time", ""));
            }
            self.timed_by_ms.get_or_insert(false);
            let event = layout::find_event(&keys, self.wanted.event.as_deref())?;
            Ok((time, Layout::new(&keys, event, Some(time))))
        })?;
        let time = column.read(&values, clock, &mut self.numbers)?;
        layout.compare_times((*column, time), &values, context);
        Ok(Record { time, event: layout.read(&values, &mut self.numbers, context)?, position })
    }
}

impl Reader for JsonReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        if self.lines.unread().is_empty() && !self.lines.fill()? {
            if self.in_array {
                let fault = Fault::error("the file ends before the array does", "")
                    .hint("it may have been cut off");
                return Err(fault.diagnostic.in_file(self.reading().name));
            }
            return Ok(Next::End);
        }
        let text = self.lines.unread();
        let between =
            text.len() - text.trim_start_matches(|c: char| c.is_whitespace() || c == ',').len();
        let skipped = match text.as_bytes()[0] {
            _ if between > 0 => between,
            b'[' if !self.in_array => {
                (self.in_array, self.format) = (true, Format::Json);
                1
            }
            b']' if self.in_array => {
                self.in_array = false;
                1
            }
            _ if text.starts_with('#') || text.starts_with("//") => self.lines.peek(0)?.len(),
            _ => return self.object(clock, context),
        };
        self.lines.take_bytes(skipped);
        Ok(Next::Nothing)
    }

    fn is_ready(&self) -> bool {
        !self.lines.unread().is_empty()
    }

    fn locate(&self, fault: Fault) -> Diagnostic {
        let error = self.lines.locate(fault);
        if self.in_array { error.label(format!("in record {}", self.records)) } else { error }
    }

    fn noun(&self) -> &'static str {
        if self.format == Format::Json { "record" } else { "line" }
    }

    fn reading(&self) -> Reading {
        let mut reading = self.lines.reading(self.format);
        if let Some((time, layout)) = self.rows.shapes.first() {
            layout.describe(Some(*time), &mut reading);
        }
        reading
    }
}
