//! The messages of a recording, as events.

use kennel_ir::Event;

use crate::fault::Fault;
use crate::formats::Context;
use crate::formats::layout::{self, Layout};
use crate::formats::object::{self, Object, Shapes};
use crate::number::Numbers;
use crate::{event, limits};

/// How a message holds its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Payload {
    Json,
    /// `std_msgs/String` in ROS 2's encoding.
    Cdr,
    /// `std_msgs/String` in ROS 1's.
    Ros1,
}

impl Payload {
    pub(super) fn of(encoding: &str, is_string: bool) -> Option<Self> {
        match encoding {
            "json" => Some(Self::Json),
            "cdr" if is_string => Some(Self::Cdr),
            "ros1" if is_string => Some(Self::Ros1),
            _ => None,
        }
    }

    pub(super) fn text(self, data: &[u8]) -> Result<&str, Fault> {
        let bytes = match (self, data) {
            (Self::Json, _) => Some(data),
            (Self::Ros1, _) => counted(data, u32::from_le_bytes),
            // The second byte of the header gives the byte order.
            (Self::Cdr, [0, order, _, _, rest @ ..]) => {
                counted(rest, if order & 1 == 1 { u32::from_le_bytes } else { u32::from_be_bytes })
            }
            (Self::Cdr, _) => None,
        };
        let text = bytes.and_then(|bytes| std::str::from_utf8(bytes).ok());
        let text = text.ok_or_else(|| Fault::error("this message is not valid text", ""))?;
        Ok(text.trim_end_matches('\0').trim())
    }
}

fn counted(data: &[u8], length: fn([u8; 4]) -> u32) -> Option<&[u8]> {
    let (count, rest) = data.split_first_chunk()?;
    rest.get(..length(*count) as usize)
}

/// Reads the text of messages: an event as in a text log, or JSON.
pub(super) struct Messages {
    event_key: Option<String>,
    numbers: Numbers,
    shapes: Shapes<Layout>,
}

impl Messages {
    pub(super) fn new(event_key: Option<String>) -> Self {
        Self { event_key, numbers: Numbers::default(), shapes: Shapes::new() }
    }

    /// Whether the first message of a topic makes it a topic of events.
    pub(super) fn is_event(&self, text: &str, context: &Context) -> bool {
        let is_event = |text: &str| event::resembles_event(text) || context.names.is_renamed(text);
        match serde_json::from_str::<Object>(text) {
            Ok(object) => match layout::find_event(&object.keys(), self.event_key.as_deref()) {
                Ok(_) => true,
                Err(_) => self
                    .event_index(&object.keys())
                    .is_ok_and(|data| is_event(object.values()[data])),
            },
            Err(_) => is_event(text.trim_matches('"')),
        }
    }

    pub(super) fn event(&mut self, text: &str, context: &mut Context) -> Result<Event, Fault> {
        if text.len() > limits::LINE_BYTES {
            let kib = limits::LINE_BYTES >> 10;
            return Err(Fault::error(
                format!("this message is longer than the limit of {kib} KiB"),
                "",
            ));
        }
        let bad_json = |error| Fault::error(object::complaint(&error), "");
        if text.starts_with('{') {
            let object: Object = serde_json::from_str(text).map_err(bad_json)?;
            let keys = object.keys();
            let event = self.event_index(&keys);
            let layout = self
                .shapes
                .get_or_make(&keys, || event.map(|event| Layout::new(&keys, event, None)))?;
            return layout.read(&object.values(), &mut self.numbers, context);
        }
        let unquoted = text.starts_with('"').then(|| serde_json::from_str::<String>(text));
        let unquoted = unquoted.transpose().map_err(bad_json)?;
        let (name, fields) = event::parse(
            unquoted.as_deref().unwrap_or(text),
            &mut context.names,
            &mut self.numbers,
        )?;
        context.event(name, fields)
    }

    /// As JSON, `std_msgs/String` has its text under `data`.
    fn event_index(&self, keys: &[&str]) -> Result<usize, Fault> {
        layout::find_event(keys, self.event_key.as_deref()).or_else(|fault| {
            keys.iter().position(|&key| key == "data" && self.event_key.is_none()).ok_or(fault)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_in_each_encoding() {
        for (payload, data, text) in [
            (Payload::Cdr, &b"\0\x01\0\0\x04\0\0\0PAT\0\0\0"[..], Some("PAT")),
            (Payload::Cdr, b"\0\0\0\0\0\0\0\x04PAT\0", Some("PAT")),
            (Payload::Cdr, b"\0\x01\0\0\x09\0\0\0PAT\0", None),
            (Payload::Ros1, b"\x03\0\0\0PAT", Some("PAT")),
        ] {
            assert_eq!(payload.text(data).ok(), text);
        }
    }
}
