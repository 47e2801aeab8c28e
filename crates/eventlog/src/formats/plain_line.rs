//! The lines that make up nearly all of a long log, such as `1234 BALL_LOST`.
//!
//! Reading them is much of the time of a replay.

use kennel_ir::Tick;

/// A line of digits, spaces and at most 15 bytes more.
pub(super) struct PlainLine {
    pub(super) tick: Tick,
    /// The bytes after the spaces, with the line feed, as one number.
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
    pub(super) fn at(text: &[u8]) -> Option<Self> {
        let window: &[u8; WINDOW] = text.first_chunk()?;
        let (mut tick, mut digits) = (0, 0);
        while digits < 16 && window[digits].is_ascii_digit() {
            (tick, digits) = (tick * 10 + u64::from(window[digits] - b'0'), digits + 1);
        }
        let mut start = digits;
        while start < LAST_START && matches!(window[start], b' ' | b'\t') {
            start += 1;
        }
        let (rest, length) = through_line_feed(*window[start..].first_chunk()?)?;
        (digits > 0 && start > digits).then_some(Self {
            tick: Tick(tick),
            rest,
            length: start + length,
        })
    }
}

/// The bytes up to and with the first line feed, and how many those are. It looks at all sixteen at
/// once, because a loop would end at a different place on each line, which no processor can predict.
#[inline(always)]
fn through_line_feed(bytes: [u8; 16]) -> Option<(u128, usize)> {
    const ONES: u128 = u128::MAX / 0xff;
    let word = u128::from_le_bytes(bytes);
    let zero_at_feeds = word ^ (ONES * u128::from(b'\n'));
    // Subtracting one borrows from a zero byte, and so sets a top bit that was clear.
    let feeds = zero_at_feeds.wrapping_sub(ONES) & !zero_at_feeds & (ONES << 7);
    (feeds != 0).then(|| (word & (feeds ^ (feeds - 1)), feeds.trailing_zeros() as usize / 8 + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &[u8]) -> Option<(u64, usize)> {
        PlainLine::at(&[line, &[b'9'; WINDOW]].concat()).map(|line| (line.tick.0, line.length))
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
