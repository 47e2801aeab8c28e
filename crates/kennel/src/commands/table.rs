use std::path::PathBuf;

use kennel_ir::{Pattern, State, StateId, Symbol, Tick};
use kennel_pack::ArcRecord;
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
    let mut table = args.dump.load(&args.file)?;
    let start = table.start();
    table.states.sort_by_key(|state| (state.id != start, state.id));
    if output.is_json() {
        let states = table.states.iter().map(StateRecord::from).collect();
        return output.json(&TableRecord { name: table.name, states });
    }
    output.lines(kennel_parser::print(&table).lines())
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

impl From<&State> for StateRecord {
    fn from(state: &State) -> Self {
        let pattern = |pattern: &Pattern| PatternRecord {
            condition: pattern.condition.to_string(),
            arcs: pattern.arcs.iter().map(|arc| ArcRecord::new(arc, arc.learned)).collect(),
        };
        let (name, timeout_max) =
            (state.name.word(), state.longest_timeout.map(|longest| longest.0));
        let patterns = state.patterns.iter().map(pattern).collect();
        Self { id: state.id, name, timeout: state.timeout, timeout_max, patterns }
    }
}
