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
    table.states.sort_by_key(|state| state.id);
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
    timeout: Option<Tick>,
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
}

impl From<&State> for StateRecord {
    fn from(state: &State) -> Self {
        let patterns = state.patterns.iter().map(PatternRecord::from).collect();
        Self { id: state.id, timeout: state.timeout, patterns }
    }
}

impl From<&Pattern> for PatternRecord {
    fn from(pattern: &Pattern) -> Self {
        let arcs = pattern.arcs.iter().map(ArcRecord::from).collect();
        Self { condition: pattern.condition.to_string(), arcs }
    }
}

impl From<&Arc> for ArcRecord {
    fn from(arc: &Arc) -> Self {
        Self { weight: arc.instinct, learned: arc.learned, action: arc.action, goto: arc.target }
    }
}
