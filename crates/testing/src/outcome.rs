use std::time::Duration;

use kennel_dog::LoadError;
use kennel_text::{Diagnostic, Diagnostics, counted, printable};
use serde::Serialize;

use crate::Shrunk;

/// What kind of test something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// A behavior file against its golden.
    Table,
    /// A run against its golden.
    Trace,
    /// A run against its expectations.
    Scenario,
    /// A path that should have held tests.
    Path,
    /// A demand on all the tests together, such as that they reach every arc.
    Requirement,
}

/// How a test ended.
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// All is as expected.
    #[strum(serialize = "ok")]
    Passed,
    /// Its golden was written.
    Blessed,
    /// It was the golden of nothing, and was removed.
    Removed,
    /// Why not.
    Failed(Box<Problem>),
}

/// One test, run.
#[derive(Clone, Debug)]
pub struct FinishedTest {
    /// Its kind.
    pub kind: Kind,
    /// The file that it comes from.
    pub file: String,
    /// That file, and the test's own name if it has one.
    pub name: String,
    /// How it ended.
    pub verdict: Verdict,
    /// What is worth knowing either way: how claims were decided, a changed digest, a doubtful name.
    pub notes: Vec<String>,
    /// How long it took.
    pub duration: Duration,
}

impl FinishedTest {
    /// Why it failed, if it did.
    pub fn problem(&self) -> Option<&Problem> {
        match &self.verdict {
            Verdict::Failed(problem) => Some(problem),
            _ => None,
        }
    }
}

/// Why a test failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problem {
    /// What is wrong, and where.
    pub errors: Diagnostics,
    /// How the result differs from its golden, a line each.
    pub differences: Vec<String>,
    /// If it failed after `random` steps, the events that matter. Unless there are none, all else
    /// then speaks of the run that has only these.
    pub shrunk: Option<Shrunk>,
    /// The last things that happened in the run.
    pub history: Vec<String>,
    /// The seed of the run, unless there was none or a saved dog's generator went on.
    pub seed: Option<u64>,
    /// A `kennel step` command that repeats the run.
    pub reproduce: Option<String>,
}

impl Problem {
    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        self.errors.iter().next().map_or("", Diagnostic::message)
    }

    /// All of it, fit for a terminal, with ANSI colors or without.
    pub fn render(&self, color: bool) -> String {
        let mut text = self.errors.render(color) + "\n";
        let mut section = |heading: &str, lines: &[String]| {
            text.extend((!lines.is_empty()).then(|| format!("{heading}:\n")));
            text.extend(lines.iter().map(|line| format!("    {}\n", printable(line))));
        };
        if let Some(Shrunk { from, events }) = &self.shrunk {
            let heading =
                format!("shrunk to {} of {}", events.len(), counted(*from, "random event"));
            let none = ["(it fails without them too)".to_owned()];
            section(&heading, if events.is_empty() { &none } else { events });
        }
        section("differences", &self.differences);
        section("before it", &self.history);
        let with_seed = self.seed.map(|seed| format!(" with seed {seed}")).unwrap_or_default();
        section(&format!("to see the run{with_seed}"), self.reproduce.as_slice());
        text
    }
}

/// A verdict, with failure where `?` can reach it.
pub(crate) type TestResult<T = Verdict> = Result<T, Box<Problem>>;

impl From<Diagnostics> for Box<Problem> {
    fn from(errors: Diagnostics) -> Self {
        Problem { errors, ..Problem::default() }.into()
    }
}

impl From<Diagnostic> for Box<Problem> {
    fn from(error: Diagnostic) -> Self {
        Diagnostics::from(error).into()
    }
}

impl From<LoadError> for Box<Problem> {
    fn from(error: LoadError) -> Self {
        Diagnostics::from(error).into()
    }
}
