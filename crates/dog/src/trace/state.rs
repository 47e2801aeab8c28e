//! All that a dog is at one moment, as JSON.

use kennel_ir::{FileId, NumberWord, StateName};
use serde_json::{Value, json};

use super::json::numbers;
use crate::{Dog, JsonTrace, Reading};

impl JsonTrace {
    /// The `where` record: the dog's present state, but for its weights.
    pub fn state(dog: &Dog) -> Value {
        let engine = dog.engine();
        let by_file = |value: &dyn Fn(FileId) -> Value| -> Value {
            dog.tables().files().map(|(file, table)| (table.name.name(), value(file))).collect()
        };
        let timers = |file| {
            let timers = engine.timers(file);
            timers.map(|(timer, left)| (timer.name(), dog.seen_from_now(left).0)).collect()
        };
        let levels = engine.levels().events(dog.vocabulary());
        let mut record = json!({
            "type": "where",
            "tick": dog.now(),
            "states": by_file(&|file| json!(engine.state(file))),
            "events": dog.events(),
            "timers": by_file(&timers),
            "levels": Vec::from_iter(levels),
            "posture": dog.posture(),
            "gauges": numbers(dog, NumberWord::is_gauge),
            "playing": dog.action().map(|it| it.action),
            "action": dog.action(),
            "next_deadline": Some(dog.next_deadline()).filter(|&it| it != kennel_ir::Tick::NEVER),
        });
        if let Some(growth) = dog.growth() {
            record["model"] = json!(growth.model().name);
            record["personality"] = json!(growth.personality());
            record["mode"] = json!(engine.mode());
            record["power"] = json!(engine.power());
            record["counters"] = numbers(dog, |number| !number.is_gauge());
            Reading::TOTALS.iter().for_each(|it| record[it.name()] = json!(it.count(dog)));
        }
        if dog.vocabulary().counters().next().is_some() {
            record["counters"] = numbers(dog, |number| !number.is_gauge());
        }
        super::json::add_values(&mut record, dog);
        Self::add_state_names(&mut record, dog);
        record
    }

    /// Adds `state_names`, for the files that are in a named state.
    pub fn add_state_names(record: &mut Value, dog: &Dog) {
        for (file, table) in dog.tables().files() {
            if let Some(name) = dog.engine().state_name(file).word() {
                record["state_names"][table.name.name()] = name.into();
            }
        }
    }

    /// A record that has states' numbers under some keys, with `KEY_name` for each that has a name.
    pub fn with_names(mut record: Value, states: &[(&str, StateName)]) -> Value {
        for (key, name) in states.iter().filter_map(|(key, state)| Some((key, state.word()?))) {
            record[format!("{key}_name")] = name.into();
        }
        record
    }

    /// Every arc of a choice, with the weight that its file gives and the one that it has now.
    pub fn weights(dog: &Dog) -> Vec<Value> {
        Self::arcs(dog, |_| true)
    }

    /// Those arcs of choices for which `is_wanted`, when told whether their weight was learned.
    pub(super) fn arcs(dog: &Dog, is_wanted: fn(bool) -> bool) -> Vec<Value> {
        let (tables, mut arcs) = (dog.tables(), Vec::new());
        for pattern in tables.patterns().filter(|&it| tables.arc_range(it).len() > 1) {
            for (id, arc) in tables.arcs_of(pattern) {
                let weight = dog.weights()[id.index()];
                if is_wanted(weight != arc.instinct) {
                    let names =
                        [("state", tables.state_of(pattern).name), ("goto", arc.target_name)];
                    arcs.push(Self::with_names(
                        json!({
                            "file": tables.file(tables.file_of(pattern)).name,
                            "state": tables.state_of(pattern).id,
                            "condition": tables.pattern(pattern).condition.to_string(),
                            "action": arc.action,
                            "goto": arc.target,
                            "line": arc.span.line,
                            "instinct": arc.instinct,
                            "weight": weight,
                        }),
                        &names,
                    ));
                }
            }
        }
        arcs
    }
}
