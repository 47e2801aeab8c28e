//! The top of a table: its titles, its header, and where its rows begin.

use kennel_text::Diagnostic;

use super::cells::Splitter;
use super::layout::{self, Layout, TimeColumn, Wanted, cell};
use super::table::TableReader;
use super::{Context, headless};
use crate::Options;
use crate::fault::Fault;
use crate::lines::Lines;
use crate::time::resembles_time;

/// A line that was looked at and not taken, by its offset in the unread text.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) offset: usize,
    pub(super) text: String,
}

impl Line {
    pub(super) fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

/// An input, and what stands above its header or its first event.
pub(super) struct Top<'a> {
    pub(super) lines: Lines,
    pub(super) options: &'a Options,
    /// The lines that are neither blank nor comments.
    pub(super) titles: Vec<Line>,
    /// The last comment, which may be the header.
    pub(super) comment: String,
}

impl Top<'_> {
    pub(super) fn below_header(
        self,
        delimiter: char,
        header: &Line,
    ) -> Result<TableReader, Diagnostic> {
        let columns = self.columns(&Splitter::of(delimiter, &header.text).cells());
        let columns = columns.map_err(|fault| self.lines.locate_ahead(fault, header.offset))?;
        Ok(self.table(header.end(), delimiter, columns))
    }

    /// A table whose header, if it has one, is not in words that we know.
    pub(super) fn at_row(
        mut self,
        delimiter: char,
        row: &Line,
        context: &mut Context,
    ) -> Result<TableReader, Diagnostic> {
        let first_row = Splitter::of(delimiter, &row.text);
        let cells = first_row.cells();
        let event = headless::event_column(&cells, &|text| context.names.is_expected(text));
        let mut start = row.offset;
        while let Some(title) = self.titles.pop() {
            let above = Splitter::of(delimiter, &title.text);
            if event.is_some_and(|event| context.names.is_expected(cell(&above.cells(), event))) {
                // It is a row with something wrong, which the reader will point out.
                start = title.offset;
            } else if start == row.offset && resembles_header(&above.cells()) {
                return self.below_header(delimiter, &title);
            } else {
                let warning = Diagnostic::warning("this line is taken for a title, and skipped");
                context.warnings.push(self.lines.locate_ahead(warning.into(), title.offset));
            }
        }
        let comment = Splitter::of(delimiter, &self.comment);
        let commented = Some(comment.cells()).filter(|headings| headings.len() == cells.len());
        let columns = match commented.and_then(|headings| self.columns(&headings).ok()) {
            Some(columns) => columns,
            None => headless::columns(&cells, event, &Wanted::new(self.options))
                .map_err(|fault| self.lines.locate_ahead(fault, row.offset))?,
        };
        Ok(self.table(start, delimiter, columns))
    }

    fn columns(&self, headings: &[&str]) -> Result<(TimeColumn, Layout), Fault> {
        let time = TimeColumn::find(headings, self.options.time_column.as_deref())?;
        let event = layout::find_event(headings, self.options.event_column.as_deref())?;
        Ok((time, Layout::new(headings, event, Some(time))))
    }

    fn table(
        mut self,
        start: usize,
        delimiter: char,
        (time, layout): (TimeColumn, Layout),
    ) -> TableReader {
        self.lines.take_bytes(start);
        TableReader::new(self.lines, delimiter, time, layout, self.options)
    }
}

fn resembles_header(cells: &[&str]) -> bool {
    cells.iter().filter(|text| !text.is_empty()).count() > 1
        && !cells.iter().any(|text| resembles_time(text))
}
