use std::collections::{BTreeMap, BTreeSet};

use mcap::records::{Channel, SchemaHeader};

use super::message::{Payload, Schema};
use crate::fault::{listed, quoted};
use crate::limits;

/// The channels of a recording, and which of them are read.
pub(super) struct Topics {
    /// Those that the user named.
    wanted: Vec<String>,
    /// By their numbers in the present part of the recording.
    schemas: BTreeMap<u16, Schema>,
    channels: BTreeMap<u16, usize>,
    /// Those of all parts.
    all: Vec<Topic>,
}

pub(super) struct Topic {
    pub(super) name: String,
    /// None if it is not read.
    pub(super) payload: Option<Payload>,
    encoding: String,
    pub(super) schema: Option<Schema>,
    pub(super) is_wanted: bool,
    pub(super) has_events: bool,
    /// Whether one of its events had a known name, which rules out that it is only chatter.
    pub(super) is_proven: bool,
}

impl Topics {
    pub(super) fn new(wanted: Vec<String>) -> Self {
        Self { wanted, schemas: BTreeMap::new(), channels: BTreeMap::new(), all: Vec::new() }
    }

    /// Each part numbers its channels afresh.
    pub(super) fn begin_part(&mut self) {
        self.schemas.clear();
        self.channels.clear();
    }

    pub(super) fn add_schema(&mut self, schema: &SchemaHeader) {
        match Vec::from_iter(schema.name.split('/').filter(|&part| part != "msg"))[..] {
            ["std_msgs" | "example_interfaces", "String"] => {
                self.schemas.insert(schema.id, Schema::Text)
            }
            ["std_msgs" | "example_interfaces", "Bool"] => {
                self.schemas.insert(schema.id, Schema::Bool)
            }
            _ => None,
        };
    }

    /// Returns a warning's text, if the user named a topic that cannot be read.
    pub(super) fn add_channel(&mut self, channel: &Channel) -> Option<String> {
        // The summary at the end of a file repeats the channels.
        if self.channels.contains_key(&channel.id) {
            return None;
        }
        let (schema, encoding) =
            (self.schemas.get(&channel.schema_id).copied(), &channel.message_encoding);
        let name = &channel.topic[..channel.topic.floor_char_boundary(limits::NAME_BYTES)];
        let known = self
            .all
            .iter()
            .position(|it| it.name == name && it.schema == schema && it.encoding == *encoding);
        self.channels.insert(channel.id, known.unwrap_or(self.all.len()));
        if known.is_some() {
            return None;
        }
        let is_wanted = self.wanted.iter().any(|wanted| is_same(wanted, name));
        let payload = Payload::of(encoding, schema).filter(|_| is_wanted || self.wanted.is_empty());
        let encoding = encoding[..encoding.floor_char_boundary(limits::NAME_BYTES)].to_owned();
        self.all.push(Topic {
            name: name.to_owned(),
            payload,
            encoding,
            schema,
            is_wanted,
            has_events: false,
            is_proven: is_wanted,
        });
        (is_wanted && payload.is_none()).then(|| {
            format!(
                "the topic {} holds neither JSON nor std_msgs/String or Bool, so it is skipped",
                quoted(name)
            )
        })
    }

    /// The topic of a channel of the present part, and a number that stays its own.
    pub(super) fn get(&mut self, channel: u16) -> Option<(usize, &mut Topic)> {
        self.channels.get(&channel).map(|&index| (index, &mut self.all[index]))
    }

    pub(super) fn name(&self, index: usize) -> &str {
        self.all.get(index).map_or("", |topic| &topic.name)
    }

    /// The names of those that gave events, or of those that did not.
    pub(super) fn names(&self, has_events: bool) -> Vec<String> {
        let topics = self.all.iter().filter(|topic| topic.has_events == has_events);
        topics.map(|topic| topic.name.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// At the end of the recording, what was looked for in vain.
    pub(super) fn missing(&self) -> Option<String> {
        let all = || listed(self.all.iter().map(|topic| &topic.name).collect::<BTreeSet<_>>());
        let is_absent =
            |wanted: &&String| !self.all.iter().any(|topic| is_same(wanted, &topic.name));
        if let Some(wanted) = self.wanted.iter().find(is_absent) {
            return Some(format!("there is no topic {} among {}", quoted(wanted), all()));
        }
        let is_of_use = |topic: &Topic| topic.has_events || topic.payload.is_some();
        (!self.all.is_empty() && !self.all.iter().any(is_of_use))
            .then(|| format!("no topic holds events: there is {}", all()))
    }
}

/// The slash at the start of a topic is easily forgotten.
fn is_same(one: &str, other: &str) -> bool {
    one.trim_start_matches('/') == other.trim_start_matches('/')
}
