//! A trace golden is a line about itself, and then the run's JSON records, less what may change freely.

use kennel_dog::{Dog, EndRecord, JsonTrace, Repertoire, StartRecord, Summary};
use kennel_ir::{EventName, Sender, Span, StateName, Step, StepKind, Tick, Vocabulary};
use kennel_session::{Move, Watcher};
use kennel_text::{Diagnostic, Source};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{BLESS_HINT, FORMAT, Golden, moods};
use crate::failure_trace::FailureTrace;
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

/// A record of the run, with its states by name, as a golden stores it, and by number, as one that is
/// older than the names has it.
struct Found([Value; 2]);

impl Found {
    fn of(mut record: Value) -> Option<Self> {
        let by_number = compared_part(record.clone())?;
        for key in ["from", "to"] {
            if let Some(name) = record.get(format!("{key}_name")) {
                record[key] = name.clone();
            }
        }
        for (file, name) in record["state_names"].as_object().cloned().unwrap_or_default() {
            record["states"][file] = name;
        }
        Some(Self([compared_part(record)?, by_number]))
    }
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
    let changed = stored.iter().flat_map(|it| changed_digests(it.line(1), &header));
    let changed: Vec<_> = changed.collect();
    if golden.bless {
        let (mut text, mut trace) = (format!("{header}\n"), FailureTrace::default());
        play(trial, last, &mut trace, |record, _| {
            text.extend(record.map(|record| format!("{}\n", record.0[0])));
            text.len() as u64 <= limits::GOLDEN_MIB << 20
        })?;
        let is_current = stored.is_some_and(|stored| stored.text() == text);
        return if is_current { Ok(Verdict::Passed) } else { golden.write(&text, notes) };
    }
    notes.extend(changed);
    stored.map_or(Ok(()), |stored| compare(trial, last, &stored))?;
    Ok(Verdict::Passed)
}

/// The first line of a golden.
#[derive(Serialize)]
#[serde(tag = "type", rename = "kennel-golden")]
struct Header {
    format: u64,
    pack: Option<String>,
    tables: String,
}

fn header(dog: &Dog) -> Value {
    let pack = dog.pack().map(|pack| pack.id().to_string());
    let header = Header { format: FORMAT, pack, tables: dog.repertoire().digest() };
    serde_json::to_value(header).expect("it is text and a number")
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
    let lines = (1..).zip(stored.text().lines()).skip(1).filter(|(_, it)| !it.trim().is_empty());
    let records = lines.filter_map(|(line, text)| match serde_json::from_str(text) {
        Ok(record) => Some((line, compared_part(record)?)),
        Err(_) => Some((line, text.into())),
    });
    let mut records =
        records.filter(|(_, record)| !is_of_another_body(record, vocabulary)).peekable();
    let merged = std::iter::from_fn(move || {
        let (line, mut record) = records.next()?;
        while records.next_if(|(_, next)| moods::merge(&mut record, next)).is_some() {}
        Some((line, record))
    });
    merged.filter(|(_, record)| !moods::is_idle(record))
}

/// A stored golden of a pet that is no AIBO may tell of an AIBO's body, which none of its files heard.
fn is_of_another_body(record: &Value, vocabulary: &Vocabulary) -> bool {
    let is_lacking = |event: EventName| {
        kennel_behaviors::aibo().event(event).from == Sender::Body && !vocabulary.knows(event)
    };
    match record["type"].as_str() {
        Some("posture") => vocabulary.postures().next().is_none(),
        Some("raised") => {
            record["event"].as_str().and_then(|it| it.parse().ok()).is_some_and(is_lacking)
        }
        _ => false,
    }
}

fn compare(trial: &Trial, last: usize, stored: &Source) -> TestResult<()> {
    let mut expected = records(stored, trial.plan.driver.dog().vocabulary());
    let mut differences = Vec::new();
    let result = trial.explain_failure(0, |trace| {
        let mut error = None;
        play(trial, last, trace, |found, origin| {
            let (line, expected) = expected.next().unzip();
            if found.map_or(expected.is_none(), |found| {
                expected.as_ref().is_some_and(|it| found.0.contains(it))
            }) {
                return true;
            }
            let found = found.map(|found| &found.0[0]);
            let place = line.map(|line| format!(":{line}")).unwrap_or_default();
            let message = format!("the run differs from {}{place}", stored.name());
            error = Some(origin.point(Diagnostic::error(message), expected.as_ref(), trial, last));
            let show = |it: Option<&Value>| it.map_or("nothing more".to_owned(), Value::to_string);
            differences.push(format!("expected {}", show(expected.as_ref())));
            differences.push(format!("found    {}", show(found)));
            false
        })?;
        error.map_or(Ok(()), |error| Err(error.hint(BLESS_HINT)))
    });
    result.map_err(|mut problem| {
        problem.differences = differences;
        problem
    })
}

/// Where a record comes from.
#[derive(Clone, Copy)]
struct RecordOrigin<'a> {
    step: Option<&'a Step>,
    repertoire: &'a Repertoire,
}

impl RecordOrigin<'_> {
    /// Points at the arc that was taken, or else the state that should have moved, or else the test.
    fn point(
        self,
        error: Diagnostic,
        expected: Option<&Value>,
        trial: &Trial,
        last: usize,
    ) -> Diagnostic {
        let tables = self.repertoire.tables();
        let taken = self.step.and_then(|step| match &step.kind {
            StepKind::Transition(it) => {
                Some((it.file, tables.arc(it.arc).span, "the run took this arc"))
            }
            StepKind::Learn(it) => Some((it.file, tables.arc(it.arc).span, "this arc learned")),
            _ => None,
        });
        let missed = || -> Option<(_, Span, _)> {
            let file = tables.find(expected?["file"].as_str()?)?;
            let state = serde_json::from_value::<StateName>(expected?["from"].clone()).ok()?;
            let state = tables.file(file).id_of(state)?;
            Some((
                file,
                tables.file(file).state(state)?.span,
                "the golden moves on from this state",
            ))
        };
        match taken.or_else(missed) {
            Some((file, span, label)) => error.at(self.repertoire.source(file), span).label(label),
            None => error.at(trial.source, trial.plan.lines[last].span),
        }
    }
}

/// Hands each record to `take`, and then `None`, for as long as it returns true.
fn play(
    trial: &Trial,
    last: usize,
    trace: &mut FailureTrace,
    take: impl FnMut(Option<&Found>, RecordOrigin) -> bool,
) -> Result<(), Diagnostic> {
    let (json, summary) = Default::default();
    let mut sink = RecordSink { take, is_open: true, mood: None, trace, json, summary };
    let mut run = trial.plan.start(trial.seed(0), &mut sink);
    let start = serde_json::json!(StartRecord::of(run.dog(), &trial.spec.options));
    sink.offer(Found::of(start), RecordOrigin { step: None, repertoire: run.dog().repertoire() });
    while sink.is_open && run.at < last {
        run.advance(&mut sink).map_err(|error| trial.place(error, &run))?;
    }
    let origin = RecordOrigin { step: None, repertoire: run.dog().repertoire() };
    sink.offer(Found::of(serde_json::json!(EndRecord::of(run.dog(), &sink.summary))), origin);
    sink.offer(None, origin);
    Ok(())
}

struct RecordSink<'a, F> {
    take: F,
    is_open: bool,
    /// The latest record, if it is a mood to which more may be added.
    mood: Option<Value>,
    trace: &'a mut FailureTrace,
    json: JsonTrace,
    summary: Summary,
}

impl<F: FnMut(Option<&Found>, RecordOrigin) -> bool> RecordSink<'_, F> {
    fn offer(&mut self, record: Option<Found>, origin: RecordOrigin) {
        let next = record.as_ref().map(|record| &record.0[0]);
        if self.mood.as_mut().zip(next).is_some_and(|(mood, next)| moods::merge(mood, next)) {
            return;
        }
        if let Some(mood) = self.mood.take().filter(|mood| !moods::is_idle(mood)) {
            let tick = mood["tick"].as_u64().map(Tick);
            self.pass(Found::of(mood), RecordOrigin { step: None, ..origin }, tick);
        }
        self.mood = next.filter(|next| moods::is_mood(next)).cloned();
        if self.mood.is_none() {
            self.pass(record, origin, origin.step.map(|step| step.tick));
        }
    }

    fn pass(&mut self, record: Option<Found>, origin: RecordOrigin, tick: Option<Tick>) {
        if self.is_open && !(self.take)(record.as_ref(), origin) {
            self.is_open = false;
            tick.into_iter().for_each(|tick| self.trace.note(Move::Until(tick)));
        }
    }
}

impl<F: FnMut(Option<&Found>, RecordOrigin) -> bool> Watcher for RecordSink<'_, F> {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        let mut line = Vec::new();
        self.summary.observe(step);
        self.json.write(step, repertoire, &mut line);
        if let record @ Some(_) = serde_json::from_slice(&line).ok().and_then(Found::of) {
            self.offer(record, RecordOrigin { step: Some(step), repertoire });
        }
        if self.is_open {
            self.trace.step(step, repertoire);
        }
    }

    fn look(&mut self, dog: &Dog) {
        self.trace.look(dog);
    }
}

impl<F: FnMut(Option<&Found>, RecordOrigin) -> bool> RunWatcher for RecordSink<'_, F> {
    fn note(&mut self, command: Move) {
        if self.is_open {
            self.trace.note(command);
        }
    }
}
