//! Recordings of ROS 2, in MCAP or SQLite, as one file or as the parts of a folder.

mod mcap;
mod message;
#[cfg(feature = "sqlite")]
mod sqlite;
mod topic;
mod unpack;

use std::collections::BTreeMap;

use foldhash::HashMap;
use kennel_text::Diagnostic;

use self::topic::Topic;
use super::object::Shapes;
use super::reader::{Next, Reader};
use crate::context::Context;
use crate::input::Input;
use crate::limits;
use crate::options::Role;
use crate::reading::{Format, Reading};
use crate::record_error::{RecordError, RecordResult, listed, quoted, sorted};
use crate::row::{Record, Signal};

/// What a part holds next. It numbers its channels itself.
enum Entry<'a> {
    Channel { id: i64, topic: String, message_type: String, encoding: String },
    Message { channel: i64, nanos: u64, data: &'a [u8] },
    Other,
}

/// Why a part has no more entries.
#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("the recording is complete")]
    End,
    #[error("the recording was cut off")]
    CutOff,
    #[error("a chunk or message of {0} bytes is larger than the limit of {limit} MiB", limit = limits::CHUNK_BYTES >> 20)]
    TooLarge(u64),
    #[error("chunks are compressed with {0}, and only zstd and lz4 can be read")]
    UnknownCompression(String),
    #[error("the recording is damaged: {0}")]
    Damaged(String),
    #[error("the recording is damaged: {0}")]
    Mcap(#[from] ::mcap::McapError),
    #[cfg(feature = "sqlite")]
    #[error("the recording is damaged: {0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("cannot read: {0}")]
    Io(#[from] std::io::Error),
}

/// One file of a recording.
trait Part: Send {
    /// Messages of a channel that is not `wanted` may be left out.
    fn next(&mut self, is_wanted: &dyn Fn(i64) -> bool) -> Result<Entry<'_>, Stop>;
}

/// The format of a recording, by its first bytes.
pub(super) fn format_of(input: &mut Input) -> Result<Option<Format>, Diagnostic> {
    let mcap = input.starts_with(::mcap::MAGIC)?.then_some(Format::Mcap);
    Ok(mcap.or(input.starts_with(b"SQLite format 3")?.then_some(Format::Sqlite)))
}

#[derive(Default)]
pub(super) struct BagReader {
    /// That of the whole recording.
    name: String,
    format: Format,
    /// Those of the parts that have been begun.
    part_names: Vec<String>,
    part: Option<Box<dyn Part>>,
    later_parts: std::vec::IntoIter<Input>,
    /// Those of all parts, and their places by the channels of the present part.
    topics: Vec<Topic>,
    channels: HashMap<i64, usize>,
    shapes: Shapes,
    /// Messages are stored as they arrived, which is only roughly by log time. So they wait here,
    /// by their time and then in that order.
    waiting: BTreeMap<(u64, u64), (MessageId, u32, Signal)>,
    arrivals: u64,
    /// The message that was read last, and the one that was given out last.
    read: MessageId,
    given: MessageId,
    /// Set once the file has no more to give. An error waits until the events before it are out.
    end: Option<Result<(), Diagnostic>>,
}

#[derive(Clone, Copy, Default)]
struct MessageId {
    part: usize,
    number: u32,
    topic: usize,
}

impl BagReader {
    pub(super) fn new(mut input: Input, context: &mut Context) -> Result<Self, Diagnostic> {
        // Among several logs, the flag is for another.
        let is_of_time = |role| matches!(role, Role::Time | Role::End | Role::Duration);
        let mut refused = context.settings.columns.extract_if(.., |wanted| is_of_time(wanted.role));
        if let Some(wanted) = refused.by_ref().last().filter(|_| !context.has_other_inputs) {
            let flag = wanted.role.flag();
            let message =
                format!("{flag} does not apply to a bag, whose messages go by their log time");
            return Err(input.error(message).hint("leave the flag out"));
        }
        if !input.unlisted.is_empty() {
            let message =
                format!("skipped {}, which metadata.yaml does not list", listed(&input.unlisted));
            let hint = "to read a file as well, name it after the folder";
            context.warnings.push(Diagnostic::warning(message).hint(hint).in_file(&input.name));
        }
        let later_parts = std::mem::take(&mut input.parts).into_iter();
        let mut reader = Self { name: input.name.clone(), later_parts, ..Self::default() };
        let first = reader.later_parts.next().unwrap_or(input);
        reader.format = reader.begin_part(first)?;
        Ok(reader)
    }

    fn begin_part(&mut self, input: Input) -> Result<Format, Diagnostic> {
        self.read = MessageId { part: self.part_names.len(), ..MessageId::default() };
        self.part_names.push(input.name.clone());
        self.channels.clear();
        let mut input = input.unpacked()?;
        let format = format_of(&mut input)?.unwrap_or(Format::Mcap);
        self.part = Some(match format {
            #[cfg(feature = "sqlite")]
            Format::Sqlite => Box::new(sqlite::Database::open(input)?),
            #[cfg(not(feature = "sqlite"))]
            Format::Sqlite => {
                let message = "this bag is in SQLite, which only the command and Python can read";
                let hint = "`kennel log convert` turns it into a text log";
                return Err(input.error(message).hint(hint));
            }
            _ => Box::new(mcap::Records::new(input.bytes)),
        });
        Ok(format)
    }

    /// Reads one entry, and says whether there may be more.
    fn read_entry(&mut self, context: &mut Context) -> Result<bool, Diagnostic> {
        let topic_of = |channel| self.channels.get(&channel).copied();
        let is_wanted = |channel| topic_of(channel).is_some_and(|at| self.topics[at].is_read());
        let Some(part) = &mut self.part else { return Ok(false) };
        let (channel, nanos, data) = match part.next(&is_wanted) {
            Ok(Entry::Message { channel, nanos, data }) => (channel, nanos, data),
            Ok(Entry::Channel { id, topic, message_type, encoding }) => {
                let topic = Topic::new(&topic, &message_type, &encoding, context);
                let topic = topic.map_err(|error| error.in_file(&self.name))?;
                let known = self.topics.iter().position(|other| other.is_same(&topic));
                self.channels.insert(id, known.unwrap_or(self.topics.len()));
                self.topics.extend(known.is_none().then_some(topic));
                return Ok(true);
            }
            Ok(Entry::Other) => return Ok(true),
            Err(stop) => return self.end_part(&stop, context),
        };
        self.read.number = self.read.number.saturating_add(1);
        let Some(index) = topic_of(channel) else {
            let damage = format!("message {} belongs to no topic", self.read.number);
            return self.end_part(&Stop::Damaged(damage), context);
        };
        self.read.topic = index;
        let (before, topic) = (context.records.len(), &mut self.topics[index]);
        let had_events = topic.has_events;
        let read = topic.read(data, &mut self.shapes, context);
        if had_events && !topic.has_events {
            self.waiting.retain(|_, (message, ..)| message.topic != index);
        }
        context.place_warnings(|warning| self.place(warning, self.read));
        for Record { signal, session, .. } in context.records.drain(before..) {
            if read.is_ok() && !matches!(signal, Signal::Nothing) {
                self.arrivals += 1;
                self.waiting.insert((nanos, self.arrivals), (self.read, session, signal));
            }
        }
        match read {
            Ok(()) => {}
            Err(fault) if fault.is_doubt => return Err(self.place(fault, self.read)),
            Err(fault) => context.skipped.bad_row(self.place(fault, self.read))?,
        }
        Ok(true)
    }

    /// Goes on to the next part, and says whether there is one.
    fn end_part(&mut self, stop: &Stop, context: &mut Context) -> Result<bool, Diagnostic> {
        let error = Diagnostic::error(stop.to_string()).in_file(&self.part_names[self.read.part]);
        match stop {
            Stop::End => {}
            Stop::CutOff if context.settings.skip_bad => {
                let warning = Diagnostic::warning(format!("{stop}, and is read as far as it goes"));
                context.warnings.push(warning.in_file(&self.part_names[self.read.part]));
            }
            Stop::CutOff => return Err(error.hint("--skip-bad reads it as far as it goes")),
            _ => return Err(error),
        }
        if let Some(next) = self.later_parts.next() {
            return self.begin_part(next).map(|_| true);
        }
        let all = listed(sorted(self.topics.iter().map(|topic| topic.name.as_str())));
        let is_absent = |wanted: &&String| !self.topics.iter().any(|topic| topic.is_named(wanted));
        let missing = match context.settings.topics.iter().find(is_absent) {
            Some(wanted) => format!("there is no topic {} among {all}", quoted(wanted)),
            None if self.topics.is_empty() || self.topics.iter().any(Topic::may_have_events) => {
                return Ok(false);
            }
            None => format!("no topic holds events: there is {all}"),
        };
        // Among several logs, it may be one part of a bag.
        if context.has_other_inputs {
            context.warnings.push(Diagnostic::warning(missing).in_file(&self.name));
            return Ok(false);
        }
        Err(Diagnostic::error(missing).hint(topic::CHOOSE_A_TOPIC).in_file(&self.name))
    }

    fn place(
        &self,
        fault: RecordError,
        MessageId { part, number, topic }: MessageId,
    ) -> Diagnostic {
        let topic = self.topics.get(topic).map_or("", |topic| &topic.name);
        fault.diagnostic.in_file(format!("{}, message {number} on {topic}", self.part_names[part]))
    }
}

impl Reader for BagReader {
    fn next(&mut self, context: &mut Context) -> Result<Next, Diagnostic> {
        while !self.is_ready() {
            match self.read_entry(context) {
                Ok(true) => {}
                end => self.end = Some(end.map(|_| ())),
            }
        }
        let Some(((nanos, _), (message, session, signal))) = self.waiting.pop_first() else {
            return self.end.clone().transpose().map(|_| Next::End);
        };
        self.given = message;
        let record = |time| Record { time, position: message.number, session, signal };
        let row =
            context.clock.read_nanos(nanos).map(|time| context.records.push_back(record(time)));
        Next::of(row, self)
    }

    fn check_end(&self, _: &Context) -> RecordResult {
        self.shapes.check_end()
    }

    fn is_ready(&self) -> bool {
        self.end.is_some() || self.waiting.len() >= limits::REORDERED_EVENTS
    }

    fn position(&self) -> u32 {
        self.given.number
    }

    fn locate(&self, fault: RecordError) -> Diagnostic {
        self.place(fault, self.given)
    }

    fn noun(&self) -> &'static str {
        "message"
    }

    fn reading(&self) -> Reading {
        let names = |has_events| {
            let topics = self.topics.iter().filter(|topic| topic.has_events == has_events);
            sorted(topics.map(|topic| topic.name.as_str())).into_iter().map(String::from).collect()
        };
        let (topics, unused) = (names(true), names(false));
        Reading { format: self.format, topics, unused, ..Reading::default() }
    }
}
