//! Records as numbers in the module's memory, which `records.ts` reads. It is several times as quick
//! as writing and parsing JSON.
//!
//! The first number says how many there are, and the second whether there are warnings. Each record
//! is its type's place in [`types`] and its tick, and then a tag and a value for each key of the type.

use std::cell::RefCell;

use kennel_dog::ir::SymbolMap;
use kennel_dog::{Record, RecordValue, Symbol};
use wasm_bindgen::prelude::*;

/// How many numbers keep their room after a large call.
const KEPT: usize = 1 << 12;

/// `records.ts` has the same list.
enum Tag {
    Absent,
    Number,
    Word,
    Flag,
    Null,
    /// The word is JSON from a manifest.
    Json,
    /// The value says how many pairs of a word and a number follow.
    Numbers,
}

#[derive(Default)]
struct Buffer {
    numbers: Vec<f64>,
    words: Vec<Symbol>,
    places: SymbolMap<u32>,
    warnings: Vec<String>,
}

thread_local!(static BUFFER: RefCell<Buffer> = RefCell::default());

/// Each type of record with its keys, as JSON.
#[wasm_bindgen]
pub fn types() -> String {
    serde_json::to_string(Record::TYPES).unwrap_or_default()
}

/// The text that a number stands for.
#[wasm_bindgen]
pub fn word(place: usize) -> String {
    BUFFER.with_borrow(|buffer| buffer.words.get(place).map_or("", |word| word.name()).to_owned())
}

/// The warnings of the last call.
#[wasm_bindgen]
pub fn take_warnings() -> Vec<String> {
    BUFFER.with_borrow_mut(|buffer| std::mem::take(&mut buffer.warnings))
}

/// Returns the address of the numbers, which hold until the next call.
pub(crate) fn write(records: &[Record], warnings: Vec<String>) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.numbers.clear();
        buffer.numbers.shrink_to(KEPT);
        buffer.pair(0.0, warnings.len() as f64);
        buffer.warnings = warnings;
        for record in records {
            buffer.pair(record.type_index() as f64, record.tick.0 as f64);
            record.values(|value| buffer.value(value));
        }
        buffer.numbers[0] = buffer.numbers.len() as f64;
        buffer.numbers.as_ptr().addr()
    })
}

impl Buffer {
    fn pair(&mut self, first: f64, second: f64) {
        self.numbers.push(first);
        self.numbers.push(second);
    }

    fn value(&mut self, value: Option<RecordValue<'_>>) {
        let (tag, number) = match value {
            None => (Tag::Absent, 0.0),
            Some(RecordValue::Null) => (Tag::Null, 0.0),
            Some(RecordValue::Count(count)) => (Tag::Number, count as f64),
            Some(RecordValue::Weight(weight)) => (Tag::Number, weight.percent()),
            Some(RecordValue::Word(word)) => (Tag::Word, self.place(Symbol::new(word))),
            Some(RecordValue::Name(name)) => (Tag::Word, self.place(name)),
            Some(RecordValue::Json(json)) => {
                (Tag::Json, self.place(Symbol::new(&json.to_string())))
            }
            Some(RecordValue::Flag(flag)) => (Tag::Flag, flag.into()),
            Some(RecordValue::Numbers(fields)) => (Tag::Numbers, fields.len() as f64),
        };
        self.pair(f64::from(tag as u8), number);
        if let Some(RecordValue::Numbers(fields)) = value {
            for field in fields {
                let name = self.place(field.name);
                // Adding zero turns -0 into 0, as the JSON trace does.
                self.pair(name, field.value + 0.0);
            }
        }
    }

    fn place(&mut self, word: Symbol) -> f64 {
        let add = || {
            self.words.push(word);
            self.words.len() as u32 - 1
        };
        f64::from(*self.places.get_or_insert_with(word, add))
    }
}
