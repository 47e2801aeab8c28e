//! The session, in the forms that the command reads.

use std::path::PathBuf;

use kennel_debugger::{Command, Effect, Motion};
use kennel_session::RunSpec;
use kennel_testing::record;
use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::files::TextFile;
use crate::room::{Room, Snapshot};

page_types! {
    #[derive(Deserialize)]
    pub(crate) struct ScenarioPaths {
        scenario: PathBuf,
        /// Where the scenario will find the dog with which the session began, if there was one.
        dog: Option<PathBuf>,
    }

    /// The session as far as it has been played, and the command that gives its trace.
    #[derive(Serialize)]
    pub(crate) struct Transcript {
        files: Vec<TextFile>,
        command: String,
        /// The way back to its end.
        snapshot: Snapshot,
    }
}

impl Room {
    /// The session up to the present position.
    pub(crate) fn scenario(&self, paths: &ScenarioPaths) -> Result<String> {
        let mut spec = self.spec_without_logs();
        spec.dog = paths.dog.clone().or(spec.dog);
        let moves = self.history().moves().ok_or("interrupted")?;
        Ok(record(&spec, &self.files, &paths.scenario, self.history().first_dog(), &moves))
    }

    /// A log named `name`, and a scenario too if a log cannot hold what was done.
    pub(crate) fn transcript(&mut self, name: &str) -> Result<Transcript> {
        let session = self.debugger.session();
        let transcript = self.transcribe_to_frontier(name);
        self.debugger.resume(session);
        transcript
    }

    fn transcribe_to_frontier(&mut self, name: &str) -> Result<Transcript> {
        let (log, scenario) = (format!("{name}.log"), format!("{name}.scenario"));
        let frontier = self.history().frontier();
        let mut run = |command| self.debugger.run(command, &self.files, &mut |_, _| {});
        run(Command::Move(Motion::Seek(frontier)))?;
        let reply = run(Command::Save(Some(log.clone().into())))?;
        let (mut spec, mut files) = (self.spec_without_logs(), Vec::new());
        spec.logs.push(log.clone().into());
        let mut command = spec.command("replay", &[]);
        if let Effect::Write { text, .. } = reply.effect {
            files.push(TextFile { path: log, text });
        }
        if !reply.warnings.is_empty() {
            let text =
                self.scenario(&ScenarioPaths { scenario: scenario.clone().into(), dog: None })?;
            command = format!("kennel step {scenario}");
            files.push(TextFile { path: scenario, text });
        }
        Ok(Transcript { files, command, snapshot: self.replay() })
    }

    /// The logs' events are among the steps.
    fn spec_without_logs(&self) -> RunSpec {
        let mut spec = self.debugger.spec().clone();
        (spec.logs, spec.reading) = Default::default();
        spec
    }
}
