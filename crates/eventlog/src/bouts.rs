//! Turns starts, stops and samples into events. It sees them in order of time, after merging and
//! sorting, since a stop is only understood from its start.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use foldhash::HashMap;
use kennel_ir::{Event, EventName, Field, Symbol};

use crate::lexicon::Lexicon;
use crate::record_error::{RecordError, RecordResult};
use crate::row::{Edge, Meaning, Sample, Signal};
use crate::switch::Switch;
use crate::time::Moment;

/// The input that a row came from, and its position there.
pub(crate) type RowId = (usize, u32);

#[derive(Default)]
pub(crate) struct Bouts {
    lexicon: Arc<Lexicon>,
    /// Whether lines are played as they come. Then a press stays raw, and nothing is a doubt.
    pub(crate) is_live: bool,
    /// The state of each sampled sensor, and the event that this holds.
    samples: HashMap<u64, (u64, Option<Event>)>,
    readings: HashMap<u64, u64>,
    switches: HashMap<u64, Switched>,
    /// By the event that ends a level: how many open bouts each sensor has. With none, the level is
    /// known to be off.
    levels: HashMap<EventName, HashMap<u64, u32>>,
    /// When each press that is still held began, and in which row.
    presses: HashMap<u64, VecDeque<(Moment, RowId)>>,
    /// The ends that rows have given ahead, by their time and then in the order of those rows. One
    /// with a sensor stops a level, and one without is a finished press.
    ends: BTreeMap<(Moment, u64), (Option<u64>, Event, RowId)>,
    ends_given: u64,
    /// What has come of the rows, for the caller to take.
    pub(crate) results: Vec<Meaning>,
}

/// What a sensor that says on and off has said.
#[derive(Default)]
struct Switched {
    is_on: bool,
    has_repeated_on: bool,
    has_been_off: bool,
}

impl Bouts {
    pub(crate) fn new(lexicon: Arc<Lexicon>) -> Self {
        Self { lexicon, ..Self::default() }
    }

    /// Whether a point can be delivered without passing through here.
    pub(crate) fn is_idle(&self) -> bool {
        self.ends.is_empty() && self.levels.is_empty()
    }

    /// The end of an [`Edge`] counts from tick 0 here, as `now` does.
    pub(crate) fn hear(&mut self, signal: Signal, now: Moment, row: RowId) -> RecordResult {
        match signal {
            Signal::Nothing => {}
            Signal::Point(meaning) => self.give(meaning),
            Signal::Sample(sample) => return self.sample(*sample, now, row),
            Signal::Edge(edge) => return self.edge(*edge, now, row),
        }
        Ok(())
    }

    fn sample(&mut self, sample: Sample, now: Moment, row: RowId) -> RecordResult {
        let Sample { sensor, state, reading, meaning, holds, is_level, counts_as_first } = sample;
        let is_new = reading.is_some_and(|new| self.readings.insert(sensor, new) != Some(new));
        if self.samples.get(&sensor).is_some_and(|&(before, _)| before == state) {
            meaning.into_iter().filter(|_| is_new).for_each(|meaning| self.give(meaning));
            return Ok(());
        }
        let held = match &meaning {
            Some(Meaning::Event(event)) if holds => Some(event.name.into()),
            _ => None,
        };
        match self.samples.insert(sensor, (state, held)) {
            Some((_, Some(event))) => self.stop(sensor, &event, now)?,
            None if !counts_as_first => return Ok(()),
            _ => {}
        }
        match meaning {
            Some(meaning) if holds => self.start(sensor, meaning, now, row),
            Some(Meaning::Event(event)) if is_level => self.report_level(sensor, event),
            Some(meaning) => self.give(meaning),
            None => {}
        }
        Ok(())
    }

    fn edge(&mut self, edge: Edge, now: Moment, row: RowId) -> RecordResult {
        let Edge { meaning, switch, sensor, subject, end } = edge;
        let event = if let Meaning::Event(event) = &meaning { Some(event) } else { None };
        let opposite = event.and_then(|event| self.lexicon.vocabulary.opposite(event.name));
        let is_press = event.is_some_and(|event| self.lexicon.is_press(event.name));
        let is_switched = matches!(switch, Switch::On | Switch::Off);
        // A level needs only the count of its bouts, even if a stop lacks the modifier of its start.
        let key = if is_switched || is_press { sensor ^ subject } else { sensor };
        if let Some(opposite) = opposite.filter(|_| switch == Switch::On) {
            if self.levels.get(&opposite).is_some_and(|open| open.contains_key(&key)) {
                // It holds already, so only new fields are news.
                if event.is_some_and(|event| !event.fields.is_empty()) {
                    self.give(meaning);
                }
                return Ok(());
            }
        } else if is_switched && opposite.is_none() {
            let said = self.switches.entry(key).or_default();
            let was_on = std::mem::replace(&mut said.is_on, switch == Switch::On);
            said.has_repeated_on |= was_on && said.is_on;
            said.has_been_off |= !said.is_on;
            let matters = event.is_none_or(|event| self.lexicon.vocabulary.knows(event.name));
            if said.has_repeated_on && said.has_been_off && matters && !self.is_live {
                let message = "this sensor says on twice, with no off between";
                let hint = "if only a change counts, add --rows samples; if each `on` does, \
                            add --rows events, or name who does each with --subject-column";
                return Err(RecordError::doubt(message, "", hint));
            }
            if is_press && was_on == said.is_on {
                return Ok(());
            }
        }
        match (event, end.and_then(Moment::after)) {
            (Some(event), _) if switch == Switch::Point => {
                self.report_level(sensor ^ subject, event.clone())
            }
            (Some(event), _) if switch.ends() => return self.stop(key, event, now),
            (None, _) if switch.ends() => {}
            (Some(event), Some(end)) if is_press => {
                self.end_at(end, (None, self.press(event, now, end), row));
            }
            (Some(event), Some(end)) if opposite.is_some() => {
                self.end_at(end, (Some(key), event.name.into(), row));
                self.start(key, meaning, now, row);
            }
            _ => self.start(key, meaning, now, row),
        }
        Ok(())
    }

    fn start(&mut self, sensor: u64, meaning: Meaning, now: Moment, row: RowId) {
        if let Meaning::Event(Event { name, .. }) = meaning {
            if self.lexicon.is_press(name) {
                return self.presses.entry(sensor).or_default().push_back((now, row));
            }
            if let Some(opposite) = self.lexicon.vocabulary.opposite(name) {
                *self.levels.entry(opposite).or_default().entry(sensor).or_default() += 1;
            }
        }
        self.give(meaning);
    }

    fn stop(&mut self, sensor: u64, event: &Event, now: Moment) -> RecordResult {
        if self.lexicon.is_press(event.name) {
            let no_start = || RecordError::error("this press stops, but never began", "");
            let held = self.presses.get_mut(&sensor).and_then(VecDeque::pop_front);
            let press = self.press(event, held.ok_or_else(no_start)?.0, now);
            self.give(Meaning::Event(press));
        } else if let Some(opposite) = self.lexicon.vocabulary.opposite(event.name) {
            self.stop_level(sensor, Event::with_fields(opposite, event.fields.to_vec()));
        }
        Ok(())
    }

    /// A level holds until the last of its open bouts ends.
    fn stop_level(&mut self, sensor: u64, opposite: Event) {
        let was_off = self.levels.get(&opposite.name).is_some_and(HashMap::is_empty);
        let open = self.levels.entry(opposite.name).or_default();
        if let Some(count @ 2..) = open.remove(&sensor) {
            open.insert(sensor, count - 1);
        }
        if open.is_empty() && !was_off {
            self.give(Meaning::Event(opposite));
        }
    }

    /// Gives the level that a rule has named, unless that would end the bout of another sensor.
    fn report_level(&mut self, sensor: u64, event: Event) {
        if self.lexicon.is_resting(event.name) {
            return self.stop_level(sensor, event);
        }
        let open = self.lexicon.vocabulary.opposite(event.name).map(|end| self.levels.entry(end));
        let held = open.is_some_and(|open| open.or_default().insert(sensor, 1).is_some());
        if !held || !event.fields.is_empty() {
            self.give(Meaning::Event(event));
        }
    }

    fn give(&mut self, meaning: Meaning) {
        if let Meaning::Event(event) = &meaning {
            // An event ends the bouts of its opposite, and its own level is no longer known to be off.
            self.levels.get_mut(&event.name).into_iter().for_each(HashMap::clear);
            if let Some(opposite) = self.lexicon.vocabulary.opposite(event.name)
                && self.levels.get(&opposite).is_some_and(HashMap::is_empty)
            {
                self.levels.remove(&opposite);
            }
        }
        self.results.push(meaning);
    }

    fn end_at(&mut self, end: Moment, what: (Option<u64>, Event, RowId)) {
        self.ends_given += 1;
        self.ends.insert((end, self.ends_given), what);
    }

    /// Ends the next bout that is over by `now`, and says when that was and which row gave it.
    pub(crate) fn end_next(&mut self, now: Moment) -> Option<(Moment, RowId)> {
        let next = self.ends.first_entry().filter(|next| next.key().0 <= now)?;
        let ((end, _), (sensor, event, row)) = next.remove_entry();
        match sensor.zip(self.lexicon.vocabulary.opposite(event.name)) {
            Some((sensor, opposite)) => self.stop_level(sensor, opposite.into()),
            None => self.give(Meaning::Event(event)),
        }
        Some((end, row))
    }

    /// The rows of the presses that have begun and not stopped.
    pub(crate) fn held_presses(&self) -> Vec<RowId> {
        let mut rows = Vec::from_iter(self.presses.values().flatten().map(|&(_, row)| row));
        rows.sort_unstable();
        rows
    }

    /// A press that lasted from `start` to `end`.
    fn press(&self, touch: &Event, start: Moment, end: Moment) -> Event {
        let value = (end.nanos() - start.nanos()).max(0) as f64 / 1e6;
        let ms = Field { name: Symbol::new("ms"), value };
        let others = touch.fields.iter().copied().filter(|field| field.name != ms.name);
        let mut event = Event::with_fields(touch.name, [ms].into_iter().chain(others).collect());
        if !self.is_live {
            self.lexicon.classify(&mut event);
        }
        event
    }
}
