//! The top of a table: its titles, its header, and where its rows begin.

use kennel_text::Diagnostic;

use super::cells::Splitter;
use super::headless;
use super::layout::{Layout, ValueKind};
use super::roles::{Columns, Roles, TimeColumn, cell};
use super::table::TableReader;
use crate::fault::Fault;
use crate::limits;
use crate::lines::Lines;
use crate::names::Names;
use crate::number::is_digits;
use crate::options::Options;
use crate::row::Context;
use crate::spelling::resembles_event;
use crate::switch::Switch;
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
        mut self,
        delimiter: char,
        header: &Line,
        names: &Names,
    ) -> Result<TableReader, Diagnostic> {
        let splitter = Splitter::of(delimiter, &header.text);
        let mut headings = splitter.cells();
        let layout = |top: &Self, headings: &[&str]| {
            top.layout(headings, names)
                .map_err(|fault| top.lines.locate_ahead(fault, header.offset))
        };
        let roles = layout(&self, &headings)?.roles;
        if self.has_row_names(delimiter, header, headings.len(), &roles) {
            headings.insert(0, "");
        }
        let layout = layout(&self, &headings)?;
        self.lines.take_bytes(header.end());
        Ok(TableReader::new(self.lines, delimiter, layout, true, self.options))
    }

    /// Whether each row begins with a name that the header has no cell for, as R writes them.
    fn has_row_names(
        &mut self,
        delimiter: char,
        header: &Line,
        width: usize,
        roles: &Roles,
    ) -> bool {
        let Ok(first) = self.lines.peek(header.end()).map(str::to_owned) else { return false };
        let row = Splitter::of(delimiter, &first);
        let cells = row.cells();
        let fits = |cells: &[&str]| {
            roles.time.is_some_and(|time| resembles_time(cell(cells, time.index)))
                && roles.event.is_none_or(|event| resembles_event(cell(cells, event)))
        };
        // `1,5,PAT` may as well be 1.5 seconds, unless the rows count on.
        let counts_on = || {
            let rows = self.lines.unread()[header.end()..].lines().take(3).zip(1..);
            let numbered = rows.map(|(row, number)| row.starts_with(&format!("{number},")));
            matches!(Vec::from_iter(numbered)[..], [true, true] | [true, true, true])
        };
        cells.len() == width + 1
            && !cells[width].is_empty()
            && fits(&cells[1..])
            && (roles.event.is_none() || !fits(&cells))
            && (first.starts_with('"') || delimiter != ',' || !is_digits(cells[1]) || counts_on())
            && (roles.event.is_some() || first.starts_with('"') || cells[0] == "1")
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
                return self.below_header(delimiter, &title, &context.names);
            } else {
                let warning = Diagnostic::warning("this line is taken for a title, and skipped");
                context.warnings.push(self.lines.locate_ahead(warning.into(), title.offset));
            }
        }
        let comment = Splitter::of(delimiter, &self.comment);
        let commented = Some(comment.cells()).filter(|headings| headings.len() == cells.len());
        let commented = commented.and_then(|headings| self.layout(&headings, &context.names).ok());
        let has_header = commented.is_some();
        let mut layout = match commented {
            Some(layout) => layout,
            None => headless::layout(&cells, event, self.options, &context.names)
                .map_err(|fault| self.lines.locate_ahead(fault, row.offset))?,
        };
        self.lines.take_bytes(start);
        if let Some(column) =
            layout.roles.value.filter(|_| layout.value_kind == ValueKind::Unproven)
        {
            let rows = self.lines.unread().lines().take(limits::TITLE_LINES);
            let values = Vec::from_iter(rows.filter_map(|row| {
                Some(row.split(delimiter).nth(column)?.trim_matches([' ', '"']))
            }));
            let are_bits =
                values.contains(&"0") && values.iter().all(|it| matches!(*it, "0" | "1" | ""));
            if are_bits || values.iter().any(|it| Switch::of_word(it).is_some()) {
                layout.value_kind = ValueKind::Proven;
            }
        }
        Ok(TableReader::new(self.lines, delimiter, layout, has_header, self.options))
    }

    fn layout(&self, headings: &[&str], names: &Names) -> Result<Layout, Fault> {
        let time = TimeColumn::find(headings, self.options.time_column.as_deref())?;
        let roles = Roles::find(headings, (Some(time), None), Columns::Fixed, self.options, names)?;
        Ok(Layout::new(headings, roles, self.options))
    }
}

pub(super) fn resembles_header(cells: &[&str]) -> bool {
    cells.iter().filter(|text| !text.is_empty()).count() > 1
        && !cells.iter().any(|text| resembles_time(text))
}
