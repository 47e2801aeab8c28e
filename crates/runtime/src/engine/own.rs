//! A pack's own gauges, counters and levels.

use kennel_ir::{EventName, Gauge, OwnWords, StepKind, Symbol};

use super::Engine;
use super::turn::Turn;
use crate::{Facts, Points};

impl Engine {
    /// What its pack declares.
    #[inline]
    pub fn words(&self) -> &OwnWords {
        self.setup.program.words()
    }

    /// A gauge, built in or not, or one of the pack's own counters, by its lower-case name.
    pub fn number(&self, name: Symbol) -> Option<u64> {
        match self.words().slot(name) {
            Some(slot) => Some(self.state.own(slot)),
            None => Some(self.state.gauge(name.name().parse().ok()?).into()),
        }
    }

    /// Every gauge that the pet has, in its pack's order.
    pub fn named_gauges(&self) -> impl Iterator<Item = (Symbol, u8)> {
        self.words().gauges().iter().filter_map(|&name| Some((name, self.number(name)? as u8)))
    }

    /// The pack's own counters.
    pub fn counters(&self) -> impl Iterator<Item = (Symbol, u64)> {
        self.words().counters().iter().filter_map(|&(name, _)| Some((name, self.number(name)?)))
    }

    /// The level that holds in each of the pack's own groups.
    pub fn own_levels(&self) -> impl Iterator<Item = EventName> {
        self.words().holding(&self.state.own)
    }

    /// Sets what [`number`](Self::number) reads. A gauge stops at 100, and moves on from there.
    pub fn set_number(&mut self, name: Symbol, value: u64) {
        let (points, now) = (Points(value.min(100) as u8), self.state.now);
        match (self.words().slot(name), name.name().parse::<Gauge>()) {
            (Some(slot), _) => match self.state.vitals.own.get_mut(slot) {
                Some(ramp) => ramp.set(now, points),
                None => self.state.own[slot] = value.min(Self::MAX_COUNT),
            },
            (None, Ok(gauge)) => self.set_gauge(gauge, points),
            (None, Err(_)) => {}
        }
    }

    /// The most that a counter can be set to.
    pub const MAX_COUNT: u64 = 1_000_000_000_000;
}

impl Turn<'_> {
    /// Lets an event set the pack's own levels and, if the files are to see it, its counters.
    #[inline(never)]
    pub(super) fn follow_own(&mut self, event: EventName, is_seen: bool) {
        let words = self.setup.program.words();
        words.follow(event, &mut self.state.own);
        if is_seen {
            words.count(event, &mut self.state.own);
        }
    }

    pub(super) fn count_action(&mut self, counters: &[Symbol]) {
        for slot in counters.iter().filter_map(|&name| self.setup.program.words().slot(name)) {
            self.state.own[slot] += 1;
        }
    }

    pub(super) fn move_own_mood(&mut self, added: &[(Symbol, i8)]) {
        for &(name, points) in added {
            let (slot, now) = (self.setup.program.words().slot(name), self.state.now);
            let Some(ramp) = slot.and_then(|slot| self.state.vitals.own.get_mut(slot)) else {
                continue;
            };
            let before = ramp.points(now);
            ramp.add(now, points);
            let value = ramp.points(now);
            if value != before {
                self.record(StepKind::OwnGauge { name, value, change: value as i8 - before as i8 });
            }
        }
    }
}
