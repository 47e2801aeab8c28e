//! JSON Lines, and a JSON array of the same objects. Either may be indented or on one line.

use kennel_text::Diagnostic;

use super::cells::Cells;
use super::columns::Columns;
use super::heading::{Heading, Rank};
use super::object::{self, Object, Shapes};
use super::reader::{Next, Reader};
use super::roles::Shape;
use crate::context::Context;
use crate::limits;
use crate::lines::{Lines, Marks};
use crate::options::Role;
use crate::reading::{Format, Reading};
use crate::record_error::{RecordError, RecordResult, quoted};
use crate::start::Until;

pub(super) struct JsonReader {
    lines: Lines,
    rows: Rows,
    format: Format,
    in_array: bool,
    records: u32,
}

/// Turns objects into rows.
#[derive(Default)]
struct Rows {
    shapes: Shapes,
    /// The key that the first object has its time under.
    first_time: Option<Heading>,
    /// What `{"until": 900}` says, since JSON has no comments.
    end: Option<Until>,
}

impl JsonReader {
    pub(super) fn new(mut lines: Lines) -> Self {
        lines.joins_decimals = false;
        let (rows, format) = (Rows::default(), Format::JsonLines);
        Self { lines, rows, format, in_array: false, records: 0 }
    }

    /// Reads the object that the unread text begins with.
    fn object(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        self.records = self.records.saturating_add(1);
        let position = if self.in_array { self.records } else { self.lines.next_line };
        let (text, mut keys, mut values) = (self.lines.unread(), Cells::new(), Cells::new());
        if let Some(length @ ..=limits::LINE_BYTES) =
            object::split_flat(text, &mut keys, &mut values)
        {
            let ends_line = usize::from(text.as_bytes().get(length) == Some(&b'\n'));
            let row = self.rows.read(&keys, &values, position, context);
            drop((keys, values));
            self.lines.take(length + ends_line, ends_line);
            return Next::of(row, self);
        }
        drop((keys, values));
        loop {
            let text = self.lines.unread();
            let text = &text[..text.floor_char_boundary(limits::LINE_BYTES)];
            let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
            let error = match objects.next() {
                Some(Ok(object)) => {
                    let row = self.rows.read(&object.keys(), &object.values(), position, context);
                    self.lines.take_bytes(objects.byte_offset());
                    return Next::of(row, self);
                }
                Some(Err(error)) => error,
                None => return Ok(Next::End),
            };
            if error.is_eof() && text.len() < self.lines.unread().len() {
                return Err(self.lines.too_long("record", 0));
            }
            if !error.is_eof() || !self.lines.fill()? {
                let error = self.bad_json(&error);
                if self.in_array {
                    return Err(error);
                }
                // In JSON Lines, the next line is a fresh start.
                self.lines.take_line()?;
                return Ok(Next::Bad(error));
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
        self.lines.locate_ahead(RecordError::error(object::complaint(error), ""), offset)
    }
}

impl Rows {
    fn read(
        &mut self,
        keys: &[&str],
        values: &[&str],
        position: u32,
        context: &mut Context,
    ) -> RecordResult {
        if let (["until"], [time]) = (keys, values) {
            let fault = |error: kennel_ir::TimeError| RecordError::error(error.to_string(), time);
            self.end = Some(time.parse().map_err(fault)?);
            return Ok(());
        }
        let columns = self.shapes.get_or_make(keys, || {
            let columns = Columns::new(keys, Shape::Object, context)?;
            // Where the time has another key, `ms` is the length of a touch.
            let is_weak =
                |heading| matches!(heading, Heading::Time(Rank::Milliseconds | Rank::Short, _));
            let heading = Heading::of(keys[columns.roles.time.map_or(0, |time| time.index)]);
            if !is_weak(*self.first_time.get_or_insert(heading)) && is_weak(heading) {
                return Err(RecordError::error("this event has no time", ""));
            }
            Ok(columns)
        })?;
        columns.read(values, position, context)
    }
}

impl Reader for JsonReader {
    fn check_end(&self, context: &Context) -> RecordResult {
        self.rows.shapes.check_end()?;
        let is_met = |role| {
            matches!(role, Role::Time | Role::Event | Role::Ignore | Role::Where)
                || self.rows.shapes.iter().any(|shape| shape.has_named(role))
        };
        let mut wanted = context.settings.columns.iter().filter(|_| context.has_rows);
        let Some(missing) = wanted.find(|column| !is_met(column.role)) else { return Ok(()) };
        let message = format!("no object has the key {}", quoted(&missing.name));
        Err(RecordError::error(message, "").hint(format!("check {}", missing.role.flag())))
    }

    fn position(&self) -> u32 {
        if self.format == Format::Json { self.records } else { self.lines.taken_line }
    }

    fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        if self.lines.unread().starts_with('{') {
            return self.object(context);
        }
        if self.lines.unread().is_empty() && !self.lines.fill()? {
            if self.in_array {
                let error = self.lines.input.error("the file ends before the array does");
                return Err(error.hint("it may have been cut off"));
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
            _ if text.starts_with('#') || text.starts_with("//") => {
                return self.lines.take_line().map(|_| Next::More);
            }
            _ => return self.object(context),
        };
        self.lines.take_bytes(skipped);
        Ok(Next::More)
    }

    fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    fn locate(&self, fault: RecordError) -> Diagnostic {
        let error = self.lines.locate(fault);
        if self.in_array { error.label(format!("in record {}", self.records)) } else { error }
    }

    fn marks(&self) -> Marks {
        Marks { end: self.rows.end.or(self.lines.marks.end), ..self.lines.marks.clone() }
    }

    fn noun(&self) -> &'static str {
        if self.format == Format::Json { "record" } else { "line" }
    }

    fn reading(&self) -> Reading {
        let mut reading = self.lines.reading(self.format);
        if let Some(columns) = self.rows.shapes.iter().next() {
            columns.describe(&mut reading);
        }
        reading
    }
}
