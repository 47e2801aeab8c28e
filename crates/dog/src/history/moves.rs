//! A history's past, as the moves that lead from its start to its present.

use kennel_ir::{StepKind, Tick};

use super::History;
use super::cursor::Beat;
use crate::{Dog, Input, Move};

impl History {
    /// Moves that bring the dog from its start to exactly the present position, with no log: the
    /// log's events are among them. A `force` gives its arc by number, and is left out if it came to none.
    ///
    /// It plays the past again, and gives `None` if that is interrupted.
    pub fn moves(&self) -> Option<Vec<Move>> {
        let (mut cursor, mut script) = (self.timeline.snapshots.start().clone(), Script::default());
        while cursor.beats < self.present.beats {
            if self.timeline.interrupt.is_raised(cursor.beats) {
                return None;
            }
            let beat = cursor.beat(&self.timeline.edits, Tick::MAX, &mut |step, files| {
                if let StepKind::Transition(it) = step.kind
                    && it.draw.is_choice()
                {
                    let arc = it.arc.index() - files.tables().arc_range(it.pattern).start;
                    script.settle_force(it.draw.roll.is_none().then_some(arc));
                }
            });
            script.note(beat?, cursor.driver.dog());
        }
        script.settle_force(self.dog().engine().forced());
        script.reach(self.dog());
        Some(script.moves.into_iter().flatten().collect())
    }
}

/// Events need only their ticks, so the exact position is spelt out only for a `force` and at the end.
#[derive(Default)]
struct Script {
    /// `None` where a `force` has been struck out.
    moves: Vec<Option<Move>>,
    /// The last tick that the moves have begun, and whether they have played it out.
    reached: Option<(Tick, Progress)>,
    /// The latest input. How to write it depends on whether its tick is played out.
    input: Option<(Tick, Input)>,
    /// The latest tick with transitions or evolutions, and how many of them the moves have yet to pass.
    nexts: (Tick, usize),
    /// The place of a `force` that waits for its choice.
    force: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Midway,
    Finished,
}

impl Script {
    fn note(&mut self, Beat { input, has_moved }: Beat, dog: &Dog) {
        let now = dog.now();
        match input {
            Some(input) if input.is_immediate() => {
                self.reach(dog);
                self.settle_force(None);
                self.force = Some(self.moves.len());
                self.moves.push(Some(Move::Apply(input)));
            }
            Some(input) => {
                self.write_input(Progress::Finished);
                (self.input, self.nexts) = (Some((now, input)), (now, 0));
            }
            None => {}
        }
        if has_moved {
            self.nexts = (now, if self.nexts.0 == now { self.nexts.1 + 1 } else { 1 });
        }
    }

    /// Writes the `force` that waits as the arc that it came to, or else strikes it out.
    fn settle_force(&mut self, arc: Option<usize>) {
        if let Some(index) = self.force.take() {
            self.moves[index] = arc.map(|arc| Move::Apply(Input::force(arc)));
        }
    }

    /// Adds the moves to where `dog` stands.
    fn reach(&mut self, dog: &Dog) {
        let now = dog.now();
        let mut nexts = Some(std::mem::take(&mut self.nexts)).filter(|it| it.0 == now);
        if dog.next_deadline() > now {
            self.write_input(Progress::Finished);
            return self.finish_tick(now);
        }
        if self.input.as_ref().is_some_and(|&(tick, _)| tick == now) {
            self.write_input(Progress::Midway);
            nexts = nexts.map(|(tick, count)| (tick, count.saturating_sub(1)));
        } else {
            self.write_input(Progress::Finished);
            if now > Tick::ZERO && self.reached.is_none_or(|(tick, _)| tick < now) {
                self.finish_tick(now - Tick(1));
            }
        }
        self.moves.extend(std::iter::repeat_n(Some(Move::Next), nexts.map_or(0, |it| it.1)));
        self.reached = Some((now, Progress::Midway));
    }

    fn write_input(&mut self, progress: Progress) {
        let Some((tick, input)) = self.input.take() else { return };
        self.finish_tick(tick);
        self.moves.push(Some(match progress {
            Progress::Finished => Move::Apply(input),
            Progress::Midway => Move::NextAfter(input),
        }));
        self.reached = Some((tick, progress));
    }

    fn finish_tick(&mut self, tick: Tick) {
        if self.reached.replace((tick, Progress::Finished)) != Some((tick, Progress::Finished)) {
            self.moves.push(Some(Move::Until(tick)));
        }
    }
}
