//! From bytes to UTF-16 code units, and back.

/// Each pair is the same place, just after a character outside ASCII: its byte, and its position.
#[derive(Clone, Debug)]
pub(crate) struct Positions(Vec<(usize, usize)>);

impl Positions {
    pub(crate) fn of(text: &str) -> Self {
        let (mut marks, mut surplus) = (vec![(0, 0)], 0);
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            surplus += c.len_utf8() - c.len_utf16();
            marks.push((at + c.len_utf8(), at + c.len_utf8() - surplus));
        }
        Self(marks)
    }

    pub(crate) fn position(&self, byte: usize) -> usize {
        let mark = self.0[self.0.partition_point(|&(start, _)| start <= byte) - 1];
        mark.1 + (byte - mark.0)
    }

    /// A position past the end is the end, and one within a character is its start.
    pub(crate) fn byte(&self, position: usize, text: &str) -> usize {
        let mark = self.0[self.0.partition_point(|&(_, start)| start <= position) - 1];
        text.floor_char_boundary(mark.0.saturating_add(position - mark.1))
    }
}
