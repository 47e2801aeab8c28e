use std::cmp::Reverse;
use std::io::Write;
use std::path::PathBuf;

use kennel_dog::Dog;
use kennel_ir::{Action, StateId, Symbol, Weight};
use serde::Serialize;
use serde_json::json;

use crate::failure::Result;
use crate::grid;
use crate::output::Output;
use crate::subject::PackArgs;

/// List what a dog has learned, largest change first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel dog weights rex.dog")]
pub(super) struct Args {
    /// The dog
    file: PathBuf,

    #[command(flatten)]
    source: PackArgs,
}

/// An arc whose weight is not its instinct.
#[derive(Serialize)]
struct Learned {
    file: Symbol,
    state: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    state_name: Option<&'static str>,
    condition: String,
    action: Option<Action>,
    goto: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    goto_name: Option<Symbol>,
    #[serde(skip)]
    text: String,
    instinct: Weight,
    learned: Weight,
}

pub(super) fn run(args: Args, output: &mut Output) -> Result {
    let learned = learned(&args.source.load_dog(&args.file)?);
    if output.is_json() {
        return output.json(&json!({"weights": learned}));
    }
    if learned.is_empty() {
        return Ok(writeln!(
            output,
            "It has learned nothing yet: praise it after something that you like."
        )?);
    }
    let row = |it: &Learned| {
        [
            format!("{:+.2}", it.learned.percent() - it.instinct.percent()),
            format!("[{}%->{}%]", it.instinct, it.learned),
            it.text.clone(),
            format!("if {}", it.condition),
            format!(
                "{}, state {}",
                it.file,
                it.state_name.map_or(it.state.to_string(), str::to_owned)
            ),
        ]
    };
    grid::write(["change", "weight", "action", "when", "where"], learned.iter().map(row), output)
}

fn learned(dog: &Dog) -> Vec<Learned> {
    let (tables, mut all) = (dog.tables(), Vec::new());
    for pattern in tables.patterns() {
        let arcs = tables.arcs_of(pattern).map(|(id, arc)| (arc, dog.weights()[id.index()]));
        all.extend(arcs.filter(|&(arc, weight)| weight != arc.instinct).map(|(arc, learned)| {
            Learned {
                file: tables.file(tables.file_of(pattern)).name,
                state: tables.state_of(pattern).id,
                condition: tables.pattern(pattern).condition.to_string(),
                action: arc.action,
                state_name: tables.state_of(pattern).name.word(),
                goto: arc.target,
                goto_name: arc.target_word,
                text: arc.action.map_or_else(|| arc.to_string(), |action| action.to_string()),
                instinct: arc.instinct,
                learned,
            }
        }));
    }
    all.sort_by_key(|it| (Reverse(it.learned.0.abs_diff(it.instinct.0)), it.learned < it.instinct));
    all
}
