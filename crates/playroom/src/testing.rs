//! `kennel test`, on the files that come with the call.

use std::path::PathBuf;

use kennel_pack::file_name::portable;
use kennel_session::RunSpec;
use kennel_testing::{Config, FinishedTest, Suite};
use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::files::FileMap;

page_types! {
    #[derive(Deserialize)]
    pub(crate) struct Tests {
        spec: RunSpec,
        files: FileMap,
        paths: Vec<PathBuf>,
        /// Whether to renew the goldens.
        bless: bool,
    }

    #[derive(Serialize)]
    pub(crate) struct TestReport {
        results: Vec<TestResult>,
        /// Each renewed golden's path, and its text unless it is to be removed.
        goldens: Vec<(String, Option<String>)>,
    }

    #[derive(Serialize)]
    struct TestResult {
        name: String,
        notes: Vec<String>,
        /// Why it failed.
        problem: Option<String>,
    }
}

pub(crate) fn run(Tests { spec, files, paths, bless }: Tests) -> Result<TestReport> {
    let config = Config { bless, strictness: spec.options.strictness, ..Config::default() };
    let suite = Suite::find(files.in_memory(), &paths, config)?;
    let report = suite.run(|_| {});
    let result = |outcome: &FinishedTest| TestResult {
        name: format!("{} {}", outcome.kind, outcome.name),
        notes: outcome.notes.clone(),
        problem: outcome.problem().map(|problem| problem.render(false)),
    };
    Ok(TestReport {
        results: report.outcomes.iter().map(result).collect(),
        goldens: report.blessed.into_iter().map(|(path, text)| (portable(&path), text)).collect(),
    })
}
