//! The lines that make up nearly all of a long log, such as `1234 BALL_LOST`.
//!
//! Reading them is much of the time of a replay.

use kennel_ir::{Event, Tick, TimeUnit, TimedEvent};

use super::reader::Latest;
use crate::limits;
use crate::lines::Lines;
use crate::log::BATCH;
use crate::row::{Meaning, Record, Signal};

/// How many spellings are remembered: few enough to stay in the processor's cache.
const REMEMBERED: usize = 4096;

/// What the short ends of earlier lines came to. A log says the same few things over and over.
#[derive(Default)]
pub(super) struct ShortCut(foldhash::HashMap<u128, Event>);

impl ShortCut {
    pub(super) fn event(&self, line: &PlainLine) -> Option<&Event> {
        self.0.get(&line.rest)
    }

    /// Notes what the line that was taken last came to, if it is plain and that is one event.
    pub(super) fn remember<'a>(
        &mut self,
        line: Option<PlainLine>,
        lines: &Lines,
        mut records: impl ExactSizeIterator<Item = &'a Record>,
    ) {
        if let Some(line) = line.filter(|line| line.length == lines.taken().len())
            && records.len() == 1
            && self.0.len() < REMEMBERED
            && let Some(Record { signal: Signal::Point(Meaning::Event(event)), .. }) =
                records.next()
        {
            self.0.insert(line.rest, event.clone());
        }
    }

    /// Appends events until they are a batch, for as long as lines are plain, known and in order.
    pub(super) fn read(
        &self,
        lines: &mut Lines,
        plain_line: impl Fn(&[u8]) -> Option<PlainLine>,
        latest: &mut Latest,
        events: &mut Vec<TimedEvent>,
    ) {
        let (text, before) = (lines.unread().as_bytes(), events.len());
        let (mut rest, mut tick) = (text, latest.tick);
        while events.len() < BATCH
            && let Some(line) = plain_line(rest)
            && line.tick.0.wrapping_sub(tick.0) <= limits::GAP.0
            && line.tick <= Tick::MAX
            && let Some(event) = self.0.get(&line.rest)
        {
            (rest, tick) = (&rest[line.length..], line.tick);
            // A clone goes by way of the stack, which stalls the processor.
            match &*event.fields {
                [] if !event.name.is_order() => {
                    events.push(TimedEvent { tick, event: event.name.into() })
                }
                _ => events.push(TimedEvent { tick, event: event.clone() }),
            }
        }
        if let count @ 1.. = events.len() - before {
            lines.take(text.len() - rest.len(), count);
            *latest = Latest { tick, position: lines.next_line - 1, rows: latest.rows + count };
        }
    }
}

/// A line of a number, spaces or a delimiter, and at most 15 bytes more.
pub(super) struct PlainLine {
    pub(super) tick: Tick,
    /// The bytes besides the time, with the line feed, as one number.
    pub(super) rest: u128,
    pub(super) length: usize,
}

/// Room for the longest plain line and a word past it, so that no index needs a check.
const WINDOW: usize = 64;
/// The column by which the event must begin.
const LAST_START: usize = WINDOW - 16;

impl PlainLine {
    /// The line that `text` begins with. The last few lines at hand never count.
    #[inline(always)]
    pub(super) fn of_text(text: &[u8]) -> Option<Self> {
        let window: &[u8; WINDOW] = text.first_chunk()?;
        let (mut tick, mut digits) = (0, 0);
        while digits < 16 && window[digits].is_ascii_digit() {
            (tick, digits) = (tick * 10 + u64::from(window[digits] - b'0'), digits + 1);
        }
        let mut start = digits;
        while start < LAST_START && matches!(window[start], b' ' | b'\t') {
            start += 1;
        }
        let (rest, length) = through(*window[start..].first_chunk()?, b'\n')?;
        (digits > 0 && start > digits).then_some(Self {
            tick: Tick(tick),
            rest,
            length: start + length,
        })
    }

    /// The row that `text` begins with, if its time is a number in a `unit` of so many nanoseconds.
    /// That is its first cell, or else its second.
    pub(super) fn of_table(
        text: &[u8],
        is_second: bool,
        (delimiter, mark): (u8, u8),
        unit: u64,
    ) -> Option<Self> {
        let window: &[u8; WINDOW] = text.first_chunk()?;
        let (first_cell, start) = match is_second {
            true if window[0] == b'"' => return None,
            true => through(*window.first_chunk()?, delimiter)?,
            false => (0, 0),
        };
        let quotes = usize::from(window[start] == b'"');
        let digits_from = |from: usize, mut number: u64| {
            let mut end = from;
            while end < start + 18 && window[end].is_ascii_digit() {
                (number, end) = (number * 10 + u64::from(window[end] - b'0'), end + 1);
            }
            (end > from).then_some((number, end))
        };
        let ((mut number, mut end), mut unit) = (digits_from(start + quotes, 0)?, unit);
        if window[end] == mark && mark != 0 {
            let point = end;
            (number, end) = digits_from(point + 1, number)?;
            for _ in point + 1..end {
                unit = Some(unit / 10).filter(|tenth| tenth * 10 == unit)?;
            }
        }
        let is_closed = quotes == 0 || window[end] == b'"';
        end += quotes;
        let (rest, length) = through(*window[end..].first_chunk()?, b'\n')?;
        let tick = Tick(number.checked_mul(unit)? / TimeUnit::Tick.nanos());
        (is_closed && [delimiter, b'\n'].contains(&window[end]) && start + length <= 16)
            .then(|| Self { tick, rest: first_cell | rest << (8 * start), length: end + length })
    }
}

/// The bytes up to and with the first that is `last`, and how many those are. It looks at all sixteen at
/// once, because a loop would end at a different place on each line, which no processor can predict.
#[inline(always)]
fn through(bytes: [u8; 16], last: u8) -> Option<(u128, usize)> {
    const ONES: u128 = u128::MAX / 0xff;
    let word = u128::from_le_bytes(bytes);
    let zero_at_last = word ^ (ONES * u128::from(last));
    // Subtracting one borrows from a zero byte, and so sets a top bit that was clear.
    let found = zero_at_last.wrapping_sub(ONES) & !zero_at_last & (ONES << 7);
    (found != 0).then(|| (word & (found ^ (found - 1)), found.trailing_zeros() as usize / 8 + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &[u8]) -> Option<(u64, usize)> {
        PlainLine::of_text(&[line, &[b'9'; WINDOW]].concat()).map(|line| (line.tick.0, line.length))
    }

    #[test]
    fn ticks_of_every_length() {
        for digits in ["9999999999999999", "1029384756010203", "0000000010000000"] {
            for length in 1..=digits.len() {
                let line = format!("{} \tNEAR_OBJ_LOST\n", &digits[..length]);
                assert_eq!(
                    read(line.as_bytes()),
                    Some((digits[..length].parse().unwrap(), line.len()))
                );
            }
        }
    }

    #[test]
    fn no_other_byte_passes_for_a_digit_or_a_space() {
        for byte in 0..=u8::MAX {
            let expected = byte.is_ascii_digit() || matches!(byte, b' ' | b'\t');
            assert_eq!(read(&[b'1', byte, b' ', b'X', b'\n']).is_some(), expected, "{byte}");
        }
    }
}
