//! The curves of mood and battery, as the page reads them.

use kennel_ir::{Gauge, Gauges, Tick};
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
        samples.names = Gauge::ALL.iter().map(|gauge| gauge.name()).collect();
        let (mut then, mut before) = (Tick::ZERO, Gauges::<u8>::default());
        let last = (dog.now(), dog.engine().gauges());
        for &(tick, values) in mood.curve.points().iter().chain([&last]) {
            samples.changes.push((tick - then).0);
            for (gauge, &value) in values.iter() {
                samples.changes.push_signed(i64::from(value) - i64::from(before[gauge]));
            }
            (then, before) = (tick, values);
        }
        samples
    }
}
