//! What the heading of a column, or a JSON key, says that it holds.

use crate::number::is_digits;
use crate::time::{Bare, Unit};

/// Begins the heading of what is a field whatever it is called, as a member of `"fields": {...}` is.
pub(super) const FIELD_PREFIX: &str = "fields.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Heading {
    Time(Rank, Bare),
    /// The day alone, if another column has the time.
    Date,
    Event,
    /// On or off, start or stop.
    Value,
    /// What the dog was seen to play.
    Action,
    /// When a bout ends, and how long it lasts.
    End,
    Duration,
    /// Who did it, which tells bouts of one name apart.
    Subject,
    Session,
    /// Cells such as `size=320 x=1`.
    Fields,
    /// An index, or notes.
    Unused,
    #[default]
    Blank,
    Other,
}

/// Of several headings that could be the time, the first in this order is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Ticks,
    /// `Time (ms)`, `seconds`
    WithUnit,
    /// `time`, `timestamp`
    Plain,
    /// `start_s`, which only ends in a unit.
    Suffixed,
    /// `ms`, which is also the field of a `TOUCH`.
    Milliseconds,
    /// `s`, `h`, `min` or `in_h`, which may as well be fields.
    Short,
}

const TIME_WORDS: [&str; 8] =
    ["time", "timestamp", "t", "ts", "stamp", "datetime", "elapsed", "epoch"];
const FILLERS: [&str; 12] =
    ["in", "since", "start", "unix", "utc", "iso", "local", "log", "event", "date", "hh", "mm"];

impl Heading {
    pub(super) fn of(text: &str) -> Self {
        if text.starts_with(FIELD_PREFIX) {
            return Self::Other;
        }
        let words = words(text);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        match words[..] {
            [] | ["unnamed", _] => Self::Blank,
            ["event" | "events" | "eventname"] | ["event", "name" | "type"] => Self::Event,
            ["date"] => Self::Date,
            ["state" | "status" | "value"] | ["behavior" | "behaviour", "type"] => Self::Value,
            ["action" | "played"] => Self::Action,
            // A repeated heading, as data frames number it.
            [first @ ("action" | "played" | "event"), number] if is_digits(number) => {
                Self::of(first)
            }
            ["end" | "stop", ref rest @ ..] if is_of_time(rest) => Self::End,
            ["duration", ref rest @ ..] if is_of_time(rest) => Self::Duration,
            ["subject" | "who" | "actor" | "person" | "sensor" | "modifier" | "modifiers"] => {
                Self::Subject
            }
            ["session"] | ["session" | "observation", "id"] => Self::Session,
            ["fields" | "params" | "parameters" | "data" | "payload"]
            | ["arg" | "args" | "argument" | "arguments"] => Self::Fields,
            ["index" | "idx" | "row" | "no" | "nr"] => Self::Unused,
            ["note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "description"] => {
                Self::Unused
            }
            _ => time(&words).unwrap_or(Self::Other),
        }
    }
}

fn time(words: &[&str]) -> Option<Heading> {
    let is_time = words.iter().any(|word| TIME_WORDS.contains(word));
    let mut others =
        words.iter().filter(|word| !TIME_WORDS.contains(word) && !FILLERS.contains(word));
    let unit = match (others.next(), others.next()) {
        (None | Some(&"ss"), None) => {
            return is_time.then_some(Heading::Time(Rank::Plain, Bare::Unknown));
        }
        (Some(word), None) => Unit::named(word)?,
        _ => return None,
    };
    let rank = match words {
        _ if unit == Unit::TICK => Rank::Ticks,
        ["ms"] => Rank::Milliseconds,
        ["s" | "h" | "min"] => Rank::Short,
        // ROS writes these beside the seconds.
        [.., "nanosec" | "nsec" | "nsecs"] => Rank::Suffixed,
        _ if is_time || words.len() == 1 => Rank::WithUnit,
        ["in" | "mm", _] => Rank::Short,
        _ => Rank::Suffixed,
    };
    Some(Heading::Time(rank, Bare::In(unit)))
}

/// What bare numbers mean under a heading that the user named as the time, such as `Zeit (s)`.
pub(super) fn bare_under(text: &str) -> Bare {
    // ELAN's name for seconds with three decimals.
    let words = words(&text.replace("ss.msec", "s"));
    words.iter().rev().find_map(|word| Unit::named(word)).map_or(Bare::Unknown, Bare::In)
}

/// Whether words say no more than that a column holds times, and in which unit.
fn is_of_time(words: &[&str]) -> bool {
    words
        .iter()
        .all(|word| ["time", "timestamp", "in"].contains(word) || Unit::named(word).is_some())
}

/// The heading of a member of an object of fields: `data.size` is `fields.size`.
pub(super) fn as_member(text: &str) -> Option<String> {
    let (object, member) = text.split_once('.')?;
    (Heading::of(object) == Heading::Fields).then(|| format!("{FIELD_PREFIX}{member}"))
}

/// The name of the field under a heading: `Size (px)` gives `Size`.
pub(super) fn field_name(text: &str) -> &str {
    let text = text.strip_prefix(FIELD_PREFIX).unwrap_or(text);
    let before_unit =
        text.split(['(', '[']).next().filter(|name| name.contains(char::is_alphanumeric));
    before_unit.unwrap_or(text).trim()
}

/// In lower case. `timeMs`, `time_ms` and `Time (ms)` have the same words.
fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in text.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
