use kennel_ir::{NumberWord, Standing, Step, Symbol, SymbolMap, Weight};
use serde_json::{Map, Value, json};

use super::{Record, RecordMaker, RecordValue};
use crate::{Dog, Summary};
use kennel_pack::{Options, Repertoire};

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
    /// The `start` record: all that is needed to repeat the run, and the state that the dog begins in.
    pub fn start(dog: &Dog, options: &Options) -> Value {
        // A saved dog's pack also has those that the dog was made with.
        let options = dog.pack().map_or(options, |pack| pack.options());
        let settings = options.settings.iter().map(|it| (it.key(), json!(it.value)));
        let mut record = json!({
            "type": "start",
            "seed": dog.engine().seed(),
            "version": env!("CARGO_PKG_VERSION"),
            "digest": dog.repertoire().digest(),
            "settings": Map::from_iter(settings),
            "bindings": options.bindings,
        });
        if let Some(levels) = options.levels {
            record["levels"] = json!(levels);
        }
        if let Some((growth, pack)) = dog.growth().zip(dog.pack()) {
            record["model"] = json!(growth.model().name);
            record["personality"] = json!(growth.personality());
            record["pack"] = json!(pack.id());
        }
        for (key, value) in Self::state(dog).as_object().into_iter().flatten() {
            match key.as_str() {
                "type" | "tick" | "events" | "next_deadline" => {}
                // Here, `levels` is the flag of that name.
                "levels" => record["sensed"] = value.clone(),
                _ => record[key] = value.clone(),
            }
        }
        if dog.growth().is_some() {
            record["learned"] = Self::arcs(dog, |is_learned| is_learned).into();
        }
        record
    }

    /// A `sample` record: the gauges as they are now, and a pack's own counters.
    pub fn sample(dog: &Dog) -> Value {
        let engine = dog.engine();
        let mut record = json!({"type": "sample", "tick": dog.now(), "gauges": numbers(dog, NumberWord::is_gauge)});
        if engine.numbers().any(|(number, _)| is_own_counter(number)) {
            record["counters"] = numbers(dog, is_own_counter);
        }
        record
    }

    /// The `end` record.
    pub fn end(dog: &Dog, summary: &Summary) -> Value {
        let engine = dog.engine();
        let actions = summary.actions().into_iter().map(|(action, count)| (action.0, count));
        let states =
            dog.tables().files().map(|(file, table)| (table.name, engine.state(file).0.into()));
        let mut record = json!({
            "type": "end",
            "tick": dog.now(),
            "events": dog.events(),
            "transitions": summary.transitions(),
            "actions": counts(actions),
            "ignored": counts(summary.ignored().into_iter()),
            "states": counts(states),
        });
        if let Some(personality) = dog.repertoire().personality() {
            record["personality"] = json!(personality);
            record["mode"] = json!(engine.mode());
            record["power"] = json!(engine.power());
            record["posture"] = json!(engine.posture());
            record["gauges"] = numbers(dog, NumberWord::is_gauge);
        }
        if !dog.unbound_waits().is_empty() {
            record["unbound"] = json!(dog.unbound_waits());
        }
        if dog.pack().is_some() || engine.numbers().any(|(number, _)| is_own_counter(number)) {
            record["counters"] = numbers(dog, is_own_counter);
        }
        add_values(&mut record, dog);
        Self::add_state_names(&mut record, dog);
        record
    }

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
                // The compiler joins these, so that a key is one copy of a constant.
                let (mut head, end) = ([b'"'; 24], key.len() + 3);
                (head[0], head[end]) = (opening, b':');
                head[2..end - 1].copy_from_slice(key.as_bytes());
                line.extend_from_slice(&head[..=end]);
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
        let escaped = self.names.get_or_insert_with(name, || json!(name).to_string().into());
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

/// Adds `values`, if the pet has any.
pub(super) fn add_values(record: &mut Value, dog: &Dog) {
    for (word, &value) in dog.vocabulary().values().iter().zip(dog.engine().values()) {
        record["values"][word.name.name()] = RecordValue::number(value).into();
    }
}

fn is_own_counter(number: &NumberWord) -> bool {
    !number.is_gauge() && number.standing == Standing::Declared
}

/// Some of a dog's gauges or counters, by name.
pub(super) fn numbers(dog: &Dog, is_wanted: fn(&NumberWord) -> bool) -> Value {
    counts(
        dog.engine()
            .numbers()
            .filter(|(number, _)| is_wanted(number))
            .map(|(number, value)| (number.name, value)),
    )
}

fn counts(counts: impl Iterator<Item = (Symbol, u64)>) -> Value {
    counts.map(|(name, count)| (name.name(), count)).collect()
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
