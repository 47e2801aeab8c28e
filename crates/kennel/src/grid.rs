//! Tables for people.

use anstyle::Style;
use kennel_text::printable;
use unicode_width::UnicodeWidthStr;

use crate::failure::Result;
use crate::output::Output;

/// Writes rows in aligned columns under a heading. A column with nothing in it is left out.
pub(crate) fn write<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    output: &mut Output,
) -> Result {
    let safe = |row: [String; N]| row.map(|cell| printable(&cell).into_owned());
    let rows: Vec<_> = rows.into_iter().map(safe).collect();
    let widths: [_; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].width()).max().filter(|&width| width > 0);
        widest.map(|width| width.max(heading[column].width()))
    });
    let line = |cells: [&str; N]| {
        let pad = |(cell, width): (&str, Option<usize>)| Some(padded(cell, width?) + "  ");
        cells.into_iter().zip(widths).filter_map(pad).collect::<String>().trim_end().to_owned()
    };
    writeln!(output, "{}", output.paint(Style::new().underline(), line(heading)))?;
    rows.iter().try_for_each(|row| writeln!(output, "{}", line(row.each_ref().map(String::as_str))))
}

/// Text with spaces after it, up to `width` cells. A format's own width panics past 65,535.
pub(crate) fn padded(text: &str, width: usize) -> String {
    [text, &" ".repeat(width.saturating_sub(text.width()))].concat()
}

/// A name as a cell of a CSV file. A spreadsheet would run it as a formula, if it began like one.
pub(crate) fn spreadsheet_text(name: &str) -> String {
    let quote = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{quote}{}", kennel_text::printable(name))
}
