//! All that a dog is at one moment, as JSON.

use kennel_ir::FileId;
use serde_json::{Value, json};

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
        let readings = |is_wanted: fn(&Reading) -> bool| -> Value {
            Reading::of(dog).filter(is_wanted).map(|it| (it.name(), it.read(dog))).collect()
        };
        let mut record = json!({
            "type": "where",
            "tick": dog.now(),
            "states": by_file(&|file| json!(engine.state(file))),
            "events": dog.events(),
            "timers": by_file(&timers),
            "levels": Vec::from_iter(engine.levels().kinds().iter()),
            "posture": dog.posture(),
            "gauges": readings(|it| matches!(it, Reading::Gauge(_))),
            "playing": dog.action().map(|it| it.action),
            "action": dog.action(),
            "next_deadline": Some(dog.next_deadline()).filter(|&it| it != kennel_ir::Tick::NEVER),
        });
        if let Some(growth) = dog.growth() {
            record["model"] = json!(growth.model().name);
            record["personality"] = json!(growth.personality());
            record["mode"] = json!(engine.mode());
            record["power"] = json!(engine.power());
            record["counters"] = readings(|it| matches!(it, Reading::Counter(_)));
            Reading::TOTALS.iter().for_each(|it| record[it.name()] = json!(it.read(dog)));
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
                    arcs.push(json!({
                        "file": tables.file(tables.file_of(pattern)).name,
                        "state": tables.state_of(pattern).id,
                        "condition": tables.pattern(pattern).condition.to_string(),
                        "action": arc.action,
                        "goto": arc.target,
                        "line": arc.span.line,
                        "instinct": arc.instinct,
                        "weight": weight,
                    }));
                }
            }
        }
        arcs
    }
}
