use std::cell::RefCell;
use std::fmt::Write;
use std::sync::Arc;

use kennel_eventlog::{END_MARK, parse_event};
use kennel_ir::{Event, Step, Tick, TimedEvent};
use kennel_text::{Diagnostic, Diagnostics};

use super::source::Compiled;
use super::{DogOptions, DogSource, Refusal, Result};
use kennel_dog::{Dog, Input, JsonTrace, Observer, Record, RecordMaker, SavedDog};
use kennel_pack::{Files, Repertoire, Setting};

/// The most records of one call to `advance`, which would else fill the memory and end the process.
const MOST_RECORDS: usize = 1_000_000;
/// No dog makes that many in so short a time, so there is no need to prepare for going back.
const SHORT_WAIT: Tick = Tick::MINUTE;

const REMEMBERED_EVENTS: usize = 256;

/// A dog in another language's hands. Each call appends its records, or is refused and changes nothing.
#[derive(Clone, Debug)]
pub struct HostedDog {
    pub(super) dog: Dog,
    pub(super) recipe: Arc<Recipe>,
    /// The lines so far, if it is being recorded.
    pub(super) log: Option<String>,
}

/// What a dog was made from.
#[derive(Debug)]
pub(super) struct Recipe {
    pub(super) source: DogSource,
    pub(super) options: DogOptions,
    pub(super) saved: Option<String>,
    /// What has changed since it was saved.
    changes: Diagnostics,
}

/// A length of time, as a host gives it.
#[derive(Clone, Copy, Debug)]
pub enum Time<'a> {
    /// It must be whole.
    Ticks(f64),
    /// As in a log, such as `16ms` or `1h30m`. What is less than a tick counts in the next call.
    Text(&'a str),
}

impl HostedDog {
    /// A fresh dog.
    pub fn new(source: DogSource, options: DogOptions) -> Result<Self> {
        let (model, personality) = (options.text("model"), options.text("personality"));
        let seed = options.seed()?.unwrap_or(0);
        if options.after()?.is_some() {
            return Err(Refusal::new("only a dog that is loaded can have been off for a time"));
        }
        let dog = match source.compile(options.for_loading()?)? {
            Compiled::Pack(pack) => {
                Dog::new(&pack, model.as_deref(), personality.as_deref(), seed)?
            }
            Compiled::Bare(_) if model.or(personality).is_some() => {
                return Err(Refusal::new("a bare file has no model and no personality"));
            }
            Compiled::Bare(file) => Dog::of_file(&file, seed),
        };
        Self::assemble(
            dog,
            Recipe { source, options, saved: None, changes: Diagnostics::default() },
        )
    }

    /// The dog of a dog file's text, with its own pack unless another is given. The options hold for
    /// this run, over those that it was made with.
    pub fn load(
        files: &dyn Files,
        text: &str,
        pack: Option<DogSource>,
        options: DogOptions,
    ) -> Result<Self> {
        let saved: SavedDog = text.parse()?;
        let source = match pack {
            Some(pack) => pack,
            None => DogSource::of_saved(files, &saved, options.switch("lenient", false)?)?,
        };
        if options.text("model").or(options.text("personality")).is_some() {
            return Err(Refusal::new("a saved dog has its model and personality already"));
        }
        let mut given = options.for_loading()?;
        if options.switch("learning", false)? {
            given.settings.push(Setting {
                path: vec!["learning".into(), "enabled".into()],
                value: true.into(),
            });
        }
        let compiled = saved.open_under(&given, |options| source.compile(options.clone()))?;
        let Compiled::Pack(pack) = compiled else {
            return Err(Refusal::new("a saved dog needs a pack, and not a bare file"));
        };
        let (mut dog, changes) = saved.revive(&pack)?;
        options.seed()?.into_iter().for_each(|seed| dog.reseed(seed));
        dog.resume(options.after()?, None)?;
        Self::assemble(dog, Recipe { source, options, saved: Some(text.to_owned()), changes })
    }

    fn assemble(mut dog: Dog, recipe: Recipe) -> Result<Self> {
        dog.is_hosted = true;
        let log = recipe.options.switch("record", false)?.then(String::new);
        Ok(Self { dog, recipe: recipe.into(), log })
    }

    /// The dog, for reading.
    pub fn dog(&self) -> &Dog {
        &self.dog
    }

    /// Runs to the end of the tick that is `time` later.
    pub fn advance(&mut self, time: Time<'_>, records: &mut Vec<Record>) -> Result<()> {
        let (ticks, spare_nanos) = match time {
            Time::Ticks(ticks) if ticks >= 0.0 && ticks.fract() == 0.0 => {
                (Tick(ticks as u64), self.dog.spare_nanos)
            }
            Time::Ticks(ticks) => {
                let hint = "a tick is 0.1 s; any other time is text with a unit, such as \"16ms\"";
                return Err(Refusal::with_hint(
                    format!("{ticks} is not a whole number of ticks from 0 up"),
                    hint,
                ));
            }
            Time::Text(text) => self.dog.whole_ticks(
                Tick::parse_nanos(text, None)
                    .map_err(|error| Refusal::new(format!("`{text}` is no time: {error}")))?,
            ),
        };
        let until = self.dog.later_by(ticks)?;
        if ticks <= SHORT_WAIT {
            self.dog.advance(until, &mut collect(records));
        } else {
            let mut dog = self.dog.clone();
            while dog.step(until, &mut collect(records)) {
                if records.len() > MOST_RECORDS {
                    *records = Vec::new();
                    let message =
                        format!("{ticks} would give more than the limit of {MOST_RECORDS} steps");
                    return Err(Refusal::with_hint(message, "advance in several shorter calls"));
                }
            }
            self.dog = dog;
        }
        self.dog.spare_nanos = spare_nanos;
        Ok(())
    }

    /// Delivers an event in the present tick.
    pub fn send(
        &mut self,
        event: &str,
        fields: &[(String, f64)],
        records: &mut Vec<Record>,
    ) -> Result<()> {
        let event = read_event(event, fields)?;
        self.dog.send(&event, &mut collect(records));
        self.note(|| Some(event));
        Ok(())
    }

    /// Ends the present action.
    pub fn finish(&mut self, records: &mut Vec<Record>) {
        self.dog.finish(&mut collect(records));
        self.note(|| Input::Finish(Default::default()).to_event());
    }

    /// Sets a gauge, or a file's state.
    pub fn set(&mut self, key: &str, value: &str, records: &mut Vec<Record>) -> Result<()> {
        let input = Input::Set(format!("{key}={value}").parse()?);
        // On a copy, since a dog that has yet to begin plays tick 0 before it can refuse.
        let mut dog = self.dog.clone();
        let observer: Observer<'_> = &mut collect(records);
        dog.apply_and_advance(&input, observer)?;
        self.dog = dog;
        self.note(|| input.to_event());
        Ok(())
    }

    pub(super) fn note(&mut self, event: impl FnOnce() -> Option<Event>) {
        if let Some(log) = &mut self.log
            && let Some(event) = event()
        {
            _ = writeln!(log, "{}", TimedEvent { tick: self.dog.now(), event });
        }
    }

    /// The text of its dog file.
    pub fn save(&self) -> Result<String> {
        let no_file = || {
            Refusal::with_hint("a bare file cannot be saved", "only a dog of a pack has a dog file")
        };
        Ok(SavedDog::new(&self.dog).ok_or_else(no_file)?.to_text())
    }

    /// All that it was told so far, as a log.
    pub fn log(&self) -> Result<String> {
        let not_kept = || {
            Refusal::with_hint("this dog is not being recorded", "make it with the option `record`")
        };
        let (lines, end) = (self.log.as_ref().ok_or_else(not_kept)?, self.dog.now().0);
        Ok(format!(
            "# Recorded by kennel-dog. Replay it with the options that it ran with.\n{lines}{END_MARK}{end}\n"
        ))
    }

    /// The `where` record, as JSON.
    pub fn state(&self) -> String {
        JsonTrace::state(&self.dog).to_string()
    }

    /// The present action or null, as JSON.
    pub fn action(&self) -> String {
        serde_json::json!(self.dog.action()).to_string()
    }

    /// Every arc of a choice, as JSON.
    pub fn weights(&self) -> String {
        serde_json::Value::from(JsonTrace::weights(&self.dog)).to_string()
    }

    /// The next tick in which something happens by itself.
    pub fn next_deadline(&self) -> Option<Tick> {
        Some(self.dog.next_deadline()).filter(|&tick| tick != Tick::NEVER)
    }

    /// What the command would print as it loads this dog.
    pub fn warnings(&self) -> Vec<String> {
        let all = self.recipe.changes.iter().chain(self.dog.repertoire().warnings().iter());
        all.map(Diagnostic::to_string).collect()
    }
}

pub(super) fn collect(records: &mut Vec<Record>) -> impl FnMut(&Step, &Repertoire) {
    let mut maker = RecordMaker::default();
    move |step, repertoire| {
        if let Some(record) = maker.record(step, repertoire) {
            records.push(record);
        }
    }
}

/// Reads the line that a log would have, so that the same rules and limits hold.
fn read_event(name: &str, fields: &[(String, f64)]) -> Result<Event> {
    thread_local!(static READ: RefCell<foldhash::HashMap<Box<str>, Event>> = RefCell::default());
    if !fields.is_empty() {
        return read_line(name, fields);
    }
    // Reading a name costs more than playing its event.
    READ.with_borrow_mut(|read| {
        if let Some(event) = read.get(name) {
            return Ok(event.clone());
        }
        let event = read_line(name, fields)?;
        if read.len() < REMEMBERED_EVENTS {
            read.insert(name.into(), event.clone());
        }
        Ok(event)
    })
}

fn read_line(name: &str, fields: &[(String, f64)]) -> Result<Event> {
    if name.contains(['\n', '\r', '#', '[']) || name.contains(" //") {
        return Err(Refusal::with_hint(
            format!("{name:?} is not an event"),
            "write one such as PAT",
        ));
    }
    let mut line = name.to_owned();
    for (key, value) in fields {
        if key.is_empty() || key.contains(|c: char| c.is_whitespace() || "=#/".contains(c)) {
            return Err(Refusal::new(format!("{key:?} is not the name of a field")));
        }
        if !value.is_finite() {
            return Err(Refusal::new(format!("the field `{key}` is not a finite number")));
        }
        _ = write!(line, " {key}={value}");
    }
    Ok(parse_event(&line)?)
}
