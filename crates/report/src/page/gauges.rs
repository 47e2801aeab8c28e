//! The curves of mood and battery, as the page reads them.

use kennel_ir::Tick;
use serde::Serialize;

use super::embed::Packed;
use crate::Recording;

#[derive(Default, Serialize)]
pub(super) struct Samples {
    /// None for a bare file.
    names: Vec<&'static str>,
    /// For each sample: the ticks since the one before, and how much each gauge has changed.
    changes: Packed,
}

impl Samples {
    pub(super) fn new(recording: &Recording) -> Self {
        let (dog, mood) = (recording.dog(), &recording.mood);
        let mut samples = Self::default();
        if dog.pack().is_none() {
            return samples;
        }
        let (names, last): (_, Vec<_>) = dog
            .vocabulary()
            .gauges()
            .map(|(id, gauge)| (gauge.name.name(), dog.engine().number(id) as u8))
            .unzip();
        samples.names = names;
        let (zeros, last) = (vec![0; last.len()], (dog.now(), last));
        let (mut then, mut before) = (Tick::ZERO, &zeros);
        for (tick, values) in mood.curve.points().iter().chain([&last]) {
            samples.changes.push((*tick - then).0);
            for (&value, &before) in values.iter().zip(before) {
                samples.changes.push_signed(i64::from(value) - i64::from(before));
            }
            (then, before) = (*tick, values);
        }
        samples
    }
}
