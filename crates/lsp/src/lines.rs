//! From the editor's positions, which count UTF-16 units from the start of a text, to the client's
//! lines and columns, and back.

use lsp_types::{Position, PositionEncodingKind, Range};

/// What the client's columns count.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub(crate) fn named(kind: &PositionEncodingKind) -> Option<Self> {
        match kind.as_str() {
            "utf-8" => Some(Self::Utf8),
            "utf-16" => Some(Self::Utf16),
            "utf-32" => Some(Self::Utf32),
            _ => None,
        }
    }

    fn length(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Utf32 => 1,
        }
    }
}

/// One point of a text, counted from its start in both ways.
#[derive(Clone, Copy, Default)]
struct Mark {
    editor: usize,
    client: usize,
}

pub(crate) struct Lines {
    /// Where each line starts, and where one more would.
    starts: Vec<Mark>,
    /// The start, and the point after each character that the two count differently.
    shifts: Vec<Mark>,
}

impl Lines {
    /// The editor's `text` never begins with a byte order mark, though the client's may.
    pub(crate) fn new(text: &str, has_byte_order_mark: bool, encoding: Encoding) -> Self {
        let client = if has_byte_order_mark { encoding.length('\u{feff}') } else { 0 };
        let mut mark = Mark { editor: 0, client };
        let (mut starts, mut shifts) = (vec![Mark::default()], vec![mark]);
        for c in text.chars().chain(['\n']) {
            mark.editor += c.len_utf16();
            mark.client += encoding.length(c);
            if c == '\n' {
                starts.push(mark);
            } else if c.len_utf16() != encoding.length(c) {
                shifts.push(mark);
            }
        }
        Self { starts, shifts }
    }

    /// An offset past the end is the end.
    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.end());
        let last_before = |marks: &[Mark]| marks.partition_point(|mark| mark.editor <= offset) - 1;
        let (line, shift) = (last_before(&self.starts), self.shifts[last_before(&self.shifts)]);
        let column = shift.client + (offset - shift.editor) - self.starts[line].client;
        Position::new(line as u32, column as u32)
    }

    pub(crate) fn range(&self, from: usize, to: usize) -> Range {
        Range::new(self.position(from), self.position(to))
    }

    /// A column past the end of its line is that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some([start, next]) = self.starts.get(line..).and_then(|rest| rest.first_chunk())
        else {
            return self.end();
        };
        let client = start.client.saturating_add(position.character as usize);
        let client = client.clamp(self.shifts[0].client, next.client - 1);
        let shift = self.shifts[self.shifts.partition_point(|mark| mark.client <= client) - 1];
        shift.editor + (client - shift.client)
    }

    /// The part of a stretch that lies in each line, since not every client takes a longer token.
    pub(crate) fn split(&self, from: usize, to: usize) -> impl Iterator<Item = Range> {
        let lines = self.position(from).line as usize..=self.position(to).line as usize;
        lines.map(move |line| {
            self.range(from.max(self.starts[line].editor), to.min(self.starts[line + 1].editor - 1))
        })
    }

    pub(crate) fn end(&self) -> usize {
        self.starts[self.starts.len() - 1].editor - 1
    }
}
