//! A scenario, retold for the debugger.

use std::path::Path;

use kennel_dog::{Files, LoadError};
use kennel_session::{Driver, Move, RecordedLog, RunSpec};
use kennel_text::Diagnostic;

use crate::failure_trace::FailureTrace;
use crate::run::Plan;
use crate::{Scenario, limits, paths, random};

impl Scenario {
    /// What the scenario in `file` runs, and the moves of its steps with its first seed. Its
    /// expectations are not checked. It must hold just one test.
    pub fn session(files: &dyn Files, file: &Path) -> Result<(RunSpec, Vec<Move>), LoadError> {
        let source = files.read(file, limits::SCENARIO_MIB)?;
        let cases = Self::parse(&source)?.cases;
        let Some(case) = cases.first().filter(|it| cases.len() == 1 && !it.every_personality)
        else {
            let error =
                Diagnostic::error("this scenario holds several tests, and the debugger runs one");
            return Err(error.in_file(source.name()).hint("put one in a file of its own").into());
        };
        let spec = paths::resolve(files, case.spec.clone(), paths::folder(file));
        let mut dog = spec.load(files)?.dog;
        let mut events = spec.open_logs(files, &mut dog)?;
        let mut log = events.by_ref().collect::<Result<RecordedLog, _>>()?;
        events.stated_end().into_iter().for_each(|end| log.extend_to(end));

        dog.steer();
        let plan = Plan {
            lines: &case.lines,
            awaited: random::awaited(&dog),
            driver: Driver::new(dog, log),
        };
        let mut trace = FailureTrace::default();
        let mut run = plan.start(None, &mut trace);
        let reached = run.reach(case.lines.len(), &mut trace);
        reached.map_err(|error| error.at(&source, case.lines[run.at].span))?;
        Ok((spec, trace.commands))
    }
}
