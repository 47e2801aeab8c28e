//! Plays a dog, and keeps what a page needs to know about it.

pub(crate) mod curve;
pub(crate) mod journal;
mod mood;
pub(crate) mod roster;
pub(crate) mod scene;
mod tape;
#[cfg(test)]
mod tests;

use kennel_dog::{Dog, Summary};
use kennel_ir::{Tick, TimedEvent};

use self::mood::Mood;
use self::tape::Tape;

/// A dog, and what it has done so far. Its memory has a limit, however long the run.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) dog: Dog,
    pub(crate) tape: Tape,
    pub(crate) mood: Mood,
}

impl Recording {
    /// Begins with a dog that has not been played in this run.
    pub fn new(dog: Dog) -> Self {
        Self { tape: Tape::new(&dog), mood: Mood::new(&dog), dog }
    }

    /// As [`Dog::play`].
    pub fn play(&mut self, timed: &TimedEvent) {
        self.advance(timed.tick);
        self.dog.receive(&timed.event, &mut |step, files| self.tape.observe(step, files));
        self.tape.look_at(&self.dog);
        self.advance(timed.tick);
    }

    /// As [`Dog::advance`].
    pub fn advance(&mut self, until: Tick) {
        loop {
            // Stopping wherever something can change gives each change its exact tick.
            let sample = self.mood.next_sample(&self.dog);
            let deadline = self.dog.next_deadline().min(self.tape.next_deadline());
            let stop = until.min(sample).min(deadline).max(self.dog.now());
            let is_midway = self.dog.step(stop, &mut |step, files| self.tape.observe(step, files));
            self.tape.look_at(&self.dog);
            if is_midway {
                continue;
            }
            // More events may come in tick `until`, so its sample has to wait.
            if stop >= until {
                return;
            }
            if stop >= sample {
                self.mood.sample(&self.dog);
            }
        }
    }

    /// The dog, as it is now.
    pub fn dog(&self) -> &Dog {
        &self.dog
    }

    /// The totals of the run so far.
    pub fn summary(&self) -> &Summary {
        &self.tape.summary
    }
}
