use std::io::Write;
use std::path::PathBuf;

use kennel_ir::{Action, Arc, Pattern, State, StateId, Symbol, Tick, Weight};
use kennel_text::printable;
use serde::Serialize;

use crate::dumps::DumpArgs;
use crate::failure::Result;
use crate::output::Output;

/// Show a behavior file as it was understood
#[derive(clap::Args)]
#[command(after_help = "Example:\n  kennel table b_at_c2 --format json")]
pub(crate) struct Args {
    /// A behavior file, or - for standard input
    file: PathBuf,

    #[command(flatten)]
    dump: DumpArgs,
}

pub(crate) fn run(args: Args, output: &mut Output) -> Result {
    let mut table = args.dump.load(&args.file)?.table;
    let start = table.start();
    table.states.sort_by_key(|state| (state.id != start, state.id));
    if output.is_json() {
        let states = table.states.iter().map(StateRecord::from).collect();
        return output.json(&TableRecord { name: table.name, states });
    }
    let text = kennel_parser::print(&table);
    Ok(text.lines().try_for_each(|line| writeln!(output, "{}", printable(line)))?)
}

#[derive(Serialize)]
struct TableRecord {
    name: Symbol,
    states: Vec<StateRecord>,
}

#[derive(Serialize)]
struct StateRecord {
    id: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    timeout: Option<Tick>,
    /// Of a range.
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout_max: Option<Tick>,
    patterns: Vec<PatternRecord>,
}

#[derive(Serialize)]
struct PatternRecord {
    condition: String,
    arcs: Vec<ArcRecord>,
}

#[derive(Serialize)]
struct ArcRecord {
    weight: Weight,
    learned: Option<Weight>,
    action: Option<Action>,
    goto: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    goto_name: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stay: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    #[serde(rename = "continue", skip_serializing_if = "std::ops::Not::not")]
    continues: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    later_actions: Vec<Action>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<String>,
}

impl From<&State> for StateRecord {
    fn from(state: &State) -> Self {
        let patterns = state.patterns.iter().map(PatternRecord::from).collect();
        let (name, timeout_max) = (state.name.word(), state.longest_timeout.map(|it| it.0));
        Self { id: state.id, name, timeout: state.timeout, timeout_max, patterns }
    }
}

impl From<&Pattern> for PatternRecord {
    fn from(pattern: &Pattern) -> Self {
        let arc = |arc: &Arc| ArcRecord {
            weight: arc.instinct,
            learned: arc.learned,
            action: arc.action,
            goto: arc.target,
            goto_name: arc.target_name.word(),
            stay: arc.stays && !arc.continues,
            continues: arc.continues,
            later_actions: arc.later_actions().to_vec(),
            sets: arc.sets().iter().map(|(name, formula)| format!("{name} = {formula}")).collect(),
            guard: arc.guard_text(),
        };
        let arcs = pattern.arcs.iter().map(arc).collect();
        Self { condition: pattern.condition.to_string(), arcs }
    }
}
