//! The messages of a recording, as rows.

use std::borrow::Cow;

use super::unpack::unpack;
use crate::context::Context;
use crate::formats::columns::Columns;
use crate::formats::heading::Heading;
use crate::formats::named::named_columns;
use crate::formats::object::{self, Object, Shapes};
use crate::formats::roles::Shape;
use crate::input::ZSTD_MAGIC;
use crate::options::Role;
use crate::record_error::{RecordError, RecordResult};
use crate::row::Row;
use crate::{limits, spelling};

/// How a message is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Payload {
    Json,
    /// ROS 2's encoding.
    Cdr,
    Ros1,
}

impl Payload {
    /// Apart from JSON, only a String or a Bool can be read, which `is_simple`.
    pub(super) fn of(encoding: &str, is_simple: bool) -> Option<Self> {
        match encoding {
            "json" => Some(Self::Json),
            "cdr" => is_simple.then_some(Self::Cdr),
            "ros1" => is_simple.then_some(Self::Ros1),
            _ => None,
        }
    }

    /// `true` or `false`, from a `std_msgs/Bool`.
    pub(super) fn truth(self, data: &[u8]) -> RecordResult<&'static str> {
        let is_on = match (self, data) {
            (Self::Cdr, [0, _, _, _, byte, ..]) | (Self::Ros1, [byte]) => Some(*byte != 0),
            (Self::Json, _) => serde_json::from_slice::<serde_json::Value>(data)
                .ok()
                .and_then(|json| json["data"].as_bool()),
            _ => None,
        };
        is_on
            .map(|is_on| if is_on { "true" } else { "false" })
            .ok_or_else(|| RecordError::error("this message is no std_msgs/Bool", ""))
    }

    pub(super) fn text(self, data: &[u8]) -> RecordResult<&str> {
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
        let text = text.ok_or_else(|| RecordError::error("this message is not valid text", ""))?;
        Ok(text.trim_end_matches('\0').trim())
    }
}

/// rosbag2 can compress each message by itself.
pub(super) fn unpacked(data: &[u8]) -> Cow<'_, [u8]> {
    let unpacked =
        data.starts_with(ZSTD_MAGIC).then(|| unpack("zstd", data, 2 * limits::LINE_BYTES));
    unpacked.flatten().map_or(data.into(), Cow::Owned)
}

fn counted(data: &[u8], length: fn([u8; 4]) -> u32) -> Option<&[u8]> {
    let (count, rest) = data.split_first_chunk()?;
    rest.get(..length(*count) as usize)
}

/// Whether a message holds an event: one of a known name, or unless that `must_be_known`, any
/// that has the shape of one.
pub(super) fn is_event(text: &str, context: &Context, must_be_known: bool) -> bool {
    let is_event = |text: &str| {
        context.names.is_expected(text) || (!must_be_known && spelling::resembles_event(text))
    };
    let Ok(object) = serde_json::from_str::<Object>(text) else {
        return is_event(text.trim_matches('"'));
    };
    let keys = object.keys();
    event_key(&keys, context)
        .is_some_and(|at| (keys[at] != "data" && !must_be_known) || is_event(object.values()[at]))
}

/// Hands a message to the `context`: an event as in a text log, or JSON.
pub(super) fn read(text: &str, shapes: &mut Shapes, context: &mut Context) -> RecordResult {
    if text.len() > limits::LINE_BYTES {
        let kib = limits::LINE_BYTES >> 10;
        let message = format!("this message is longer than the limit of {kib} KiB");
        return Err(RecordError::error(message, ""));
    }
    let bad_json = |error| RecordError::error(object::complaint(&error), "");
    if text.starts_with('{') {
        let object: Object = serde_json::from_str(text).map_err(bad_json)?;
        let keys = object.keys();
        let columns = shapes.get_or_make(&keys, || {
            let no_event = || {
                RecordError::error("this message has no event", "")
                    .hint("name its key with --event-column")
            };
            let event = event_key(&keys, context).ok_or_else(no_event)?;
            Columns::new(&keys, Shape::Message { event }, context)
        })?;
        return columns.read(&object.values(), 0, context);
    }
    let unquoted = text.starts_with('"').then(|| serde_json::from_str::<String>(text));
    let unquoted = unquoted.transpose().map_err(bad_json)?;
    let name = unquoted.as_deref().unwrap_or(text);
    if name.is_empty() || context.drops(name, None, false) {
        return Ok(());
    }
    context.add(Row { name, ..Row::default() })
}

/// As JSON, `std_msgs/String` has its text under `data`.
fn event_key(keys: &[&str], context: &Context) -> Option<usize> {
    if let Some(wanted) = context.settings.wanted(Role::Event).next() {
        return named_columns(keys, &wanted.name).first().copied();
    }
    let event = keys.iter().position(|key| Heading::of(key) == Heading::Event);
    event.or_else(|| keys.iter().position(|&key| key == "data"))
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
