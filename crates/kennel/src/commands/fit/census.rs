use std::io::Write;

use kennel_matching::{ConditionUse, Tally, census};
use kennel_session::{Loaded, RunSpec};
use kennel_text::{counted, printable};

use crate::failure::Result;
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
        return Ok(writeln!(output, "These files have no system(N).")?);
    }
    for it in census {
        let bound = Vec::from_iter(it.bound_to.iter().map(ToString::to_string)).join(", ");
        let bound =
            if bound.is_empty() { "unbound".to_owned() } else { format!("bound to {bound}") };
        let alone =
            if it.alone > 0 { format!(", {} alone in a state", it.alone) } else { String::new() };
        let heading = format!("{}: {}{alone}, {bound}", it.condition, counted(it.count, "pattern"));
        writeln!(output, "{}", output.paint(anstyle::Style::new().bold(), printable(&heading)))?;
        for (label, list) in [("in", it.files), ("beside", it.beside), ("after", it.after)] {
            let shown = list
                .iter()
                .take(SHOWN)
                .map(|Tally { name, count, .. }| format!("{name} ({count})"));
            let more = (list.len() > SHOWN).then(|| format!("and {} more", list.len() - SHOWN));
            if !list.is_empty() {
                writeln!(
                    output,
                    "  {label:7} {}",
                    printable(&Vec::from_iter(shown.chain(more)).join(", "))
                )?;
            }
        }
    }
    Ok(())
}
