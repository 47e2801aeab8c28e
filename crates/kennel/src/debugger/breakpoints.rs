//! Breakpoints as the user writes, numbers and lists them.

use std::collections::BTreeMap;

use kennel_dog::Dog;
use kennel_dog::history::{Breakpoint, Reading};
use kennel_ir::{Action, Comparison, Trigger};
use kennel_text::{Diagnostic, counted};
use serde_json::{Value, json};

use super::command::{Parsed, Place, place, split_word};
use super::names::{Names, chosen_files, did_you_mean};
use super::reply::{PLAIN, Reply};
use crate::failure::Result;
use crate::output;

pub(super) const KINDS: [&str; 5] = ["state", "action", "event", "evolution", "if"];

const OPERATORS: [char; 4] = ['<', '>', '=', '!'];

#[derive(Default)]
pub(super) struct Breakpoints {
    by_number: BTreeMap<usize, Breakpoint>,
    /// A number is never used twice.
    made: usize,
}

impl Breakpoints {
    pub(super) fn all(&self) -> Vec<Breakpoint> {
        self.by_number.values().copied().collect()
    }

    /// The number of the one at `index` in [`all`](Self::all), and itself.
    pub(super) fn at(&self, index: usize) -> Option<(usize, Breakpoint)> {
        self.by_number.iter().nth(index).map(|(&number, &breakpoint)| (number, breakpoint))
    }

    /// One that cannot be hit now is set with a warning, since the files may change.
    pub(super) fn add(&mut self, breakpoint: Breakpoint, dog: &Dog) -> Reply {
        if let Some(warning) = doubt(breakpoint, dog) {
            output::report(&warning.into());
        }
        self.made += 1;
        self.by_number.insert(self.made, breakpoint);
        let record =
            json!({"type": "breakpoint", "number": self.made, "on": breakpoint.to_string()});
        Reply::new(record).with_line(format_args!("Breakpoint {}: {breakpoint}", self.made))
    }

    pub(super) fn list(&self) -> Reply {
        let record =
            |(number, it): (_, &Breakpoint)| json!({"number": number, "on": it.to_string()});
        let all: Value = self.by_number.iter().map(record).collect();
        let mut reply = Reply::new(json!({"type": "breakpoints", "breakpoints": all}));
        for (number, breakpoint) in &self.by_number {
            reply.line(PLAIN, format_args!("{number:>3}  {breakpoint}"));
        }
        if self.by_number.is_empty() { reply.with_line("No breakpoints.") } else { reply }
    }

    pub(super) fn delete(&mut self, numbers: &[usize]) -> Result<Reply> {
        if let Some(missing) = numbers.iter().find(|it| !self.by_number.contains_key(it)) {
            let error = Diagnostic::error(format!("there is no breakpoint {missing}"));
            return Err(error.hint("`breakpoints` lists them").into());
        }
        let is_named = |number: &usize, _: &mut _| numbers.is_empty() || numbers.contains(number);
        let deleted: Vec<_> = self.by_number.extract_if(.., is_named).map(|it| it.0).collect();
        let text = format!("Deleted {}.", counted(deleted.len(), "breakpoint"));
        Ok(Reply::new(json!({"type": "deleted", "numbers": deleted})).with_line(text))
    }
}

/// What follows `break`.
pub(super) fn parse(text: &str) -> Parsed<Breakpoint> {
    let (kind, rest) = split_word(text);
    let missing = |example| {
        Diagnostic::error(format!("the {kind} is missing")).hint(format!("write `break {example}`"))
    };
    match kind.to_lowercase().as_str() {
        "state" => state(rest)?.ok_or_else(|| missing("state 11` or `break state b_demo:11")),
        "action" if rest.is_empty() => Err(missing("action WAG")),
        "action" => Ok(Breakpoint::Action(Action::new(rest))),
        "event" if rest.is_empty() => Err(missing("event PAT")),
        "event" => rest
            .parse::<Trigger>()
            .map(Breakpoint::Event)
            .map_err(|cause| Diagnostic::error(cause.to_string())),
        "evolution" | "evolve" if rest.is_empty() => Ok(Breakpoint::Evolution),
        "if" | "when" | "counter" | "mood" => condition(rest),
        _ if text.contains(OPERATORS) => condition(text),
        _ => state(text).ok().flatten().filter(|_| rest.is_empty()).ok_or_else(|| {
            let hint = did_you_mean(kind, KINDS).filter(|_| !KINDS.contains(&kind));
            Diagnostic::error(format!("`{text}` is not a breakpoint"))
                .hint(hint.unwrap_or_else(|| "`help break` shows every kind".to_owned()))
        }),
    }
}

fn state(text: &str) -> Parsed<Option<Breakpoint>> {
    let Place { file, state } = place(text)?;
    Ok(state.map(|state| Breakpoint::State { file, state }))
}

fn condition(text: &str) -> Parsed<Breakpoint> {
    let malformed = || {
        Diagnostic::error(format!("`{text}` is not a condition"))
            .hint("write `break if joy >= 80` or `break if G_BALL > 2`")
    };
    let (name, rest) = text.split_at(text.find(OPERATORS).ok_or_else(malformed)?);
    let (name, number) = (name.trim(), rest.trim_start_matches(OPERATORS));
    let operator = rest[..rest.len() - number.len()].replace("==", "=");
    let comparison: Comparison = operator.parse().map_err(|_| malformed())?;
    let value =
        number.trim().parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(malformed)?;
    let reading =
        Reading::all().find(|it| it.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Reading::all().map(Reading::name).collect();
            let hint = did_you_mean(name, names.iter().copied());
            Diagnostic::error(format!("`{name}` is not a mood or a counter"))
                .hint(hint.unwrap_or_else(|| format!("those are {}", names.join(", "))))
        })?;
    Ok(Breakpoint::Condition { reading, comparison, value })
}

/// Why a breakpoint may not do what was meant.
fn doubt(breakpoint: Breakpoint, dog: &Dog) -> Option<Diagnostic> {
    let (names, is_bare) = (Names::of(dog), dog.growth().is_none());
    let (message, hint) = match breakpoint {
        Breakpoint::State { file, state } => {
            let files = match file.map(|_| chosen_files(dog, file)) {
                Some(Ok(files)) => files,
                Some(Err(error)) => {
                    return Some(Diagnostic::warning(error.message()).hint(error.hint_text()?));
                }
                None => dog.tables().files().map(|(file, _)| file).collect(),
            };
            let mut arcs = files.iter().flat_map(|&file| dog.tables().file(file).arcs());
            let is_entered = arcs.any(|arc| arc.target == state);
            ((!is_entered).then(|| format!("no arc goes to state {state}"))?, None)
        }
        Breakpoint::Action(action) => {
            let is_played =
                dog.repertoire().actions().iter().any(|&it| breakpoint.matches_action(it));
            let message = (!is_played).then(|| format!("no arc plays `{action}`"))?;
            (message, did_you_mean(action.name(), names.actions()))
        }
        Breakpoint::Event(Trigger::Event(event)) if !names.knows(event) => {
            (format!("no file waits for `{event}`"), did_you_mean(event.name(), names.events()))
        }
        Breakpoint::Evolution | Breakpoint::Condition { .. } if is_bare => {
            ("a bare file does not grow, and its mood does not move".to_owned(), None)
        }
        _ if breakpoint.holds(dog) => {
            ("this already holds, and is hit only when it becomes true".to_owned(), None)
        }
        _ => return None,
    };
    Some(hint.into_iter().fold(Diagnostic::warning(message), Diagnostic::hint))
}
