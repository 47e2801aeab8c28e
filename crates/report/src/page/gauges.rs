//! The curves of gauges and values, as the page reads them.

use kennel_ir::Tick;
use serde::Serialize;

use super::embed::Packed;
use super::words::safe;
use crate::Recording;
use crate::recording::mood;

#[derive(Default, Serialize)]
pub(super) struct Samples {
    /// None for a bare file.
    names: Vec<&'static str>,
    /// For each sample: the ticks since the one before, and how much each gauge has changed.
    changes: Packed,
    values: Vec<ValueView>,
}

#[derive(Serialize)]
struct ValueView {
    name: String,
    /// Each a tick, the row within that tick, and the value from there on.
    changes: Vec<(u64, usize, f64)>,
}

impl Samples {
    pub(super) fn new(recording: &Recording) -> Self {
        let (dog, mood) = (recording.dog(), &recording.mood);
        let mut samples = Self::default();
        if dog.pack().is_none() {
            return samples;
        }
        let values = dog.vocabulary().values().iter().zip(&recording.recorder.values.curves);
        samples.values = values
            .map(|(value, curve)| ValueView { name: safe(value.name), changes: curve.changes() })
            .collect();
        samples.names = dog.vocabulary().gauges().map(|(_, gauge)| gauge.name.name()).collect();
        let (zeros, last) = (vec![0; samples.names.len()], (dog.now(), mood::gauges(dog)));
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
