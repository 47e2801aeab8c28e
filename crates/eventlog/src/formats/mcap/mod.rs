//! MCAP, the format in which ROS 2 records.

mod message;
mod records;
mod topics;
mod unpack;

use std::collections::BTreeMap;

use kennel_ir::Event;
use kennel_text::Diagnostic;
use mcap::records::Record as McapRecord;

use self::message::Messages;
use self::records::{Records, Stop};
use self::topics::Topics;
use super::{Context, Next, Reader, Record};
use crate::fault::{Fault, quoted};
use crate::time::Clock;
use crate::{Format, Input, Options, Reading, limits};

const CHOOSE_A_TOPIC: &str = "choose topics with --topic; their messages must be JSON with an `event` key, \
                              or std_msgs/String such as `BALL size=320`";

pub(super) struct McapReader {
    name: String,
    records: Records,
    topics: Topics,
    messages: Messages,
    /// Messages are stored as they arrived, which is only roughly by log time. So events wait here,
    /// by their time and number, with their channel.
    waiting: BTreeMap<(u64, u32), (u16, Event)>,
    count: u32,
    /// The number and channel of the event that was given out last.
    last: (u32, u16),
    /// Set once the file has no more to give. An error waits until the events before it are out.
    end: Option<Result<(), Diagnostic>>,
}

impl McapReader {
    pub(super) fn new(input: Input, options: &Options) -> Self {
        Self {
            name: input.name,
            records: Records::new(input.bytes),
            topics: Topics::new(options.topics.clone()),
            messages: Messages::new(options.event_column.clone()),
            waiting: BTreeMap::new(),
            count: 0,
            last: (0, 0),
            end: None,
        }
    }

    /// Reads one record, and says whether there may be more.
    fn read_record(&mut self, context: &mut Context) -> Result<bool, Diagnostic> {
        let (header, data) = match self.records.next() {
            Ok(McapRecord::Message { header, data }) => (header, data),
            Ok(McapRecord::Schema { header, .. }) => {
                self.topics.add_schema(&header);
                return Ok(true);
            }
            Ok(McapRecord::Channel(channel)) => {
                return self
                    .topics
                    .add_channel(&channel)
                    .map(|()| true)
                    .map_err(|error| error.in_file(&self.name));
            }
            Ok(_) => return Ok(true),
            Err(stop) => return self.stop(&stop, context).map(|()| false),
        };
        self.count = self.count.saturating_add(1);
        let Some(topic) = self.topics.get(header.channel_id) else {
            let stop = Stop::Damaged(format!("message {} belongs to no topic", self.count));
            return self.stop(&stop, context).map(|()| false);
        };
        let Some(payload) = topic.payload else { return Ok(true) };
        let locate = |fault| place(fault, &self.name, self.count, &topic.name);
        let text = payload.text(&data).map_err(locate)?;
        if !topic.is_wanted && !topic.has_events && !self.messages.is_event(text, context) {
            let warning = Diagnostic::warning(format!(
                "{} is not an event, so this topic is skipped",
                quoted(text)
            ));
            context.warnings.push(locate(warning.hint(CHOOSE_A_TOPIC).into()));
            topic.payload = None;
            return Ok(true);
        }
        let event = self.messages.event(text, context);
        let event = event.map_err(|fault| {
            locate(if topic.is_wanted { fault } else { fault.hint(CHOOSE_A_TOPIC) })
        })?;
        context.place_warnings(locate);
        topic.has_events = true;
        self.waiting.insert((header.log_time, self.count), (header.channel_id, event));
        Ok(true)
    }

    fn stop(&self, stop: &Stop, context: &mut Context) -> Result<(), Diagnostic> {
        let error = match (stop, self.topics.missing()) {
            (Stop::End, None) => return Ok(()),
            (Stop::CutOff, None) => {
                context.warnings.push(Diagnostic::warning(stop.to_string()).in_file(&self.name));
                return Ok(());
            }
            (Stop::End, Some(missing)) => Diagnostic::error(missing).hint(CHOOSE_A_TOPIC),
            (Stop::CutOff, Some(missing)) => {
                Diagnostic::error(missing).hint("the recording was cut off")
            }
            _ => Diagnostic::error(stop.to_string()),
        };
        Err(error.in_file(&self.name))
    }
}

fn place(fault: Fault, file: &str, number: u32, topic: &str) -> Diagnostic {
    fault.diagnostic.in_file(format!("{file}, message {number} on {topic}"))
}

impl Reader for McapReader {
    fn next(&mut self, clock: &mut Clock, context: &mut Context) -> Result<Next, Diagnostic> {
        while !self.is_ready() {
            match self.read_record(context) {
                Ok(true) => {}
                end => self.end = Some(end.map(|_| ())),
            }
        }
        let Some(((nanos, position), (channel, event))) = self.waiting.pop_first() else {
            return self.end.clone().transpose().map(|_| Next::End);
        };
        self.last = (position, channel);
        let time = clock.read_nanos(nanos).map_err(|fault| self.locate(fault))?;
        Ok(Next::Record(Record { time, event, position }))
    }

    fn is_ready(&self) -> bool {
        self.end.is_some() || self.waiting.len() >= limits::REORDERED_EVENTS
    }

    fn locate(&self, fault: Fault) -> Diagnostic {
        place(fault, &self.name, self.last.0, self.topics.name(self.last.1))
    }

    fn noun(&self) -> &'static str {
        "message"
    }

    fn reading(&self) -> Reading {
        let (topics, unused) = (self.topics.names(true), self.topics.names(false));
        Reading { topics, unused, ..Reading::new(&self.name, Format::Mcap) }
    }
}
