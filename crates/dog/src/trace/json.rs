//! The JSON trace. Serde writes the same, but would take most of the time of a replay.

use kennel_ir::{Step, StepKind, Symbol, SymbolMap, Weight};
use kennel_pack::Repertoire;

use super::{RecordMaker, RecordValue};

/// Names are copied in one piece of this size, which takes no call and no branch.
const NAME_BYTES: usize = 32;
/// Room for a number or a weight, whose digits are copied in pieces of four bytes.
const NUMBER_BYTES: usize = 14;
/// The comma, the quotes and the colon of a key.
const PUNCTUATION: usize = 4;
const LINE_END: &[u8] = b"}\n";
/// Smaller numbers are written here.
const BILLION: u64 = 1_000_000_000;

/// Writes a run as JSON, one [`Record`](super::Record) a line.
#[derive(Clone, Debug, Default)]
pub struct JsonTrace {
    /// Each name as a JSON string with its length, which is 0 if it is too long.
    names: SymbolMap<([u8; NAME_BYTES], u8)>,
}

impl JsonTrace {
    /// Appends a step's record and a newline, if it has one.
    pub fn write(&mut self, step: &Step, repertoire: &Repertoire, output: &mut Vec<u8>) {
        // The commonest steps each get a copy of the code that knows their keys.
        match step.kind {
            StepKind::Transition(_) => self.write_record(step, repertoire, output),
            StepKind::Ignored { .. } => self.write_record(step, repertoire, output),
            _ => self.write_other(step, repertoire, output),
        }
    }

    #[inline(never)]
    fn write_other(&mut self, step: &Step, repertoire: &Repertoire, output: &mut Vec<u8>) {
        self.write_record(step, repertoire, output);
    }

    /// Unoptimised, so many copies would have more locals than WebAssembly allows a function.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_record(&mut self, step: &Step, repertoire: &Repertoire, output: &mut Vec<u8>) {
        let Some(record) = RecordMaker::default().record(step, repertoire) else { return };
        let (start, mut room) = (output.len(), LINE_END.len());
        record.entries(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |key, value| room += key.len() + PUNCTUATION + room_for(value),
        );
        output.resize(start + room, 0);
        let mut line = Line { room: &mut output[start..], end: 0 };
        let (mut opening, mut left_out) = (b'{', Vec::new());
        record.entries(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |key, value| {
                line.word(&[std::mem::replace(&mut opening, b','), b'"'], key, b"\":");
                match value {
                    RecordValue::Count(count @ ..BILLION) => line.number(count as u32),
                    RecordValue::Weight(weight) => line.weight(weight),
                    RecordValue::Name(name) if let (text, length @ 1..) = self.name(name) => {
                        line.put(text, *length)
                    }
                    RecordValue::Word(word) => line.word(b"\"", word, b"\""),
                    RecordValue::Numbers([]) => line.put(b"{}", 2),
                    RecordValue::Flag(true) => line.put(b"true", 4),
                    RecordValue::Flag(false) => line.put(b"false", 5),
                    RecordValue::Null => line.put(b"null", 4),
                    other => leave_out(&mut left_out, line.end, other),
                }
            },
        );
        line.put(LINE_END, 2);
        let end = start + line.end as usize;
        output.truncate(end);
        for (place, value) in left_out.into_iter().rev() {
            insert(value, output, start + place as usize);
        }
    }

    #[inline(always)]
    fn name(&mut self, name: Symbol) -> &([u8; NAME_BYTES], u8) {
        self.names.get_or_insert_with(name, || quoted(name))
    }
}

#[inline(always)]
fn room_for(value: RecordValue<'_>) -> usize {
    match value {
        RecordValue::Name(_) => NAME_BYTES,
        RecordValue::Word(word) => word.len() + 2,
        _ => NUMBER_BYTES,
    }
}

#[cold]
fn quoted(name: Symbol) -> ([u8; NAME_BYTES], u8) {
    let mut padded = [0; NAME_BYTES];
    let mut rest = &mut padded[..];
    let length = serde_json::to_writer(&mut rest, &name).map_or(0, |()| NAME_BYTES - rest.len());
    (padded, length as u8)
}

/// Notes a value whose length has no bound, for serde to write once the rest of the line stands.
#[cold]
fn leave_out<'a>(left_out: &mut Vec<(u32, RecordValue<'a>)>, place: u32, value: RecordValue<'a>) {
    left_out.push((place, value));
}

fn insert(value: RecordValue<'_>, output: &mut Vec<u8>, place: usize) {
    let after = output.len() - place;
    serde_json::to_writer(&mut *output, &value).expect("names and numbers fit JSON");
    output[place..].rotate_left(after);
}

/// A line that is written into room which has been made for it, so that no piece has to ask for more.
struct Line<'a> {
    room: &'a mut [u8],
    end: u32,
}

/// The three digits of each number below 1,000, and how many of them are leading zeros.
static DIGITS: [[u8; 4]; 1000] = {
    let (mut table, mut at) = ([[0; 4]; 1000], 0);
    while at < 1000 {
        let zeros = (at < 100) as u8 + (at < 10) as u8;
        table[at] = [digit(at / 100), digit(at / 10), digit(at), zeros];
        at += 1;
    }
    table
};

const fn digit(number: usize) -> u8 {
    b'0' + (number % 10) as u8
}

impl Line<'_> {
    #[inline(always)]
    fn next(&mut self, length: usize, kept: usize) -> &mut [u8] {
        let start = self.end as usize;
        self.end += kept as u32;
        &mut self.room[start..start + length]
    }

    /// Keeps only the first bytes of `text`.
    #[inline(always)]
    fn put(&mut self, text: &[u8], kept: u8) {
        self.next(text.len(), kept.into()).copy_from_slice(text);
    }

    /// Writes one of kennel's own words, which need no escaping, between two pieces.
    #[inline(always)]
    fn word(&mut self, before: &[u8], word: &str, after: &[u8]) {
        let length = before.len() + word.len() + after.len();
        let room = self.next(length, length);
        let (first, rest) = room.split_at_mut(before.len());
        let (second, third) = rest.split_at_mut(word.len());
        first.copy_from_slice(before);
        second.copy_from_slice(word.as_bytes());
        third.copy_from_slice(after);
    }

    #[inline(always)]
    fn number(&mut self, number: u32) {
        let group = |number: u32| &DIGITS[(number % 1000) as usize];
        match number {
            0..1000 => self.leading_digits(number),
            1000..1_000_000 => {
                self.leading_digits(number / 1000);
                self.put(group(number), 3);
            }
            _ => {
                self.leading_digits(number / 1_000_000);
                self.put(group(number / 1000), 3);
                self.put(group(number), 3);
            }
        }
    }

    #[inline(always)]
    fn leading_digits(&mut self, number: u32) {
        let digits @ [.., zeros] = DIGITS[number as usize];
        self.put(&(u32::from_le_bytes(digits) >> (8 * zeros)).to_le_bytes(), 3 - zeros);
    }

    /// As [`Weight`] serialises, without going through a float.
    #[inline(always)]
    fn weight(&mut self, weight: Weight) {
        self.number(weight.0 / 100);
        let [_, tenths, hundredths, _] = DIGITS[weight.0 as usize % 100];
        let kept = 2 * u8::from(!weight.0.is_multiple_of(100)) + u8::from(hundredths != b'0');
        self.put(&[b'.', tenths, hundredths, 0], kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(write: impl FnOnce(&mut Line<'_>)) -> Vec<u8> {
        let mut line = Line { room: &mut [0; NUMBER_BYTES], end: 0 };
        write(&mut line);
        line.room[..line.end as usize].to_vec()
    }

    #[test]
    fn numbers_of_every_length_are_written_whole() {
        let powers = (0..9).map(|power| 10u32.pow(power));
        for count in
            powers.flat_map(|power| [power - 1, power, power + 7]).chain([BILLION as u32 - 1])
        {
            assert_eq!(written(|line| line.number(count)), count.to_string().as_bytes());
        }
    }

    #[test]
    fn weights_are_written_as_serde_writes_them() {
        for weight in (0..=10_101).chain([Weight::MAX_TOTAL.0 - 1, u32::MAX]).map(Weight) {
            assert_eq!(written(|line| line.weight(weight)), serde_json::to_vec(&weight).unwrap());
        }
    }
}
