//! What is shown whenever the position has moved.

use kennel_dog::Dog;
use kennel_ir::{EventName, FileId, Power, Step, StepKind, Symbol, Tick, Transition};
use kennel_session::history::{History, Stop};
use serde::Serialize;

use crate::breakpoints::Breakpoints;
use crate::excerpt::Excerpt;
use crate::reply::Emphasis::{Faint, Notice, Plain, Strong};
use crate::reply::Reply;
use crate::status::{self, States};

/// How many arcs are shown on each side of the one that fired.
const NEIGHBORS: usize = 5;

#[derive(Serialize)]
#[serde(tag = "type", rename = "stop")]
struct StopRecord {
    tick: Tick,
    reason: &'static str,
    #[serde(flatten)]
    states: States,
    #[serde(skip_serializing_if = "Option::is_none")]
    breakpoint: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    last: Option<LastTransition>,
}

#[derive(Serialize)]
struct LastTransition {
    tick: Tick,
    file: Symbol,
    event: EventName,
    line: u32,
}

pub(crate) fn reply(history: &History, stop: Stop, breakpoints: &Breakpoints) -> Reply {
    let (dog, mut reply) = (history.dog(), Reply { stop: Some(stop), ..Reply::default() });
    let (reason, message) = explain(history, stop, breakpoints);
    let hit = if let Stop::Hit(index) = stop { breakpoints.enabled().nth(index) } else { None };
    let breakpoint = hit.map(|(number, _)| number);
    message.iter().for_each(|message| reply.line(Notice, message));
    if stop == Stop::AtRest {
        let notes = kennel_dog::advice(dog, history.summary());
        notes.iter().for_each(|note| reply.line(Plain, format_args!("note: {note}")));
    }
    let last = match history.last_transition() {
        Some(Step { tick, kind: StepKind::Transition(transition) }) => {
            Some(write_transition(dog, *tick, transition, &mut reply))
        }
        _ => {
            write_standing(dog, &mut reply);
            None
        }
    };
    let (tick, states) = (dog.now(), States::of(dog));
    reply.with_record(StopRecord { tick, reason, states, breakpoint, message, last })
}

/// A word for scripts, and a sentence unless the move simply did what it was told.
fn explain(history: &History, stop: Stop, set: &Breakpoints) -> (&'static str, Option<String>) {
    let say = |reason, message: &str| (reason, Some(message.to_owned()));
    match stop {
        Stop::Hit(index) => (
            "breakpoint",
            set.enabled().nth(index).map(|(number, hit)| format!("Breakpoint {number} hit: {hit}")),
        ),
        Stop::Start => say("start", "At the start."),
        Stop::End if history.log().end() == Some(history.dog().now()) => {
            say("end", "At the end of the log; `next` and `tick` go further.")
        }
        Stop::End => say("end", "At the end of what has been played."),
        Stop::AtRest => match history.dog().engine().power() {
            Power::Running => match crate::bind::awaited(history.dog()) {
                Some(awaited) => say("rest", &format!("At rest: {awaited}")),
                None => say("rest", "At rest: no timer is running, so only an event can move it."),
            },
            stopped => say("rest", &format!("At rest: the dog is {stopped}.")),
        },
        Stop::OutOfReach { .. } if set.enabled().next().is_none() => {
            say("endless", "Not moved: with no breakpoint and no log ahead, it would run for ever.")
        }
        Stop::OutOfReach { searched_to } => {
            let searched = searched_to - history.dog().now();
            say("endless", &format!("Not moved: left alone, it hits no breakpoint in {searched}."))
        }
        Stop::Interrupted => say("interrupted", "Interrupted."),
        Stop::Arrived => ("arrived", None),
    }
}

fn write_transition(
    dog: &Dog,
    tick: Tick,
    transition: &Transition,
    reply: &mut Reply,
) -> LastTransition {
    let Transition { file, event, arc, .. } = *transition;
    let (source, line) = (dog.repertoire().source(file), dog.tables().arc(arc).span.line);
    let when = if tick == dog.now() { String::new() } else { format!(" in tick {}", tick.0) };
    reply.line(Strong, format_args!("{}: {}", status::time(dog), in_state(dog, file)));
    reply.line(Faint, format_args!("after {event}{when}, at {}:{line}", source.name()));
    fired_arc(dog, transition).write(reply);
    LastTransition { tick, file: dog.tables().file(file).name, event, line }
}

/// For a position with no transition to show.
fn write_standing(dog: &Dog, reply: &mut Reply) {
    let active = dog.tables().files().filter(|&(file, _)| dog.engine().is_active(file));
    let mut states = active.map(|(file, _)| in_state(dog, file));
    let subject =
        dog.repertoire().personality().map(|name| name.to_string()).or_else(|| states.next());
    reply.line(Strong, format_args!("{}: {}", status::time(dog), subject.unwrap_or_default()));
    reply.row("files", states);
}

fn in_state(dog: &Dog, file: FileId) -> String {
    format!("{} in state {}", dog.tables().file(file).name, dog.engine().state_name(file))
}

fn fired_arc<'a>(dog: &'a Dog, transition: &Transition) -> Excerpt<'a> {
    let (tables, pattern) = (dog.tables(), transition.pattern);
    let mut excerpt = Excerpt::new(dog.repertoire().source(transition.file));
    excerpt.show(tables.state_of(pattern).span);
    excerpt.show(tables.pattern(pattern).span);
    for (id, arc) in tables.arcs_of(pattern) {
        if id.index().abs_diff(transition.arc.index()) <= NEIGHBORS {
            excerpt.show_arc(arc.span, id == transition.arc);
        }
    }
    excerpt
}
