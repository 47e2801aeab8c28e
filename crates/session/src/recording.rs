//! A log in memory, which can be played any number of times.

use std::ops::Range;

use kennel_ir::{Event, Tick, TimedEvent};

/// A whole log in memory, at 24 bytes for an event without fields.
#[derive(Clone, Debug, Default)]
pub struct RecordedLog {
    entries: Vec<TimedEvent>,
    stated_end: Option<Tick>,
}

impl RecordedLog {
    /// Appends an event. One from the past takes the tick of the event before it.
    pub fn push(&mut self, timed: &TimedEvent) {
        let tick = timed.tick.max(self.end().unwrap_or_default());
        self.entries.push(TimedEvent { tick, event: timed.event.clone() });
    }

    /// How many events it has.
    pub fn events(&self) -> usize {
        self.entries.len()
    }

    /// Makes it go on to `end`, once all its events are in.
    pub fn extend_to(&mut self, end: Tick) {
        self.stated_end = Some(end);
    }

    /// The tick of its last event, unless it was [extended](Self::extend_to).
    pub fn end(&self) -> Option<Tick> {
        self.entries.last().map(|entry| entry.tick).max(self.stated_end)
    }

    /// The tick of an event; [`Tick::NEVER`] after the last.
    #[inline]
    pub(crate) fn tick(&self, index: usize) -> Tick {
        self.entries.get(index).map_or(Tick::NEVER, |entry| entry.tick)
    }

    pub(crate) fn event(&self, index: usize) -> Event {
        self.entries[index].event.clone()
    }

    fn events_in(&self, tick: Tick) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.tick < tick);
        start..self.entries.partition_point(|entry| entry.tick <= tick)
    }

    /// The place in `edited` that answers to `place` here, which lies within `tick`.
    pub(crate) fn relocate(&self, place: usize, tick: Tick, edited: &Self) -> usize {
        let (old, new) = (self.events_in(tick), edited.events_in(tick));
        new.end.min(new.start + place.saturating_sub(old.start))
    }
}

impl FromIterator<TimedEvent> for RecordedLog {
    fn from_iter<I: IntoIterator<Item = TimedEvent>>(events: I) -> Self {
        let mut recording = Self::default();
        events.into_iter().for_each(|event| recording.push(&event));
        recording
    }
}
