use kennel_ir::Tick;

use crate::{Delay, Points, Rate};

/// A gauge that moves at a steady rate toward a level, and stays there.
///
/// It is a function of an anchor, in whole billionths of a point. Nothing is rounded as time passes,
/// so a day in one step ends exactly where a day of single ticks does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    value: i64,
    since: Tick,
    toward: i64,
    per_tick: i64,
}

const POINT: i64 = 1_000_000_000;
const FULL: i64 = 100 * POINT;

fn billionths(points: Points) -> i64 {
    i64::from(points.get()) * POINT
}

fn whole(billionths: i64) -> u8 {
    ((billionths + POINT / 2) as u64 / POINT as u64) as u8
}

/// Billionths of a point in each tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slope(i64);

impl Slope {
    pub(crate) const FLAT: Self = Self(0);

    /// Covers the whole scale in this time.
    pub(crate) fn full_in(time: Delay) -> Self {
        Self((FULL as u64).div_ceil(time.ticks().0) as i64)
    }
}

impl From<Rate> for Slope {
    fn from(per_hour: Rate) -> Self {
        Self((per_hour.0 * POINT as f64 / Tick::HOUR.0 as f64).round() as i64)
    }
}

impl Ramp {
    /// Stands at `points`, which are brought into range.
    pub(crate) fn resting(points: f64) -> Self {
        let value = ((points * POINT as f64).round() as i64).clamp(0, FULL);
        Self { value, since: Tick::ZERO, toward: value, per_tick: 0 }
    }

    fn at(&self, now: Tick) -> i64 {
        let moved = self.per_tick.saturating_mul((now - self.since).0 as i64);
        self.value + (self.toward - self.value).min(moved).max(-moved)
    }

    /// The nearest whole point, which is what guards read and traces show.
    pub(crate) fn points(&self, now: Tick) -> u8 {
        whole(self.at(now))
    }

    /// In points. Eleven digits fit a float, so [`resting`](Self::resting) reads it back exactly.
    pub(crate) fn exact(&self, now: Tick) -> f64 {
        self.at(now) as f64 / POINT as f64
    }

    pub(crate) fn set(&mut self, now: Tick, points: Points) {
        (self.value, self.since) = (billionths(points), now);
    }

    /// Returns the whole points gained or lost.
    pub(crate) fn add(&mut self, now: Tick, points: i8) -> i8 {
        let before = self.at(now);
        (self.value, self.since) = ((before + i64::from(points) * POINT).clamp(0, FULL), now);
        whole(self.value) as i8 - whole(before) as i8
    }

    pub(crate) fn steer(&mut self, now: Tick, toward: Points, slope: Slope) {
        let toward = billionths(toward);
        *self = Self { value: self.at(now), since: now, toward, per_tick: slope.0 };
    }

    /// The first tick after `now` in which [`points`](Self::points) is another.
    pub(crate) fn next_point(&self, now: Tick) -> Tick {
        let at = self.at(now);
        if whole(at) == whole(self.toward) || self.per_tick == 0 {
            return Tick::NEVER;
        }
        let above_edge = (at + POINT / 2) % POINT;
        let left = if self.toward > at { POINT - above_edge } else { above_edge + 1 };
        now + Tick((left as u64).div_ceil(self.per_tick as u64))
    }

    /// When it is first at or past `level`, which lies between its far end and where it is heading.
    pub(crate) fn passes(&self, level: Points, is_rising: bool) -> Tick {
        let left = (billionths(level) - self.value) * if is_rising { 1 } else { -1 };
        match (left, self.per_tick) {
            (..=0, _) => self.since,
            (_, 0) => Tick::NEVER,
            _ => self.since + Tick((left as u64).div_ceil(self.per_tick as u64)),
        }
    }
}
