//! The runs of one scenario test: their seeds, their limits, and why one failed.

use std::ops::Range;

use kennel_ir::Tick;
use kennel_session::RunSpec;
use kennel_text::{Diagnostic, counted};

use crate::context::{SuiteContext, locked};
use crate::coverage::Hits;
use crate::failure_trace::FailureTrace;
use crate::outcome::TestResult;
use crate::run::{Pick, Plan, Run, RunWatcher};
use crate::scenario::{Instruction, Statement};
use crate::shrink::{Picked, Shrunk, shrink};
use crate::{Problem, limits, parallel};

/// Seeds are run in rounds, so that a failure ends the test early and yet always at the same place.
const ROUND: u64 = 1024;
/// How many seeds one thread takes at a time.
const SHARE: u64 = 32;

pub(crate) struct Trial<'a> {
    pub(crate) spec: &'a RunSpec,
    pub(crate) plan: Plan<'a>,
    pub(crate) context: &'a SuiteContext,
}

impl Trial<'_> {
    /// How many runs the limits allow.
    pub(crate) fn most_runs(&self) -> u64 {
        let time = self.plan.lines.iter().fold(Tick::ZERO, |now, line| match &line.instruction {
            Instruction::Wait(time) => now + *time,
            Instruction::Random(random) => now + random.over,
            Instruction::Until(time) => now.max(*time),
            Instruction::UntilEndOfLog => now.max(self.plan.driver.log().end().unwrap_or_default()),
            _ => now,
        });
        let steps = self.plan.lines.iter().map(Statement::cost).sum::<u64>()
            + self.plan.driver.log().events() as u64;
        (limits::TOTAL_TIME.0 / time.0.max(1)).min(limits::TOTAL_STEPS / steps.max(1))
    }

    pub(crate) fn check_limits(&self, seeds: u64) -> Result<(), Diagnostic> {
        if seeds <= self.most_runs() {
            return Ok(());
        }
        let (years, steps) = (limits::TOTAL_YEARS, limits::TOTAL_STEPS);
        let runs = counted(seeds as usize, "seed");
        let message =
            format!("with {runs}, this test passes the limit of {years} years or {steps} steps");
        Err(Diagnostic::error(message))
    }

    /// The seed of the `index`th run. The first of a saved dog has none, unless the scenario gives one.
    pub(crate) fn seed(&self, index: u64) -> Option<u64> {
        let goes_on = index == 0 && self.spec.dog.is_some() && self.spec.seed.is_none();
        (!goes_on).then(|| self.spec.seed.unwrap_or(0).wrapping_add(index))
    }

    /// Begins the `index`th run.
    pub(crate) fn start(&self, index: u64, watcher: &mut dyn RunWatcher) -> Run<'_> {
        self.plan.start(self.seed(index), watcher)
    }

    /// Does some work with a watcher that counts what it reaches, if coverage is wanted.
    pub(crate) fn with_coverage<T>(&self, work: impl FnOnce(&mut dyn RunWatcher) -> T) -> T {
        if !self.context.config.coverage {
            return work(&mut ());
        }
        let mut hits = Hits::default();
        let result = work(&mut hits);
        locked(&self.context.report).coverage.absorb(self.context.files(), &hits);
        result
    }

    /// Makes these runs in parallel. Each thread folds its share into a `T`, and those come in order.
    pub(crate) fn in_parallel<T: Default + Send>(
        &self,
        runs: Range<u64>,
        work: impl Fn(&mut T, u64, &mut dyn RunWatcher) + Sync,
    ) -> Vec<T> {
        let firsts: Vec<_> = runs.clone().step_by(SHARE as usize).collect();
        let share = |first: u64| {
            let mut folded = T::default();
            let runs = first..runs.end.min(first + SHARE);
            self.with_coverage(|watcher| runs.for_each(|index| work(&mut folded, index, watcher)));
            folded
        };
        parallel::map(firsts, share)
    }

    pub(crate) fn check_seeds(&self, seeds: u64) -> TestResult<()> {
        for first in (0..seeds).step_by(ROUND as usize) {
            let round = first..seeds.min(first + ROUND);
            let failed = self.in_parallel(round, |failed: &mut Option<u64>, index, watcher| {
                if failed.is_none() && self.check_run(index, None, watcher).is_err() {
                    *failed = Some(index);
                }
            });
            if let Some(index) = failed.into_iter().flatten().next() {
                return self.explain_shrunk(index);
            }
        }
        Ok(())
    }

    /// Tells how the `index`th run fails, with as few of its random events as it needs.
    fn explain_shrunk(&self, index: u64) -> TestResult<()> {
        let failed = self.check_run(index, None, &mut ()).err();
        let shrunk = failed.and_then(|(line, _)| {
            let fails_there = |kept: &[Pick]| {
                self.check_run(index, Some(kept), &mut ()).is_err_and(|(at, _)| at == line)
            };
            shrink(&self.plan.lines[..line], self.most_runs(), fails_there)
        });
        let kept = shrunk.as_ref().map(|(_, kept)| &kept[..]);
        // If it fails with no events too, they were meant to bring something about, so show them all.
        let shown = kept.filter(|kept| !kept.is_empty());
        let explained = self.explain_failure(index, |trace| {
            self.check_run(index, shown, trace).map_err(|(_, error)| error)
        });
        explained.map_err(|mut problem| {
            problem.shrunk = shrunk.as_ref().map(|&(from, _)| {
                let mut picked = Picked::default();
                _ = self.check_run(index, kept, &mut picked);
                Shrunk { from, events: picked.0 }
            });
            problem
        })
    }

    /// Makes one run, and checks every expectation that is no claim of probability. An error comes
    /// with the place of its line.
    pub(crate) fn check_run(
        &self,
        index: u64,
        kept: Option<&[Pick]>,
        watcher: &mut dyn RunWatcher,
    ) -> Result<(), (usize, Diagnostic)> {
        let mut run = self.start(index, watcher);
        run.kept = kept;
        while let Some(line) = run.line() {
            let checked = self.check_line(line, &run, index).and_then(|()| run.advance(watcher));
            checked.map_err(|error| (run.at, error))?;
        }
        Ok(())
    }

    fn check_line(&self, line: &Statement, run: &Run, index: u64) -> Result<(), Diagnostic> {
        match line.expectation() {
            Some(expectation) if expectation.chance.is_none() && !run.meets(expectation)? => {
                let seed =
                    self.seed(index).map(|seed| format!(" with seed {seed}")).unwrap_or_default();
                let message = format!("this does not hold at tick {}{seed}", run.dog().now().0);
                let error = self.plan.place(Diagnostic::error(message), run.at);
                Err(error.label(expectation.finding(run)?))
            }
            _ => Ok(()),
        }
    }

    /// Makes the `index`th run again, and tells how it came to its error.
    pub(crate) fn explain_failure<T>(
        &self,
        index: u64,
        work: impl FnOnce(&mut FailureTrace) -> Result<T, Diagnostic>,
    ) -> TestResult<T> {
        let mut trace = FailureTrace::default();
        work(&mut trace).map_err(|error| {
            let mut problem: Box<Problem> = error.into();
            let spec = RunSpec { seed: self.seed(index), ..self.spec.clone() };
            trace.attach(&mut problem, &spec, self.context.config.writer);
            problem
        })
    }
}
