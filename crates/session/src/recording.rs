//! A log in memory, which can be played any number of times.

use std::ops::Range;

use kennel_eventlog::Log;
use kennel_ir::{Tick, TimedEvent};
use kennel_text::Diagnostics;

/// A whole log in memory, at 24 bytes for an event without fields.
#[derive(Clone, Debug, Default)]
pub struct RecordedLog {
    pub(crate) entries: Vec<TimedEvent>,
    stated_end: Option<Tick>,
}

impl RecordedLog {
    /// The events of `log`, up to `most`. An error comes after the log's warnings.
    pub fn read(log: &mut Log, most: usize) -> Result<Self, Diagnostics> {
        let recorded = log.by_ref().take(most).collect::<Result<Self, _>>();
        let recorded = recorded.map_err(|error| log.after_warnings(error))?;
        Ok(Self { stated_end: log.stated_end(), ..recorded })
    }

    /// How many events it has.
    pub fn events(&self) -> usize {
        self.entries.len()
    }

    /// The tick of its last event, unless the log says that its run goes on.
    pub fn end(&self) -> Option<Tick> {
        self.entries.last().map(|entry| entry.tick).max(self.stated_end)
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

/// An event from the past takes the tick of the event before it.
impl FromIterator<TimedEvent> for RecordedLog {
    fn from_iter<I: IntoIterator<Item = TimedEvent>>(events: I) -> Self {
        let entries = events.into_iter().scan(Tick::ZERO, |latest, timed| {
            *latest = timed.tick.max(*latest);
            Some(TimedEvent { tick: *latest, ..timed })
        });
        Self { entries: entries.collect(), stated_end: None }
    }
}
