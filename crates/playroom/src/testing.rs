//! Scenarios and sheets of observations, held against the files that come with the call.

use std::path::PathBuf;

use kennel_dog::MemoryFiles;
use kennel_matching::{Options, Study, Timing, explain, unwatched};
use kennel_testing::{Config, Outcome, Suite};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::room::Setup;

/// The sheets are the logs of the setup.
#[derive(Deserialize)]
pub(crate) struct Sheet {
    setup: Setup,
    by_order: bool,
}

pub(crate) fn match_sheet(sheet: Sheet, files: &MemoryFiles) -> Result<Value, String> {
    let mut options = Options::default();
    options.timing = if sheet.by_order { Timing::Order } else { Timing::Clock };
    let study =
        Study::open(&sheet.setup.spec()?, files, options).map_err(|error| error.to_string())?;
    let verdict = explain(&study, &mut unwatched).map_err(|error| error.to_string())?;
    Ok(json!({"verdict": verdict, "warnings": study.warnings().to_string()}))
}

pub(crate) fn run(paths: &[PathBuf], files: MemoryFiles) -> Result<Value, String> {
    let suite =
        Suite::find_in(files, paths, Config::default()).map_err(|error| error.to_string())?;
    let outcome = |it: &Outcome| json!({"name": it.name, "notes": it.notes, "problem": it.problem().map(|it| it.render(false))});
    Ok(suite.run(|_| {}).outcomes.iter().map(outcome).collect())
}
