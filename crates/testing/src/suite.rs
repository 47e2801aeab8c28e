//! The tests under some paths, and running them.

mod finder;
mod scenario_test;
mod warnings;

use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kennel_analysis::DiffOptions;
use kennel_dog::{Files, LoadError};
use kennel_pack::EnclosingPack;
use kennel_parser::Strictness;
use kennel_session::RunSpec;
use kennel_text::{Diagnostics, Source};

use crate::golden::{self, Golden};
use crate::loader::Loader;
use crate::outcome::TestResult;
use crate::scenario::Case;
use crate::trial::SuiteContext;
use crate::writer::Writer;
use crate::{Coverage, FinishedTest, Kind, Problem, Verdict, parallel, paths};

/// How to run tests.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Whether to write goldens that are missing or differ, and remove those that are stale.
    pub bless: bool,
    /// Whether a table passes if it differs from its golden only in learned weights.
    pub ignore_learned: bool,
    /// Whether to count what the tests reach.
    pub coverage: bool,
    /// How dumps are read, unless a scenario or a manifest is more lenient.
    pub strictness: Strictness,
    /// If there are any, only tests whose kind and name hold one of them run. Letter case does not count.
    pub filters: Vec<String>,
}

/// Tests that are ready to run. With the `threads` feature, they run on the present `rayon` pool.
#[derive(Debug)]
pub struct Suite {
    config: Config,
    tests: Vec<Test>,
    filtered_out: Vec<Test>,
    loader: Loader,
}

/// What a [`Suite`] came to.
#[derive(Clone, Debug)]
pub struct Report {
    /// In the order of [`Suite::tests`].
    pub outcomes: Vec<FinishedTest>,
    /// How many tests the filters left out.
    pub filtered_out: usize,
    /// Empty, unless it was asked for.
    pub coverage: Coverage,
    /// The goldens that were blessed, each with its new text, or with none if it is stale.
    pub blessed: Vec<(PathBuf, Option<String>)>,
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
    (work(), began.map(|it| it.elapsed()).unwrap_or_default())
}

impl Report {
    /// Adds the outcome of a demand on all the tests together, which fails if there are errors.
    pub fn add_requirement(&mut self, name: &str, errors: Diagnostics) {
        let verdict =
            if errors.has_errors() { Verdict::Failed(errors.into()) } else { Verdict::Passed };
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
    #[cfg(feature = "disk")]
    pub fn find(paths: &[PathBuf], config: Config) -> Result<Self, LoadError> {
        Self::find_with(Loader::new(kennel_dog::Disk, Writer::DISK), paths, config)
    }

    /// Finds the tests in and below `paths` among `files`, which may be in memory. These tests
    /// write nothing: see [`Report::blessed`].
    pub fn find_in(
        files: impl Files + Debug + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
        paths: &[PathBuf],
        config: Config,
    ) -> Result<Self, LoadError> {
        Self::find_with(Loader::new(files, Writer::NOWHERE), paths, config)
    }

    fn find_with(loader: Loader, paths: &[PathBuf], config: Config) -> Result<Self, LoadError> {
        let filters: Vec<_> = config.filters.iter().map(|it| it.to_lowercase()).collect();
        let is_wanted = |test: &Test| {
            let name = format!("{} {}", test.kind, test.name).to_lowercase();
            // A file that cannot be read may hold the very test that is wanted.
            matches!(test.job, Job::Fail(_))
                || filters.is_empty()
                || filters.iter().any(|filter| name.contains(filter))
        };
        let found = finder::find(paths, &loader, config.strictness)?;
        let (tests, filtered_out) = found.into_iter().partition(is_wanted);
        Ok(Self { config, tests, filtered_out, loader })
    }

    /// The kind and name of each test that will run.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = (Kind, &str)> {
        self.tests.iter().map(|test| (test.kind, test.name.as_str()))
    }

    /// Runs the tests in parallel, and hands each to `on_finished`, in order, as soon as it can.
    pub fn run(&self, mut on_finished: impl FnMut(&FinishedTest)) -> Report {
        let coverage = Mutex::new(self.nothing_reached());
        let context = SuiteContext {
            loader: &self.loader,
            coverage: Some(&coverage).filter(|_| self.config.coverage),
            bless: self.config.bless,
        };
        let mut outcomes = Vec::new();
        let take = |outcome| on_finished(outcomes.push_mut(outcome));
        let ((), duration) =
            timed(|| parallel::stream(&self.tests, |test| self.run_one(test, context), take));
        let coverage = coverage.into_inner().unwrap_or_else(PoisonError::into_inner);
        let filtered_out = self.filtered_out.len();
        let mut blessed = self.loader.blessed.lock().unwrap_or_else(PoisonError::into_inner);
        Report { outcomes, filtered_out, coverage, blessed: blessed.split_off(0), duration }
    }

    /// Every dump that was found, since a file that no test runs is the widest gap of all.
    fn nothing_reached(&self) -> Coverage {
        let mut coverage = Coverage::default();
        let all = self.tests.iter().chain(&self.filtered_out).filter(|_| self.config.coverage);
        for test in all.filter(|test| matches!(test.job, Job::Table)) {
            if let Ok((source, table)) = self.loader.table(&test.file, self.config.strictness) {
                coverage.file(self.loader.files(), source.name(), false, &table);
            }
        }
        coverage
    }

    fn run_one(&self, test: &Test, context: SuiteContext) -> FinishedTest {
        let mut notes = Vec::new();
        let (verdict, duration) =
            timed(|| self.attempt(test, context, &mut notes).unwrap_or_else(Verdict::Failed));
        let (file, name) = (paths::text(&test.file), test.name.clone());
        FinishedTest { kind: test.kind, file, name, verdict, notes, duration }
    }

    fn attempt(&self, test: &Test, context: SuiteContext, notes: &mut Vec<String>) -> TestResult {
        let golden =
            Golden::new(test.golden.as_ref().unwrap_or(&test.file), &self.loader, context.bless);
        match &test.job {
            Job::Table => {
                let (source, table) = self.loader.table(&test.file, self.config.strictness)?;
                let pack = EnclosingPack::of(self.loader.files(), &test.file).unwrap_or_default();
                let options = DiffOptions {
                    ignore_learned: self.config.ignore_learned,
                    ..DiffOptions::default()
                };
                golden::table::test(
                    &source,
                    table,
                    pack.dialect(Strictness::Strict),
                    options,
                    &golden,
                    notes,
                )
            }
            Job::Scenario(source, case, spec) => {
                scenario_test::run((source, case, spec), &golden, context, notes)
            }
            Job::Stale => golden.test_stale(notes),
            Job::Fail(problem) => Err(problem.clone()),
        }
    }
}
