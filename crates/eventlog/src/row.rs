//! The one model of a row, which every format is read into, and what a row means by itself.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use kennel_ir::{Event, EventKind, EventName, Field, Level, TouchLimits};
use kennel_text::{Diagnostic, Diagnostics};

use crate::fault::{Fault, quoted};
use crate::names::Names;
use crate::number::Numbers;
use crate::options::Options;
use crate::skipped::Skipped;
use crate::switch::Switch;
use crate::time::Time;
use crate::{event, spelling};

/// A line, a table row, a JSON object or a message.
pub(crate) struct Row<'a> {
    pub(crate) time: Time,
    /// A value and fields may follow it, as in `dock ON` and `BALL size=320`.
    pub(crate) name: &'a str,
    pub(crate) value: Option<&'a str>,
    pub(crate) end: Option<Time>,
    /// Those that other cells gave.
    pub(crate) fields: Vec<Field>,
    /// Whether the sensor reports again and again, so that only a change is news.
    pub(crate) is_sample: bool,
    /// Its line, or in a recording its number.
    pub(crate) position: u32,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn new(time: Time, name: &'a str, position: u32) -> Self {
        Self { time, name, value: None, end: None, fields: Vec::new(), is_sample: false, position }
    }
}

/// A row with its names resolved.
pub(crate) struct Record {
    pub(crate) time: Time,
    pub(crate) position: u32,
    pub(crate) signal: Signal,
}

pub(crate) enum Signal {
    Event(Event),
    /// What this comes to depends on the rows before it.
    Report(Box<Report>),
    /// The dog was seen to play this.
    Played(Box<str>),
}

/// A sensor that goes on or off.
pub(crate) struct Report {
    /// What it gives when it goes on.
    pub(crate) event: Event,
    pub(crate) switch: Switch,
    /// Tells sensors apart that give the same event.
    pub(crate) sensor: u64,
    /// The value, if it is a sample.
    pub(crate) sample: Option<Switch>,
    pub(crate) end: Option<Time>,
}

/// Turns rows into records. The inputs of a log share one.
pub(crate) struct Context {
    pub(crate) names: Names,
    /// Without them, a raw touch stays raw.
    pub(crate) touch: Option<TouchLimits>,
    opposites: Vec<(EventName, EventName)>,
    pub(crate) wants_observations: bool,
    pub(crate) has_several_inputs: bool,
    /// Whether on- or off-words have followed names. Until then, another word there is a slip.
    pub(crate) has_values: bool,
    /// What the row that was read last came to.
    pub(crate) records: VecDeque<Record>,
    pub(crate) skipped: Skipped,
    /// Warnings about the row that is being read.
    pub(crate) unplaced: Vec<Fault>,
    pub(crate) warnings: Diagnostics,
    said: Vec<&'static str>,
}

impl Context {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            names: Names::new(options),
            touch: Some(options.touch),
            opposites: options.opposites.clone(),
            wants_observations: options.observations,
            has_several_inputs: false,
            has_values: false,
            records: VecDeque::new(),
            skipped: Skipped::new(options),
            unplaced: Vec::new(),
            warnings: Diagnostics::default(),
            said: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, row: Row, numbers: &mut Numbers) -> Result<(), Fault> {
        // Nearly every row of a long log is a name that has been seen before.
        if row.value.is_none()
            && row.end.is_none()
            && let Some(name) = self.names.seen(row.name)
        {
            let signal = Signal::Event(self.event(name, row.fields)?);
            self.records.push_back(Record { time: row.time, position: row.position, signal });
            return Ok(());
        }
        let (time, position) = (row.time, row.position);
        let signal = self.signal(row, numbers)?;
        self.records.extend(signal.map(|signal| Record { time, position, signal }));
        Ok(())
    }

    /// Notes that the dog played `action`, if anyone wants to know.
    pub(crate) fn observe(&mut self, time: Time, action: &str, position: u32) {
        if self.wants_observations {
            self.records.push_back(Record {
                time,
                position,
                signal: Signal::Played(action.into()),
            });
        }
    }

    fn signal(&mut self, row: Row, numbers: &mut Numbers) -> Result<Option<Signal>, Fault> {
        let text = row.name.trim();
        if let Some(order) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return Ok(Some(Signal::Event(self.names.directive(order)?.into())));
        }
        let (name, mut rest) = event::split(text, &self.names)?;
        let mut value = row.value;
        if !rest.is_empty() && spelling::split_field(rest).is_none() {
            if name.eq_ignore_ascii_case("play") && !self.names.is_renamed(name) {
                return Ok(self.wants_observations.then(|| Signal::Played(rest.into())));
            }
            rest = self.take_value(name, rest, &mut value);
        }
        let mut fields = Vec::new();
        event::parse_fields(rest, &mut fields, &mut self.names, numbers)?;
        for field in row.fields {
            event::add_field(&mut fields, field.name, field.value)?;
        }

        let by_rule = value.and_then(|value| self.names.pair(name, value));
        let switch = match value.filter(|_| by_rule.is_none()).map(|it| (it, Switch::of(it))) {
            None if row.end.is_some() => Switch::On,
            None => Switch::Point,
            Some((_, Some(switch))) => switch,
            Some((value, None)) => {
                self.names.note_use(name);
                self.skipped.value(value);
                return Ok(None);
            }
        };
        let event_name = self.names.event(by_rule.as_deref().unwrap_or(name))?;
        if switch == Switch::Point && !row.is_sample {
            return Ok(Some(Signal::Event(self.event(event_name, fields)?)));
        }
        Ok(Some(Signal::Report(Box::new(Report {
            event: Event::with_fields(event_name, fields),
            switch,
            sensor: foldhash::fast::FixedState::default().hash_one(name.to_uppercase()),
            sample: row.is_sample.then(|| value.and_then(Switch::of).unwrap_or(Switch::On)),
            end: row.end.filter(|_| switch == Switch::On),
        }))))
    }

    /// Takes the word after a name for its value, if it can be one, and returns the fields after it.
    fn take_value<'a>(
        &mut self,
        name: &str,
        rest: &'a str,
        value: &mut Option<&'a str>,
    ) -> &'a str {
        let (word, mut after) = spelling::split_name(rest);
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
        if after.is_empty() || after.contains('=') {
            return after;
        }
        self.warn_once("notes", after, || {
            Diagnostic::warning(format!(
                "words after a value, such as {}, are not read",
                quoted(after)
            ))
        });
        ""
    }

    /// The event, with a raw touch classified.
    #[inline]
    pub(crate) fn event(&mut self, name: EventName, fields: Vec<Field>) -> Result<Event, Fault> {
        let mut event = Event::with_fields(name, fields);
        if name.kind() == EventKind::Touch {
            match event.fields().iter().find(|field| field.name.name() == "ms") {
                Some(ms) if ms.value < 0.0 => {
                    return Err(Fault::error("this touch has a negative length", ""));
                }
                Some(_) => self.touch.iter().for_each(|limits| limits.classify(&mut event)),
                None if self.touch.is_none() => {}
                None => self.warn_once("touch", "", || {
                    Diagnostic::warning("this TOUCH has no field `ms`, so it is not classified")
                }),
            }
        }
        Ok(event)
    }

    /// The event that ends the level which `name` sets.
    pub(crate) fn opposite(&self, name: EventName) -> Option<EventName> {
        let own = self.opposites.iter().find_map(|&(one, other)| {
            (name == one).then_some(other).or((name == other).then_some(one))
        });
        own.or_else(|| Level::opposite(name.kind()).map(EventName::of))
    }

    /// Warns about the present row, unless there has been a warning on this `subject`.
    pub(crate) fn warn_once(
        &mut self,
        subject: &'static str,
        culprit: &str,
        warning: impl FnOnce() -> Diagnostic,
    ) {
        if !self.said.contains(&subject) {
            self.said.push(subject);
            self.unplaced.push(Fault::new(warning(), culprit));
        }
    }

    #[inline]
    pub(crate) fn place_warnings(&mut self, locate: impl Fn(Fault) -> Diagnostic) {
        if self.names.warnings.is_empty() && self.unplaced.is_empty() {
            return;
        }
        for warning in self.names.warnings.drain(..).chain(self.unplaced.drain(..)) {
            self.warnings.push_with(warning.diagnostic.severity(), || locate(warning));
        }
    }
}
