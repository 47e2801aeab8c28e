//! CSV and TSV.

use kennel_text::Diagnostic;

use super::cells::Splitter;
use super::layout::{Layout, TimeColumn, cell};
use super::{Context, Next, Reader, Record};
use crate::fault::Fault;
use crate::lines::Lines;
use crate::number::Numbers;
use crate::time::{Clock, resembles_time};
use crate::{Format, Options, Reading, event, limits};

pub(super) struct TableReader {
    lines: Lines,
    splitter: Splitter,
    time: TimeColumn,
    layout: Layout,
    numbers: Numbers,
}

impl TableReader {
    /// `lines` stand at the first row below the header.
    pub(super) fn new(
        lines: Lines,
        delimiter: char,
        time: TimeColumn,
        layout: Layout,
        options: &Options,
    ) -> Self {
        let numbers = Numbers::new(options.decimal_mark, delimiter == ';');
        Self { lines, splitter: Splitter::new(delimiter), time, layout, numbers }
    }

    /// Splits the row that begins with a line of this `length`, and takes it.
    fn take_row(&mut self, mut length: usize, context: &Context) -> Result<(), Diagnostic> {
        let mut is_whole = self.splitter.start(&self.lines.unread()[..length]);
        let (delimiter, time, event) =
            (self.splitter.delimiter(), self.time.index, self.layout.event);
        while !is_whole {
            let line = self.lines.peek(length)?;
            // A stray quote in a note would swallow the rows up to the next one, without a trace.
            let cells: Vec<_> = line.split(delimiter).map(str::trim).collect();
            let is_row = resembles_time(cell(&cells, time))
                && context.names.is_expected(cell(&cells, event));
            if line.is_empty() || is_row {
                let fault = Fault::error("a quote opens in this row and is not closed", "\"")
                    .hint("within a quoted cell, a quote is written twice");
                return Err(self.lines.locate_ahead(fault, 0));
            }
            is_whole = self.splitter.go_on(line);
            length += line.len();
            if length > limits::LINE_BYTES {
                return Err(self.lines.too_long("row", 0));
            }
        }
        self.lines.take_bytes(length);
        Ok(())
    }

    fn record(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Fault> {
        let cells = self.splitter.cells();
        let (time, event) = (cell(&cells, self.time.index), cell(&cells, self.layout.event));
        if self.layout.is_header(&cells) || (time.is_empty() && event.is_empty()) {
            return Ok(Next::Nothing);
        }
        if event.is_empty() {
            // Most likely it has another delimiter, and then it is an event that must not be lost.
            if cells.len() <= self.layout.event
                && !time.chars().all(|c| c.is_ascii_digit() || c == '.')
            {
                let delimiter = self.splitter.delimiter();
                return Err(Fault::error(
                    format!("this row has too few cells parted by {delimiter:?}"),
                    "",
                ));
            }
            context
                .unplaced
                .push(Diagnostic::warning("this row has no event, and is skipped").into());
            return Ok(Next::Nothing);
        }
        let mut surplus = cells.iter().skip(self.layout.width());
        if let Some(number) = surplus
            .find(|text| crate::number::is_digits(text) || event::split_field(text).is_some())
        {
            return Err(self.too_many_cells(number));
        }
        let time = self.time.read(&cells, clock, &mut self.numbers)?;
        self.layout.compare_times((self.time, time), &cells, context);
        let event = self.layout.read(&cells, &mut self.numbers, context)?;
        Ok(Next::Record(Record { time, event, position: self.lines.line() }))
    }

    fn too_many_cells(&self, culprit: &str) -> Fault {
        let message =
            format!("this row has more cells than the {} of the first", self.layout.width());
        Fault::error(message, culprit)
            .hint("between commas, a number with a decimal comma needs quotes")
    }

    /// A `#` begins a comment, but also an index such as `#1`, a note in a first column, and a
    /// spreadsheet's `#VALUE!` or `####`.
    fn is_comment(&self, line: &str) -> bool {
        let delimiter = self.splitter.delimiter();
        let first = line.split(delimiter).next().unwrap_or(line).trim();
        let Some(rest) = first.strip_prefix('#').or(first.strip_prefix("//")) else { return false };
        let is_broken = rest == "N/A"
            || (rest.ends_with(['!', '?', '#']) && !rest.contains(char::is_lowercase));
        let has_time = |cell: &str| {
            cell.trim_start_matches([' ', '"']).starts_with(|c: char| c.is_ascii_digit())
        };
        let is_row = self.time.index > 0
            && self.layout.event > 0
            && line.split(delimiter).nth(self.time.index).is_some_and(has_time);
        !line.contains(delimiter) || !(is_broken || is_row)
    }
}

impl Reader for TableReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        let length = self.lines.peek(0)?.len();
        let line = &self.lines.unread()[..length];
        if line.trim().is_empty() || self.is_comment(line) {
            self.lines.take(length, 1);
            return Ok(if length == 0 { Next::End } else { Next::Nothing });
        }
        self.take_row(length, context)?;
        self.record(clock, context).map_err(|fault| self.locate(fault))
    }

    fn is_ready(&self) -> bool {
        !self.lines.unread().is_empty()
    }

    fn locate(&self, fault: Fault) -> Diagnostic {
        self.lines.locate(fault)
    }

    fn reading(&self) -> Reading {
        let delimiter = self.splitter.delimiter();
        let mut reading =
            self.lines.reading(if delimiter == '\t' { Format::Tsv } else { Format::Csv });
        reading.delimiter = Some(delimiter);
        self.layout.describe(Some(self.time), &mut reading);
        reading
    }
}
