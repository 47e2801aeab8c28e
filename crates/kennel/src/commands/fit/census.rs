use kennel_matching::{ConditionUse, Tally, census};
use kennel_session::{Loaded, RunSpec};
use kennel_text::{counted, joined};

use crate::failure::Result;
use crate::figures::first_of;
use crate::files::CommandFiles;
use crate::output::{self, Output};
use crate::run_args::RunArgs;

/// How many names a line shows.
const SHOWN: usize = 8;

#[derive(serde::Serialize)]
struct CensusRecord {
    census: Vec<ConditionUse>,
}

pub(super) fn run(subject: &RunArgs, output: &mut Output) -> Result {
    let spec = subject.spec();
    let Loaded { dog, changes, .. } = spec.load(&CommandFiles, RunSpec::open_pack)?;
    output::report(&changes);
    let census = census(&dog, &spec.options.bindings);
    if output.is_json() {
        return output.json(&CensusRecord { census });
    }
    if census.is_empty() {
        return writeln!(output, "These files have no system(N).");
    }
    for it in census {
        let alone = (it.alone > 0).then(|| format!("{} alone in a state", it.alone));
        let bound = match joined(&it.bound_to) {
            events if events.is_empty() => "unbound".to_owned(),
            events => format!("bound to {events}"),
        };
        let facts = [counted(it.count, "pattern")].into_iter().chain(alone).chain([bound]);
        output.heading(format!("{}: {}", it.condition, joined(facts)))?;
        for (label, list) in [("in", it.files), ("beside", it.beside), ("after", it.after)] {
            let names = list.iter().map(|Tally { name, count, .. }| format!("{name} ({count})"));
            if !list.is_empty() {
                output.line(format!("  {label:7} {}", first_of(names, SHOWN)))?;
            }
        }
    }
    Ok(())
}
