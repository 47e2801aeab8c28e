//! `find` and `follow`: the way from here to a state or an action.

use std::ops::ControlFlow;

use kennel_dog::Observer;
use kennel_ir::{NamePattern, Tick};
use kennel_matching::{Goal, Preference, Route};
use kennel_session::Move;
use kennel_session::history::{Change, History};
use kennel_text::Diagnostic;
use serde::Serialize;

use crate::words::split_word;
use crate::{Emphasis, Error, Reply};

/// Reads `state [FILE:]N` or `action NAME`, with `likeliest` before or after. The dashes of the
/// command's flags may be there, and the word `state` or `action` may be left out.
pub(crate) fn parse(text: &str) -> Result<(Goal, Preference), Diagnostic> {
    let is_likeliest =
        |word: &&str| word.trim_start_matches("--").eq_ignore_ascii_case("likeliest");
    let (likeliest, words): (Vec<_>, Vec<_>) = text.split_whitespace().partition(is_likeliest);
    let text = words.join(" ");
    let (word, rest) = split_word(&text);
    let goal = match (word.trim_start_matches("--").to_lowercase().as_str(), rest) {
        ("" | "state" | "action", "") => {
            return Err(Diagnostic::error("the state or the action is missing"));
        }
        ("state", state) => Goal::State(
            state
                .split_once(" in ")
                .map_or(state.replace(' ', ":"), |(name, file)| format!("{}:{}", file, name)),
        ),
        ("action", action) => Goal::Action(NamePattern::new(action)),
        _ if text.contains(':') || text.parse::<u32>().is_ok() => Goal::State(text),
        _ => Goal::Action(NamePattern::new(&text)),
    };
    Ok((goal, if likeliest.is_empty() { Preference::FewestEvents } else { Preference::Likeliest }))
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "find")]
struct FindRecord<T> {
    tick: Tick,
    commands: Vec<String>,
    #[serde(flatten)]
    finding: T,
}

/// The reply, and the way if there is one.
pub(crate) fn search(
    history: &History,
    goal: &Goal,
    preference: Preference,
) -> Result<(Reply, Option<Route>), Error> {
    let progress = &mut |_: &str, _| match history.is_interrupted() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let finding = kennel_matching::find(history.dog(), goal, preference, progress)?;
    let moves = finding.route.iter().flat_map(|route| &route.moves);
    let commands = Vec::from_iter(moves.map(ToString::to_string));
    let tick = history.dog().now();
    let record = FindRecord { tick, commands: commands.clone(), finding: finding.record(None) };
    let mut reply = Reply::new(record);
    finding.lines(goal).iter().for_each(|line| reply.line(Emphasis::Plain, line));
    if let Some(route) = finding.route.as_ref().filter(|route| !route.steps.is_empty()) {
        reply.has_way = true;
        reply.row("commands", commands);
        if is_spoiled(history, route) {
            reply.line(
                Emphasis::Notice,
                "Events are still to come on the way. `follow` drops them.",
            );
        }
    }
    Ok((reply, finding.route))
}

fn is_spoiled(history: &History, route: &Route) -> bool {
    history.next_input().is_some_and(|tick| tick <= route.end)
}

/// Takes a way that was found from the present position. Returns a note on what it has dropped.
pub(crate) fn follow(
    history: &mut History,
    route: &Route,
    observer: Observer<'_>,
) -> Result<Option<String>, Diagnostic> {
    let is_spoiled = is_spoiled(history, route);
    history.apply(Change::Unforce, observer)?;
    if is_spoiled {
        history.apply(Change::SkipLog(route.end), observer)?;
    }
    for next in route.moves.iter().cloned() {
        match next {
            Move::Until(tick) => _ = history.advance(tick, observer),
            Move::Apply(input) => history.apply(input.into(), observer)?,
            Move::NextAfter(input) => _ = history.step_after(input, observer)?,
            _ => _ = history.step(1, observer),
        }
    }
    Ok(is_spoiled.then(|| format!("the events up to tick {} were dropped", route.end.0)))
}
