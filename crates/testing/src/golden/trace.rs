//! A trace golden is a line about itself, and then the run's JSON records, less what may change freely.

use std::collections::VecDeque;
use std::sync::Arc;

use kennel_dog::{Dog, EndRecord, JsonTrace, Repertoire, StartRecord, Summary};
use kennel_ir::{EventName, FileId, Sender, Span, StateName, Step, StepKind, Vocabulary};
use kennel_session::Watcher;
use kennel_text::{Diagnostic, Source};
use serde_json::{Map, Value, json};

use super::{BLESS_HINT, FORMAT, Golden, moods};
use crate::outcome::TestResult;
use crate::run::RunWatcher;
use crate::trial::Trial;
use crate::{Verdict, limits};

pub(crate) const EXTENSION: &str = "trace";

/// All that format 1 compares, besides `type` and `tick`. This list never changes: whatever a later
/// release adds to its traces is not in it, and so is ignored on both sides.
const COMPARED: &[(&str, &[&str])] = &[
    ("start", &["seed", "model", "personality"]),
    ("transition", &["file", "event", "from", "to", "action", "held", "suppressed", "by", "needs"]),
    ("ignored", &["event", "power"]),
    ("learn", &["file", "event", "action", "before", "after"]),
    ("evolve", &["from", "to"]),
    ("raised", &["event"]),
    ("action_end", &["file", "action", "ending"]),
    ("posture", &["from", "to"]),
    ("mode", &["from", "to"]),
    ("restart", &["file", "from"]),
    ("power", &["to", "reboot"]),
    ("mood", &["changes"]),
    ("end", &["events", "transitions", "actions", "states", "personality"]),
];

pub(super) fn format_of(first_line: &str) -> Option<u64> {
    let header: Value = serde_json::from_str(first_line).ok()?;
    header["format"].as_u64().filter(|_| header["type"] == "kennel-golden")
}

/// What is compared of a record, if anything.
fn compared_part(mut record: Value) -> Option<Value> {
    let (_, keys) = COMPARED.iter().find(|(kind, _)| record["type"] == *kind)?;
    let entry = |key: &&str| record.as_object_mut()?.remove_entry(*key);
    Some(Map::from_iter(["type", "tick"].iter().chain(*keys).filter_map(entry)).into())
}

/// What is compared of a record of the run, with its states by name, as a golden stores it.
fn with_names(mut record: Value) -> Option<Value> {
    for key in ["from", "to"] {
        if let Some(name) = record.get(format!("{key}_name")) {
            record[key] = name.clone();
        }
    }
    for (file, name) in record["state_names"].as_object().cloned().unwrap_or_default() {
        record["states"][file] = name;
    }
    compared_part(record)
}

/// Runs the test's lines up to `last`, and compares or stores what happens.
pub(crate) fn test(
    trial: &Trial,
    last: usize,
    golden: &Golden,
    notes: &mut Vec<String>,
) -> TestResult {
    let header = header(trial.plan.driver.dog());
    let stored = golden.read(format_of)?;
    let changed = stored.iter().flat_map(|golden| changed_digests(golden.line(1), &header));
    let changed: Vec<_> = changed.collect();
    if golden.context.config.bless {
        let mut text = format!("{header}\n");
        for (_, record) in play(trial, last) {
            text += &format!("{record}\n");
            if text.len() as u64 > limits::GOLDEN_MIB << 20 {
                break;
            }
        }
        let is_current = stored.is_some_and(|stored| stored.text() == text);
        return if is_current { Ok(Verdict::Passed) } else { golden.write(&text, notes) };
    }
    notes.extend(changed);
    stored.map_or(Ok(()), |stored| compare(trial, last, &stored))?;
    Ok(Verdict::Passed)
}

/// The first line of a golden.
fn header(dog: &Dog) -> Value {
    let pack = dog.pack().map(|pack| pack.id().to_string());
    let tables = dog.repertoire().digest();
    json!({ "type": "kennel-golden", "format": FORMAT, "pack": pack, "tables": tables })
}

fn changed_digests(stored: &str, now: &Value) -> Vec<String> {
    let stored: Value = serde_json::from_str(stored).unwrap_or_default();
    let changed = [("pack", "the pack has"), ("tables", "the tables have")].into_iter();
    let note = |(key, what)| {
        format!("{what} changed since the golden was blessed: {} -> {}", stored[key], now[key])
    };
    changed.filter(|&(key, _)| stored[key] != now[key]).map(note).collect()
}

/// What is compared of a golden, each record with its line.
fn records(stored: &Source, vocabulary: &Vocabulary) -> impl Iterator<Item = (usize, Value)> {
    let lines =
        (1..).zip(stored.text().lines()).skip(1).filter(|(_, text)| !text.trim().is_empty());
    let records = lines.filter_map(|(line, text)| match serde_json::from_str(text) {
        Ok(record) => Some((line, compared_part(record)?)),
        Err(_) => Some((line, text.into())),
    });
    moods::merged(records.filter(|(_, record)| !is_of_another_body(record, vocabulary)))
}

/// A stored golden of a pet that is no AIBO may tell of an AIBO's body, which none of its files heard.
fn is_of_another_body(record: &Value, vocabulary: &Vocabulary) -> bool {
    let is_lacking = |event: EventName| {
        kennel_behaviors::aibo().event(event).from == Sender::Body && !vocabulary.knows(event)
    };
    match record["type"].as_str() {
        Some("posture") => vocabulary.postures().next().is_none(),
        Some("raised") => {
            record["event"].as_str().and_then(|name| name.parse().ok()).is_some_and(is_lacking)
        }
        _ => false,
    }
}

fn compare(trial: &Trial, last: usize, stored: &Source) -> TestResult<()> {
    let mut expected = records(stored, trial.plan.driver.dog().vocabulary());
    let (mut found, mut origin) = (play(trial, last), None);
    let (line, expected, found) = loop {
        let ((line, expected), (from, found)) = (expected.next().unzip(), found.next().unzip());
        let by_number = from.as_ref().and_then(|from: &RecordOrigin| from.by_number.clone());
        origin = from.or(origin);
        if expected != found && (by_number.is_none() || expected != by_number) {
            break (line, expected, found);
        } else if found.is_none() {
            return Ok(());
        }
    };
    let origin = origin.expect("a run has a `start` record");
    let place = line.map(|line| format!(":{line}")).unwrap_or_default();
    let error = Diagnostic::error(format!("the run differs from {}{place}", stored.name()));
    let error = match origin.culprit(expected.as_ref()) {
        Some((file, span, label)) => error.at(origin.repertoire.source(file), span).label(label),
        None => trial.plan.place(error, last),
    };
    let explained = trial.explain_failure(0, |trace| {
        trace.steps_left = Some(origin.steps);
        trial.start(0, trace).reach(last, trace)?;
        Err(error.hint(BLESS_HINT))
    });
    explained.map_err(|mut problem| {
        let show = |record: Option<Value>| {
            record.map_or("nothing more".into(), |record| record.to_string())
        };
        problem.differences =
            vec![format!("expected {}", show(expected)), format!("found    {}", show(found))];
        problem
    })
}

/// Where a record of the run comes from.
struct RecordOrigin {
    step: Option<Step>,
    /// How many steps there have been, with this one.
    steps: usize,
    repertoire: Arc<Repertoire>,
    /// The record as a golden has it that is older than the names of states, if that differs.
    by_number: Option<Value>,
}

impl RecordOrigin {
    /// The arc that was taken, or else the state that should have moved.
    fn culprit(&self, expected: Option<&Value>) -> Option<(FileId, Span, &'static str)> {
        let tables = self.repertoire.tables();
        Some(match self.step.as_ref().map(|step| &step.kind) {
            Some(StepKind::Transition(taken)) => {
                (taken.file, tables.arc(taken.arc).span, "the run took this arc")
            }
            Some(StepKind::Learn(lesson)) => {
                (lesson.file, tables.arc(lesson.arc).span, "this arc learned")
            }
            _ => {
                let file = tables.find(expected?["file"].as_str()?)?;
                let name = serde_json::from_value::<StateName>(expected?["from"].clone()).ok()?;
                let state = tables.file(file).state(tables.file(file).id_of(name)?)?;
                (file, state.span, "the golden moves on from this state")
            }
        })
    }
}

/// The records of the test's lines up to `last`, which have been run once without an error.
fn play(trial: &Trial, last: usize) -> impl Iterator<Item = (RecordOrigin, Value)> {
    let mut records = Records::default();
    let run = trial.start(0, &mut records);
    records.add(serde_json::to_value(StartRecord::of(run.dog(), &trial.spec.options)), None);
    let mut run = Some(run);
    moods::merged(std::iter::from_fn(move || {
        while records.ready.is_empty() {
            let going = run.as_mut()?;
            if going.at >= last || going.advance(&mut records).is_err() {
                records.steps = usize::MAX;
                let ended = run.take()?;
                let end = serde_json::to_value(EndRecord::of(ended.dog(), &records.summary));
                records.add(end, None);
            }
        }
        records.ready.pop_front()
    }))
}

#[derive(Default)]
struct Records {
    json: JsonTrace,
    summary: Summary,
    steps: usize,
    repertoire: Option<Arc<Repertoire>>,
    ready: VecDeque<(RecordOrigin, Value)>,
}

impl Records {
    fn add(&mut self, record: serde_json::Result<Value>, step: Option<Step>) -> Option<()> {
        let (record, repertoire) = (record.ok()?, self.repertoire.clone()?);
        let named = with_names(record.clone())?;
        let by_number = compared_part(record).filter(|numbered| *numbered != named);
        self.ready
            .push_back((RecordOrigin { step, steps: self.steps, repertoire, by_number }, named));
        Some(())
    }
}

impl RunWatcher for Records {}

impl Watcher for Records {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        let mut line = Vec::new();
        self.steps += 1;
        self.summary.observe(step);
        self.json.write(step, repertoire, &mut line);
        self.add(serde_json::from_slice(&line), Some(step.clone()));
    }

    fn look(&mut self, dog: &Dog) {
        self.repertoire = Some(Arc::clone(dog.repertoire()));
    }
}
