use kennel_ir::{
    Gauge, Gauges, Lesson, Origin, Outcome, Power, Step, StepKind, Symbol, SymbolMap, Tick,
    Transition, Weight,
};
use serde_json::{Map, Value, json};

use crate::{Dog, Options, Repertoire, Summary};

/// Writes a run as JSON, one record a line.
///
/// Nearly all records of a long run are transitions, ignored events and lessons. Those are put together
/// by hand, from names that are escaped once, so that the full trace costs little more than the summary.
#[derive(Clone, Debug, Default)]
pub struct JsonTrace {
    /// Each name as a JSON string.
    names: SymbolMap<Box<str>>,
    /// By [`ArcId`](kennel_ir::ArcId). The tables have them too, but scattered over far more memory.
    lines: Vec<u32>,
    /// Whose arcs those are.
    personality: Option<Symbol>,
}

impl JsonTrace {
    /// The `start` record: all that is needed to repeat the run.
    pub fn start(dog: &Dog, options: &Options) -> Value {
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
            record["posture"] = json!(engine.levels().posture());
            record["gauges"] = gauges(&engine.gauges(), |_| true);
        }
        record
    }

    /// Appends a step's record and a newline, if it has one.
    #[inline]
    pub fn write(&mut self, step: &Step, repertoire: &Repertoire, line: &mut Vec<u8>) {
        match &step.kind {
            StepKind::Sensed { origin: Origin::Log, .. } => {}
            StepKind::Transition(transition) => {
                self.transition(step.tick, transition, repertoire, line)
            }
            StepKind::Ignored { event, power } => {
                line.extend_from_slice(br#"{"type":"ignored","tick":"#);
                self.tick_and_event(step.tick, event.symbol(), line);
                if *power != Power::Running {
                    line.extend_from_slice(format!(r#","power":"{power}""#).as_bytes());
                }
                line.extend_from_slice(b"}\n");
            }
            StepKind::Learn(lesson) => self.lesson(step.tick, lesson, repertoire, line),
            _ => {
                if let Some(record) = rare_record(step, repertoire) {
                    line.extend_from_slice(record.to_string().as_bytes());
                    line.push(b'\n');
                }
            }
        }
    }

    fn transition(
        &mut self,
        tick: Tick,
        it: &Transition,
        repertoire: &Repertoire,
        line: &mut Vec<u8>,
    ) {
        line.extend_from_slice(br#"{"type":"transition","tick":"#);
        self.tick_and_event(tick, it.event.symbol(), line);
        let tables = repertoire.tables();
        if self.lines.is_empty() || self.personality != repertoire.personality() {
            self.personality = repertoire.personality();
            self.lines = tables.arcs().map(|arc| arc.span.line).collect();
        }
        self.name(br#","file":"#, tables.file(it.file).name, line);
        number(br#","from":"#, it.from.0, line);
        number(br#","to":"#, it.to.0, line);
        match it.action {
            Some(action) => self.name(br#","action":"#, action.0, line),
            None => line.extend_from_slice(br#","action":null"#),
        }
        number(br#","line":"#, self.lines[it.arc.index()], line);
        if it.draw.is_choice() {
            weight(br#","weight":"#, it.draw.weight, line);
            weight(br#","total":"#, it.draw.total, line);
            match it.draw.roll {
                Some(roll) => weight(br#","roll":"#, roll, line),
                None => line.extend_from_slice(br#","forced":true"#),
            }
        }
        if it.origin == Origin::Held {
            line.extend_from_slice(br#","held":true"#);
        }
        let suppressed = match it.outcome {
            Outcome::Outranked { by } => Some(("by", tables.file(by).name.name())),
            Outcome::WrongPosture { needs } => Some(("needs", needs.name())),
            _ => None,
        };
        if let Some((key, why)) = suppressed {
            line.extend_from_slice(
                format!(r#","suppressed":true,"{key}":{}"#, json!(why)).as_bytes(),
            );
        }
        line.extend_from_slice(b"}\n");
    }

    fn lesson(&mut self, tick: Tick, it: &Lesson, repertoire: &Repertoire, line: &mut Vec<u8>) {
        line.extend_from_slice(br#"{"type":"learn","tick":"#);
        self.tick_and_event(tick, it.event.symbol(), line);
        self.name(br#","file":"#, repertoire.tables().file(it.file).name, line);
        self.name(br#","action":"#, it.action.0, line);
        weight(br#","before":"#, it.before, line);
        weight(br#","after":"#, it.after, line);
        line.extend_from_slice(b"}\n");
    }

    #[inline(always)]
    fn tick_and_event(&mut self, tick: Tick, event: Symbol, line: &mut Vec<u8>) {
        line.extend_from_slice(itoa::Buffer::new().format(tick.0).as_bytes());
        self.name(br#","event":"#, event, line);
    }

    #[inline(always)]
    fn name(&mut self, key: &[u8], name: Symbol, line: &mut Vec<u8>) {
        line.extend_from_slice(key);
        let escaped = self.names.get_or_insert_with(name, || json!(name).to_string().into());
        line.extend_from_slice(escaped.as_bytes());
    }
}

#[inline(always)]
fn number(key: &[u8], number: u32, line: &mut Vec<u8>) {
    line.extend_from_slice(key);
    line.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// As [`Weight`] serialises, without going through a float.
#[inline(always)]
fn weight(key: &[u8], weight: Weight, line: &mut Vec<u8>) {
    number(key, weight.0 / 100, line);
    let (tenths, hundredths) = ((weight.0 / 10 % 10) as u8, (weight.0 % 10) as u8);
    line.extend_from_slice(&[b'.', b'0' + tenths, b'0' + hundredths]);
    let needless = usize::from(hundredths == 0) + 2 * usize::from(tenths + hundredths == 0);
    line.truncate(line.len() - needless);
}

fn rare_record(step: &Step, repertoire: &Repertoire) -> Option<Value> {
    let (tick, name) = (step.tick, |file| repertoire.tables().file(file).name);
    Some(match step.kind {
        StepKind::Sensed { event, .. } => json!({"type": "raised", "tick": tick, "event": event}),
        StepKind::ActionEnded { file, action, ending } => json!({
            "type": "action_end", "tick": tick, "file": name(file), "action": action, "ending": ending,
        }),
        StepKind::Posture { from, to } => {
            json!({"type": "posture", "tick": tick, "from": from, "to": to})
        }
        StepKind::Mode { from, to } => {
            json!({"type": "mode", "tick": tick, "from": from, "to": to})
        }
        StepKind::Restarted { file, from } => {
            json!({"type": "restart", "tick": tick, "file": name(file), "from": from})
        }
        StepKind::Power { to, reboot } => {
            json!({"type": "power", "tick": tick, "to": to, "reboot": reboot})
        }
        StepKind::Mood { values, changes } => json!({
            "type": "mood", "tick": tick,
            "changes": gauges(&changes, |gauge| changes[gauge] != 0),
            "gauges": gauges(&values, |_| true),
        }),
        StepKind::NoLesson { file, event, action } => json!({
            "type": "no_lesson", "tick": tick, "event": event, "file": name(file), "action": action,
        }),
        StepKind::Evolve { from, to, new_stage } => {
            json!({"type": "evolve", "tick": tick, "from": from, "to": to, "new_stage": new_stage})
        }
        _ => return None,
    })
}

fn gauges<T: Copy + Into<Value>>(values: &Gauges<T>, is_wanted: impl Fn(Gauge) -> bool) -> Value {
    let wanted = values.iter().filter(|&(gauge, _)| is_wanted(gauge));
    wanted.map(|(gauge, &value)| (gauge.name(), value)).collect()
}

fn counts(counts: impl Iterator<Item = (Symbol, u64)>) -> Value {
    counts.map(|(name, count)| (name.name(), count)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_written_as_serde_writes_them() {
        for hundredths in (0..=10_101).chain([Weight::MAX_TOTAL.0 - 1]) {
            let mut line = Vec::new();
            weight(b"", Weight(hundredths), &mut line);
            assert_eq!(line, serde_json::to_vec(&Weight(hundredths)).unwrap());
        }
    }
}
