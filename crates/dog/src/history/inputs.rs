//! All that reaches the dog from outside: a log, and what is done by hand.

use std::ops::Range;

use kennel_ir::{Event, EventName, Field, Tick, TimedEvent};

/// A whole log in memory, at 24 bytes an event and 16 a field.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    entries: Vec<Entry>,
    fields: Vec<Field>,
    stated_end: Option<Tick>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    tick: Tick,
    name: EventName,
    first_field: usize,
}

impl Recording {
    /// Appends an event. One from the past takes the tick of the event before it.
    pub fn push(&mut self, timed: &TimedEvent) {
        let tick = timed.tick.max(self.end().unwrap_or_default());
        self.entries.push(Entry { tick, name: timed.event.name, first_field: self.fields.len() });
        self.fields.extend(timed.event.fields());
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

    fn event(&self, index: usize) -> Event {
        let Entry { name, first_field, .. } = self.entries[index];
        let end = self.entries.get(index + 1).map_or(self.fields.len(), |next| next.first_field);
        Event::with_fields(name, self.fields[first_field..end].to_vec())
    }

    fn events_in(&self, tick: Tick) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.tick < tick);
        start..self.entries.partition_point(|entry| entry.tick <= tick)
    }

    /// The place in `edited` that answers to `place` here, which lies within `tick`.
    fn relocate(&self, place: usize, tick: Tick, edited: &Self) -> usize {
        let (old, new) = (self.events_in(tick), edited.events_in(tick));
        new.end.min(new.start + place.saturating_sub(old.start))
    }
}

impl FromIterator<TimedEvent> for Recording {
    fn from_iter<I: IntoIterator<Item = TimedEvent>>(events: I) -> Self {
        let mut recording = Self::default();
        events.into_iter().for_each(|event| recording.push(&event));
        recording
    }
}

/// Something that is done to a dog.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// An event, from the log or by hand.
    Event(Event),
    /// The next choice is to take a given arc.
    Force {
        /// The arc, counted from 0.
        arc: usize,
        /// How many transitions of its tick came before it.
        after: u64,
    },
}

/// An input that was made by hand.
#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub(super) input: Input,
    pub(super) tick: Tick,
    /// How many beats of that tick came before it.
    pub(super) beats_in_tick: u32,
    /// How many events of the log came before it.
    pub(super) logged: usize,
}

/// How many inputs of each kind lie behind a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Taken {
    pub(super) logged: usize,
    pub(super) edits: usize,
}

impl Taken {
    pub(super) fn total(self) -> usize {
        self.logged + self.edits
    }
}

/// The log and the edits, as one sequence.
#[derive(Debug)]
pub(super) struct Inputs {
    pub(super) log: Recording,
    pub(super) edits: Vec<Edit>,
}

impl Inputs {
    /// The next input, if it is an edit.
    pub(super) fn next_edit(&self, taken: Taken) -> Option<&Edit> {
        self.edits.get(taken.edits).filter(|edit| edit.logged <= taken.logged)
    }

    /// The tick of the next input; [`Tick::NEVER`] after the last.
    pub(super) fn next_tick(&self, taken: Taken) -> Tick {
        let logged = || self.log.entries.get(taken.logged).map_or(Tick::NEVER, |entry| entry.tick);
        self.next_edit(taken).map_or_else(logged, |edit| edit.tick)
    }

    /// The next input, of which there must be one.
    pub(super) fn take(&self, taken: &mut Taken) -> Input {
        if let Some(edit) = self.next_edit(*taken) {
            taken.edits += 1;
            return edit.input.clone();
        }
        taken.logged += 1;
        Input::Event(self.log.event(taken.logged - 1))
    }

    /// The tick of the last input.
    pub(super) fn end(&self) -> Tick {
        self.log.end().max(self.edits.last().map(|edit| edit.tick)).unwrap_or_default()
    }

    /// Where the log ends, unless it has been continued by hand.
    pub(super) fn log_end(&self) -> Option<Tick> {
        let is_continued = self.edits.last().is_some_and(|edit| edit.logged == self.log.events());
        self.log.end().filter(|_| !is_continued)
    }

    /// Swaps the log. The edits keep their places in time, as does `taken`, which lies within `now`.
    pub(super) fn replace_log(&mut self, log: Recording, taken: &mut Taken, now: Tick) {
        for edit in &mut self.edits {
            edit.logged = self.log.relocate(edit.logged, edit.tick, &log);
        }
        taken.logged = self.log.relocate(taken.logged, now, &log);
        self.log = log;
    }
}
