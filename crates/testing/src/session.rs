//! A scenario, retold for the debugger.

use std::path::Path;

use kennel_dog::{Files, LoadError};
use kennel_pack::file_name::folder_of;
use kennel_session::{Move, RecordedLog, RunSpec};
use kennel_text::Diagnostic;

use crate::failure_trace::FailureTrace;
use crate::run::Plan;
use crate::{Scenario, limits, paths};

impl Scenario {
    /// What the scenario in `file` runs, and the moves of its steps with its first seed. Its
    /// expectations are not checked. It must hold just one test.
    pub fn session(files: &dyn Files, file: &Path) -> Result<(RunSpec, Vec<Move>), LoadError> {
        let source = files.read(file, limits::SCENARIO_MIB)?;
        let cases = Self::parse(&source)?.cases;
        let Some(case) = cases.first().filter(|case| cases.len() == 1 && !case.every_personality)
        else {
            let error =
                Diagnostic::error("this scenario holds several tests, and the debugger runs one");
            return Err(error.in_file(source.name()).hint("put one in a file of its own").into());
        };
        let spec = paths::resolve(files, case.spec.clone(), folder_of(file));
        let mut dog = spec.load(files, RunSpec::open_pack)?.dog;
        let log = RecordedLog::read(&mut spec.open_logs(files, &mut dog)?, usize::MAX)?;
        let plan = Plan::new(&source, &case.lines, dog, log);
        let mut trace = FailureTrace::default();
        plan.start(None, &mut trace).reach(case.lines.len(), &mut trace)?;
        Ok((spec, trace.commands))
    }
}
