//! Records as numbers in the module's memory, which `records.ts` reads. It is several times as quick
//! as writing and parsing JSON.
//!
//! The first number says how many there are. Then each entry is its key's word, a tag and a value.

use std::cell::RefCell;

use kennel_dog::{Record, RecordValue};
use wasm_bindgen::prelude::*;

/// How many numbers keep their room after a large call.
const KEPT: usize = 1 << 12;

/// `records.ts` has the same list.
enum Tag {
    Number,
    Word,
    Flag,
    Null,
    /// The value says how many pairs of a word and a number follow.
    Numbers,
}

#[derive(Default)]
struct Buffer {
    numbers: Vec<f64>,
    words: Vec<&'static str>,
    /// By address: such text is never freed or moved.
    places: foldhash::HashMap<*const str, u32>,
}

thread_local!(static BUFFER: RefCell<Buffer> = RefCell::default());

/// The text that a number stands for.
#[wasm_bindgen]
pub fn word(place: usize) -> String {
    BUFFER.with_borrow(|buffer| buffer.words.get(place).copied().unwrap_or_default().to_owned())
}

/// Returns the address of the numbers, which hold until the next call.
pub(crate) fn write(records: &[Record]) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.numbers.clear();
        buffer.numbers.shrink_to(KEPT);
        buffer.numbers.push(0.0);
        records.iter().for_each(|record| record.entries(|key, value| buffer.entry(key, value)));
        buffer.numbers[0] = buffer.numbers.len() as f64;
        buffer.numbers.as_ptr().addr()
    })
}

impl Buffer {
    fn entry(&mut self, key: &'static str, value: RecordValue<'_>) {
        let (tag, number) = match value {
            RecordValue::Count(count) => (Tag::Number, count as f64),
            RecordValue::Weight(weight) => (Tag::Number, weight.percent()),
            RecordValue::Word(word) => (Tag::Word, self.place(word)),
            RecordValue::Name(name) => (Tag::Word, self.place(name.name())),
            RecordValue::Flag(flag) => (Tag::Flag, flag.into()),
            RecordValue::Numbers(fields) => (Tag::Numbers, fields.len() as f64),
            _ => (Tag::Null, 0.0),
        };
        let key = self.place(key);
        self.numbers.extend_from_slice(&[key, f64::from(tag as u8), number]);
        if let RecordValue::Numbers(fields) = value {
            for field in fields {
                let name = self.place(field.name.name());
                // Adding zero turns -0 into 0, as the JSON trace does.
                self.numbers.extend_from_slice(&[name, field.value + 0.0]);
            }
        }
    }

    fn place(&mut self, word: &'static str) -> f64 {
        if let Some(&place) = self.places.get(&std::ptr::from_ref(word)) {
            return place.into();
        }
        let place = self.words.len() as u32;
        self.words.push(word);
        self.places.insert(word, place);
        place.into()
    }
}
