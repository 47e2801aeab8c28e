use csv_core::{ReadFieldResult, ReaderBuilder};
use smallvec::SmallVec;

/// The cells of a row, without the padding around them.
pub(super) type Cells<'a> = SmallVec<[&'a str; 8]>;

/// Splits the rows of a table into cells. It is fed a line at a time, so that a row is known to be
/// whole without reading on, and an open quote is known to be open.
pub(super) struct Splitter {
    delimiter: char,
    parser: csv_core::Reader,
    /// The cells of the row, unquoted and end to end, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    /// `delimiter` is ASCII. A run of spaces is one delimiter.
    pub(super) fn new(delimiter: char) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter as u8).build();
        Self { delimiter, parser, bytes: Vec::new(), ends: Vec::new() }
    }

    /// One that has split this row.
    pub(super) fn of(delimiter: char, row: &str) -> Self {
        let mut splitter = Self::new(delimiter);
        splitter.start(row);
        splitter
    }

    /// The cells of the first line of `text` and its length, unless it has quotes or is not whole.
    /// Nearly every line can be split in place like this.
    #[inline(always)]
    pub(super) fn split_plain<'a>(&self, text: &'a str, cells: &mut Cells<'a>) -> Option<usize> {
        let mut start = 0;
        for (at, byte) in text.bytes().enumerate() {
            if byte == self.delimiter as u8 || byte == b'\n' {
                cells.push(bare(&text[start..at]));
                start = at + 1;
                if byte == b'\n' {
                    return Some(start).filter(|_| self.delimiter != ' ');
                }
            } else if byte == b'"' {
                break;
            }
        }
        None
    }

    /// Begins a row, and says whether this line is all of it.
    pub(super) fn start(&mut self, line: &str) -> bool {
        self.parser.reset();
        self.bytes.clear();
        self.ends.clear();
        self.go_on(line.trim_start_matches(' '))
    }

    /// Adds a line to a row that has an open quote, and says whether that ends it.
    pub(super) fn go_on(&mut self, line: &str) -> bool {
        // To the parser, empty input is the end of the file.
        for mut rest in [line.trim_end_matches(['\n', ' ']), "\n"] {
            while !rest.is_empty() {
                let filled = self.bytes.len();
                self.bytes.resize(filled + rest.len() + 1, 0);
                let (result, read, written) =
                    self.parser.read_field(rest.as_bytes(), &mut self.bytes[filled..]);
                self.bytes.truncate(filled + written);
                rest = &rest[read..];
                if let ReadFieldResult::Field { record_end } = result {
                    self.ends.push(self.bytes.len());
                    if record_end {
                        return true;
                    }
                    // The parser only knows a quote that comes right after the delimiter.
                    rest = rest.trim_start_matches(' ');
                }
            }
        }
        false
    }

    /// The cells that are complete.
    pub(super) fn cells(&self) -> Cells<'_> {
        // Only ASCII quotes and delimiters were taken out of valid text.
        let text = std::str::from_utf8(&self.bytes).unwrap_or_default();
        let starts = std::iter::once(&0).chain(&self.ends);
        starts
            .zip(&self.ends)
            .map(|(&start, &end)| bare(text.get(start..end).unwrap_or_default()))
            .collect()
    }
}

/// In order of preference: a file with semicolons has commas in its numbers.
const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];

/// The delimiters in question. A splitter is built when its delimiter is first seen.
pub(super) struct Splitters(pub(super) Vec<(char, Option<Splitter>)>);

impl Default for Splitters {
    fn default() -> Self {
        Self(DELIMITERS.map(|delimiter| (delimiter, None)).into())
    }
}

impl Splitters {
    /// The first delimiter that parts `line` into cells that fit.
    pub(super) fn delimiter_where(
        &mut self,
        line: &str,
        fits: impl Fn(&[&str]) -> bool,
    ) -> Option<char> {
        let mut present = self.0.iter_mut().filter(|(delimiter, _)| line.contains(*delimiter));
        present.find_map(|(delimiter, splitter)| {
            let splitter = splitter.get_or_insert_with(|| Splitter::new(*delimiter));
            splitter.start(line);
            let cells = splitter.cells();
            (cells.len() > 1 && fits(&cells)).then_some(*delimiter)
        })
    }
}

/// Takes off spaces, and the quotes that CSV does not know: single, curly, or a spreadsheet's ways
/// to say "this is text".
#[inline(always)]
fn bare(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_alphanumeric() && last.is_ascii_graphic() => cell,
        _ => unquoted(cell.trim()),
    }
}

fn unquoted(cell: &str) -> &str {
    const QUOTES: [(&str, &str); 5] =
        [("\"", "\""), ("'", "'"), ("“", "”"), ("=\"", "\""), ("'", "")];
    let inside =
        QUOTES.iter().find_map(|(open, close)| cell.strip_prefix(open)?.strip_suffix(close));
    inside.map_or(cell, str::trim)
}

/// Whether a line only draws a rule, as under a header.
pub(super) fn is_rule(line: &str) -> bool {
    ["--", "==", "─"].iter().any(|dashes| line.contains(dashes))
        && line.chars().all(|c| c.is_whitespace() || "-=+:|,;─┼".contains(c))
}
