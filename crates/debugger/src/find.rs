//! `find`: the way from here to a state or an action.

use std::ops::ControlFlow;

use kennel_dog::history::History;
use kennel_ir::NamePattern;
use kennel_matching::{Goal, Preference};
use kennel_text::Diagnostic;
use serde_json::json;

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
                .map_or(state.replace(' ', ":"), |it| format!("{}:{}", it.1, it.0)),
        ),
        ("action", action) => Goal::Action(NamePattern::new(action)),
        _ if text.contains(':') || text.parse::<u32>().is_ok() => Goal::State(text),
        _ => Goal::Action(NamePattern::new(&text)),
    };
    Ok((goal, if likeliest.is_empty() { Preference::FewestEvents } else { Preference::Likeliest }))
}

pub(crate) fn reply(
    history: &History,
    goal: &Goal,
    preference: Preference,
) -> Result<Reply, Error> {
    let progress = &mut |_: &str, _| match history.is_interrupted() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    };
    let finding =
        kennel_matching::find(history.dog(), goal, preference, progress).map_err(|error| {
            match error {
                kennel_matching::Error::Load(error) => Error::from(error),
                _ => Diagnostic::error("the search was interrupted").into(),
            }
        })?;
    let moves = finding.route.iter().flat_map(|route| &route.moves);
    let commands = Vec::from_iter(moves.map(ToString::to_string));
    let mut reply =
        Reply::new(json!({"type": "find", "tick": history.dog().now(), "commands": commands}));
    if let Some((record, found)) =
        reply.record.as_object_mut().zip(finding.record(None).as_object_mut())
    {
        record.append(found);
    }
    finding.lines(goal).iter().for_each(|line| reply.line(Emphasis::Plain, line));
    if finding.route.is_some_and(|route| !route.steps.is_empty()) {
        reply.row("commands", commands);
        if history.next_input().is_some() {
            reply.line(Emphasis::Notice, "This leaves out the events that are still to come.");
        }
    }
    Ok(reply)
}
