//! Records as numbers in the module's memory, which `records.ts` reads. `serde-wasm-bindgen` calls
//! into JavaScript for every value, and is too slow: see docs/performance.md.
//!
//! The numbers come in pairs. The first pair says how many there are, and whether there are warnings.
//! Each other is a [`Tag`] with a place in [`types`], and a value.

use std::cell::RefCell;

use kennel_dog::ir::SymbolMap;
use kennel_dog::{Record, RecordValue, Symbol};
use wasm_bindgen::prelude::*;

/// How many pairs keep their room after a large call.
const KEPT: usize = 1 << 11;

/// `records.ts` has the same list. A tag takes the lowest three bits of its number.
enum Tag {
    /// A record begins. The place is its type's, and the value its tick. With any other tag, the place
    /// is that of a key of the type.
    Record,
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
    pairs: Vec<[f64; 2]>,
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
        buffer.pairs.clear();
        buffer.pairs.shrink_to(KEPT);
        buffer.pairs.push([0.0, warnings.len() as f64]);
        buffer.warnings = warnings;
        for record in records {
            buffer.tagged(Tag::Record, record.type_index(), record.tick.0 as f64);
            let mut key = 0;
            record.values(|value| {
                if let Some(value) = value {
                    buffer.value(key, value);
                }
                key += 1;
            });
        }
        buffer.pairs[0][0] = buffer.pairs.as_flattened().len() as f64;
        buffer.pairs.as_ptr().addr()
    })
}

impl Buffer {
    fn tagged(&mut self, tag: Tag, place: usize, value: f64) {
        self.pairs.push([(place << 3 | tag as usize) as f64, value]);
    }

    fn value(&mut self, key: usize, value: RecordValue<'_>) {
        let (tag, number) = match value {
            RecordValue::Null => (Tag::Null, 0.0),
            RecordValue::Count(count) => (Tag::Number, count as f64),
            RecordValue::Weight(weight) => (Tag::Number, weight.percent()),
            RecordValue::Word(word) => (Tag::Word, self.place(Symbol::new(word))),
            RecordValue::Name(name) => (Tag::Word, self.place(name)),
            RecordValue::Json(json) => (Tag::Json, self.place(Symbol::new(&json.to_string()))),
            RecordValue::Flag(flag) => (Tag::Flag, flag.into()),
            RecordValue::Numbers(fields) => (Tag::Numbers, fields.len() as f64),
        };
        self.tagged(tag, key, number);
        if let RecordValue::Numbers(fields) = value {
            for field in fields {
                let name = self.place(field.name);
                // Adding zero turns -0 into 0, as the JSON trace does.
                self.pairs.push([name, field.value + 0.0]);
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
