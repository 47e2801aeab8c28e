//! Samples of the emotions, the instincts and the battery, which drift without any step.

use kennel_dog::Dog;
use kennel_ir::{Power, Tick};

use super::curve::Curve;

/// Of up to [`USUAL_GAUGES`]. A pet with more has fewer.
const MOST_SAMPLES: usize = 40_000;
const USUAL_GAUGES: usize = 12;
/// A dog that is off or paused changes little, and is sampled this many times less often.
const RESTING_FACTOR: u64 = 64;

#[derive(Clone, Debug)]
pub(crate) struct Mood {
    pub(crate) curve: Curve<Vec<u8>>,
    /// Ticks between samples. It doubles whenever there are too many.
    pub(crate) stride: u64,
    samples: usize,
    first_unsampled: Tick,
}

pub(crate) fn gauges(dog: &Dog) -> Vec<u8> {
    dog.vocabulary().gauges().map(|(id, _)| dog.engine().number(id) as u8).collect()
}

impl Mood {
    pub(super) fn new(dog: &Dog) -> Self {
        let curve = Curve::new(dog.now(), gauges(dog));
        // A bare file has no mood to follow.
        let first_unsampled = if dog.pack().is_some() { dog.now() } else { Tick::NEVER };
        Self { curve, stride: 1, samples: 0, first_unsampled }
    }

    pub(super) fn next_sample(&self, dog: &Dog) -> Tick {
        let factor = if dog.engine().power() == Power::Running { 1 } else { RESTING_FACTOR };
        let next = self.first_unsampled.0.checked_next_multiple_of(self.stride * factor);
        next.map_or(Tick::NEVER, Tick)
    }

    pub(super) fn sample(&mut self, dog: &Dog) {
        self.curve.push(dog.now(), gauges(dog));
        self.first_unsampled = dog.now() + Tick(1);
        self.samples += 1;
        let count = dog.vocabulary().gauges().count().max(USUAL_GAUGES);
        while self.samples * count >= MOST_SAMPLES * USUAL_GAUGES {
            self.stride *= 2;
            self.curve.coarsen(self.stride);
            // Samples that were far apart already do not thin out.
            self.samples = (self.samples / 2).max(self.curve.points().len());
        }
    }
}
