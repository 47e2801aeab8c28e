//! A history's past, as the moves that lead from its start to its present.

use kennel_dog::{Dog, Input};
use kennel_ir::{StepKind, Tick};

use super::{Change, History};
use crate::Move;

impl History {
    /// Moves that bring the dog from its start to exactly the present position, with no log: the
    /// log's events are among them. A `force` gives its arc by number, and is left out if it came to
    /// none. So is an order of the log that the dog ignored.
    ///
    /// It plays the past again, and gives `None` if that is interrupted.
    pub fn moves(&self) -> Option<Vec<Move>> {
        let (mut cursor, mut script) = (self.timeline.snapshots.start().clone(), Script::default());
        while cursor.beats < self.present.beats {
            if self.is_interrupted() {
                return None;
            }
            let before = cursor.forced_arc.is_some().then(|| cursor.driver.dog().clone());
            let mut choice = None;
            let beat = cursor.beat(&self.timeline.edits, Tick::MAX, &mut |step, files| {
                if let StepKind::Transition(it) = &step.kind
                    && it.draw.is_choice()
                {
                    let arc = it.arc.index() - files.tables().arc_range(it.pattern).start;
                    choice = Some(it.draw.roll.is_none().then_some(arc));
                }
            })?;
            if let Some((arc, dog)) = beat.forced.zip(before) {
                script.note(Some(Input::force(arc)), false, &dog);
            }
            choice.into_iter().for_each(|forced| script.settle_force(forced));
            match beat.change {
                Some(Change::Input(input)) => {
                    script.note(Some(input), beat.has_moved, cursor.driver.dog());
                }
                Some(Change::ForceArc(_) | Change::Unforce) => script.settle_force(None),
                _ => script.note(None, beat.has_moved, cursor.driver.dog()),
            }
        }
        script.settle_force(match self.dog().forced() {
            Some(&kennel_dog::Forced::Arc(arc)) => Some(arc),
            _ => None,
        });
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
    reached: Option<(Tick, TickPart)>,
    /// The latest input. How to write it depends on whether its tick is played out.
    input: Option<(Tick, Input)>,
    /// The latest tick with transitions or evolutions, and how many of them the moves have yet to pass.
    nexts: (Tick, usize),
    /// The place of a `force` that waits for its choice.
    force: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum TickPart {
    Midway,
    Finished,
}

impl Script {
    fn note(&mut self, input: Option<Input>, has_moved: bool, dog: &Dog) {
        let now = dog.now();
        match input {
            Some(input) if input.is_immediate() => {
                self.reach(dog);
                self.settle_force(None);
                self.force = Some(self.moves.len());
                self.moves.push(Some(Move::Apply(input)));
            }
            Some(input) => {
                self.write_input(TickPart::Finished);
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
        let mut nexts = Some(std::mem::take(&mut self.nexts)).filter(|&(tick, _)| tick == now);
        if dog.next_deadline() > now {
            self.write_input(TickPart::Finished);
            return self.finish_tick(now);
        }
        if self.input.as_ref().is_some_and(|&(tick, _)| tick == now) {
            self.write_input(TickPart::Midway);
            nexts = nexts.map(|(tick, count)| (tick, count.saturating_sub(1)));
        } else {
            self.write_input(TickPart::Finished);
            if now > Tick::ZERO && self.reached.is_none_or(|(tick, _)| tick < now) {
                self.finish_tick(now - Tick(1));
            }
        }
        self.moves
            .extend(std::iter::repeat_n(Some(Move::Next), nexts.map_or(0, |(_, count)| count)));
        self.reached = Some((now, TickPart::Midway));
    }

    fn write_input(&mut self, progress: TickPart) {
        let Some((tick, input)) = self.input.take() else { return };
        self.finish_tick(tick);
        self.moves.push(Some(match progress {
            TickPart::Finished => Move::Apply(input),
            TickPart::Midway => Move::NextAfter(input),
        }));
        self.reached = Some((tick, progress));
    }

    fn finish_tick(&mut self, tick: Tick) {
        if self.reached.replace((tick, TickPart::Finished)) != Some((tick, TickPart::Finished)) {
            self.moves.push(Some(Move::Until(tick)));
        }
    }
}
