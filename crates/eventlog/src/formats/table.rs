//! CSV and TSV.

use kennel_ir::TimedEvent;
use kennel_text::Diagnostic;

use super::cells::{self, Cells, Splitter};
use super::columns::Columns;
use super::named::{cell, column_number};
use super::reader::{Latest, Next, Reader};
use super::roles::Shape;
use super::short_cut::{PlainLine, ShortCut};
use super::top::{self, SPARE_COLUMNS};
use crate::context::Context;
use crate::limits;
use crate::lines::{Lines, Marks};
use crate::number::{Numbers, is_digits};
use crate::options::Role;
use crate::reading::{Format, Reading};
use crate::record_error::{RecordError, RecordResult, quoted};
use crate::time::resembles_time;

pub(super) struct TableReader {
    lines: Lines,
    splitter: Splitter,
    rows: Rows,
    short_cut: ShortCut,
}

/// Turns cells into rows.
struct Rows {
    delimiter: char,
    /// None until a layout's table has begun.
    columns: Option<Columns>,
    /// Whether the lines are those above a layout's table. Joined files have several preambles.
    is_in_preamble: bool,
    /// The heading and the value of a session that a preamble names. It is read as a last column.
    caption: Option<(String, String)>,
    /// The fewest cells that a row has had.
    narrowest_row: usize,
}

impl TableReader {
    /// `lines` stand at the first row of the `columns`. Without those, they stand above the table
    /// of the context's layout.
    pub(super) fn new(
        mut lines: Lines,
        delimiter: char,
        columns: Option<Columns>,
        context: &mut Context,
    ) -> Self {
        lines.joins_decimals &= delimiter == ',';
        context.numbers = Numbers::new(context.settings.decimal_mark, delimiter == ';');
        context.numbers.are_a_tools = context.is_of_a_tool();
        let rows = Rows {
            delimiter,
            is_in_preamble: columns.is_none(),
            columns,
            caption: None,
            narrowest_row: usize::MAX,
        };
        Self { lines, splitter: Splitter::new(delimiter), rows, short_cut: ShortCut::default() }
    }

    /// Splits the row that begins with a line of this `length`, and takes it. A row with a stray
    /// quote is its first line alone, and bad.
    fn take_row(&mut self, first: usize, context: &Context) -> Result<RecordResult, Diagnostic> {
        let (mut is_whole, mut length) =
            (self.splitter.start(&self.lines.unread()[..first]), first);
        let (time, event) = self.rows.main_columns();
        while !is_whole && !self.rows.is_in_preamble {
            let line = self.lines.peek(length)?;
            // A stray quote in a note would swallow the rows up to the next one, without a trace.
            let cells: Vec<_> = line.split(self.rows.delimiter).map(str::trim).collect();
            let is_row = resembles_time(cell(&cells, time))
                && (context.names.has_labels || context.names.is_expected(cell(&cells, event)));
            let closes = cells[0].ends_with('"') && !cells[0].starts_with('"');
            if line.is_empty() || (is_row && !closes) {
                let fault = RecordError::error("a quote opens in this row and is not closed", "\"")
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

    fn next_row(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        let (text, mut cells) = (self.lines.unread(), Cells::new());
        if text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && !self.rows.is_in_preamble
            && let Some(length @ ..=limits::LINE_BYTES) =
                self.splitter.split_plain(text, &mut cells)
        {
            let row = self.rows.read(&cells, self.lines.next_line, Some(&text[length..]), context);
            drop(cells);
            self.lines.take(length, 1);
            return Next::of(row, self);
        }
        drop(cells);
        let length = self.lines.peek(0)?.len();
        let line = &self.lines.unread()[..length];
        if line.trim().is_empty() || self.rows.is_comment(line) || cells::is_rule(line) {
            self.lines.take_line()?;
            return Ok(if length == 0 { Next::End } else { Next::More });
        }
        let row = self.take_row(length, context)?.and_then(|()| {
            let below = self.lines.taken().ends_with('\n').then(|| self.lines.unread());
            self.rows.read(&self.splitter.cells(), self.lines.taken_line, below, context)
        });
        Next::of(row, self)
    }

    /// How to find the time of a plain line, if rows can take the short cut.
    fn plain_line(&self, context: &Context) -> Option<impl Fn(&[u8]) -> Option<PlainLine> + use<>> {
        // Any other cell before the time, such as an index, is seldom the same twice.
        let columns = self.rows.columns.as_ref()?;
        let time = columns
            .time_of_repeatable_rows()
            .filter(|&at| at == 0 || (at == 1 && columns.roles.event == Some(0)))?;
        let (delimiter, unit) = (self.rows.delimiter as u8, context.clock.habitual_unit()?);
        let mark = context.numbers.mark.map(|mark| mark as u8).filter(|&mark| mark != delimiter);
        let marks = (delimiter, mark.unwrap_or(0));
        (delimiter != b' ' && !self.rows.is_in_preamble)
            .then_some(move |text: &[u8]| PlainLine::of_table(text, time == 1, marks, unit))
    }
}

impl Rows {
    /// The columns of the time and of the event, or else the first.
    fn main_columns(&self) -> (usize, usize) {
        let roles = self.columns.as_ref().map(|columns| &columns.roles);
        roles.map_or((0, 0), |roles| {
            (roles.time.map_or(0, |time| time.index), roles.event.unwrap_or(0))
        })
    }

    /// `below` is the text after the row, as far as it is at hand. None if the row has no line ending.
    fn read(
        &mut self,
        cells: &[&str],
        line: u32,
        below: Option<&str>,
        context: &mut Context,
    ) -> RecordResult {
        if context.names.has_labels
            && !self
                .follow_layout(cells, below.unwrap_or_default(), context)
                .map_err(RecordError::into_doubt)?
        {
            return Ok(());
        }
        let (time_at, event_at) = self.main_columns();
        let Some(columns) = &mut self.columns else { return Ok(()) };
        let width = columns.width() - usize::from(self.caption.is_some());
        // Files that were joined have their headings over again.
        if (0..width).all(|at| columns.heading(at) == cell(cells, at))
            || cells.iter().all(|text| text.is_empty())
        {
            context.last_header =
                if cell(cells, time_at).is_empty() { context.last_header } else { line };
            return Ok(());
        }
        // Some files leave out the empty cells at the end of a row, and then a short one says nothing.
        let lacks_event = || columns.roles.event.is_some_and(|at| cells.get(at..) == Some(&[""]));
        if below.is_none()
            && (cells.len() < columns.width_in_use().min(width).min(self.narrowest_row)
                || (cells.len() == 2 && lacks_event()))
        {
            let message = "the file ends within this row, which seems to be cut short";
            return Err(RecordError::error(message, "")
                .hint("if the row is whole, end it with a line break"));
        }
        self.narrowest_row = self.narrowest_row.min(cells.len());
        // Most likely it has another delimiter, and then it is an event that must not be lost.
        let is_time =
            || cell(cells, time_at).chars().all(|c| c.is_ascii_digit() || ".,:".contains(c));
        if cells.len() <= event_at
            && columns.roles.actions.iter().all(|&at| at >= cells.len())
            && columns.roles.filters.is_empty()
            && !(is_time() && time_at < cells.len())
        {
            let message = format!("this row has too few cells parted by {:?}", self.delimiter);
            return Err(RecordError::error(message, ""));
        }
        let ignored = || context.settings.wanted(Role::Ignore);
        let is_ignored = |at| ignored().any(|wanted| column_number(&wanted.name) == Some(at));
        if let Some(at) = (width..cells.len()).find(|&at| !cells[at].is_empty() && !is_ignored(at))
        {
            let message = format!(
                "this row has more cells than the {width} of the first, so {} would be lost",
                quoted(cells[at])
            );
            let mut hint = format!(
                "give its column a heading, or add --ignore-column {}; a cell that holds a {:?} needs quotes",
                at + 1,
                self.delimiter
            );
            let (time, next) = (cell(cells, time_at), cell(cells, time_at + 1));
            if self.delimiter == ',' && is_digits(time) && top::may_be_decimals(next) {
                hint += &format!(", as `{time},{next}` does if it is one number");
                if cells[0] == "1" {
                    hint += "; if the first cell only numbers the rows, add --decimal-mark point";
                }
            }
            let decimals = top::lost_decimals(cells, time_at + 1).filter(|_| self.delimiter == ',');
            return Err(
                decimals.unwrap_or_else(|| RecordError::error(message, cells[at]).hint(hint))
            );
        }
        let Some((_, session)) = &self.caption else { return columns.read(cells, line, context) };
        let padded = (0..width).map(|at| cell(cells, at)).chain([session.as_str()]);
        columns.read(&Vec::from_iter(padded), line, context)
    }

    /// Follows the preambles and headers of a layout, and says whether these cells are a row.
    fn follow_layout(
        &mut self,
        cells: &[&str],
        below: &str,
        context: &mut Context,
    ) -> RecordResult<bool> {
        let Some(layout) = context.layout.as_ref().filter(|layout| layout.is_of_a_table()) else {
            return Ok(true);
        };
        if !layout.columns.is_empty() {
            // A broken first row is no title.
            let times = cells.iter().filter(|text| resembles_time(text)).count();
            if self.is_in_preamble && (layout.fits_row(cells) || times > 2) {
                let spare = std::iter::repeat_n("", SPARE_COLUMNS);
                let headings =
                    Vec::from_iter(layout.columns.iter().map(String::as_str).chain(spare));
                self.columns = Some(Columns::new(&headings, Shape::Table, context)?);
                self.is_in_preamble = false;
            }
            return Ok(!self.is_in_preamble);
        }
        let (time, _) = self.main_columns();
        if !self.is_in_preamble && resembles_time(cell(cells, time)) {
            return Ok(true);
        }
        if layout.fits_header(cells) {
            self.caption.take_if(|(heading, _)| cells.contains(&heading.as_str()));
            let mut columns = top::columns_below(cells, below, self.delimiter, context);
            if let Some((heading, _)) = &self.caption {
                columns = Columns::new(&[cells, &[heading]].concat(), Shape::Table, context);
            }
            (self.columns, self.is_in_preamble) = (Some(columns?), false);
            return Ok(false);
        }
        if let [heading, name, ..] =
            &cells[cells.iter().take_while(|text| text.is_empty()).count()..]
            && layout.names_a_session(heading)
            && !name.is_empty()
        {
            (self.caption, self.is_in_preamble) = (Some(((*heading).into(), (*name).into())), true);
        }
        Ok(!self.is_in_preamble)
    }

    /// A `#` begins a comment, but also an index such as `#1`, a note in a first column, and a
    /// spreadsheet's `#VALUE!` or `####`.
    fn is_comment(&self, line: &str) -> bool {
        let (delimiter, (time, event)) = (self.delimiter, self.main_columns());
        let first = line.split(delimiter).next().unwrap_or(line).trim();
        let Some(rest) = first.strip_prefix('#').or(first.strip_prefix("//")) else { return false };
        let is_broken = rest == "N/A"
            || (rest.ends_with(['!', '?', '#']) && !rest.contains(char::is_lowercase));
        let has_time = |cell: &str| {
            cell.trim_start_matches([' ', '"']).starts_with(|c: char| c.is_ascii_digit())
        };
        let is_row = time > 0 && event > 0 && line.split(delimiter).nth(time).is_some_and(has_time);
        !line.contains(delimiter) || !(is_broken || is_row || self.is_in_preamble)
    }
}

impl Reader for TableReader {
    fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        let plain = self.plain_line(context).and_then(|read| read(self.lines.unread().as_bytes()));
        let before = context.records.len();
        let next = self.next_row(context)?;
        if matches!(next, Next::More) && self.rows.caption.is_none() {
            self.short_cut.remember(plain, &self.lines, context.records.range(before..));
        }
        Ok(next)
    }

    fn read_plain(&mut self, context: &Context, latest: &mut Latest, events: &mut Vec<TimedEvent>) {
        if let Some(plain_line) = self.plain_line(context) {
            self.short_cut.read(&mut self.lines, plain_line, latest, events);
        }
    }

    fn check_end(&self, _: &Context) -> RecordResult {
        self.rows.columns.iter().try_for_each(Columns::check_end)
    }

    fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    fn position(&self) -> u32 {
        self.lines.taken_line
    }

    fn locate(&self, fault: RecordError) -> Diagnostic {
        self.lines.locate(fault)
    }

    fn noun(&self) -> &'static str {
        self.lines.noun()
    }

    fn marks(&self) -> Marks {
        self.lines.marks.clone()
    }

    fn reading(&self) -> Reading {
        let delimiter = self.rows.delimiter;
        let mut reading =
            self.lines.reading(if delimiter == '\t' { Format::Tsv } else { Format::Csv });
        reading.delimiter = reading.sheet.is_none().then_some(delimiter);
        self.rows.columns.iter().for_each(|columns| columns.describe(&mut reading));
        reading
    }
}
