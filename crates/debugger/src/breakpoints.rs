//! Breakpoints as the user writes, numbers and lists them.

use std::collections::BTreeSet;

use kennel_dog::{Dog, Reading, Repertoire};
use kennel_ir::{Action, Guard, StateName, Symbol, Trigger};
use kennel_session::history::Breakpoint;
use kennel_text::{Diagnostic, counted, did_you_mean};
use serde::{Deserialize, Serialize};

use crate::names::{self, chosen_files};
use crate::reply::Emphasis::Plain;
use crate::reply::Reply;
use crate::words::{file_and_state, split_word};

pub(crate) const KINDS: [&str; 5] = ["state", "action", "event", "evolution", "if"];

const OPERATORS: [char; 4] = ['<', '>', '=', '!'];

#[derive(Debug, Default)]
pub(crate) struct Breakpoints {
    /// Each as it is listed and as it works, in the order of their numbers.
    pub(crate) all: Vec<(NumberedBreakpoint, Breakpoint)>,
    /// A number is never used twice.
    made: usize,
}

/// A breakpoint as `breakpoints` lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NumberedBreakpoint {
    /// From 1.
    pub number: usize,
    /// What follows `break`.
    pub on: String,
    /// Whether it can be hit.
    pub enabled: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum BreakpointRecord {
    Breakpoint { number: usize, on: String },
    Breakpoints { breakpoints: Vec<NumberedBreakpoint> },
    Deleted { numbers: BTreeSet<usize> },
}

impl Breakpoints {
    /// One that reads a number which the pet no longer has is left out.
    pub(crate) fn restore(listed: Vec<NumberedBreakpoint>, files: &Repertoire) -> Self {
        let all = Vec::from_iter(listed.into_iter().filter_map(|listed| {
            let breakpoint = parse(&listed.on, files).ok()?;
            Some((NumberedBreakpoint { on: breakpoint.to_string(), ..listed }, breakpoint))
        }));
        Self { made: all.iter().map(|(listed, _)| listed.number).max().unwrap_or(0), all }
    }

    /// Those that can be hit, with their numbers. A hit names one by its place here.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = (usize, Breakpoint)> {
        let enabled = self.all.iter().filter(|(listed, _)| listed.enabled);
        enabled.map(|(listed, breakpoint)| (listed.number, *breakpoint))
    }

    /// One that cannot be hit now is set with a warning, since the files may change.
    pub(crate) fn add(&mut self, breakpoint: Breakpoint, dog: &Dog) -> Reply {
        self.made += 1;
        let (number, on) = (self.made, breakpoint.to_string());
        let reply = Reply::new(BreakpointRecord::Breakpoint { number, on: on.clone() });
        self.all.push((NumberedBreakpoint { number, on, enabled: true }, breakpoint));
        let text = format!("Breakpoint {number}: {breakpoint}");
        reply.with_warning(warning(breakpoint, dog)).with_line(text)
    }

    pub(crate) fn list(&self) -> Reply {
        let breakpoints = Vec::from_iter(self.all.iter().map(|(listed, _)| listed.clone()));
        let mut reply = Reply::default();
        for NumberedBreakpoint { number, on, enabled } in &breakpoints {
            let remark = if *enabled { "" } else { "  (disabled)" };
            reply.line(Plain, format_args!("{number:>3}  {on}{remark}"));
        }
        if breakpoints.is_empty() {
            reply.line(Plain, "No breakpoints.");
        }
        reply.with_record(BreakpointRecord::Breakpoints { breakpoints })
    }

    pub(crate) fn delete(&mut self, numbers: &[usize]) -> Result<Reply, Diagnostic> {
        let numbers = self.named(numbers)?;
        self.all.retain(|(listed, _)| !numbers.contains(&listed.number));
        let text = format!("Deleted {}.", counted(numbers.len(), "breakpoint"));
        Ok(Reply::new(BreakpointRecord::Deleted { numbers }).with_line(text))
    }

    pub(crate) fn switch(&mut self, numbers: &[usize], is_on: bool) -> Result<Reply, Diagnostic> {
        let numbers = self.named(numbers)?;
        for (listed, _) in &mut self.all {
            if numbers.contains(&listed.number) {
                listed.enabled = is_on;
            }
        }
        Ok(self.list())
    }

    /// With no numbers, all.
    fn named(&self, numbers: &[usize]) -> Result<BTreeSet<usize>, Diagnostic> {
        let all = BTreeSet::from_iter(self.all.iter().map(|(listed, _)| listed.number));
        if let Some(missing) = numbers.iter().find(|number| !all.contains(number)) {
            let error = Diagnostic::error(format!("there is no breakpoint {missing}"));
            return Err(error.hint("`breakpoints` lists them"));
        }
        Ok(if numbers.is_empty() { all } else { numbers.iter().copied().collect() })
    }
}

/// What follows `break`.
pub(crate) fn parse(text: &str, files: &Repertoire) -> Result<Breakpoint, Diagnostic> {
    let (kind, rest) = split_word(text);
    let state = |text| -> Result<_, Diagnostic> {
        let (file, state) = file_and_state(text, files.tables())?;
        Ok(state.map(|state| Breakpoint::State { file, state }))
    };
    // Without its keyword, a word is a state only if the files have one of that name.
    let is_known = |breakpoint: &Breakpoint| match *breakpoint {
        Breakpoint::State { state: state @ StateName::Word(_), .. } => {
            names::states(files.tables(), "").contains(&state)
        }
        _ => true,
    };
    let missing = |example| {
        Diagnostic::error(format!("the {kind} is missing")).hint(format!("write `break {example}`"))
    };
    match kind.to_lowercase().as_str() {
        "state" => state(rest)?.ok_or_else(|| missing("state 11` or `break state b_demo:11")),
        "action" if rest.is_empty() => Err(missing("action WAG")),
        "action" => Ok(Breakpoint::Action(Action::new(rest))),
        "event" if rest.is_empty() => Err(missing("event PAT")),
        "event" => match rest.parse::<Trigger>() {
            Ok(trigger) => Ok(Breakpoint::Event(trigger)),
            Err(cause) => Err(Diagnostic::error(cause.to_string())),
        },
        "evolution" | "evolve" if rest.is_empty() => Ok(Breakpoint::Evolution),
        "if" | "when" | "counter" | "mood" => condition(rest, files),
        _ if text.contains(OPERATORS) => condition(text, files),
        _ if let (Ok(Some(state)), "") = (state(text), rest)
            && is_known(&state) =>
        {
            Ok(state)
        }
        _ => {
            let error = Diagnostic::error(format!("`{text}` is not a breakpoint"));
            Err(error.hint("`help break` shows every kind").suggest(kind, KINDS))
        }
    }
}

fn condition(text: &str, files: &Repertoire) -> Result<Breakpoint, Diagnostic> {
    let malformed = || {
        Diagnostic::error(format!("`{text}` is not a condition"))
            .hint("write `break if joy >= 80` or `break if G_BALL > 2`")
    };
    let reading = |name: Symbol| Reading::named(name.name(), files);
    let guard: Guard = text.parse().map_err(|_| malformed())?;
    guard.compared().try_for_each(|name| reading(name).map(drop))?;
    if guard.levels().any(|level| files.vocabulary().level_of(level).is_none()) {
        return Err(malformed());
    }
    match guard {
        Guard::Compare { name, comparison, value } => {
            Ok(Breakpoint::Condition { reading: reading(name)?, comparison, value })
        }
        Guard::Formula(formula) => Ok(Breakpoint::Formula(formula)),
        Guard::Level { .. } => Err(malformed()),
    }
}

/// Why a breakpoint may not do what was meant.
fn warning(breakpoint: Breakpoint, dog: &Dog) -> Option<Diagnostic> {
    let (vocabulary, is_bare) = (dog.vocabulary(), dog.growth().is_none());
    let (message, hint) = match breakpoint {
        Breakpoint::State { file, state } => {
            let files = match chosen_files(dog.tables(), file) {
                Ok(files) => files,
                Err(error) => {
                    return Some(Diagnostic::warning(error.message()).hint(error.hint_text()?));
                }
            };
            let tables = || files.iter().map(|&file| dog.tables().file(file));
            let enters =
                |arc: &kennel_ir::Arc, id| arc.target == id || arc.target_name == StateName::Any;
            let is_entered = tables().any(|table| {
                let id = table.id_of(state);
                id.is_some_and(|id| {
                    state == StateName::Any || table.arcs().any(|arc| enters(arc, id))
                })
            });
            let typed = state.to_string();
            let hint = did_you_mean(
                &typed,
                tables().flat_map(|table| table.state_words()).filter(|&word| word != typed),
            );
            ((!is_entered).then(|| format!("no arc goes to state {state}"))?, hint)
        }
        Breakpoint::Action(action) => {
            let is_played =
                dog.repertoire().actions().iter().any(|&played| breakpoint.matches_action(played));
            let message = (!is_played).then(|| format!("no arc plays `{action}`"))?;
            (message, did_you_mean(action.name(), names::actions(dog.repertoire())))
        }
        Breakpoint::Event(trigger)
            if let Some(event) = trigger.event()
                && !vocabulary.knows(event) =>
        {
            (format!("no file waits for `{event}`"), vocabulary.hint(event.name()))
        }
        Breakpoint::Condition { reading, .. }
            if is_declared(dog, reading.name()) && !breakpoint.holds(dog) =>
        {
            return None;
        }
        Breakpoint::Evolution | Breakpoint::Condition { .. } if is_bare => {
            ("a bare file does not grow, and its mood does not move".to_owned(), None)
        }
        _ if breakpoint.holds(dog) => {
            ("this already holds, and is hit only when it becomes true".to_owned(), None)
        }
        _ => return None,
    };
    Some(Diagnostic::warning(message).maybe_hint(hint))
}

/// Whether the pet's own pack declares this number.
fn is_declared(dog: &Dog, name: &str) -> bool {
    let vocabulary = dog.vocabulary();
    vocabulary
        .find_number(name)
        .is_some_and(|id| vocabulary[id].standing == kennel_ir::Standing::Declared)
}
