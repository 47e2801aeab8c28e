use std::collections::{BTreeMap, BTreeSet};

use kennel_text::Diagnostic;
use mcap::records::{Channel, SchemaHeader};

use super::message::Payload;
use crate::fault::{listed, quoted};
use crate::limits;

/// The channels of a recording, and which of them are read.
pub(super) struct Topics {
    /// Those that the user named.
    wanted: Vec<String>,
    string_schemas: BTreeSet<u16>,
    channels: BTreeMap<u16, Topic>,
}

pub(super) struct Topic {
    pub(super) name: String,
    /// None if it is not read.
    pub(super) payload: Option<Payload>,
    pub(super) is_wanted: bool,
    pub(super) has_events: bool,
}

impl Topics {
    pub(super) fn new(wanted: Vec<String>) -> Self {
        Self { wanted, string_schemas: BTreeSet::new(), channels: BTreeMap::new() }
    }

    pub(super) fn add_schema(&mut self, schema: &SchemaHeader) {
        if matches!(schema.name.as_str(), "std_msgs/msg/String" | "std_msgs/String") {
            self.string_schemas.insert(schema.id);
        }
    }

    pub(super) fn add_channel(&mut self, channel: &Channel) -> Result<(), Diagnostic> {
        let is_wanted = self.wanted.iter().any(|wanted| is_same(wanted, &channel.topic));
        let payload = Payload::of(
            &channel.message_encoding,
            self.string_schemas.contains(&channel.schema_id),
        );
        if is_wanted && payload.is_none() {
            let message = format!(
                "the topic {} holds neither JSON nor std_msgs/String",
                quoted(&channel.topic)
            );
            return Err(Diagnostic::error(message));
        }
        let name =
            channel.topic[..channel.topic.floor_char_boundary(limits::NAME_BYTES)].to_owned();
        let payload = payload.filter(|_| is_wanted || self.wanted.is_empty());
        // The summary at the end of a file repeats the channels.
        self.channels.entry(channel.id).or_insert(Topic {
            name,
            payload,
            is_wanted,
            has_events: false,
        });
        Ok(())
    }

    pub(super) fn get(&mut self, channel: u16) -> Option<&mut Topic> {
        self.channels.get_mut(&channel)
    }

    pub(super) fn name(&self, channel: u16) -> &str {
        self.channels.get(&channel).map_or("", |topic| &topic.name)
    }

    /// The names of those that gave events, or of those that did not.
    pub(super) fn names(&self, has_events: bool) -> Vec<String> {
        let topics = self.channels.values().filter(|topic| topic.has_events == has_events);
        topics.map(|topic| topic.name.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// At the end of the recording, what was looked for in vain.
    pub(super) fn missing(&self) -> Option<String> {
        let all =
            || listed(self.channels.values().map(|topic| &topic.name).collect::<BTreeSet<_>>());
        let is_absent =
            |wanted: &&String| !self.channels.values().any(|topic| is_same(wanted, &topic.name));
        if let Some(wanted) = self.wanted.iter().find(is_absent) {
            return Some(format!("there is no topic {} among {}", quoted(wanted), all()));
        }
        let is_of_use = |topic: &Topic| topic.has_events || topic.payload.is_some();
        (!self.channels.is_empty() && !self.channels.values().any(is_of_use))
            .then(|| format!("no topic holds events: there is {}", all()))
    }
}

/// The slash at the start of a topic is easily forgotten.
fn is_same(one: &str, other: &str) -> bool {
    one.trim_start_matches('/') == other.trim_start_matches('/')
}
