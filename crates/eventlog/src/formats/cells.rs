use csv_core::{ReadRecordResult, ReaderBuilder};

/// Splits the rows of a table into cells. It is fed a line at a time, so that a row is known to be
/// whole without reading on, and an open quote is known to be open.
pub(super) struct Splitter {
    delimiter: char,
    parser: csv_core::Reader,
    /// The cells of the row, unquoted and end to end, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
}

impl Splitter {
    /// `delimiter` is ASCII.
    pub(super) fn new(delimiter: char) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter as u8).build();
        Self { delimiter, parser, bytes: Vec::new(), ends: Vec::new(), filled: (0, 0) }
    }

    /// One that has split this row.
    pub(super) fn of(delimiter: char, row: &str) -> Self {
        let mut splitter = Self::new(delimiter);
        splitter.start(row);
        splitter
    }

    pub(super) fn delimiter(&self) -> char {
        self.delimiter
    }

    /// Begins a row, and says whether this line is all of it.
    pub(super) fn start(&mut self, line: &str) -> bool {
        self.parser.reset();
        self.filled = (0, 0);
        self.go_on(line)
    }

    /// Adds a line to a row that has an open quote, and says whether that ends it.
    pub(super) fn go_on(&mut self, line: &str) -> bool {
        let line = line.strip_suffix('\n').unwrap_or(line);
        self.bytes.resize(self.bytes.len().max(self.filled.0 + line.len() + 2), 0);
        self.ends.resize(self.ends.len().max(self.filled.1 + line.len() + 2), 0);
        // To the parser, empty input is the end of the file.
        [line, "\n"].into_iter().filter(|part| !part.is_empty()).any(|part| {
            let (bytes, ends) = (&mut self.bytes[self.filled.0..], &mut self.ends[self.filled.1..]);
            let (result, _, written, ended) = self.parser.read_record(part.as_bytes(), bytes, ends);
            self.filled = (self.filled.0 + written, self.filled.1 + ended);
            result == ReadRecordResult::Record
        })
    }

    /// The cells that are complete, without the padding around them.
    pub(super) fn cells(&self) -> Vec<&str> {
        // Only ASCII quotes and delimiters were taken out of valid text.
        let text = std::str::from_utf8(&self.bytes[..self.filled.0]).unwrap_or_default();
        let ends = &self.ends[..self.filled.1];
        let starts = std::iter::once(&0).chain(ends);
        starts
            .zip(ends)
            .map(|(&start, &end)| bare(text.get(start..end).unwrap_or_default()))
            .collect()
    }
}

/// Takes off spaces, and the quotes that CSV does not know: after a space, single, curly, or a
/// spreadsheet's ways to say "this is text".
fn bare(cell: &str) -> &str {
    const QUOTES: [(&str, &str); 5] =
        [("\"", "\""), ("'", "'"), ("“", "”"), ("=\"", "\""), ("'", "")];
    let cell = cell.trim();
    if cell.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return cell;
    }
    let inside =
        QUOTES.iter().find_map(|(open, close)| cell.strip_prefix(open)?.strip_suffix(close));
    inside.map_or(cell, str::trim)
}
