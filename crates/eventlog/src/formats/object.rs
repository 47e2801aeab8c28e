use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::Cells;
use super::columns::Columns;
use super::heading::Heading;
use crate::record_error::RecordResult;

/// A JSON object as a row of a table: its keys are the headings. Numbers stay as they are written,
/// because a float cannot hold a Unix time in nanoseconds.
#[derive(Default)]
pub(super) struct Object<'a> {
    keys: Vec<Cow<'a, str>>,
    values: Vec<Cow<'a, str>>,
}

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// A time as ROS writes it.
#[derive(Deserialize)]
struct Stamp {
    #[serde(alias = "secs")]
    sec: u64,
    #[serde(alias = "nsec", alias = "nsecs")]
    nanosec: u32,
}

/// The keys and values of the object that `text` begins with, and its length, if it is flat, on one
/// line and without escapes. Nearly every object is, and this reads it several times as fast.
#[inline(always)]
pub(super) fn split_flat<'a>(
    text: &'a str,
    keys: &mut Cells<'a>,
    values: &mut Cells<'a>,
) -> Option<usize> {
    let bytes = text.as_bytes();
    let past = |mut at: usize, is_in: fn(u8) -> bool| {
        while bytes.get(at).is_some_and(|&byte| is_in(byte)) {
            at += 1;
        }
        at
    };
    let spaces = |at| past(at, |byte| byte == b' ');
    let string = |at: usize| {
        let end = past(at + 1, |byte| byte != b'"' && byte != b'\\' && byte >= b' ');
        (bytes.get(at) == Some(&b'"') && bytes.get(end) == Some(&b'"'))
            .then(|| (&text[at + 1..end], end + 1))
    };
    let mut at = 0;
    while *bytes.get(at)? == if at == 0 { b'{' } else { b',' } {
        let (key, end) = string(spaces(at + 1))?;
        at = spaces(Some(spaces(end)).filter(|&at| bytes.get(at) == Some(&b':'))? + 1);
        let (value, end) = match *bytes.get(at)? {
            b'0'..=b'9' => {
                let mut end = past(at, |byte| byte.is_ascii_digit());
                if bytes.get(end) == Some(&b'.') && bytes.get(end + 1)?.is_ascii_digit() {
                    end = past(end + 1, |byte| byte.is_ascii_digit());
                }
                // JSON has no number with a zero in front.
                (bytes[at] != b'0' || !bytes.get(at + 1)?.is_ascii_digit())
                    .then(|| (&text[at..end], end))?
            }
            _ => string(at).filter(|(value, _)| {
                value.is_ascii() && !value.starts_with(' ') && !value.ends_with(' ')
            })?,
        };
        keys.push(key);
        values.push(value);
        at = spaces(end);
    }
    (at > 0 && bytes[at] == b'}').then_some(at + 1)
}

impl<'a> Object<'a> {
    pub(super) fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(|key| key.as_ref()).collect()
    }

    pub(super) fn values(&self) -> Vec<&str> {
        self.values.iter().map(|value| value.trim()).collect()
    }

    fn add(&mut self, key: Cow<'a, str>, json: &'a str) -> serde_json::Result<()> {
        let value = match json.as_bytes().first() {
            Some(b'"') => serde_json::from_str::<Text>(json)?.0,
            Some(b'{') if Heading::of(&key) == Heading::Fields && !key.contains('.') => {
                return self.add_fields(&key, json);
            }
            Some(b'{') => match serde_json::from_str(json) {
                Ok(Stamp { sec, nanosec }) => format!("{sec}s{nanosec}ns").into(),
                Err(_) => json.into(),
            },
            _ if json == "null" => "".into(),
            _ => json.into(),
        };
        self.keys.push(key);
        self.values.push(value);
        Ok(())
    }

    fn add_fields(&mut self, object: &str, json: &'a str) -> serde_json::Result<()> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        for (key, value) in deserializer.deserialize_map(Members::default())?.0 {
            self.add(format!("{object}.{key}").into(), value)?;
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut object = Self::default();
        for (key, value) in deserializer.deserialize_map(Members::default())?.0 {
            object.add(key, value).map_err(serde::de::Error::custom)?;
        }
        Ok(object)
    }
}

/// Keys and their JSON, in order. A map would silently drop a key that comes twice.
#[derive(Default)]
struct Members<'a>(Vec<(Cow<'a, str>, &'a str)>);

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"an object such as {"tick": 12, "event": "PAT"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry::<_, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}

/// What is wrong with some JSON, without the place, which counts from the wrong start.
pub(super) fn complaint(error: &serde_json::Error) -> String {
    let text = error.to_string();
    format!("bad JSON: {}", text.split(" at line ").next().unwrap_or(&text))
}

/// The columns of each set of keys. Objects come in a few shapes, over and over.
#[derive(Default)]
pub(super) struct Shapes(Vec<(Vec<String>, Columns)>);

impl Shapes {
    /// So many that a search stays quick.
    const KEPT: usize = 32;

    pub(super) fn get_or_make(
        &mut self,
        keys: &[&str],
        make: impl FnOnce() -> RecordResult<Columns>,
    ) -> RecordResult<&mut Columns> {
        let index = match self.0.iter().position(|(known, _)| known == keys) {
            Some(index) => index,
            None => {
                self.0.truncate(Self::KEPT - 1);
                self.0.push((keys.iter().map(|&key| key.to_owned()).collect(), make()?));
                self.0.len() - 1
            }
        };
        Ok(&mut self.0[index].1)
    }

    pub(super) fn check_end(&self) -> RecordResult {
        self.iter().try_for_each(Columns::check_end)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Columns> {
        self.0.iter().map(|(_, made)| made)
    }
}
