use kennel_ir::{Step, Symbol, SymbolMap, Weight};
use serde_json::Value;

use super::{Record, RecordMaker, RecordValue};
use kennel_pack::Repertoire;

/// Writes a run as JSON, one [`Record`] a line.
///
/// It writes what serde would, but from names that are escaped once, so that the full trace costs
/// little more than the summary.
#[derive(Clone, Debug, Default)]
pub struct JsonTrace {
    maker: RecordMaker,
    /// Each name as a JSON string.
    names: SymbolMap<Box<str>>,
}

impl JsonTrace {
    /// Appends a step's record and a newline, if it has one.
    pub fn write(&mut self, step: &Step, repertoire: &Repertoire, line: &mut Vec<u8>) {
        if let Some(record) = self.maker.record(step, repertoire) {
            self.write_record(&record, line);
        }
    }

    /// Appends a record and a newline.
    #[inline(always)]
    pub fn write_record(&mut self, record: &Record, line: &mut Vec<u8>) {
        let mut opening = b'{';
        record.entries(
            #[inline(always)]
            |key, value| {
                line.extend_from_slice(&[opening, b'"']);
                line.extend_from_slice(key.as_bytes());
                line.extend_from_slice(b"\":");
                self.value(value, line);
                opening = b',';
            },
        );
        line.extend_from_slice(b"}\n");
    }

    #[inline(always)]
    fn value(&mut self, value: RecordValue<'_>, line: &mut Vec<u8>) {
        match value {
            RecordValue::Count(count) => number(count, line),
            RecordValue::Weight(percent) => weight(percent, line),
            RecordValue::Name(name) => self.name(name, line),
            RecordValue::Word(word) => {
                line.push(b'"');
                line.extend_from_slice(word.as_bytes());
                line.push(b'"');
            }
            RecordValue::Numbers([]) => line.extend_from_slice(b"{}"),
            other => by_serde(other, line),
        }
    }

    #[inline]
    fn name(&mut self, name: Symbol, line: &mut Vec<u8>) {
        let escaped =
            self.names.get_or_insert_with(name, || Value::from(name.name()).to_string().into());
        line.extend_from_slice(escaped.as_bytes());
    }
}

#[inline(never)]
fn by_serde(value: RecordValue<'_>, line: &mut Vec<u8>) {
    serde_json::to_writer(line, &value).expect("names and numbers fit JSON");
}

#[inline]
fn number(number: u64, line: &mut Vec<u8>) {
    match number {
        0..10 => line.push(b'0' + number as u8),
        _ => line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// As [`Weight`] serialises, without going through a float.
#[inline]
fn weight(weight: Weight, line: &mut Vec<u8>) {
    number((weight.0 / 100).into(), line);
    let (tenths, hundredths) = ((weight.0 / 10 % 10) as u8, (weight.0 % 10) as u8);
    line.extend_from_slice(&[b'.', b'0' + tenths, b'0' + hundredths]);
    let needless = usize::from(hundredths == 0) + 2 * usize::from(tenths + hundredths == 0);
    line.truncate(line.len() - needless);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_whole() {
        for count in (0..20).map(|it| 10u64.pow(it)).flat_map(|it| [it - 1, it, it + 7]) {
            let mut line = b"x".to_vec();
            number(count, &mut line);
            assert_eq!(line, format!("x{count}").as_bytes());
        }
    }

    #[test]
    fn weights_are_written_as_serde_writes_them() {
        for hundredths in (0..=10_101).chain([Weight::MAX_TOTAL.0 - 1]) {
            let mut line = Vec::new();
            weight(Weight(hundredths), &mut line);
            assert_eq!(line, serde_json::to_vec(&Weight(hundredths)).unwrap());
        }
    }
}
