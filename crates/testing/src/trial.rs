//! One scenario test, from loading its dog to its verdict.

mod doubts;

use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use kennel_dog::RunSpec;
use kennel_dog::{Driver, RecordedLog};
use kennel_ir::Tick;
use kennel_text::{Diagnostic, Source, counted};
use rayon::prelude::*;

use crate::coverage::Hits;
use crate::golden::{self, Golden};
use crate::loader::{Loaded, Loader};
use crate::outcome::Attempt;
use crate::run::{Plan, Run, RunWatcher};
use crate::scenario::{Case, Instruction, Line};
use crate::witness::Witness;
use crate::{Coverage, Problem, Verdict, chance, limits, random};

/// Seeds are run in rounds, so that a failure ends the test early and yet always at the same place.
const ROUND: u64 = 1024;
/// How many seeds one thread takes at a time.
const SHARE: u64 = 32;

/// What all tests of a suite share.
#[derive(Clone, Copy)]
pub(crate) struct Bench<'a> {
    pub(crate) loader: &'a Loader,
    pub(crate) coverage: Option<&'a Mutex<Coverage>>,
    pub(crate) bless: bool,
}

pub(crate) struct Trial<'a> {
    pub(crate) source: &'a Source,
    pub(crate) subject: &'a RunSpec,
    pub(crate) plan: Plan<'a>,
    bench: Bench<'a>,
}

pub(crate) fn run(
    (source, case, subject): (&Source, &Case, &RunSpec),
    trace: Option<&Path>,
    bench: Bench,
    notes: &mut Vec<String>,
) -> Attempt {
    let Loaded { dog, log, end_of_log, warnings } =
        bench.loader.load(subject).map_err(|it| in_scenario(it, source, case))?;
    let awaited = random::awaited(&dog);
    let mut log = RecordedLog::from_iter(log);
    log.extend_to(end_of_log);
    let plan = Plan { lines: &case.lines, driver: Driver::new(dog, log), awaited };
    notes.extend(warnings.iter().map(|it| format!("warning: {}", it.message())));
    notes.extend(doubts::about(&plan));

    let trial = Trial { source, subject, plan, bench };
    trial.admit(case)?;
    trial.hold_for_seeds(case.seeds)?;
    chance::decide(&trial, notes)?;
    match case.trace_line().zip(trace) {
        Some((line, path)) => {
            golden::trace::test(&trial, line, &Golden::new(path, bench.bless), notes)
        }
        None => Ok(Verdict::Passed),
    }
}

/// Gives a complaint that has no file of its own the place of the test.
pub(crate) fn in_scenario(problem: Box<Problem>, source: &Source, case: &Case) -> Box<Problem> {
    let homeless = problem.errors.iter().next().filter(|it| it.file().is_none());
    let Some(error) = homeless else { return problem };
    let is_named = |line: u32| {
        let value = source.line(line).split_whitespace().nth(1).unwrap_or("#");
        let name = value.trim_matches('"').rsplit(['/', '\\']).next().unwrap_or(value);
        error.message().contains(name.split('=').next().unwrap_or(name))
    };
    match case.settings.iter().rev().map(|it| it.1).find(|span| is_named(span.line)).or(case.span) {
        Some(span) => error.clone().at(source, span).into(),
        None => error.clone().in_file(source.name()).into(),
    }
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
        let steps = self.plan.lines.iter().map(Line::cost).sum::<u64>()
            + self.plan.driver.log().events() as u64;
        (limits::TOTAL_TIME.0 / time.0.max(1)).min(limits::TOTAL_STEPS / steps.max(1))
    }

    fn admit(&self, case: &Case) -> Attempt<()> {
        if case.seeds <= self.most_runs() {
            return Ok(());
        }
        let (years, steps) = (limits::TOTAL_YEARS, limits::TOTAL_STEPS);
        let runs = counted(case.seeds as usize, "seed");
        let message =
            format!("with {runs}, this test passes the limit of {years} years or {steps} steps");
        Err(in_scenario(Diagnostic::error(message).into(), self.source, case))
    }

    /// The seed of the `index`th run. The first of a saved dog has none, unless the scenario gives one.
    pub(crate) fn seed(&self, index: u64) -> Option<u64> {
        let goes_on = index == 0 && self.subject.dog.is_some() && self.subject.seed.is_none();
        (!goes_on).then(|| self.subject.seed.unwrap_or(0).wrapping_add(index))
    }

    /// Does some work with a watcher that counts what it reaches, if coverage is wanted.
    pub(crate) fn covering<T>(&self, work: impl FnOnce(&mut dyn RunWatcher) -> T) -> T {
        let Some(coverage) = self.bench.coverage else { return work(&mut ()) };
        let mut hits = Hits::default();
        let result = work(&mut hits);
        coverage.lock().unwrap_or_else(std::sync::PoisonError::into_inner).absorb(&hits);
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
            self.covering(|watcher| runs.for_each(|index| work(&mut folded, index, watcher)));
            folded
        };
        firsts.into_par_iter().map(share).collect()
    }

    fn hold_for_seeds(&self, seeds: u64) -> Attempt<()> {
        for first in (0..seeds).step_by(ROUND as usize) {
            let round = first..seeds.min(first + ROUND);
            let failed = self.in_parallel(round, |failed: &mut Option<u64>, index, watcher| {
                if failed.is_none() && self.hold(index, watcher).is_err() {
                    *failed = Some(index);
                }
            });
            if let Some(index) = failed.into_iter().flatten().next() {
                return self.witnessed(index, |witness| self.hold(index, witness));
            }
        }
        Ok(())
    }

    /// Makes one run, and checks every expectation that is no claim of probability.
    fn hold(&self, index: u64, watcher: &mut dyn RunWatcher) -> Result<(), Diagnostic> {
        let mut run = self.plan.start(self.seed(index), watcher);
        while let Some(line) = run.line() {
            let certain = line.expectation().filter(|it| it.chance.is_none());
            if let Some(expectation) = certain
                && !expectation.holds(run.dog(), &run.played).map_err(|it| self.place(it, &run))?
            {
                let finding = expectation.finding(run.dog(), &run.played)?;
                let seed =
                    self.seed(index).map(|it| format!(" with seed {it}")).unwrap_or_default();
                let message = format!("this does not hold at tick {}{seed}", run.dog().now().0);
                return Err(self.place(Diagnostic::error(message), &run).label(finding));
            }
            run.advance(watcher).map_err(|error| self.place(error, &run))?;
        }
        Ok(())
    }

    /// Makes the `index`th run again, and tells how it came to its error.
    pub(crate) fn witnessed<T>(
        &self,
        index: u64,
        work: impl FnOnce(&mut Witness) -> Result<T, Diagnostic>,
    ) -> Attempt<T> {
        let mut witness = Witness::default();
        work(&mut witness).map_err(|error| {
            let mut problem: Box<Problem> = error.into();
            let mut subject = self.subject.clone();
            subject.seed = self.seed(index);
            witness.testify(&mut problem, &subject);
            problem
        })
    }

    /// Points an error at the line that a run has in hand.
    pub(crate) fn place(&self, error: Diagnostic, run: &Run) -> Diagnostic {
        error.at(self.source, self.plan.lines[run.at].span)
    }
}
