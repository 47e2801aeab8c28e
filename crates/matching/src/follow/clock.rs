//! Timers run as in a replay, so runs advance together through time.

use kennel_ir::Tick;

use super::guesses::Guess;
use super::{Follower, Run};
use crate::Error;
use crate::branch::Frontier;

/// The tick of a run's next move, the events that it has had, and its moves in that tick so far.
type Place = (Tick, usize, u32);

const END: Place = (Tick::NEVER, 0, 0);

impl Follower<'_, '_> {
    pub(super) fn follow_clock(&mut self, runs: Vec<Box<Run>>) -> Result<Vec<Box<Run>>, Error> {
        let (mut frontier, mut next) = (Frontier::default(), self.redraw_first_lengths(runs));
        next.drain(..).try_for_each(|run| self.schedule(run, 0, &mut frontier))?;
        while let Some((place, runs)) = frontier.take_hindmost() {
            if place == END {
                return Ok(runs.into_values().collect());
            }
            let (tick, _, moves) = place;
            for mut run in runs.into_values() {
                self.count()?;
                if run.dog.next_deadline() > tick {
                    self.deliver(&mut run);
                    self.refuse_drawn_length(&run)?;
                }
                self.step(run, tick, true, &mut next);
                next.drain(..).try_for_each(|run| self.schedule(run, moves + 1, &mut frontier))?;
                // One choice of many arcs must not fill the memory before the others have moved.
                if frontier.count() > 4 * self.most_runs.max(self.width) {
                    self.keep_likeliest(&mut frontier, self.most_runs);
                }
            }
            let room = if self.outcome.is_exact { self.most_runs } else { self.width * 3 / 2 };
            if frontier.count() > room {
                self.keep_likeliest(&mut frontier, self.width);
            }
        }
        Ok(Vec::new())
    }

    fn schedule(
        &mut self,
        mut run: Box<Run>,
        moves: u32,
        frontier: &mut Frontier<Place, Box<Run>>,
    ) -> Result<(), Error> {
        self.refuse_drawn_length(&run)?;
        let wake = run.dog.next_deadline().min(self.sheet.event_tick(&run));
        let (seen_at, tolerance) =
            (self.sheet.observation_tick(&run), self.study.options.tolerance);
        if self.is_focused(&run) && wake + tolerance >= seen_at.min(self.sheet.session.end) {
            self.outcome.sightings.see_states(&run.dog);
        }
        if wake > self.sheet.session.end.min(seen_at + tolerance) {
            if seen_at == Tick::NEVER {
                frontier.add(END, Guess::id(&run.guess).into(), run, self.joiner());
            }
            return Ok(());
        }
        let is_asleep = wake > run.dog.now();
        if is_asleep {
            // Runs that fell asleep at different times can be equal when they wake.
            run.dog.advance(wake - Tick(1), &mut |_, _| {});
        }
        let place = (wake, run.delivered, if is_asleep { 0 } else { moves });
        frontier.add(place, self.key(&run), run, self.joiner());
        Ok(())
    }

    fn keep_likeliest(&mut self, frontier: &mut Frontier<Place, Box<Run>>, mut room: usize) {
        self.outcome.is_exact = false;
        // A run that is an observation behind has yet to pay for it.
        let reached = &self.outcome.reached;
        let usual_cost = reached.last().map_or(0.0, |last| -last / reached.len() as f64).max(0.0);
        let score = |run: &Run| {
            run.trail.log_sum + usual_cost * run.observed as f64 + Guess::breadth(&run.guess)
        };
        let mut scores = Vec::from_iter(frontier.runs().map(|run| score(run)));
        let (above, &mut least, _) = scores.select_nth_unstable_by(room - 1, |a, b| b.total_cmp(a));
        room -= above.iter().filter(|&&it| it > least).count();
        frontier.retain(|run| {
            let is_tied = score(run) == least && room > 0;
            room -= usize::from(is_tied);
            is_tied || score(run) > least
        });
    }
}
