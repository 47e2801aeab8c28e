//! The tests under some paths, and running them.

mod finder;
mod preview;
mod scenario_test;
mod warnings;

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use kennel_dog::{Files, LoadError};
use kennel_pack::file_name::portable;
use kennel_session::RunSpec;
use kennel_text::{Diagnostics, Source};

use crate::context::{SuiteContext, locked};
use crate::golden::{self, Golden};
use crate::outcome::TestResult;
use crate::scenario::Case;
use crate::{Config, Coverage, FinishedTest, Kind, Problem, Verdict, parallel};

/// Tests that are ready to run. With the `threads` feature, they run on the present `rayon` pool.
pub struct Suite {
    tests: Vec<Test>,
    filtered_out: Vec<Test>,
    context: SuiteContext,
}

/// What a [`Suite`] came to.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// In the order of [`Suite::tests`].
    pub outcomes: Vec<FinishedTest>,
    /// How many tests the filters left out.
    pub filtered_out: usize,
    /// Empty, unless it was asked for.
    pub coverage: Coverage,
    /// The goldens that were blessed, each with its new text, or with none if it is stale.
    pub blessed: Vec<(PathBuf, Option<String>)>,
    /// What a run would say of the files that the scenarios ran, once each.
    pub warnings: Diagnostics,
    /// How long it all took.
    pub duration: Duration,
}

#[derive(Debug)]
struct Test {
    kind: Kind,
    file: PathBuf,
    name: String,
    golden: Option<PathBuf>,
    job: Job,
}

#[derive(Debug)]
enum Job {
    Table,
    Scenario(Arc<Source>, Arc<Case>, Box<RunSpec>),
    /// The file is a golden of nothing.
    Stale,
    Fail(Box<Problem>),
}

/// What some work came to, and how long it took. Without the `disk` feature there is no clock either.
fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = cfg!(feature = "disk").then(std::time::Instant::now);
    (work(), began.map(|began| began.elapsed()).unwrap_or_default())
}

impl Report {
    /// Adds a demand on all the tests together that they have failed.
    pub fn add_requirement(&mut self, name: &str, errors: Diagnostics) {
        let verdict = Verdict::Failed(errors.into());
        let (file, notes, duration) = Default::default();
        let (kind, name) = (Kind::Requirement, name.to_owned());
        self.outcomes.push(FinishedTest { kind, file, name, verdict, notes, duration });
    }

    /// The tests that failed, each with why.
    pub fn failures(&self) -> impl Iterator<Item = (&FinishedTest, &Problem)> {
        self.outcomes.iter().filter_map(|outcome| Some((outcome, outcome.problem()?)))
    }
}

impl Suite {
    /// Finds the tests in and below `paths`. It fails only if one of those cannot be opened:
    /// any other fault is a test that will fail.
    pub fn find(
        files: impl Files + Send + Sync + 'static,
        paths: &[PathBuf],
        config: Config,
    ) -> Result<Self, LoadError> {
        let filters: Vec<_> = config.filters.iter().map(|filter| filter.to_lowercase()).collect();
        let is_wanted = |test: &Test| {
            let name = format!("{} {}", test.kind, test.name).to_lowercase();
            // A file that cannot be read may hold the very test that is wanted.
            matches!(test.job, Job::Fail(_))
                || filters.is_empty()
                || filters.iter().any(|filter| name.contains(filter))
        };
        let context = SuiteContext::new(Box::new(files), config);
        let (tests, filtered_out) = finder::find(paths, &context)?.into_iter().partition(is_wanted);
        Ok(Self { tests, filtered_out, context })
    }

    /// The kind and name of each test that will run.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = (Kind, &str)> {
        self.tests.iter().map(|test| (test.kind, test.name.as_str()))
    }

    /// Runs the tests in parallel, and hands each to `on_finished`, in order, as soon as it can.
    pub fn run(&self, mut on_finished: impl FnMut(&FinishedTest)) -> Report {
        locked(&self.context.report).coverage = self.nothing_reached();
        let mut outcomes = Vec::new();
        let take = |outcome| on_finished(outcomes.push_mut(outcome));
        let ((), duration) =
            timed(|| parallel::stream(&self.tests, |test| self.run_one(test), take));
        let mut report = std::mem::take(&mut *locked(&self.context.report));
        report.warnings.sort();
        Report { outcomes, filtered_out: self.filtered_out.len(), duration, ..report }
    }

    /// Every dump that was found, since a file that no test runs is the widest gap of all.
    fn nothing_reached(&self) -> Coverage {
        let mut coverage = Coverage::default();
        let all =
            self.tests.iter().chain(&self.filtered_out).filter(|_| self.context.config.coverage);
        for test in all.filter(|test| matches!(test.job, Job::Table)) {
            if let Ok((source, table)) = self.context.table(&test.file) {
                coverage.file(self.context.files(), source.name(), false, &table);
            }
        }
        coverage
    }

    fn run_one(&self, test: &Test) -> FinishedTest {
        let mut notes = Vec::new();
        let (verdict, duration) =
            timed(|| self.attempt(test, &mut notes).unwrap_or_else(Verdict::Failed));
        let (file, name) = (portable(&test.file), test.name.clone());
        FinishedTest { kind: test.kind, file, name, verdict, notes, duration }
    }

    fn attempt(&self, test: &Test, notes: &mut Vec<String>) -> TestResult {
        let golden =
            Golden { path: test.golden.as_ref().unwrap_or(&test.file), context: &self.context };
        match &test.job {
            Job::Table => golden::table::test(&test.file, &golden, notes),
            Job::Scenario(source, case, spec) => {
                scenario_test::run((source, case, spec), &golden, notes)
            }
            Job::Stale => golden.test_stale(notes),
            Job::Fail(problem) => Err(problem.clone()),
        }
    }
}
