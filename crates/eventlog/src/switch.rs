//! The words by which recorders say that a sensor is on or off.

/// What a value says of its sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    On,
    Off,
    /// It happened, and has no length.
    Point,
}

/// `state` is what BORIS calls a behavior that has a length.
const ON: [&str; 13] = [
    "on", "start", "true", "open", "state", "started", "begin", "opened", "yes", "pressed",
    "present", "detected", "active",
];
const OFF: [&str; 13] = [
    "off", "stop", "false", "closed", "close", "stopped", "end", "ended", "no", "released",
    "absent", "clear", "inactive",
];

impl Switch {
    pub(crate) fn of_word(text: &str) -> Option<Self> {
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        [(&ON[..], Self::On), (&OFF, Self::Off), (&["point"], Self::Point)]
            .into_iter()
            .find_map(|(words, switch)| is_among(words).then_some(switch))
    }

    /// As [`of_word`](Self::of_word), where 1 and 0 count too.
    pub(crate) fn of(text: &str) -> Option<Self> {
        match text {
            "1" | "1.0" | "1,0" => Some(Self::On),
            "0" | "0.0" | "0,0" => Some(Self::Off),
            _ => Self::of_word(text),
        }
    }
}
