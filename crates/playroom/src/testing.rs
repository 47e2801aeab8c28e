//! Scenarios, run on the files that come with the call.

use std::path::PathBuf;

use kennel_dog::MemoryFiles;
use kennel_testing::{Config, Outcome, Suite};
use serde_json::{Value, json};

pub(crate) fn run(paths: &[PathBuf], files: MemoryFiles) -> Result<Value, String> {
    let suite =
        Suite::find_in(files, paths, Config::default()).map_err(|error| error.to_string())?;
    let outcome = |it: &Outcome| json!({"name": it.name, "notes": it.notes, "problem": it.problem().map(|it| it.render(false))});
    Ok(suite.run(|_| {}).outcomes.iter().map(outcome).collect())
}
