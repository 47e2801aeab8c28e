//! MCAP, the format in which ROS 2 records.

mod message;
mod records;
mod topics;
mod unpack;

use std::collections::BTreeMap;

use kennel_ir::EventKind;
use kennel_text::Diagnostic;
use mcap::records::Record as McapRecord;

use self::message::{Messages, Schema};
use self::records::{Records, Stop};
use self::topics::{Topic, Topics};
use super::reader::{Next, Reader};
use crate::fault::{Fault, argument, quoted};
use crate::input::Input;
use crate::limits;
use crate::options::Options;
use crate::reading::{Format, Reading};
use crate::row::{Context, Record, Signal};
use crate::time::Clock;

const CHOOSE_A_TOPIC: &str = "choose topics with --topic; their messages must be JSON with an `event` key, \
                              or std_msgs/String such as `BALL size=320`";

pub(super) struct McapReader {
    /// That of the whole recording.
    name: String,
    /// Those of the parts that have been begun.
    part_names: Vec<String>,
    later_parts: std::vec::IntoIter<Input>,
    records: Records,
    topics: Topics,
    messages: Messages,
    /// Messages are stored as they arrived, which is only roughly by log time. So they wait here,
    /// by their time and then in that order.
    waiting: BTreeMap<(u64, u64), (Place, Signal)>,
    arrivals: u64,
    /// How many messages the present part has had.
    count: u32,
    /// Of the message that was given out last.
    last: Place,
    /// Set once the file has no more to give. An error waits until the events before it are out.
    end: Option<Result<(), Diagnostic>>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    part: usize,
    number: u32,
    topic: usize,
}

impl McapReader {
    pub(super) fn new(input: Input, options: &Options) -> Self {
        Self {
            name: input.whole.unwrap_or_else(|| input.name.clone()),
            part_names: vec![input.name],
            later_parts: input.parts.into_iter(),
            records: Records::new(input.bytes),
            topics: Topics::new(options.topics.clone()),
            messages: Messages::new(options),
            waiting: BTreeMap::new(),
            arrivals: 0,
            count: 0,
            last: Place::default(),
            end: None,
        }
    }

    /// Reads one record, and says whether there may be more.
    fn read_record(
        &mut self,
        clock: &mut Clock,
        context: &mut Context,
    ) -> Result<bool, Diagnostic> {
        let (header, data) = match self.records.next() {
            Ok(McapRecord::Message { header, data }) => (header, data),
            Ok(McapRecord::Schema { header, .. }) => {
                self.topics.add_schema(&header);
                return Ok(true);
            }
            Ok(McapRecord::Channel(channel)) => {
                if let Some(warning) = self.topics.add_channel(&channel) {
                    context.warnings.push(Diagnostic::warning(warning).in_file(&self.name));
                }
                return Ok(true);
            }
            Ok(_) => return Ok(true),
            Err(stop) => return self.end_part(&stop, context),
        };
        self.count = self.count.saturating_add(1);
        let Some((index, topic)) = self.topics.get(header.channel_id) else {
            return self.end_part(
                &Stop::Damaged(format!("message {} belongs to no topic", self.count)),
                context,
            );
        };
        let (part, name) = (self.part_names.len() - 1, topic.name.clone());
        let locate = |fault| place(fault, &self.part_names[part], self.count, &name);
        match read_message(topic, &data, &mut self.messages, clock, context) {
            Ok(()) => {}
            Err(fault) if topic.is_proven && fault.is_question => return Err(locate(fault)),
            Err(fault) if topic.is_proven => context.skipped.bad_row(locate(fault))?,
            Err(fault) => {
                let hint =
                    fault.diagnostic.hint_text().filter(|_| topic.schema == Some(Schema::Bool));
                let warning = Diagnostic::warning(format!(
                    "{}, so this topic is skipped",
                    fault.diagnostic.message()
                ));
                context.warnings.push(locate(warning.hint(hint.unwrap_or(CHOOSE_A_TOPIC)).into()));
                if std::mem::take(&mut topic.has_events) {
                    self.waiting.retain(|_, (place, _)| place.topic != index);
                }
                topic.payload = None;
            }
        }
        context.place_warnings(locate);
        for Record { signal, .. } in context.records.drain(..) {
            topic.has_events = true;
            topic.is_proven |= !matches!(&signal, Signal::Event(it) if it.name.kind() == EventKind::Other && !context.names.is_expected(it.name.name()));
            self.arrivals += 1;
            let place = Place { part, number: self.count, topic: index };
            self.waiting.insert((header.log_time, self.arrivals), (place, signal));
        }
        Ok(true)
    }

    /// Goes on to the next part, and says whether there is one.
    fn end_part(&mut self, stop: &Stop, context: &mut Context) -> Result<bool, Diagnostic> {
        let part = &self.part_names[self.part_names.len() - 1];
        match stop {
            Stop::End => {}
            Stop::CutOff => {
                context.warnings.push(Diagnostic::warning(stop.to_string()).in_file(part))
            }
            _ => return Err(Diagnostic::error(stop.to_string()).in_file(part)),
        }
        if let Some(next) = self.later_parts.next() {
            (self.records, self.count) = (Records::new(next.bytes), 0);
            self.part_names.push(next.name);
            self.topics.begin_part();
            return Ok(true);
        }
        let Some(missing) = self.topics.missing() else { return Ok(false) };
        // Among several logs, it may be one part of a bag.
        if context.has_several_inputs {
            context.warnings.push(Diagnostic::warning(missing).in_file(&self.name));
            return Ok(false);
        }
        let hint =
            if matches!(stop, Stop::CutOff) { "the recording was cut off" } else { CHOOSE_A_TOPIC };
        Err(Diagnostic::error(missing).hint(hint).in_file(&self.name))
    }
}

/// Hands a message to the `context`, unless its topic is not read.
fn read_message(
    topic: &Topic,
    data: &[u8],
    messages: &mut Messages,
    clock: &mut Clock,
    context: &mut Context,
) -> Result<(), Fault> {
    let Some(payload) = topic.payload else { return Ok(()) };
    let data = message::unpacked(data);
    if topic.schema == Some(Schema::Bool) {
        let names = [topic.name.as_str(), topic.name.trim_start_matches('/')];
        return match names.into_iter().find(|name| context.names.is_expected(name)) {
            Some(name) => messages.sample(name, payload.truth(&data)?, context),
            None if context.names.drops(&topic.name, None) => Ok(()),
            None => Err(Fault::error(
                format!("{} holds Bools and is no event", quoted(&topic.name)),
                "",
            )
            .hint(format!(
                "say which event it stands for, as in --map {}",
                argument(&format!("{}=ON_STATION", topic.name))
            ))),
        };
    }
    let text = payload.text(&data)?;
    if !(text.is_empty() || topic.is_wanted || topic.has_events || messages.is_event(text, context))
    {
        return Err(Fault::error(format!("{} is not an event", quoted(text)), ""));
    }
    messages.read(text, clock, context)
}

fn place(fault: Fault, file: &str, number: u32, topic: &str) -> Diagnostic {
    fault.diagnostic.in_file(format!("{file}, message {number} on {topic}"))
}

impl Reader for McapReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        while !self.is_ready() {
            match self.read_record(clock, context) {
                Ok(true) => {}
                end => self.end = Some(end.map(|_| ())),
            }
        }
        let Some(((nanos, _), (place, signal))) = self.waiting.pop_first() else {
            return self.end.clone().transpose().map(|_| Next::End);
        };
        self.last = place;
        let time = clock.read_nanos(nanos);
        let row = time
            .map(|time| context.records.push_back(Record { time, position: place.number, signal }));
        Next::of(row, self)
    }

    fn is_ready(&self) -> bool {
        self.end.is_some() || self.waiting.len() >= limits::REORDERED_EVENTS
    }

    fn locate(&self, fault: Fault) -> Diagnostic {
        let Place { part, number, topic } = self.last;
        place(fault, &self.part_names[part], number, self.topics.name(topic))
    }

    fn noun(&self) -> &'static str {
        "message"
    }

    fn reading(&self) -> Reading {
        let (topics, unused) = (self.topics.names(true), self.topics.names(false));
        Reading { topics, unused, ..Reading::new(&self.name, Format::Mcap) }
    }
}
