use std::borrow::Cow;
use std::sync::Arc;

use kennel_dog::{ArcWeight, Dog, DogState, Finish, Input, Record, SavedDog};
use kennel_eventlog::END_MARK;
use kennel_ir::{Event, Tick, TimeUnit};
use kennel_pack::{Files, MemoryFiles};
use kennel_text::{Diagnostic, Diagnostics};
use serde_json::Value;

use super::steps::{Call, MOST_RECORDS, Reporting};
use super::{Caller, Refusal, Result, RunFiles, options, read_event, to_json};
use crate::{Host, Loaded, RunSpec, read_host_time};

/// No dog makes too many steps in so short a time, so there is no need to prepare for going back.
const SHORT_WAIT: Tick = Tick::MINUTE;
/// What messages call a dog file that came as text.
const DOG_FILE: &str = "<dog>";

/// A dog in another language's hands. Each call gives its records, or is refused and changes nothing.
#[derive(Clone, Debug)]
pub struct HostedDog {
    pub(super) dog: Dog,
    pub(super) recipe: Arc<Recipe>,
    pub(super) reporting: Reporting,
}

/// What a dog was made from.
#[derive(Debug)]
pub(super) struct Recipe {
    pub(super) spec: RunSpec,
    pub(super) files: RunFiles,
    /// The text of `spec.dog`.
    pub(super) saved: Option<String>,
    warnings: Diagnostics,
}

/// A length of time, as a host gives it.
#[derive(Clone, Copy, Debug)]
pub enum Time<'a> {
    /// It must be whole.
    Ticks(f64),
    /// Such as `16ms` or `1h30m`.
    Text(&'a str),
}

impl Time<'_> {
    fn nanos(self) -> Result<u128> {
        match self {
            Self::Text(text) => Ok(read_host_time(text)?),
            Self::Ticks(ticks) if ticks < 0.0 => Ok(read_host_time(&ticks.to_string())?),
            Self::Ticks(ticks) if ticks.fract() == 0.0 => {
                Ok(u128::from(ticks as u64) * u128::from(TimeUnit::Tick.nanos()))
            }
            Self::Ticks(ticks) => Err(Refusal::with_hint(
                format!("{ticks} is not a whole number of ticks"),
                "a tick is 0.1 s; any other time is text with a unit, such as \"16ms\"",
            )),
        }
    }

    pub(super) fn whole_ticks(self) -> Result<Tick> {
        Tick::from_nanos(self.nanos()?).map_err(|cause| Refusal::new(cause.to_string()))
    }
}

impl HostedDog {
    /// A fresh dog, with the `options` of a JSON object.
    pub fn new(files: RunFiles, options: &str) -> Result<Self> {
        let mut spec = files.spec().clone();
        let reporting = options::read(options, &mut spec)?;
        if spec.after.is_some() {
            return Err(Refusal::new("only a dog that is loaded can have been off for a time"));
        }
        if spec.behavior.is_some() && (spec.model.is_some() || spec.personality.is_some()) {
            return Err(Refusal::new("a bare file has no model and no personality"));
        }
        Self::start(spec, files, None, reporting)
    }

    /// The dog of a dog file's text, with its own pack unless another is given. The options hold for
    /// this run, over those that it was made with.
    pub fn load(
        disk: &dyn Files,
        text: &str,
        pack: Option<RunFiles>,
        options: &str,
    ) -> Result<Self> {
        // With a `pack`, whatever its name, the dog does not look for its own.
        let mut spec =
            RunSpec { dog: Some(DOG_FILE.into()), pack: Some("".into()), ..RunSpec::default() };
        let reporting = options::read(options, &mut spec)?;
        if spec.model.is_some() || spec.personality.is_some() {
            return Err(Refusal::new("a saved dog has its model and personality already"));
        }
        let files = match pack {
            Some(pack) => pack,
            None => RunFiles::of_saved(disk, &text.parse()?, spec.options.strictness)?,
        };
        Self::start(spec, files, Some(text.to_owned()), reporting)
    }

    pub(super) fn start(
        spec: RunSpec,
        files: RunFiles,
        saved: Option<String>,
        reporting: Reporting,
    ) -> Result<Self> {
        let Loaded { mut dog, warnings, .. } = if let Some(file) = files.bare_file(&spec.options)? {
            if saved.is_some() {
                return Err(Refusal::new("a saved dog needs a pack, and not a bare file"));
            }
            spec.with_warnings(Dog::of_file(&file, spec.seed.unwrap_or(0)), Diagnostics::default())
        } else {
            let dog_file = MemoryFiles::from_iter(saved.iter().map(|text| (DOG_FILE, text)));
            spec.load(&dog_file, |spec, _| files.pack(&spec.options))?
        };
        dog.resume(spec.after, None)?;
        dog.hand_to_host();
        Ok(Self { dog, recipe: Recipe { spec, files, saved, warnings }.into(), reporting })
    }

    /// The dog, for reading.
    pub fn dog(&self) -> &Dog {
        &self.dog
    }

    pub(super) fn call<'a>(&'a mut self, caller: &'a mut dyn Caller) -> (Call<'a>, &'a mut Dog) {
        self.dog.set_brief(self.reporting.is_brief());
        (Call { caller, reporting: &mut self.reporting, records: Vec::new() }, &mut self.dog)
    }

    /// Does `work` on a copy, which takes this dog's place only if all went well.
    fn all_or_nothing<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // A log only grows, so it need not be copied.
        let log = self.reporting.log.take();
        let mut copy = self.clone();
        let length = log.as_ref().map_or(0, String::len);
        copy.reporting.log = log;
        let result = work(&mut copy);
        if result.is_ok() {
            *self = copy;
        } else {
            self.reporting.log = copy.reporting.log;
            self.reporting.log.iter_mut().for_each(|log| log.truncate(length));
        }
        result
    }

    /// Runs to the end of the tick that is `time` later. What is less than a tick counts in the
    /// next call.
    pub fn advance(&mut self, time: Time<'_>, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let nanos = time.nanos()?;
        if nanos > u128::from(SHORT_WAIT.0 * TimeUnit::Tick.nanos()) {
            return self.all_or_nothing(|copy| copy.wait(nanos, caller));
        }
        let until = self.dog.begin_wait(nanos)?;
        let (mut call, dog) = self.call(caller);
        dog.advance(until, &mut |step, repertoire| call.step(step, repertoire));
        Ok(call.records)
    }

    /// As [`advance`](Self::advance), but it keeps no step, and so has no limit of them.
    pub fn skip(&mut self, time: Time<'_>, caller: &mut dyn Caller) -> Result<()> {
        self.all_or_nothing(|copy| {
            let wanted = std::mem::take(&mut copy.reporting.wanted);
            copy.wait(time.nanos()?, caller)?;
            copy.reporting.wanted = wanted;
            Ok(())
        })
    }

    fn wait(&mut self, nanos: u128, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let until = self.dog.begin_wait(nanos)?;
        let (mut call, dog) = self.call(caller);
        call.run_to(dog, until);
        check(&call.records, call.caller)?;
        Ok(call.records)
    }

    /// Delivers an event in the present tick.
    pub fn send(&mut self, event: &Event, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let warnings = self.reporting.slips.of(event, self.dog.repertoire());
        if !warnings.is_empty() {
            warnings.iter().for_each(|warning| caller.warn(warning.to_string().trim_end().into()));
            // A program may have made its warnings errors.
            check(&[], caller)?;
        }
        let (mut call, dog) = self.call(caller);
        call.send(dog, event);
        Ok(call.records)
    }

    /// Plays a JSON list. Each item is an event, a list of an event and its fields, or a time to let
    /// pass.
    pub fn send_all(&mut self, json: &str, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let Ok(Value::Array(items)) = json.parse() else {
            return Err(Refusal::new(
                "this must be a list of events and times, with finite numbers",
            ));
        };
        self.all_or_nothing(|copy| {
            let mut records = Vec::new();
            for (index, item) in items.iter().enumerate() {
                let mut more = copy.send_item(item, caller).map_err(|refusal| {
                    let first = refusal.0.iter().next();
                    let message = first.map_or("", Diagnostic::message);
                    Diagnostic::error(format!("item {index}: {message}"))
                        .maybe_hint(first.and_then(Diagnostic::hint_text))
                })?;
                records.append(&mut more);
                check(&records, caller)?;
            }
            Ok(records)
        })
    }

    fn send_item(&mut self, item: &Value, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let is_time = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_digit() || "-.".contains(first))
        };
        let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
        let event = match item {
            Value::Number(ticks) => {
                return self.advance(Time::Ticks(ticks.as_f64().unwrap_or(f64::NAN)), caller);
            }
            Value::String(time) if is_time(time) => return self.advance(Time::Text(time), caller),
            Value::String(name) => read_event(name, &[])?,
            Value::Array(pair) if let [Value::String(name), Value::Object(fields)] = &pair[..] => {
                let fields = fields
                    .iter()
                    .map(|(key, value)| (key.clone(), number(value).unwrap_or(f64::NAN)));
                read_event(name, &Vec::from_iter(fields))?
            }
            _ => {
                let hint = "give an event, an event with its fields, or a time";
                return Err(Refusal::with_hint(format!("{item} cannot be sent"), hint));
            }
        };
        self.send(&event, caller)
    }

    /// Ends the action of this `id`, or else the present one.
    pub fn finish(
        &mut self,
        id: Option<f64>,
        failed: bool,
        caller: &mut dyn Caller,
    ) -> Result<Vec<Record>> {
        if let Some(id) = id.filter(|&id| id < 0.0 || id.fract() != 0.0) {
            let hint = "give the `id` of its `action_begin`";
            return Err(Refusal::with_hint(format!("{id} is not the id of an action"), hint));
        }
        self.apply(&Input::Finish(Finish { id: id.map(|id| id as u64), failed }), caller)
    }

    /// Sets a gauge, or a file's state.
    pub fn set(&mut self, key: &str, value: &str, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let input = Input::Set(kennel_dog::Assignment::new(key, value)?);
        // A dog that has yet to begin plays tick 0 before it can refuse.
        self.all_or_nothing(|copy| copy.apply(&input, caller))
    }

    fn apply(&mut self, input: &Input, caller: &mut dyn Caller) -> Result<Vec<Record>> {
        let (mut call, dog) = self.call(caller);
        call.apply(dog, input)?;
        Ok(call.records)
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
        let (lines, end) = (self.reporting.log.as_ref().ok_or_else(not_kept)?, self.dog.now().0);
        Ok(format!(
            "# Recorded by kennel-dog. Replay it with the options that it ran with.\n{lines}{END_MARK}{end}\n"
        ))
    }

    /// The dog as a host should see it. One that was off for a time has had that time and its reboot,
    /// although their steps wait for the first call.
    fn present(&self) -> Cow<'_, Dog> {
        let mut dog = Cow::Borrowed(&self.dog);
        if self.recipe.spec.after.is_some() && dog.next_deadline() == Tick::ZERO {
            dog.to_mut().advance(Tick::ZERO, &mut |_, _| {});
        }
        dog
    }

    /// How its body rests, if it has postures.
    pub fn posture(&self) -> Option<&'static str> {
        self.present().posture().map(|posture| posture.name())
    }

    /// The `where` record, as JSON.
    pub fn state(&self) -> String {
        to_json(&DogState::of(&self.present()))
    }

    /// The present action or null, as JSON.
    pub fn action(&self) -> String {
        to_json(&self.present().action())
    }

    /// Every arc of a choice, as JSON.
    pub fn weights(&self) -> String {
        to_json(&Vec::from_iter(ArcWeight::all(&self.present())))
    }

    /// The next tick in which something happens by itself.
    pub fn next_deadline(&self) -> Option<Tick> {
        Some(self.dog.next_deadline()).filter(|&tick| tick != Tick::NEVER)
    }

    /// What the command would print as it loads this dog.
    pub fn warnings(&self) -> Vec<String> {
        self.recipe.warnings.iter().map(Diagnostic::to_string).collect()
    }
}

/// Fails if a call must be undone.
fn check(records: &[Record], caller: &mut dyn Caller) -> Result<()> {
    if records.len() > MOST_RECORDS {
        let message = format!("this would give more than the limit of {MOST_RECORDS} steps");
        return Err(Refusal::with_hint(message, "make several shorter calls, or `skip` the time"));
    }
    if caller.goes_on() { Ok(()) } else { Err(Refusal::new("the call was interrupted")) }
}
