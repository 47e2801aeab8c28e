//! Lists and tables, as lines of plain text.

use unicode_width::UnicodeWidthStr;

/// How many rows a list shows.
const SHOWN: usize = 20;

/// Rows in aligned columns. A column with nothing under its heading is left out.
pub(crate) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    let safe = |row: [String; N]| row.map(|cell| kennel_text::printable(&cell).into_owned());
    let rows = Vec::from_iter(rows.into_iter().map(safe));
    let widths: [_; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].width()).max().filter(|&width| width > 0);
        widest.map(|width| width.max(heading[column].width()))
    });
    let line = |cells: &[String; N]| {
        let pad = |(cell, width): (&String, Option<usize>)| {
            Some(format!("{cell}{:1$}  ", "", width? - cell.width()))
        };
        cells.iter().zip(widths).filter_map(pad).collect::<String>().trim_end().to_owned()
    };
    let heading = Some(heading.map(str::to_owned))
        .filter(|cells| !cells.concat().is_empty() && !rows.is_empty());
    heading.iter().chain(&rows).map(line).collect()
}

/// The first rows of a list, indented under a heading. An empty list gives no lines.
pub(crate) fn list<const N: usize>(
    heading: &str,
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> Vec<String> {
    let count = rows.len();
    let more = (count > SHOWN).then(|| format!("... and {} more", count - SHOWN));
    let rows = table([""; N], rows.take(SHOWN)).into_iter().chain(more);
    let heading = (count > 0).then(|| format!("{heading}:"));
    heading.into_iter().chain(rows.map(|row| format!("  {row}"))).collect()
}

/// `12%`, or `0.4%`.
pub(crate) fn percent(share: f64) -> String {
    let digits = usize::from(share > 0.0 && share < 0.0095);
    format!("{:.digits$}%", share * 100.0)
}

/// `A, B or C`, of which only the first few are named.
pub(crate) fn either(mut names: Vec<&str>) -> String {
    const NAMED: usize = 6;
    if names.len() > NAMED {
        names.splice(NAMED - 1.., ["the others"]);
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
