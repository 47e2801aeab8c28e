use std::collections::BTreeMap;
use std::fmt;

use kennel_text::printable;

use super::{Coverage, FileCoverage, Part, Tally};

impl Coverage {
    /// As an LCOV tracefile, in which states are functions and arcs are branches.
    ///
    /// It leaves out the built-in files, which a viewer would not find on the disk.
    pub fn lcov(&self) -> String {
        let own = || self.files.iter().filter(|((is_builtin, _), _)| !is_builtin);
        fmt::from_fn(|text| own().try_for_each(|(_, file)| record(file, text))).to_string()
    }
}

fn record(file: &FileCoverage, text: &mut fmt::Formatter) -> fmt::Result {
    let entries = file.entries();
    let states = || entries.iter().filter(|entry| entry.part == Part::State);
    // The format has no escapes, so a line break in a path must not get through.
    writeln!(text, "TN:\nSF:{}", printable(&file.name))?;
    states().try_for_each(|state| writeln!(text, "FN:{},state_{}", state.line, state.state))?;
    states().try_for_each(|state| writeln!(text, "FNDA:{},state_{}", state.hits, state.state))?;
    totals("FN", file.tally(Part::State), text)?;

    for (index, pattern) in
        entries.iter().enumerate().filter(|(_, entry)| entry.part == Part::Pattern)
    {
        let arcs = entries[index + 1..].iter().take_while(|entry| entry.part == Part::Arc);
        for (branch, arc) in arcs.enumerate() {
            let taken = if pattern.hits == 0 { "-".to_owned() } else { arc.hits.to_string() };
            writeln!(text, "BRDA:{},0,{branch},{taken}", pattern.line)?;
        }
    }
    totals("BR", file.tally(Part::Arc), text)?;

    // Where parts share a line, the last is the least often reached.
    let mut lines = BTreeMap::new();
    lines.extend(entries.iter().map(|entry| (entry.line, entry.hits)));
    lines.iter().try_for_each(|(line, hits)| writeln!(text, "DA:{line},{hits}"))?;
    totals("L", Tally::of(lines.into_values()), text)?;
    writeln!(text, "end_of_record")
}

fn totals(prefix: &str, tally: Tally, text: &mut fmt::Formatter) -> fmt::Result {
    writeln!(text, "{prefix}F:{}\n{prefix}H:{}", tally.total, tally.reached)
}
