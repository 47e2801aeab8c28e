//! The one model of a row, which every format is read into, and what a row means by itself.
//!
//! A row is a point, the start or the stop of a bout, or a sample of a state. What it is about is
//! an event or an observed action.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use jiff::Timestamp;
use kennel_ir::{Event, EventName, Field};
use kennel_text::Diagnostic;

use crate::context::Context;
use crate::names::Names;
use crate::number::is_number;
use crate::options::RowKind;
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::rules::Target;
use crate::switch::{Switch, loose_word};
use crate::time::{SECOND, Time};
use crate::{event, spelling};

/// A line, a table row, a JSON object or a message.
#[derive(Default)]
pub(crate) struct Row<'a> {
    pub(crate) time: Time,
    /// A value and fields may follow it, as in `dock ON` and `BALL size=320`.
    pub(crate) name: &'a str,
    /// Whether the name stands where only actions do.
    pub(crate) is_action: bool,
    pub(crate) value: Option<&'a str>,
    /// The value's column, as a flag would name it.
    pub(crate) value_column: Option<&'a str>,
    pub(crate) end: Option<Time>,
    /// Those that other cells gave.
    pub(crate) fields: Vec<Field>,
    /// Tells apart bouts of one name, such as those of two subjects.
    pub(crate) subject: u64,
    /// The sensor, if it is a column or a topic that reports again and again.
    pub(crate) sampled: Option<u64>,
    /// Its line, or in a recording its number.
    pub(crate) position: u32,
}

/// A row with its names resolved.
pub(crate) struct Record {
    pub(crate) time: Time,
    pub(crate) position: u32,
    /// Its place among the sessions of its input.
    pub(crate) session: u32,
    pub(crate) signal: Signal,
}

#[derive(Clone)]
pub(crate) enum Meaning {
    Event(Event),
    Observation(Box<str>),
}

pub(crate) enum Signal {
    Point(Meaning),
    /// What these two come to depends on the rows before them.
    Edge(Box<Edge>),
    Sample(Box<Sample>),
    /// A row that gives nothing, but may be the first.
    Nothing,
}

/// The start or the stop of a bout. As a [`Switch::Point`], it is a level that says by itself which.
pub(crate) struct Edge {
    pub(crate) meaning: Meaning,
    pub(crate) switch: Switch,
    /// The recorder's name, which tells apart sensors that give the same event.
    pub(crate) sensor: u64,
    pub(crate) subject: u64,
    pub(crate) end: Option<Time>,
}

/// The state of a sensor, of which only a change is news.
pub(crate) struct Sample {
    pub(crate) sensor: u64,
    pub(crate) state: u64,
    /// Stands for its fields, if a change of those is news too.
    pub(crate) reading: Option<u64>,
    /// What a change to this state gives.
    pub(crate) meaning: Option<Meaning>,
    /// Whether that is a bout, which lasts until the next change.
    pub(crate) holds: bool,
    /// Whether it is a level that starts or ends the sensor's bout.
    pub(crate) is_level: bool,
    /// Whether it is news even as the sensor's first sample.
    pub(crate) counts_as_first: bool,
}

/// A button's state is the time of its last press. That is new if it is as good as the row's own.
const JUST_NOW: Time = 2 * SECOND;

/// Stands for a name, in any letter case.
pub(crate) fn key_of(name: &str) -> u64 {
    let hash = |text: &str| FixedState::default().hash_one(text);
    if name.contains(char::is_uppercase) { hash(&name.to_lowercase()) } else { hash(name) }
}

impl Context {
    pub(crate) fn add(&mut self, row: Row) -> RecordResult {
        let (time, position) = (row.time, row.position);
        let is_plain = row.value.is_none() && row.end.is_none() && row.sampled.is_none();
        // Nearly every row of a long log is a name that has been seen before.
        let signal = match self.names.seen(row.name) {
            Some(&Target::Event(name))
                if is_plain
                    && !row.is_action
                    && !self.has_samples()
                    && self.names.level_sensor(row.name).is_none() =>
            {
                Signal::Point(Meaning::Event(self.point(name, row.fields)?))
            }
            _ => {
                let known_names = self.names.count();
                let signal = self.signal(row)?;
                self.last_new_name = if self.names.count() > known_names { position } else { 0 };
                signal
            }
        };
        self.push(time, position, signal);
        Ok(())
    }

    fn has_samples(&self) -> bool {
        self.settings.rows == Some(RowKind::Samples)
    }

    fn signal(&mut self, mut row: Row) -> RecordResult<Signal> {
        row.name = row.name.trim();
        self.names.has_marked_actions |= row.is_action;
        let is_order = !row.is_action && !self.names.is_in_a_rule(row.name);
        if let Some(order) = row.name.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
            && is_order
            && spelling::observed_action(row.name).is_none()
        {
            return Ok(Signal::Point(Meaning::Event(Names::order(order)?)));
        }
        self.take_apart(&mut row)?;
        let (name, value) = (row.name, row.value);
        let by_rule = value.and_then(|value| self.names.pair(name, value));
        let sampled = row.sampled.or_else(|| self.has_samples().then(|| key_of(name)));
        let pressed_at = sampled.and(value).and_then(|value| value.parse::<Timestamp>().ok());
        let written = value.and_then(Switch::of);
        let matters = |names: &Names| row.is_action || names.matters(name);
        let switch = match (value, written) {
            _ if by_rule.is_some() => Some(Switch::Point),
            (None, _) if name.is_empty() => None,
            (None, _) if sampled.is_some() => Some(Switch::On),
            (None, _) if row.end.is_some_and(|end| end > row.time) => Some(Switch::Start),
            (None, _) => Some(Switch::Point),
            (Some(value), Some(Switch::Unavailable)) => {
                self.names.rules.apply(name);
                self.skipped.value(name, value);
                return Ok(Signal::Nothing);
            }
            // Rules pick some of this sensor's values, and not this one.
            _ if self.names.rules.opens_a_rule(name) && !matters(&self.names) => None,
            (_, Some(switch)) => Some(switch),
            _ if pressed_at.is_some() => Some(Switch::Point),
            (Some(value), None) if !matters(&self.names) => {
                self.skipped.value(name, value);
                return Ok(Signal::Nothing);
            }
            (Some(value), None) => return Err(strange_value(name, value, row.value_column)),
        };
        let target = match (switch, by_rule.as_deref().unwrap_or(name)) {
            (None, _) => Target::Dropped,
            (_, name) if row.is_action => self.names.action(name),
            (_, name) => self.names.target(name)?,
        };
        let meaning = match target {
            Target::Dropped => None,
            Target::Observation(action) => Some(Meaning::Observation(action)),
            Target::Event(name) if switch == Some(Switch::Point) => {
                Some(Meaning::Event(self.point(name, row.fields)?))
            }
            Target::Event(name) => Some(Meaning::Event(Event::with_fields(name, row.fields))),
        };
        let level_sensor = self.names.level_sensor(by_rule.as_deref().unwrap_or(name));
        let level_sensor = level_sensor.filter(|_| switch == Some(Switch::Point));
        if let Some(sensor) = sampled {
            let is_stale = |date: Timestamp| (date.as_nanosecond() - row.time).abs() > JUST_NOW;
            let lexicon = &self.names.lexicon;
            let reading = match &meaning {
                Some(Meaning::Event(Event { name, fields }))
                    if row.sampled.is_none()
                        && !fields.is_empty()
                        && !lexicon.is_press(*name)
                        && (value.is_none() || lexicon.vocabulary.opposite(*name).is_some()) =>
                {
                    let hash = |field: &Field| {
                        FixedState::default().hash_one((field.name, field.value.to_bits()))
                    };
                    Some(fields.iter().fold(0, |all, field| all ^ hash(field)))
                }
                _ => None,
            };
            return Ok(Signal::Sample(Box::new(Sample {
                reading: reading.filter(|_| !written.is_some_and(Switch::ends)),
                sensor: sensor ^ row.subject,
                state: written
                    .map_or_else(|| key_of(value.unwrap_or(name)), |switch| switch.begins().into()),
                meaning: meaning.filter(|_| !switch.is_some_and(Switch::ends)),
                holds: switch != Some(Switch::Point),
                is_level: level_sensor.is_some(),
                counts_as_first: !written.is_some_and(Switch::ends)
                    && !pressed_at.is_some_and(is_stale),
            })));
        }
        let Some((meaning, switch)) = meaning.zip(switch) else { return Ok(Signal::Nothing) };
        let is_a_bout = self.settings.rows == Some(RowKind::Events) || row.end.is_some();
        let switch = match switch {
            Switch::Point if level_sensor.is_none() => return Ok(Signal::Point(meaning)),
            Switch::On if is_a_bout => Switch::Start,
            Switch::Off if is_a_bout => Switch::Stop,
            switch => switch,
        };
        let (sensor, subject) = (level_sensor.unwrap_or_else(|| key_of(name)), row.subject);
        Ok(Signal::Edge(Box::new(Edge { meaning, switch, sensor, subject, end: row.end })))
    }

    /// Moves the value and the fields that follow a row's name to their own places.
    fn take_apart(&mut self, row: &mut Row) -> RecordResult {
        let text = row.name;
        if row.is_action || self.names.is_label(text) || (text.is_empty() && row.sampled.is_some())
        {
            return Ok(());
        }
        if spelling::observed_action(text).is_some() && self.names.renamed_start(text).is_none() {
            if let Some((action, word)) = text.rsplit_once(' ')
                && spelling::observed_action(action).is_some()
                && matches!(Switch::of_word(word), Some(Switch::Start | Switch::Stop))
            {
                (row.name, row.value) = (action.trim_end(), Some(word));
            }
            return Ok(());
        }
        let (name, mut rest) = event::split(text, &self.names)?;
        if !rest.is_empty() && spelling::split_field(rest).is_none() {
            if !self.names.is_expected(name) && self.names.played(text).is_some() {
                return Ok(());
            }
            rest = self.take_value(name, rest, &mut row.value);
        }
        let from_cells = std::mem::take(&mut row.fields);
        row.name = name;
        // A rule takes the value with the name, but samples are compared by their sensor.
        if let Some((sensor, word)) = name.rsplit_once(char::is_whitespace)
            && self.has_samples()
            && row.value.is_none()
            && Switch::of(word).is_some()
        {
            (row.name, row.value) = (sensor.trim_end(), Some(word));
        }
        event::parse_fields(rest, &mut row.fields, &mut self.names, &mut self.numbers)?;
        from_cells
            .iter()
            .try_for_each(|field| event::add_field(&mut row.fields, field.name, field.value))
    }

    /// Takes the word after a name for its value, if it can be one, and returns the fields after it.
    fn take_value<'a>(
        &mut self,
        name: &str,
        rest: &'a str,
        value: &mut Option<&'a str>,
    ) -> &'a str {
        // The Observer's `State start` is two words.
        let (word, mut after) = Switch::of(rest).map_or(spelling::split_name(rest), |_| (rest, ""));
        let is_switch = Switch::of(word).is_some();
        self.has_values |= is_switch;
        let may_have_one = self.has_values || self.names.is_in_a_rule(name);
        if name.split_whitespace().skip(1).last().and_then(Switch::of).is_some() {
            // A rule has taken the value with the name.
            after = rest;
        } else if value.is_none() && (is_switch || (may_have_one && !self.names.is_expected(word)))
        {
            *value = Some(word);
        } else {
            return rest;
        }
        // Sensor sets note activities there. Another event would be lost, so it is refused as a field.
        let has_an_event = after.split_whitespace().any(|word| self.names.is_expected(word));
        if has_an_event || after.contains('=') { after } else { "" }
    }

    /// An event that has no length, with a raw press classified.
    fn point(&mut self, name: EventName, fields: Vec<Field>) -> RecordResult<Event> {
        let mut event = Event::with_fields(name, fields);
        if !self.names.lexicon.is_press(name) || self.is_live {
            return Ok(event);
        }
        match event.fields.iter().find(|field| field.name.name() == "ms") {
            Some(ms) if ms.value < 0.0 => {
                return Err(RecordError::error("this touch has a negative length", ""));
            }
            Some(_) => self.names.lexicon.classify(&mut event),
            None => {
                let message = format!("this {name} has no length, so it cannot be classified");
                let hint = "give it a field `ms`, a stop, --end-column or --duration-column, \
                            or --map it to PAT";
                // kennel's own recordings hold whatever a dog was sent.
                if !self.is_text_log || self.names.rules.most_words > 0 {
                    return Err(RecordError::doubt(message, "", hint));
                }
                if !std::mem::replace(&mut self.has_raw_presses, true) {
                    self.names.warnings.push(Diagnostic::warning(message).hint(hint).into());
                }
            }
        }
        Ok(event)
    }
}

fn strange_value(name: &str, value: &str, column: Option<&str>) -> RecordError {
    let rule = argument(&format!("{name} {value}=PAT"));
    let mut hint = format!("give it an event with --map {rule}, or none after the `=` to drop it");
    let mut place = format!("after {}", quoted(name));
    if let Some(column) = column {
        place = format!("under {}", quoted(column));
        let role = if is_number(value) && column != name { "field" } else { "ignore" };
        let column = argument(column);
        hint = format!(
            "if the column does not say on or off, add --{role}-column {column}; else {hint}"
        );
        if let Some(word) = loose_word(value) {
            hint = format!("if it means {word}, add --value-column {column}; {hint}");
        }
    }
    RecordError::doubt(format!("{} {place} is neither on nor off", quoted(value)), value, hint)
}
