//! Plays a dog, and keeps what a page needs to know about it.

pub(crate) mod curve;
pub(crate) mod files;
pub(crate) mod journal;
pub(crate) mod mood;
mod recorder;
pub(crate) mod scene;
#[cfg(test)]
mod tests;
mod values;

use kennel_dog::{Dog, Input, Summary};
use kennel_ir::{Tick, TimedEvent};
use kennel_session::{Driver, Move, RecordedLog};

use self::mood::Mood;
use self::recorder::Recorder;
pub use self::recorder::is_listed;

/// A dog, and what it has done so far. Its memory has a limit, however long the run.
#[derive(Clone, Debug)]
pub struct Recording {
    driver: Driver,
    pub(crate) recorder: Recorder,
    pub(crate) mood: Mood,
}

impl Recording {
    /// Begins with a dog that has not been played in this run.
    pub fn new(dog: Dog) -> Self {
        Self {
            recorder: Recorder::new(&dog),
            mood: Mood::new(&dog),
            driver: Driver::new(dog, RecordedLog::default()),
        }
    }

    /// As [`Dog::play`].
    pub fn play(&mut self, timed: &TimedEvent) {
        self.advance(timed.tick);
        // Only an assignment can fail.
        _ = self.driver.apply(&Input::Event(timed.event.clone()), &mut self.recorder);
        self.advance(timed.tick);
    }

    /// Makes a move of a debugging session. An input that the dog refuses does nothing.
    pub fn make(&mut self, next: &Move) {
        if let Move::Apply(input) | Move::NextAfter(input) = next {
            _ = self.driver.apply(input, &mut self.recorder);
        }
        match next {
            Move::Until(tick) => self.advance(*tick),
            Move::Apply(input) if input.is_immediate() => {}
            Move::Apply(_) => self.advance(self.dog().now()),
            _ => _ = self.driver.step(Tick::MAX, &mut self.recorder),
        }
    }

    /// As [`Dog::advance`].
    pub fn advance(&mut self, until: Tick) {
        loop {
            // Stopping wherever something can change gives each change its exact tick.
            let sample = self.mood.next_sample(self.driver.dog());
            let deadline = self.dog().next_deadline().min(self.recorder.next_deadline());
            let stop = until.min(sample).min(deadline).max(self.dog().now());
            if self.driver.step(stop, &mut self.recorder) {
                continue;
            }
            // More events may come in tick `until`, so its sample has to wait.
            if stop >= until {
                return;
            }
            if stop >= sample {
                self.mood.sample(self.driver.dog());
            }
        }
    }

    /// The dog, as it is now.
    pub fn dog(&self) -> &Dog {
        self.driver.dog()
    }

    /// The totals of the run so far.
    pub fn summary(&self) -> &Summary {
        &self.recorder.summary
    }
}
