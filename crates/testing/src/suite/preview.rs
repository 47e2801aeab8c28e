//! What can be said of a scenario without running it.

use std::path::Path;

use kennel_dog::{Files, Pack};
use kennel_pack::file_name::{folder_of, is_dump};
use kennel_session::RunSpec;
use kennel_text::{Diagnostics, Source};

use super::scenario_test::load_or_blame;
use super::warnings;
use crate::{Scenario, paths};

/// Each takes some milliseconds to load, and an editor asks at every key.
const MOST_DOGS: usize = 16;

impl Scenario {
    /// The errors of the scenario at `path`, and the names in it that its dogs do not know. The
    /// faults of the files that it runs are left to their own check.
    pub fn check(files: &dyn Files, path: &Path, source: &Source) -> Diagnostics {
        let scenario = match Self::parse(source) {
            Ok(scenario) => scenario,
            Err(errors) => return errors,
        };
        // A half-typed path may name a device, or a folder with a whole disk below it.
        let is_source = |path: &Path| is_dump(path) || path.ends_with(Pack::MANIFEST);
        let is_safe = |path: &Path| {
            files.kind(path).is_none()
                || files.is_file(path)
                || files.entries(path).is_ok_and(|all| all.iter().any(|path| is_source(path)))
        };
        let load = |spec: &RunSpec| Ok(spec.load(files, RunSpec::open_pack)?.dog);
        let mut found = Vec::new();
        for cases in scenario.cases.chunk_by(|a, b| a.settings == b.settings).take(MOST_DOGS) {
            let spec = paths::resolve(files, cases[0].spec.clone(), folder_of(path));
            let mut named = [&spec.behavior, &spec.dog, &spec.pack].into_iter().flatten();
            if cases[0].every_personality || !named.all(|path| is_safe(path)) {
                continue;
            }
            match load_or_blame(source, &cases[0], &spec, load) {
                Ok(dog) => {
                    found.extend(
                        cases.iter().flat_map(|it| warnings::about(source, &it.lines, &dog)),
                    );
                }
                Err(problem) => found.extend(problem.errors.iter().cloned()),
            }
        }
        found.into_iter().filter(|fault| fault.file() == Some(source.name())).collect()
    }
}
