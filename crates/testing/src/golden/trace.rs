//! A trace golden is a line about itself, and then the run's JSON records, less what may change freely.

use kennel_dog::{Dog, JsonTrace, Move, Repertoire, Summary, Watcher};
use kennel_ir::{Span, StateId, Step, StepKind};
use kennel_text::{Diagnostic, Source};
use serde_json::{Map, Value, json};

use super::{BLESS_HINT, FORMAT, Golden};
use crate::outcome::Attempt;
use crate::run::RunWatcher;
use crate::trial::Trial;
use crate::witness::Witness;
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
fn essence(mut record: Value) -> Option<Value> {
    let (_, keys) = COMPARED.iter().find(|(kind, _)| record["type"] == *kind)?;
    let entry = |key: &&str| record.as_object_mut()?.remove_entry(*key);
    Some(Map::from_iter(["type", "tick"].iter().chain(*keys).filter_map(entry)).into())
}

/// Runs the test's lines up to `last`, and compares or stores what happens.
pub(crate) fn test(
    trial: &Trial,
    last: usize,
    golden: &Golden,
    notes: &mut Vec<String>,
) -> Attempt {
    let header = header(trial.plan.driver.dog());
    let stored = golden.read(format_of)?;
    let changed = stored.iter().flat_map(|it| changed_digests(it.line(1), &header));
    let changed: Vec<_> = changed.collect();
    if golden.bless {
        let (mut text, mut witness) = (format!("{header}\n"), Witness::default());
        play(trial, last, &mut witness, |record, _| {
            text.extend(record.map(|record| format!("{record}\n")));
            text.len() as u64 <= limits::GOLDEN_MIB << 20
        })?;
        let is_current = stored.is_some_and(|stored| stored.text() == text);
        return if is_current { Ok(Verdict::Passed) } else { golden.write(&text) };
    }
    notes.extend(changed);
    stored.map_or(Ok(()), |stored| compare(trial, last, &stored))?;
    Ok(Verdict::Passed)
}

fn header(dog: &Dog) -> Value {
    let pack = dog.pack().map(|pack| pack.id().to_string());
    json!({"type": "kennel-golden", "format": FORMAT, "pack": pack, "tables": dog.repertoire().digest()})
}

fn changed_digests(stored: &str, now: &Value) -> Vec<String> {
    let stored: Value = serde_json::from_str(stored).unwrap_or_default();
    let changed = [("pack", "the pack has"), ("tables", "the tables have")].into_iter();
    let note = |(key, what)| {
        format!("{what} changed since the golden was blessed: {} -> {}", stored[key], now[key])
    };
    changed.filter(|&(key, _)| stored[key] != now[key]).map(note).collect()
}

fn compare(trial: &Trial, last: usize, stored: &Source) -> Attempt<()> {
    let lines = (1..).zip(stored.text().lines()).skip(1).filter(|(_, it)| !it.trim().is_empty());
    let mut expected = lines.filter_map(|(line, text)| match serde_json::from_str(text) {
        Ok(record) => Some((line, essence(record)?)),
        Err(_) => Some((line, text.into())),
    });
    let mut differences = Vec::new();
    let result = trial.witnessed(0, |witness| {
        let mut error = None;
        play(trial, last, witness, |found, context| {
            let (line, expected) = expected.next().unzip();
            if expected.as_ref() == found {
                return true;
            }
            let place = line.map(|line| format!(":{line}")).unwrap_or_default();
            let message = format!("the run differs from {}{place}", stored.name());
            error = Some(context.point(Diagnostic::error(message), expected.as_ref(), trial, last));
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
struct Context<'a> {
    step: Option<&'a Step>,
    repertoire: &'a Repertoire,
}

impl Context<'_> {
    /// Points at the arc that was taken, or else the state that should have moved, or else the test.
    fn point(
        self,
        error: Diagnostic,
        expected: Option<&Value>,
        trial: &Trial,
        last: usize,
    ) -> Diagnostic {
        let tables = self.repertoire.tables();
        let taken = self.step.and_then(|step| match step.kind {
            StepKind::Transition(it) => {
                Some((it.file, tables.arc(it.arc).span, "the run took this arc"))
            }
            StepKind::Learn(it) => Some((it.file, tables.arc(it.arc).span, "this arc learned")),
            _ => None,
        });
        let missed = || -> Option<(_, Span, _)> {
            let file = tables.find(expected?["file"].as_str()?)?;
            let state = StateId(expected?["from"].as_u64()?.try_into().ok()?);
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
    witness: &mut Witness,
    take: impl FnMut(Option<&Value>, Context) -> bool,
) -> Result<(), Diagnostic> {
    let (json, summary) = Default::default();
    let mut tap = Tap { take, is_open: true, witness, json, summary };
    let mut run = trial.plan.start(trial.seed(0), &mut tap);
    let start = JsonTrace::start(run.dog(), &trial.subject.options);
    tap.offer(essence(start), Context { step: None, repertoire: run.dog().repertoire() });
    while tap.is_open && run.at < last {
        run.advance(&mut tap).map_err(|error| trial.place(error, &run))?;
    }
    let context = Context { step: None, repertoire: run.dog().repertoire() };
    tap.offer(essence(JsonTrace::end(run.dog(), &tap.summary)), context);
    tap.offer(None, context);
    Ok(())
}

struct Tap<'a, F> {
    take: F,
    is_open: bool,
    witness: &'a mut Witness,
    json: JsonTrace,
    summary: Summary,
}

impl<F: FnMut(Option<&Value>, Context) -> bool> Tap<'_, F> {
    fn offer(&mut self, record: Option<Value>, context: Context) {
        if self.is_open && !(self.take)(record.as_ref(), context) {
            self.is_open = false;
            context.step.into_iter().for_each(|step| self.witness.note(Move::Until(step.tick)));
        }
    }
}

impl<F: FnMut(Option<&Value>, Context) -> bool> Watcher for Tap<'_, F> {
    fn step(&mut self, step: &Step, repertoire: &Repertoire) {
        let mut line = Vec::new();
        self.summary.observe(step);
        self.json.write(step, repertoire, &mut line);
        if let record @ Some(_) = serde_json::from_slice(&line).ok().and_then(essence) {
            self.offer(record, Context { step: Some(step), repertoire });
        }
        if self.is_open {
            self.witness.step(step, repertoire);
        }
    }

    fn look(&mut self, dog: &Dog) {
        self.witness.look(dog);
    }
}

impl<F: FnMut(Option<&Value>, Context) -> bool> RunWatcher for Tap<'_, F> {
    fn note(&mut self, command: Move) {
        if self.is_open {
            self.witness.note(command);
        }
    }
}
