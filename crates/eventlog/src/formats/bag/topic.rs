//! A topic of a recording, and whether its messages are events.

use kennel_text::Diagnostic;

use super::message::{self, Payload};
use crate::context::Context;
use crate::formats::object::Shapes;
use crate::limits;
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::row::{Meaning, Row, Signal, key_of};
use crate::rules::Target;

pub(super) const CHOOSE_A_TOPIC: &str = "choose topics with --topic; their messages must be JSON with an \
     `event` key, std_msgs/String such as `BALL size=320`, or std_msgs/Bool with a --map rule";

#[derive(Default)]
pub(super) struct Topic {
    pub(super) name: String,
    message_type: String,
    /// None if it is not read.
    payload: Option<Payload>,
    /// The name by which it is an event, if its messages are the samples of one sensor.
    sensor: Option<String>,
    is_bool: bool,
    pub(super) has_events: bool,
    /// Whether it was asked for or had a known name, which rules out that it is only chatter.
    is_proven: bool,
    /// Whether it has had a message that is no event, while it was not proven.
    is_chatter: bool,
}

impl Topic {
    /// It fails if a flag names a topic that cannot be read.
    pub(super) fn new(
        name: &str,
        message_type: &str,
        encoding: &str,
        context: &mut Context,
    ) -> Result<Self, Diagnostic> {
        let cut = |text: &str| text[..text.floor_char_boundary(limits::NAME_BYTES)].to_owned();
        let simple_type =
            match Vec::from_iter(message_type.split('/').filter(|&part| part != "msg"))[..] {
                ["std_msgs" | "example_interfaces", simple @ ("String" | "Bool")] => Some(simple),
                _ => None,
            };
        let mut topic = Self {
            name: cut(name),
            message_type: cut(message_type),
            payload: Payload::of(encoding, simple_type.is_some()),
            is_bool: simple_type == Some("Bool"),
            ..Self::default()
        };
        let Context { settings, names, .. } = context;
        let spellings = [name, name.trim_start_matches('/'), &format!("/{name}")];
        let rule = spellings.iter().find_map(|name| names.rules.apply(name));
        let is_sensor =
            |name: &&&str| names.is_in_a_rule(name) || (topic.is_bool && names.is_expected(name));
        topic.sensor = spellings.iter().find(is_sensor).map(|&name| name.to_owned());
        let is_asked_for = settings.topics.iter().any(|wanted| topic.is_named(wanted));
        let is_left_out = rule == Some(Target::Dropped)
            || (!is_asked_for && !settings.topics.is_empty())
            || (topic.is_bool && topic.sensor.is_none() && settings.only_mapped);
        topic.is_proven = is_asked_for || topic.sensor.is_some();
        if is_left_out {
            topic.payload = None;
        } else if topic.is_proven && topic.payload.is_none() {
            let (name, message_type) = (quoted(name), quoted(message_type));
            let message = format!("the topic {name} holds {message_type}, which cannot be read");
            let hint =
                "only JSON, std_msgs/String and std_msgs/Bool can: publish it as one of those";
            return Err(Diagnostic::error(message).hint(hint));
        }
        Ok(topic)
    }

    /// Whether it is the topic of an earlier part over again.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.name, &self.message_type) == (&other.name, &other.message_type)
    }

    /// The slash at the start of a topic is easily forgotten.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.trim_start_matches('/') == name.trim_start_matches('/')
    }

    pub(super) fn is_read(&self) -> bool {
        self.payload.is_some()
    }

    pub(super) fn may_have_events(&self) -> bool {
        self.is_read() && !self.is_chatter
    }

    /// Hands a message to the `context`. Its time is left at zero.
    pub(super) fn read(
        &mut self,
        data: &[u8],
        shapes: &mut Shapes,
        context: &mut Context,
    ) -> RecordResult {
        let Some(payload) = self.payload else { return Ok(()) };
        let (data, before) = (message::unpacked(data), context.records.len());
        let text = if self.is_bool { payload.truth(&data) } else { payload.text(&data) };
        if self.is_chatter {
            return match text.ok().filter(|text| message::is_event(text, context, true)) {
                Some(text) => Err(self.has_both(text)),
                None => Ok(()),
            };
        }
        let read = text.and_then(|text| self.read_text(text, shapes, context));
        if let Err(fault) = &read
            && !self.is_proven
            && !fault.is_doubt
        {
            let warning = format!("{}, so this topic is skipped", fault.diagnostic.message());
            let hint = fault.diagnostic.hint_text().filter(|_| self.is_bool);
            let warning = Diagnostic::warning(warning).hint(hint.unwrap_or(CHOOSE_A_TOPIC));
            context.names.warnings.push(warning.into());
            (self.is_chatter, self.has_events) = (true, false);
            context.records.truncate(before);
            return Ok(());
        }
        for record in context.records.range(before..) {
            self.has_events = true;
            self.is_proven |= !matches!(&record.signal,
                Signal::Point(Meaning::Event(event)) if !context.names.lexicon.vocabulary.knows(event.name));
        }
        read
    }

    fn read_text(&self, text: &str, shapes: &mut Shapes, context: &mut Context) -> RecordResult {
        match &self.sensor {
            _ if text.is_empty() => Ok(()),
            Some(name) if self.is_bool || !message::is_event(text, context, true) => {
                context.has_rows = true;
                let (value, sampled) = (Some(text), Some(key_of(name)));
                context.add(Row { name, value, sampled, ..Row::default() })
            }
            None if self.is_bool => {
                let rule = argument(&format!("{}=ON_STATION", self.name));
                let message = format!("{} holds Bools and is no event", quoted(&self.name));
                let hint = format!("say which event it stands for, as in --map {rule}");
                Err(RecordError::error(message, "").hint(hint))
            }
            _ if self.is_proven || self.has_events || message::is_event(text, context, false) => {
                message::read(text, shapes, context)
            }
            _ => Err(RecordError::error(format!("{} is not an event", quoted(text)), "")),
        }
    }

    fn has_both(&self, event: &str) -> RecordError {
        let message = format!(
            "{} is an event, but this topic was skipped for a message that is none",
            quoted(event)
        );
        let [topic, rule] = ["", "="].map(|sign| argument(&format!("{}{sign}", self.name)));
        let hint = format!("read it with --topic {topic} --skip-bad, or drop it with --map {rule}");
        RecordError::doubt(message, "", hint)
    }
}
