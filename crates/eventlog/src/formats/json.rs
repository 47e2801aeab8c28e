//! JSON Lines, and a JSON array of the same objects. Either may be indented or on one line.

use kennel_text::Diagnostic;

use super::cells::Cells;
use super::heading::{Heading, Rank};
use super::layout::Layout;
use super::object::{self, Object, Shapes};
use super::reader::{Next, Reader};
use super::roles::{Columns, Roles, TimeColumn};
use crate::fault::Fault;
use crate::limits;
use crate::lines::Lines;
use crate::number::Numbers;
use crate::options::Options;
use crate::reading::{Format, Reading};
use crate::row::Context;
use crate::time::Clock;

pub(super) struct JsonReader {
    lines: Lines,
    rows: Rows,
    format: Format,
    in_array: bool,
    records: u32,
}

/// Turns objects into rows.
struct Rows {
    options: Options,
    numbers: Numbers,
    shapes: Shapes<Layout>,
    /// The key that the first object has its time under.
    first_time: Option<Heading>,
}

impl JsonReader {
    pub(super) fn new(lines: Lines, options: &Options) -> Self {
        let numbers = Numbers::new(options.decimal_mark, false);
        let rows =
            Rows { options: options.clone(), numbers, shapes: Shapes::new(), first_time: None };
        Self { lines, rows, format: Format::JsonLines, in_array: false, records: 0 }
    }

    /// Reads the object that the unread text begins with.
    fn object(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        self.records = self.records.saturating_add(1);
        let position = if self.in_array { self.records } else { self.lines.next_line() };
        let (text, mut keys, mut values) = (self.lines.unread(), Cells::new(), Cells::new());
        if let Some(length @ ..=limits::LINE_BYTES) =
            object::split_flat(text, &mut keys, &mut values)
        {
            let ends_line = usize::from(text.as_bytes().get(length) == Some(&b'\n'));
            let row = self.rows.read(&keys, (&values, position), clock, context);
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
                    let row = self.rows.read(
                        &object.keys(),
                        (&object.values(), position),
                        clock,
                        context,
                    );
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
        self.lines.locate_ahead(Fault::error(object::complaint(error), ""), offset)
    }
}

impl Rows {
    #[inline]
    fn read(
        &mut self,
        keys: &[&str],
        row: (&[&str], u32),
        clock: &mut Clock,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let layout = self.shapes.get_or_make(keys, || {
            let time = TimeColumn::find(keys, self.options.time_column.as_deref())?;
            // Where the time has another key, `ms` is the length of a touch.
            let is_weak = |it| matches!(it, Heading::Time(Rank::Milliseconds | Rank::Short, _));
            let heading = Heading::of(keys[time.index]);
            if !is_weak(*self.first_time.get_or_insert(heading)) && is_weak(heading) {
                return Err(Fault::error("this event has no time", ""));
            }
            let roles = Roles::find(
                keys,
                (Some(time), None),
                Columns::Optional,
                &self.options,
                &context.names,
            )?;
            Ok(Layout::new(keys, roles, &self.options))
        })?;
        layout.read(row, clock, &mut self.numbers, context)
    }
}

impl Reader for JsonReader {
    fn last_words(&self) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = self.rows.shapes.iter().flat_map(Layout::last_words).collect();
        warnings.dedup();
        let Options { value_column, end_column, action_column, .. } = &self.rows.options;
        let is_absent =
            |role: fn(&Roles) -> bool| !self.rows.shapes.iter().any(|it| role(&it.roles));
        let absent = [
            value_column.as_ref().filter(|_| is_absent(|it| it.value.is_some())),
            end_column.as_ref().filter(|_| is_absent(|it| it.end.is_some())),
            action_column.as_ref().filter(|_| is_absent(|it| it.action.is_some())),
        ];
        warnings.extend(
            absent
                .into_iter()
                .flatten()
                .map(|key| Diagnostic::warning(format!("no object has the key `{key}`"))),
        );
        warnings
    }

    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        if self.lines.unread().starts_with('{') {
            return self.object(clock, context);
        }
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
        Ok(Next::More)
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
        if let Some(layout) = self.rows.shapes.iter().next() {
            layout.describe(&mut reading);
        }
        reading
    }
}
