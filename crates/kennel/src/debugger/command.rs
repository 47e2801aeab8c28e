//! From a line of text to a command.

use std::path::PathBuf;

use kennel_dog::history::{Breakpoint, Reading};
use kennel_eventlog::parse_event;
use kennel_ir::{Event, StateId, Symbol, Tick};
use kennel_text::{Diagnostic, did_you_mean};

use super::breakpoints;
use super::help::{TOPICS, Topic, Verb};
use super::names::Names;
use crate::output;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Debug)]
pub(super) enum Command {
    Move(Motion),
    /// The arc, from 0.
    Force(usize),
    Break(Breakpoint),
    Breakpoints,
    /// With no numbers, these three mean all.
    Delete(Vec<usize>),
    Disable(Vec<usize>),
    Enable(Vec<usize>),
    Where,
    Print(Reading),
    Why(Option<Symbol>),
    List(Place),
    Weights(Scope),
    Save(Option<PathBuf>),
    Help(Option<&'static Topic>),
    Quit,
}

/// A command that ends in a stop.
#[derive(Clone, Debug)]
pub(super) enum Motion {
    Send(Event),
    Tick(Tick),
    Until(Tick),
    Next(u64),
    Back(u64),
    Continue,
    Reverse,
    Restart,
    Run,
    Seek(Tick),
    SeekEnd,
    SeekLater(Tick),
    SeekEarlier(Tick),
    Reload,
}

/// A file, a state, both or neither.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    pub(super) file: Option<Symbol>,
    pub(super) state: Option<StateId>,
}

/// Which weights are wanted.
#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    /// The choices of the present states, and all that has been learned.
    Notable,
    /// Every choice of a file, or of all.
    All(Option<Symbol>),
}

impl Command {
    /// Whether an empty line should do it again.
    pub(super) fn is_repeatable(&self) -> bool {
        !matches!(
            self,
            Self::Force(_) | Self::Break(_) | Self::Delete(_) | Self::Save(_) | Self::Help(_)
        )
    }
}

/// `None` for a comment.
pub(super) fn parse(line: &str, names: &Names) -> Parsed<Option<Command>> {
    let line = line.trim();
    if line.starts_with('#') || line.starts_with("//") {
        return Ok(None);
    }
    let (word, rest) = split_word(line);
    // In capitals, a word is first of all an event, since a file may well wait for `BACK`.
    let event = || parse_event(line).ok().filter(|event| names.knows(event.name));
    let topic = match (Topic::find(word), Topic::find(&word.to_lowercase())) {
        (Some(topic), _) => topic,
        (None, topic) => match (event(), topic) {
            (Some(event), _) => return Ok(Some(send(event))),
            (None, Some(topic)) => topic,
            (None, None) => return unknown(line, names).map(Some),
        },
    };
    let with_usage = |error: Diagnostic| match error.hint_text() {
        Some(_) => error,
        None => error.hint(format!("write `{}`", topic.usage())),
    };
    parse_arguments(topic.verb, rest).map(Some).map_err(with_usage)
}

fn parse_arguments(verb: Verb, text: &str) -> Parsed<Command> {
    let rest = text.split(" #").next().filter(|it| !it.starts_with('#')).unwrap_or("").trim();
    let given = Some(rest).filter(|rest| !rest.is_empty());
    let alone = |command| match given {
        None => Ok(command),
        Some(extra) => Err(Diagnostic::error(format!("`{extra}` is more than this command takes"))),
    };
    Ok(match verb {
        Verb::Send => send(parse_event(text)?),
        Verb::Tick => Command::Move(Motion::Tick(given.map_or(Ok(Tick(1)), time)?)),
        Verb::Until => Command::Move(Motion::Until(time(rest)?)),
        Verb::Run => alone(Command::Move(Motion::Run))?,
        Verb::Next => Command::Move(Motion::Next(given.map_or(Ok(1), count)?)),
        Verb::Back => Command::Move(Motion::Back(given.map_or(Ok(1), count)?)),
        Verb::Continue => alone(Command::Move(Motion::Continue))?,
        Verb::Reverse => alone(Command::Move(Motion::Reverse))?,
        Verb::Seek => Command::Move(seek(rest)?),
        Verb::Restart => alone(Command::Move(Motion::Restart))?,
        Verb::Force => Command::Force(count::<usize>(rest)? - 1),
        Verb::Break | Verb::Breakpoints if rest.is_empty() => Command::Breakpoints,
        Verb::Break => Command::Break(breakpoints::parse(rest)?),
        Verb::Breakpoints if "breakpoints".starts_with(rest) => Command::Breakpoints,
        Verb::Breakpoints => alone(Command::Breakpoints)?,
        Verb::Delete => Command::Delete(numbers(rest)?),
        Verb::Disable => Command::Disable(numbers(rest)?),
        Verb::Enable => Command::Enable(numbers(rest)?),
        Verb::Print => Command::Print(breakpoints::reading(rest)?),
        Verb::Where => alone(Command::Where)?,
        Verb::Why => Command::Why(given.map(file_name)),
        Verb::List => Command::List(place(rest)?),
        Verb::Weights => Command::Weights(match given {
            None => Scope::Notable,
            Some(name) => Scope::All((name != "all").then(|| file_name(name))),
        }),
        Verb::Reload => alone(Command::Move(Motion::Reload))?,
        Verb::Save => Command::Save(given.map(|path| path.trim_matches(['"', '\'']).into())),
        Verb::Help => Command::Help(given.map(topic).transpose()?),
        Verb::Quit => alone(Command::Quit)?,
    })
}

/// A slip must not be sent as an event, which would replace the future.
fn unknown(line: &str, names: &Names) -> Parsed<Command> {
    let word = split_word(line).0;
    let word = word.split('(').next().filter(|base| !base.is_empty()).unwrap_or(word);
    if word.parse().is_ok_and(|name| names.knows(name)) {
        return parse_event(line).map(send);
    }
    let is_capitals = word.contains(char::is_alphabetic) && word == word.to_uppercase();
    let commands = || TOPICS.iter().map(|topic| topic.name);
    let as_command = did_you_mean(word, commands()).or_else(|| {
        let begun = commands().find(|name| name.starts_with(word));
        begun.map(|name| format!("did you mean `{name}`?"))
    });
    let as_event = did_you_mean(word, names.events());
    let guess = if is_capitals { as_event.or(as_command) } else { as_command.or(as_event) };
    let word: String = word.chars().take(40).collect();
    if let (true, None, Ok(event)) = (is_capitals, &guess, parse_event(line)) {
        output::report(&Diagnostic::warning(format!("no file waits for `{word}`")).into());
        return Ok(send(event));
    }
    let hint = guess.unwrap_or_else(|| "`help` lists the commands".to_owned());
    Err(Diagnostic::error(format!("`{word}` is neither a command nor a known event")).hint(hint))
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

fn topic(name: &str) -> Parsed<&'static Topic> {
    Topic::find(&name.to_lowercase()).ok_or_else(|| {
        let hint = did_you_mean(name, TOPICS.iter().map(|topic| topic.name));
        Diagnostic::error(format!("there is no command `{name}`"))
            .hint(hint.unwrap_or_else(|| "`help` lists them".to_owned()))
    })
}

/// A number from 1 up.
fn count<T: std::str::FromStr + Default + PartialEq>(text: &str) -> Parsed<T> {
    text.parse().ok().filter(|count| *count != T::default()).ok_or_else(|| match text {
        "" => Diagnostic::error("the number is missing"),
        _ => Diagnostic::error(format!("`{text}` is not a number from 1 up")),
    })
}

fn numbers(text: &str) -> Parsed<Vec<usize>> {
    if text == "all" { Ok(Vec::new()) } else { text.split_whitespace().map(count).collect() }
}

fn time(text: &str) -> Parsed<Tick> {
    text.parse().map_err(|cause| match text {
        "" => Diagnostic::error("the time is missing"),
        _ => Diagnostic::error(format!("`{text}`: {cause}")),
    })
}

fn seek(text: &str) -> Parsed<Motion> {
    Ok(match (text, text.split_at_checked(1)) {
        ("start", _) => Motion::Restart,
        ("end", _) => Motion::SeekEnd,
        (_, Some(("+", ticks))) => Motion::SeekLater(time(ticks.trim())?),
        (_, Some(("-", ticks))) => Motion::SeekEarlier(time(ticks.trim())?),
        _ => Motion::Seek(time(text)?),
    })
}

fn send(event: Event) -> Command {
    Command::Move(Motion::Send(event))
}

/// As a table is named: by its file's stem, in lower case.
fn file_name(text: &str) -> Symbol {
    let stem = std::path::Path::new(text).file_stem().and_then(|stem| stem.to_str());
    Symbol::new(&stem.unwrap_or(text).to_lowercase())
}

/// `11`, `b_demo`, `b_demo:11`, `b_demo 11` or `11 in b_demo`.
pub(super) fn place(text: &str) -> Parsed<Place> {
    let mut place = Place::default();
    let words = text.split(|c: char| c == ':' || c.is_whitespace());
    for word in words.filter(|word| !matches!(*word, "" | "in" | "of")) {
        match word.parse() {
            Ok(state) if place.state.is_none() => place.state = Some(StateId(state)),
            Err(_) if place.file.is_none() => place.file = Some(file_name(word)),
            _ => return Err(Diagnostic::error(format!("`{text}` is not a file and a state"))),
        }
    }
    Ok(place)
}
