//! What an owner does with a dog of one personality, whether a file or a plan says so.

use kennel_dog::{Dog, Reading};
use kennel_ir::{Comparison, EventName, SymbolMap, Tick};

use crate::timing::{Timing, Wait};

#[derive(Clone, Debug, Default)]
pub(crate) struct Routine {
    /// How long the dog is on each day.
    pub(crate) on: Tick,
    /// The part of that in which the owner never lets the dog's attention lapse.
    pub(crate) play: Tick,
    /// Events, and how often they come in play, in thousandths of a time an hour.
    pub(crate) habits: Vec<(EventName, u64)>,
    /// What comes before any habit, for as long as it is needed.
    pub(crate) drills: Vec<Drill>,
    /// Events that the owner does not use to keep the pet company, since they would spoil a plan.
    pub(crate) shunned: Vec<EventName>,
    pub(crate) blue_percent: u64,
    pub(crate) orange_percent: u64,
    /// The touch that answers each action.
    pub(crate) answers: SymbolMap<EventName>,
    pub(crate) notice_percent: u64,
    /// Whether a low battery is charged at once, rather than overnight.
    pub(crate) recharges: bool,
    /// Whether it is otherwise changed for a full one.
    pub(crate) has_spare_battery: bool,
    pub(crate) timing: Timing,
}

/// A cue that is repeated for as long as a number of the dog compares so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drill {
    pub(crate) cue: EventName,
    pub(crate) reading: Reading,
    pub(crate) comparison: Comparison,
    pub(crate) value: f64,
}

impl Drill {
    pub(crate) fn is_needed(&self, dog: &Dog) -> bool {
        self.reading.read(dog).is_some_and(|found| self.comparison.holds(found, self.value))
    }
}

impl Routine {
    /// A day of this length, in which the owner only keeps the dog company.
    pub(crate) fn new(on: Tick, play: Tick) -> Self {
        Self { on, play, notice_percent: 100, ..Self::default() }
    }

    /// Whether the owner is at play this long after morning, and when that next changes. Play is shared
    /// out among the hours, or else a stage that ended early in the day would have seen nothing but play.
    pub(crate) fn period(&self, time: Tick) -> (bool, Tick) {
        if self.play >= self.on {
            return (true, self.on);
        }
        let most = self.play.0 / self.timing.of(Wait::ShortestPlay).0;
        let periods = self.on.0.div_ceil(Tick::HOUR.0).min(most).max(1);
        let start = |period: u64| Tick((period * self.on.0).div_ceil(periods));
        let period = time.0 * periods / self.on.0;
        let play_ends = start(period) + Tick(self.play.0 / periods);
        if time < play_ends { (true, play_ends) } else { (false, start(period + 1)) }
    }

    /// The rate of habits that fills every turn.
    pub(crate) fn full_rate(&self) -> u64 {
        Tick::HOUR.0 * 1000 / self.timing.of(Wait::Turn).0
    }

    /// The habit that a roll below the [`full_rate`](Self::full_rate) falls on.
    pub(crate) fn habit(&self, roll: u64) -> Option<EventName> {
        let mut end = 0;
        self.habits.iter().find_map(|&(event, rate)| {
            end += rate;
            (roll < end).then_some(event)
        })
    }
}
