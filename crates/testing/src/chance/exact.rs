//! Exact probabilities: a scenario's runs branch at every choice, and equal ones are joined.

use std::hash::Hash;

use kennel_dog::Input;
use kennel_ir::Tick;
use kennel_matching::branch::{self, Frontier, KeyHasher};
use kennel_runtime::Timed;

use super::Claim;
use crate::check::{Check, Quantity, Result, plays};
use crate::run::{Advanced, Run, RunWatcher};
use crate::scenario::{Instruction, Statement};
use crate::trial::Trial;

/// The most runs under way at once, unless their weights would take more memory than `MOST_WEIGHTS`.
const MOST_RUNS: usize = 2000;
const MOST_WEIGHTS: usize = 25_000_000;
const MOST_BRANCHES: u64 = 100_000;
const MOST_MOVES: u64 = 10_000_000;

/// A run, and its probability.
type Branch<'a> = (Run<'a>, f64);

#[derive(Default)]
struct Tree<'a> {
    /// By how far they have come: line, tick, and part of the line.
    frontier: Frontier<(usize, Tick, u64), Branch<'a>>,
    hasher: KeyHasher,
    branches: u64,
    moves: u64,
    range: Option<String>,
}

/// The probabilities of as many claims, from the first on, as can be had within the limits, and the
/// range that put an end to that, if one did.
pub(super) fn percentages(
    trial: &Trial,
    claims: &[Claim],
    watcher: &mut dyn RunWatcher,
) -> Result<(Vec<f64>, Option<String>)> {
    let lines = trial.plan.lines;
    let is_random = |line: &Statement| matches!(line.instruction, Instruction::Random(_));
    let first_random = lines.iter().position(is_random).unwrap_or(lines.len());
    let mut claims = claims.iter().take_while(|claim| claim.at < first_random).peekable();
    let most_runs = MOST_RUNS.min(MOST_WEIGHTS / trial.plan.driver.dog().weights().len().max(1));

    let (mut tree, mut found) = (Tree::default(), Vec::new());
    tree.add(trial.plan.start(None, watcher), 1.0);
    while let Some(&claim) = claims.peek() {
        // Runs wait at a claim until all have come, at whatever tick.
        if tree.frontier.hindmost().is_none_or(|place| place.0 == claim.at) {
            found.push(tree.weigh(claim)?);
            claims.next();
            continue;
        }
        let hindmost = tree.frontier.take_hindmost().into_iter();
        for (run, probability) in hindmost.flat_map(|(_, runs)| runs.into_values()) {
            if tree.frontier.count() > most_runs
                || tree.branches > MOST_BRANCHES
                || tree.moves > MOST_MOVES
            {
                return Ok((found, None));
            }
            tree.grow(run, probability, watcher)?;
            if tree.range.is_some() {
                return Ok((found, tree.range));
            }
        }
    }
    Ok((found, None))
}

/// Where the range is written that may have changed this run by now, if there is one.
fn range_in_play(dog: &kennel_dog::Dog) -> Option<String> {
    match dog.steering()?.drawn_ranges.iter().find(|(tick, _)| *tick <= dog.clock())?.1 {
        Timed::Timeout(file, span) => Some(format!("the timeout at {file}:{}", span.line)),
        Timed::Action(action) => Some(dog.pack()?.place_of_ticks(action)),
    }
}

impl<'a> Tree<'a> {
    fn add(&mut self, run: Run<'a>, probability: f64) {
        self.range = self.range.take().or_else(|| range_in_play(run.dog()));
        let place = (run.at, run.dog().now(), run.part);
        let key = self.hasher.key(|hasher| hash_future(&run, hasher));
        self.frontier.add(place, key, (run, probability), |known, other| known.1 += other.1);
    }

    fn weigh(&self, claim: &Claim) -> Result<f64> {
        self.frontier.runs().try_fold(0.0, |percent, (run, probability)| {
            let is_true = run.meets(claim.expectation)?;
            Ok(if is_true { percent + 100.0 * probability } else { percent })
        })
    }

    /// Takes a run to the end of its line, or branches it at its next choice.
    fn grow(
        &mut self,
        mut run: Run<'a>,
        probability: f64,
        watcher: &mut dyn RunWatcher,
    ) -> Result<()> {
        // A choice is known only once it is made, so a scout goes first.
        let (mut scout, mut sure_moves) = (run.clone(), 0);
        let choice = loop {
            match scout.advance(watcher)? {
                Advanced::Moved(Some(choice)) => break choice,
                Advanced::Moved(None) => sure_moves += 1,
                Advanced::LineDone => {
                    self.moves += sure_moves + 1;
                    self.add(scout, probability);
                    return Ok(());
                }
            }
        };
        self.moves += sure_moves;
        (0..sure_moves).try_for_each(|_| run.advance(&mut ()).map(drop))?;
        for (arc, share) in branch::shares(scout.dog().steering(), &choice) {
            let mut branch = run.clone();
            branch.driver.apply(&Input::force(arc), &mut ())?;
            branch.advance(watcher)?;
            self.branches += 1;
            self.add(branch, probability * share);
        }
        Ok(())
    }
}

/// All that a run's future depends on, the dice aside.
fn hash_future(run: &Run, hasher: &mut KeyHasher) {
    let (dog, lines) = (run.dog(), run.lines());
    dog.engine().hash_future(hasher);
    dog.engine().numbers().for_each(|(_, value)| value.hash(hasher));
    // Only a `finish` can tell ids apart, so runs that differ in nothing else are usually joined.
    if lines[run.at..].iter().any(|line| line.names_an_action()) {
        (dog.engine().action_id(), dog.engine().last_action_id()).hash(hasher);
    }
    dog.hash_steering(hasher);
    dog.trainer().hash_lessons(dog.tables(), hasher);
    dog.trainer().hash_credit(dog.clock(), hasher);
    dog.growth().map(|growth| growth.save(dog.clock())).hash(hasher);

    run.times.as_ref().map(kennel_dog::StateTimes::ticks).hash(hasher);

    // Of the actions played, only what the next expectations ask about matters.
    let ahead =
        lines[run.at..].iter().skip_while(|line| !line.expects()).take_while(|line| line.expects());
    let counts: Vec<_> = (ahead.filter_map(Statement::expectation))
        .filter_map(|expectation| match &expectation.check {
            Check::Number(Quantity::Plays(name), bound) => {
                Some(plays(name, &run.played).min(bound.settled_from()))
            }
            _ => None,
        })
        .collect();
    let ranges = dog.steering().into_iter().flat_map(|steering| &steering.drawn_ranges);
    let ranges = Vec::from_iter(ranges.map(|&(tick, _)| tick));
    (run.began, run.driver.delivered(), counts, ranges).hash(hasher);
}
