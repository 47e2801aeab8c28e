//! Any running timer may fire between two lines, so runs advance together from line to line, and
//! between two lines the likeliest goes first.
//!
//! The clock still follows the lines, for the sake of mood, the battery and praise. Timers are put
//! off while it moves, and fire when a run hastens them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use kennel_dog::{Assignment, Input};
use kennel_ir::Tick;
use kennel_runtime::{Timer, Wait};

use super::guesses::Guess;
use super::{Follower, Run};
use crate::Error;
use crate::branch::{Abreast, Frontier, Key};

/// How many lines a run has behind it, and its tick.
type Place = (usize, Tick);

const END: Place = (usize::MAX, Tick::NEVER);

/// Past the bound, each input counts against a run by this much. Of equally likely runs, those that
/// leave timers running are kept, since they can still do all that the others did.
const INPUT_COST: f64 = 0.2;

impl Follower<'_, '_> {
    pub(super) fn follow_order(&mut self, runs: Vec<Box<Run>>) -> Result<Vec<Box<Run>>, Error> {
        let mut frontier = Frontier::default();
        for run in runs {
            let (place, key) = self.place(&run);
            frontier.add(place, key, run, self.joiner());
        }
        while let Some((place, runs)) = frontier.take_hindmost() {
            if place == END {
                return Ok(runs.into_values().collect());
            }
            self.explore(place, runs, &mut frontier)?;
        }
        Ok(Vec::new())
    }

    fn place(&mut self, run: &Run) -> (Place, Key) {
        let is_over = self.next_line(run) == Tick::NEVER && run.dog.next_deadline() > run.dog.now();
        match is_over {
            true => (END, Guess::id(&run.guess).into()),
            false => ((run.delivered + run.observed, run.dog.now()), self.key(run)),
        }
    }

    fn next_line(&self, run: &Run) -> Tick {
        self.sheet.event_tick(run).min(self.sheet.observation_tick(run))
    }

    /// Follows runs until they leave this place.
    fn explore(
        &mut self,
        here: Place,
        runs: Abreast<Box<Run>>,
        frontier: &mut Frontier<Place, Box<Run>>,
    ) -> Result<(), Error> {
        let is_exact = self.outcome.is_exact;
        let input_cost = if is_exact { 0.0 } else { INPUT_COST };
        let rank = |run: &Run, key| {
            let cost = input_cost * f64::from(run.trail.inputs) - run.trail.log_best;
            Reverse(((cost * 1e9) as i64, run.trail.inputs, key))
        };
        let mut queue = BinaryHeap::from_iter(runs.iter().map(|(&key, run)| rank(run, key)));
        // A run that has been followed leaves `None`, so that a loop of timers ends.
        let mut known = HashMap::from_iter(runs.into_iter().map(|(key, run)| (key, Some(run))));
        let (mut room, mut next) =
            (if is_exact { self.most_runs } else { 2 * self.width }, Vec::new());
        while let Some(Reverse((.., key))) = queue.pop() {
            let Some(run) = known.get_mut(&key).and_then(Option::take) else { continue };
            if room == 0 {
                self.outcome.is_exact = false;
                break;
            }
            room -= 1;
            self.count()?;
            self.go_on(run, &mut next);
            for run in next.drain(..) {
                let (place, key) = self.place(&run);
                if place != here {
                    frontier.add(place, key, run, self.joiner());
                    continue;
                }
                queue.push(rank(&run, key));
                match known.get_mut(&key) {
                    Some(Some(waiting)) => self.joiner()(waiting, run),
                    Some(None) => {}
                    None => drop(known.insert(key, Some(run))),
                }
            }
        }
        Ok(())
    }

    fn go_on(&mut self, mut run: Box<Run>, next: &mut Vec<Box<Run>>) {
        let (now, line) = (run.dog.now(), self.next_line(&run));
        if run.dog.next_deadline() <= now {
            return self.step(run, now, true, next);
        }
        if now < line {
            if !run.dog.engine().waits().is_empty() {
                self.apply(&mut run, Input::Set(Assignment::Delay(line - now)));
            }
            return self.step(run, line, true, next);
        }
        if self.is_focused(&run) && self.sheet.observation_tick(&run) == line {
            self.outcome.sightings.see_states(&run.dog);
        }
        run.trail.seal(&mut self.nodes);
        for wait in run.dog.engine().waits() {
            let tables = run.dog.tables();
            let due = |file, timer| {
                let file = run.dog.pack().map(|_| tables.file(file).name);
                Assignment::TimerDue { file, timer }
            };
            let assignment = match wait {
                Wait::Done(file) => due(file, Timer::Done),
                Wait::Timeover(file) => due(file, Timer::Timeover),
                _ => Assignment::BodyDue,
            };
            let mut copy = run.clone();
            self.apply(&mut copy, Input::Set(assignment));
            // A timer that moves nothing might as well go on running.
            self.step(copy, now, wait == Wait::Body, next);
        }
        if self.sheet.event_tick(&run) == line {
            self.deliver(&mut run);
            self.step(run, now, true, next);
        }
    }
}
