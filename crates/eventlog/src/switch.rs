//! The words by which recorders say that something is on or off.

/// What a value says of its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    /// It happened, and has no length.
    Point,
    /// A bout begins. Another of the same name may begin before it stops.
    Start,
    Stop,
    /// A sensor is on, whether or not it was before.
    On,
    Off,
    /// A sensor has lost touch, which changes nothing.
    Unavailable,
}

/// `state` is what BORIS calls a behavior that has a length. The Observer writes `State start`.
const WORDS: [(Switch, &[&str]); 6] = [
    (Switch::Point, &["point", "state point", "point event"]),
    (
        Switch::Start,
        &["start", "started", "begin", "onset", "enter", "state", "state start", "state event"],
    ),
    (Switch::Stop, &["stop", "stopped", "end", "ended", "offset", "exit", "state stop"]),
    (
        Switch::On,
        &[
            "on", "true", "yes", "high", "open", "opened", "press", "pressed", "present",
            "detected", "active", "home",
        ],
    ),
    (
        Switch::Off,
        &[
            "off", "false", "no", "low", "closed", "close", "release", "released", "absent",
            "clear", "inactive", "not_home",
        ],
    ),
    (Switch::Unavailable, &["unavailable", "unknown"]),
];

/// On and off only where a flag says so: `down` is an action too, and a link that is `up` is on.
const LOOSE_WORDS: [[&str; 2]; 9] = [
    ["y", "n"],
    ["down", "up"],
    ["rising", "falling"],
    ["found", "lost"],
    ["appear", "disappear"],
    ["appeared", "disappeared"],
    ["in", "out"],
    ["enabled", "disabled"],
    ["connected", "disconnected"],
];

/// `on` or `off`, if `text` is one of the [`LOOSE_WORDS`].
pub(crate) fn loose_word(text: &str) -> Option<&'static str> {
    let place = |pair: &[&str; 2]| pair.iter().position(|word| word.eq_ignore_ascii_case(text));
    LOOSE_WORDS.iter().find_map(place).map(|at| ["on", "off"][at])
}

impl Switch {
    pub(crate) fn of_word(text: &str) -> Option<Self> {
        if text.contains('\u{a0}') {
            return Self::of_word(&text.replace('\u{a0}', " "));
        }
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        WORDS.into_iter().find_map(|(switch, words)| is_among(words).then_some(switch))
    }

    /// As [`of_word`](Self::of_word), where 1 and 0 count too.
    pub(crate) fn of(text: &str) -> Option<Self> {
        match text {
            "1" | "1.0" | "1,0" => Some(Self::On),
            "0" | "0.0" | "0,0" => Some(Self::Off),
            _ => Self::of_word(text),
        }
    }

    pub(crate) fn begins(self) -> bool {
        matches!(self, Self::Start | Self::On)
    }

    pub(crate) fn ends(self) -> bool {
        matches!(self, Self::Stop | Self::Off)
    }
}
