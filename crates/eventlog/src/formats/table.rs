//! CSV and TSV.

use kennel_text::Diagnostic;

use super::cells::{self, Cells, Splitter};
use super::layout::Layout;
use super::reader::{Next, Reader};
use super::roles::cell;
use crate::fault::Fault;
use crate::lines::Lines;
use crate::number::{Numbers, is_digits};
use crate::options::Options;
use crate::reading::{Format, Reading};
use crate::row::Context;
use crate::time::{Clock, resembles_time};
use crate::{limits, spelling};

pub(super) struct TableReader {
    lines: Lines,
    splitter: Splitter,
    rows: Rows,
}

/// Turns cells into rows.
struct Rows {
    layout: Layout,
    numbers: Numbers,
    delimiter: char,
    /// The columns of the time and of the event, or else the first.
    time: usize,
    event: usize,
    /// Whether it has no header, and has yet to say that it takes its numbers for ticks.
    is_guessing: bool,
}

impl TableReader {
    /// `lines` stand at the first row below the header, if it `has_header`.
    pub(super) fn new(
        lines: Lines,
        delimiter: char,
        layout: Layout,
        has_header: bool,
        options: &Options,
    ) -> Self {
        let rows = Rows {
            numbers: Numbers::new(options.decimal_mark, delimiter == ';'),
            delimiter,
            time: layout.roles.time.map_or(0, |time| time.index),
            event: layout.roles.event.unwrap_or(0),
            is_guessing: !has_header && options.time_unit.is_none(),
            layout,
        };
        Self { lines, splitter: Splitter::new(delimiter), rows }
    }

    /// Splits the row that begins with a line of this `length`, and takes it. A row with a stray
    /// quote is its first line alone, and bad.
    fn take_row(
        &mut self,
        first: usize,
        context: &Context,
    ) -> Result<Result<(), Fault>, Diagnostic> {
        let (mut is_whole, mut length) =
            (self.splitter.start(&self.lines.unread()[..first]), first);
        let Rows { delimiter, time, event, .. } = self.rows;
        while !is_whole {
            let line = self.lines.peek(length)?;
            // A stray quote in a note would swallow the rows up to the next one, without a trace.
            let cells: Vec<_> = line.split(delimiter).map(str::trim).collect();
            let is_row = resembles_time(cell(&cells, time))
                && context.names.is_expected(cell(&cells, event));
            if line.is_empty() || is_row {
                let fault = Fault::error("a quote opens in this row and is not closed", "\"")
                    .hint("within a quoted cell, a quote is written twice");
                self.lines.take_bytes(first);
                return Ok(Err(fault));
            }
            is_whole = self.splitter.go_on(line);
            length += line.len();
            if length > limits::LINE_BYTES {
                return Err(self.lines.too_long("row", 0));
            }
        }
        self.lines.take_bytes(length);
        Ok(Ok(()))
    }
}

impl Rows {
    #[inline]
    fn read(
        &mut self,
        cells: &[&str],
        line: u32,
        clock: &mut Clock,
        context: &mut Context,
    ) -> Result<(), Fault> {
        let roles = &self.layout.roles;
        let (time, event) = (cell(cells, self.time), cell(cells, self.event));
        let is_blank = || match roles.event {
            Some(_) => event.is_empty() && roles.action.is_none_or(|at| cell(cells, at).is_empty()),
            None => cells.iter().all(|text| text.is_empty()),
        };
        if self.layout.is_header(cells) || (time.is_empty() && is_blank()) {
            return Ok(());
        }
        // Most likely it has another delimiter, and then it is an event that must not be lost.
        if cells.len() <= self.event
            && !time.chars().all(|c| c.is_ascii_digit() || c == '.')
            && is_blank()
        {
            return Err(Fault::error(
                format!("this row has too few cells parted by {:?}", self.delimiter),
                "",
            ));
        }
        let mut surplus = cells.iter().skip(self.layout.width());
        if let Some(number) =
            surplus.find(|text| is_digits(text) || spelling::split_field(text).is_some())
        {
            return Err(self.too_many_cells(number));
        }
        self.layout.read((cells, line), clock, &mut self.numbers, context)?;
        if self.is_guessing
            && cells.len() > 2
            && clock.counts_ticks()
            && cells
                .iter()
                .filter(|it| !it.is_empty() && spelling::split_field(it).is_none())
                .count()
                > 2
        {
            self.is_guessing = false;
            let warning = Diagnostic::warning(
                "this table has no header, so its times are taken for ticks of 0.1 s",
            );
            context.unplaced.push(
                Fault::new(warning, time).hint("name their unit with --time-unit tick|s|ms|us|ns"),
            );
        }
        Ok(())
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
        let delimiter = self.delimiter;
        let first = line.split(delimiter).next().unwrap_or(line).trim();
        let Some(rest) = first.strip_prefix('#').or(first.strip_prefix("//")) else { return false };
        let is_broken = rest == "N/A"
            || (rest.ends_with(['!', '?', '#']) && !rest.contains(char::is_lowercase));
        let has_time = |cell: &str| {
            cell.trim_start_matches([' ', '"']).starts_with(|c: char| c.is_ascii_digit())
        };
        let is_row = self.time > 0
            && self.layout.roles.event != Some(0)
            && line.split(delimiter).nth(self.time).is_some_and(has_time);
        !line.contains(delimiter) || !(is_broken || is_row)
    }
}

impl Reader for TableReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        let (text, mut cells) = (self.lines.unread(), Cells::new());
        if text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && let Some(length @ ..=limits::LINE_BYTES) =
                self.splitter.split_plain(text, &mut cells)
        {
            let row = self.rows.read(&cells, self.lines.next_line(), clock, context);
            drop(cells);
            self.lines.take(length, 1);
            return Next::of(row, self);
        }
        drop(cells);
        let length = self.lines.peek(0)?.len();
        let line = &self.lines.unread()[..length];
        if line.trim().is_empty() || self.rows.is_comment(line) || cells::is_rule(line) {
            self.lines.take(length, 1);
            return Ok(if length == 0 { Next::End } else { Next::More });
        }
        let row = self.take_row(length, context)?;
        Next::of(
            row.and_then(|()| {
                self.rows.read(&self.splitter.cells(), self.lines.line(), clock, context)
            }),
            self,
        )
    }

    fn last_words(&self) -> Vec<Diagnostic> {
        self.rows.layout.last_words().collect()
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
        self.rows.layout.describe(&mut reading);
        reading
    }
}
