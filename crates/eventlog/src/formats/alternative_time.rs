//! A second column that could be the time. A game's `tick` is often a frame and not a tenth of a
//! second, which shows only against the clock beside it.

use kennel_ir::TimeUnit;
use strum::VariantArray;

use crate::number::Numbers;
use crate::time::{Bare, Clock, SECOND, Time, Unit};

/// The share by which a recorder's two clocks may differ.
const DRIFT: f64 = 0.1;

pub(super) struct AlternativeTime {
    pub(super) index: usize,
    bare: Bare,
    /// Its own, so that its values settle nothing for the columns that are read.
    clock: Clock,
    numbers: Numbers,
    /// The first row's time in seconds, and its value in this column.
    first: Option<(f64, f64)>,
}

impl AlternativeTime {
    pub(super) fn new(index: usize, bare: Bare) -> Self {
        let clock = Clock::default();
        Self { index, bare, clock, numbers: Numbers::default(), first: None }
    }

    /// Whether `text` says that another length of time has passed than the row's `time` does.
    pub(super) fn contradicts(&mut self, time: Time, text: &str) -> bool {
        let seconds = |time: Time| time as f64 / SECOND as f64;
        let (value, unit, rounding) = if let Ok(Some(number)) = self.numbers.value(text) {
            match self.bare {
                Bare::In(unit) => (number, Some(unit), unit.seconds().max(1.0)),
                _ => (number, None, 1.0),
            }
        } else if let Ok(time) = self.clock.read(text, self.bare, &mut self.numbers) {
            // A spreadsheet often shows no seconds.
            let rounding = if text.matches(':').count() >= 2 { 1.0 } else { 60.0 };
            (seconds(time), Some(Unit::SECOND), rounding)
        } else {
            return false;
        };
        let (start, first_value) = *self.first.get_or_insert((seconds(time), value));
        let elapsed = seconds(time) - start;
        let is_off = |unit: Unit| {
            let gap = (value - first_value) * unit.seconds() - elapsed;
            gap.abs() > rounding + DRIFT * elapsed.abs()
        };
        // Under a heading with no unit, bare numbers may be in any.
        unit.map_or_else(|| TimeUnit::VARIANTS.iter().copied().map(Unit::Of).all(is_off), is_off)
    }
}
