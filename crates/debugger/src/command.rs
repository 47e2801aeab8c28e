//! From a line of text to a command.

use std::path::PathBuf;

use kennel_dog::{Input, Reading, Repertoire};
use kennel_eventlog::parse_event;
use kennel_ir::{Event, StateName, Step, Symbol, Tick};
use kennel_matching::{Goal, Preference};
use kennel_session::history::{Breakpoint, Change};
use kennel_text::{Diagnostic, Diagnostics, did_you_mean};

use crate::bind::Rebinding;
use crate::breakpoints;
use crate::help::{TOPICS, Topic};
use crate::words::{count, file_and_state, file_name, split_word};

/// In a behavior file, `goto` names a state.
pub(crate) const GOTO_HINT: &str =
    "`goto` seeks to a tick here; `set state N` puts a file in a state.";

/// What a line means. A host with buttons makes these itself.
#[derive(Clone, Debug)]
pub enum Command {
    /// Changes the position.
    Move(Motion),
    /// `seek` under a name that may mislead.
    Goto(Motion),
    /// Reads the files again.
    Reload,
    /// With nothing, it lists the bindings.
    Bind(Option<Rebinding>),
    /// Forces an arc, or ends a force.
    Force(Change),
    /// Sets a breakpoint.
    Break(Breakpoint),
    /// Lists the breakpoints.
    Breakpoints,
    /// Deletes the breakpoints with these numbers. With no numbers, this and the next two mean all.
    Delete(Vec<usize>),
    /// Sets breakpoints aside.
    Disable(Vec<usize>),
    /// Takes them up again.
    Enable(Vec<usize>),
    /// Shows all that the dog is.
    Where,
    /// Shows one number.
    Print(Reading),
    /// Explains the last event of one file, or of all.
    Why(Option<Symbol>),
    /// Shows the way to a goal.
    Find(Goal, Preference),
    /// Takes the way to the goal of the last `find`.
    Follow,
    /// Shows a state, or the present one, of one file or of all.
    List(Option<Symbol>, Option<StateName>),
    /// Shows weights.
    Weights(Scope),
    /// Writes a log or a scenario.
    Save(Option<PathBuf>),
    /// Explains one command, or lists all.
    Help(Option<&'static Topic>),
    /// Ends the session.
    Quit,
}

/// A command that ends in a stop.
#[derive(Clone, Debug)]
pub enum Motion {
    /// Applies an input, and plays its tick out.
    Apply(Input),
    /// Applies an input, and stops after the first transition from there.
    NextAfter(Input),
    /// Lets this much time pass.
    Tick(Tick),
    /// As [`Tick`](Self::Tick), for a clock: it stops at a breakpoint, and at the end of the log.
    Clock {
        /// How much time.
        ticks: Tick,
        /// Whether it also stops when the personality changes.
        stops_at_evolution: bool,
    },
    /// Plays to the end of a later tick.
    Until(Tick),
    /// Goes this many transitions on.
    Next(u64),
    /// Goes this many transitions back.
    Back(u64),
    /// Runs to a breakpoint.
    Continue,
    /// Runs back to a breakpoint.
    Reverse,
    /// Goes to the start.
    Restart,
    /// Runs from the start to a breakpoint.
    Run,
    /// Jumps to the end of a tick.
    Seek(Tick),
    /// Jumps to just after the nth, from 1, of those steps of a tick that the function counts.
    SeekStep(Tick, usize, fn(&Step, &Repertoire) -> bool),
    /// Jumps to the end.
    SeekEnd,
    /// Jumps ahead by this much.
    SeekLater(Tick),
    /// Jumps back by this much.
    SeekEarlier(Tick),
}

/// Which weights are wanted.
#[derive(Clone, Copy, Debug)]
pub enum Scope {
    /// The choices of the present states, and all that has been learned.
    Notable,
    /// Every choice of a file, or of all.
    All(Option<Symbol>),
}

impl Command {
    /// Whether an empty line should do it again.
    pub(crate) fn is_repeatable(&self) -> bool {
        !matches!(
            self,
            Self::Bind(_)
                | Self::Force(_)
                | Self::Follow
                | Self::Break(_)
                | Self::Delete(_)
                | Self::Save(_)
                | Self::Help(_)
        )
    }
}

/// `None` for a comment.
pub(crate) fn parse(
    line: &str,
    files: &Repertoire,
    warnings: &mut Diagnostics,
) -> Result<Option<Command>, Diagnostic> {
    let line = line.trim();
    if line.starts_with('#') || line.starts_with("//") {
        return Ok(None);
    }
    let (word, rest) = split_word(line);
    // In capitals, a word is first of all an event, since a file may well wait for `BACK`.
    let event = || files.vocabulary().knows_text(word).then(|| parse_event(line).ok()).flatten();
    let topic = match (Topic::find(word), Topic::find(&word.to_lowercase())) {
        (Some(topic), _) => topic,
        (None, topic) => match (event(), topic) {
            (Some(event), _) => return Ok(Some(send(event))),
            (None, Some(topic)) => topic,
            (None, None) => return unknown(line, files, warnings).map(Some),
        },
    };
    let with_usage = |error: Diagnostic| match error.hint_text() {
        Some(_) => error,
        None => error.hint(format!("write `{}`", topic.usage())),
    };
    if word.eq_ignore_ascii_case("goto") {
        let motion = seek(without_comment(rest)).map_err(|error| error.hint(GOTO_HINT))?;
        return Ok(Some(Command::Goto(motion)));
    }
    parse_arguments(topic, rest, files).map(Some).map_err(with_usage)
}

fn without_comment(text: &str) -> &str {
    text.split(" #").next().filter(|code| !code.starts_with('#')).unwrap_or("").trim()
}

fn parse_arguments(command: &Topic, text: &str, files: &Repertoire) -> Result<Command, Diagnostic> {
    let rest = without_comment(text);
    let given = Some(rest).filter(|rest| !rest.is_empty());
    let alone = |command| match given {
        None => Ok(command),
        Some(extra) => Err(Diagnostic::error(format!("`{extra}` is more than this command takes"))),
    };
    Ok(match command.name {
        "send" => send(parse_event(text)?),
        "tick" => Command::Move(Motion::Tick(given.map_or(Ok(Tick(1)), time)?)),
        "until" => Command::Move(Motion::Until(time(rest)?)),
        "run" => alone(Command::Move(Motion::Run))?,
        "next" => Command::Move(match split_word(rest) {
            ("set", assignment) => Motion::NextAfter(Input::Set(assignment.parse()?)),
            ("finish", which) => Motion::NextAfter(finish(which)?),
            ("send", event) => Motion::NextAfter(Input::Event(parse_event(event)?)),
            (word, _) if files.vocabulary().knows_text(word) => {
                Motion::NextAfter(Input::Event(parse_event(rest)?))
            }
            _ => Motion::Next(given.map_or(Ok(1), count)?),
        }),
        "set" => Command::Move(Motion::Apply(Input::Set(rest.parse()?))),
        "finish" => Command::Move(Motion::Apply(finish(rest)?)),
        "back" => Command::Move(Motion::Back(given.map_or(Ok(1), count)?)),
        "continue" => alone(Command::Move(Motion::Continue))?,
        "reverse" => alone(Command::Move(Motion::Reverse))?,
        "seek" => Command::Move(seek(rest)?),
        "restart" => alone(Command::Move(Motion::Restart))?,
        "force" => Command::Force(crate::force::parse(rest, files.tables())?),
        "break" | "breakpoints" if rest.is_empty() => Command::Breakpoints,
        "break" => Command::Break(breakpoints::parse(rest, files)?),
        "breakpoints" if "breakpoints".starts_with(rest) => Command::Breakpoints,
        "breakpoints" => alone(Command::Breakpoints)?,
        "delete" => Command::Delete(numbers(rest)?),
        "disable" => Command::Disable(numbers(rest)?),
        "enable" => Command::Enable(numbers(rest)?),
        "print" => Command::Print(Reading::named(rest, files)?),
        "where" => alone(Command::Where)?,
        "why" => Command::Why(given.map(file_name)),
        "find" => {
            crate::find::parse(rest).map(|(goal, preference)| Command::Find(goal, preference))?
        }
        "follow" => alone(Command::Follow)?,
        "list" => {
            file_and_state(rest, files.tables()).map(|(file, state)| Command::List(file, state))?
        }
        "weights" => Command::Weights(match given {
            None => Scope::Notable,
            Some(name) => Scope::All((name != "all").then(|| file_name(name))),
        }),
        "bind" => Command::Bind(given.map(Rebinding::parse).transpose()?),
        "reload" => alone(Command::Reload)?,
        "save" => Command::Save(given.map(path)),
        "help" => Command::Help(given.map(topic).transpose()?),
        "quit" => alone(Command::Quit)?,
        name => unreachable!("`{name}` is among the topics, and has no reader"),
    })
}

/// A slip must not be sent as an event, which would replace the future.
fn unknown(
    line: &str,
    files: &Repertoire,
    warnings: &mut Diagnostics,
) -> Result<Command, Diagnostic> {
    let word = split_word(line).0;
    let word = word.split('(').next().filter(|base| !base.is_empty()).unwrap_or(word);
    if files.vocabulary().knows_text(word) {
        return parse_event(line).map(send);
    }
    let is_capitals = word.contains(char::is_alphabetic) && word == word.to_uppercase();
    let commands = || TOPICS.iter().map(|topic| topic.name);
    let as_command = did_you_mean(word, commands()).or_else(|| {
        let begun = commands().find(|name| name.starts_with(word));
        begun.map(|name| format!("did you mean `{name}`?"))
    });
    let as_event = files.vocabulary().hint(word);
    let guess = if is_capitals { as_event.or(as_command) } else { as_command.or(as_event) };
    let word: String = word.chars().take(40).collect();
    if let (true, None, Ok(event)) = (is_capitals, &guess, parse_event(line)) {
        warnings.push(Diagnostic::warning(format!("no file waits for `{word}`")));
        return Ok(send(event));
    }
    let hint = guess.unwrap_or_else(|| "`help` lists the commands".to_owned());
    Err(Diagnostic::error(format!("`{word}` is neither a command nor a known event")).hint(hint))
}

fn topic(name: &str) -> Result<&'static Topic, Diagnostic> {
    Topic::find(&name.to_lowercase()).ok_or_else(|| {
        let error =
            Diagnostic::error(format!("there is no command `{name}`")).hint("`help` lists them");
        error.suggest(name, TOPICS.iter().map(|topic| topic.name))
    })
}

/// Quotes are read as a shell reads them. Without any, spaces and backslashes are part of the path.
fn path(text: &str) -> PathBuf {
    let words = shlex::split(text).filter(|_| text.starts_with(['"', '\'']));
    words.map_or_else(|| text.to_owned(), |words| words.join(" ")).into()
}

fn numbers(text: &str) -> Result<Vec<usize>, Diagnostic> {
    if text == "all" { Ok(Vec::new()) } else { text.split_whitespace().map(count).collect() }
}

fn time(text: &str) -> Result<Tick, Diagnostic> {
    text.parse().map_err(|cause| match text {
        "" => Diagnostic::error("the time is missing"),
        _ => Diagnostic::error(format!("`{text}`: {cause}")),
    })
}

fn seek(text: &str) -> Result<Motion, Diagnostic> {
    Ok(match (text, text.split_at_checked(1)) {
        ("start", _) => Motion::Restart,
        ("end", _) => Motion::SeekEnd,
        (_, Some(("+", ticks))) => Motion::SeekLater(time(ticks.trim())?),
        (_, Some(("-", ticks))) => Motion::SeekEarlier(time(ticks.trim())?),
        _ => Motion::Seek(time(text)?),
    })
}

fn send(event: Event) -> Command {
    Command::Move(Motion::Apply(Input::Event(event)))
}

fn finish(which: &str) -> Result<Input, Diagnostic> {
    Input::parse_order(&format!("finish {which}")).expect("`finish` is an order")
}
