//! The messages of a recording, as rows.

use std::borrow::Cow;

use super::unpack::unpack;
use crate::fault::Fault;
use crate::formats::layout::Layout;
use crate::formats::object::{self, Object, Shapes};
use crate::formats::roles::{self, Columns, Roles};
use crate::number::Numbers;
use crate::options::Options;
use crate::row::{Context, Row};
use crate::time::{Clock, Time};
use crate::{limits, spelling};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// What a schema holds, of the two that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Schema {
    Text,
    Bool,
}

/// How a message is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Payload {
    Json,
    /// ROS 2's encoding.
    Cdr,
    Ros1,
}

impl Payload {
    pub(super) fn of(encoding: &str, schema: Option<Schema>) -> Option<Self> {
        match encoding {
            "json" => Some(Self::Json),
            "cdr" => schema.and(Some(Self::Cdr)),
            "ros1" => schema.and(Some(Self::Ros1)),
            _ => None,
        }
    }

    /// `true` or `false`, from a `std_msgs/Bool`.
    pub(super) fn truth(self, data: &[u8]) -> Result<&'static str, Fault> {
        let is_on = match (self, data) {
            (Self::Cdr, [0, _, _, _, byte, ..]) | (Self::Ros1, [byte]) => Some(*byte != 0),
            (Self::Json, _) => serde_json::from_slice::<serde_json::Value>(data)
                .ok()
                .and_then(|it| it["data"].as_bool()),
            _ => None,
        };
        is_on
            .map(|is_on| if is_on { "true" } else { "false" })
            .ok_or_else(|| Fault::error("this message is no std_msgs/Bool", ""))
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

/// rosbag2 can compress each message by itself.
pub(super) fn unpacked(data: &[u8]) -> Cow<'_, [u8]> {
    let unpacked =
        data.starts_with(&ZSTD_MAGIC).then(|| unpack("zstd", data, 2 * limits::LINE_BYTES));
    unpacked.flatten().map_or(data.into(), Cow::Owned)
}

fn counted(data: &[u8], length: fn([u8; 4]) -> u32) -> Option<&[u8]> {
    let (count, rest) = data.split_first_chunk()?;
    rest.get(..length(*count) as usize)
}

/// Reads the text of messages: an event as in a text log, or JSON.
pub(super) struct Messages {
    options: Options,
    numbers: Numbers,
    shapes: Shapes<Layout>,
}

impl Messages {
    pub(super) fn new(options: &Options) -> Self {
        Self { options: options.clone(), numbers: Numbers::default(), shapes: Shapes::new() }
    }

    /// Whether the first message of a topic makes it a topic of events.
    pub(super) fn is_event(&self, text: &str, context: &Context) -> bool {
        let is_event =
            |text: &str| spelling::resembles_event(text) || context.names.is_expected(text);
        match serde_json::from_str::<Object>(text) {
            Ok(object) => {
                match roles::find_event(&object.keys(), self.options.event_column.as_deref()) {
                    Ok(_) => true,
                    Err(_) => self
                        .event_index(&object.keys())
                        .is_ok_and(|data| is_event(object.values()[data])),
                }
            }
            Err(_) => is_event(text.trim_matches('"')),
        }
    }

    /// Hands a Bool's value to the `context`, as a sample of the sensor of this `name`.
    pub(super) fn sample(
        &mut self,
        name: &str,
        value: &str,
        context: &mut Context,
    ) -> Result<(), Fault> {
        if context.names.drops(name, Some(value)) {
            return Ok(());
        }
        let row = Row { value: Some(value), is_sample: true, ..Row::new(Time::ZERO, name, 0) };
        context.add(row, &mut self.numbers)
    }

    /// Hands a message to the `context`. Its time is left at zero.
    pub(super) fn read(
        &mut self,
        text: &str,
        clock: &mut Clock,
        context: &mut Context,
    ) -> Result<(), Fault> {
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
            let layout = self.shapes.get_or_make(&keys, || {
                let roles = Roles::find(
                    &keys,
                    (None, Some(event?)),
                    Columns::Optional,
                    &self.options,
                    &context.names,
                )?;
                Ok::<_, Fault>(Layout::new(&keys, roles, &self.options))
            })?;
            return layout.read((&object.values(), 0), clock, &mut self.numbers, context);
        }
        let unquoted = text.starts_with('"').then(|| serde_json::from_str::<String>(text));
        let unquoted = unquoted.transpose().map_err(bad_json)?;
        let text = unquoted.as_deref().unwrap_or(text);
        if text.is_empty() || context.names.drops(text, None) {
            return Ok(());
        }
        context.add(Row::new(Time::ZERO, text, 0), &mut self.numbers)
    }

    /// As JSON, `std_msgs/String` has its text under `data`.
    fn event_index(&self, keys: &[&str]) -> Result<usize, Fault> {
        let wanted = self.options.event_column.as_deref();
        roles::find_event(keys, wanted).or_else(|fault| {
            keys.iter().position(|&key| key == "data" && wanted.is_none()).ok_or(fault)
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
