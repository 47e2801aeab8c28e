//! A word of a file, and what its place makes it.

use std::ops::Range;

use serde::Serialize;

/// What a word is, going by the words before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A comment.
    Comment,
    /// A word of the language.
    Keyword,
    /// A sign, such as `>=`.
    Operator,
    /// A number or a time.
    Number,
    /// An arc's weight.
    Weight,
    /// Free text, or a word that has no place here.
    Text,
    /// A manifest's key.
    Key,
    /// A state's name or number.
    State,
    /// An event.
    Event,
    /// A level, in a guard.
    Level,
    /// An action.
    Action,
    /// An emotion, an instinct or the battery.
    Gauge,
    /// A counter.
    Counter,
    /// An event's field.
    Field,
    /// A behavior file's name.
    File,
    /// A path, from the folder of the file that it is written in.
    Path,
    /// A personality.
    Personality,
    /// A model.
    Model,
    /// A mode.
    Mode,
    /// A posture.
    Posture,
    /// An action's tag.
    Tag,
}

impl Role {
    /// The same for all roles that one name can have, and `None` for what is no name.
    pub(crate) fn kind_of_name(self) -> Option<Self> {
        match self {
            Self::Comment | Self::Keyword | Self::Operator | Self::Number | Self::Weight => None,
            Self::Text | Self::Key | Self::Path => None,
            Self::Level | Self::Posture => Some(Self::Event),
            Self::Counter | Self::Field => Some(Self::Gauge),
            role => Some(role),
        }
    }
}

/// Letter case does not count, nor do zeros before a number.
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name| str::chars(name).flat_map(char::to_lowercase);
    let is_same_number = || one.parse::<u32>().is_ok_and(|number| other.parse() == Ok(number));
    letters(one).eq(letters(other)) || is_same_number()
}

pub(crate) type Keywords = &'static [&'static str];

#[derive(Clone, Debug)]
pub(crate) struct Word {
    /// Within the whole text.
    pub(crate) bytes: Range<usize>,
    pub(crate) role: Role,
    /// Whether the name is introduced here, as a state's is by its header.
    pub(crate) is_definition: bool,
    /// What could stand in its place.
    pub(crate) slot: Slot,
    /// In a manifest, the key that it is or belongs to.
    pub(crate) key: Vec<String>,
}

/// What can come next in a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    pub(crate) keywords: Keywords,
    /// The first is what any other word is taken for.
    pub(crate) names: &'static [Role],
}

impl Slot {
    pub(crate) const GUARD: Self =
        Self { keywords: &["not"], names: &[Role::Level, Role::Gauge, Role::Counter, Role::Field] };

    pub(crate) const fn keywords(keywords: Keywords) -> Self {
        Self { keywords, names: &[] }
    }

    pub(crate) const fn names(names: &'static [Role]) -> Self {
        Self { keywords: &[], names }
    }

    pub(crate) fn keyword(self, text: &str) -> Option<&'static str> {
        self.keywords.iter().copied().find(|keyword| keyword.eq_ignore_ascii_case(text))
    }

    /// The word that `text`, at `start`, is in this slot.
    pub(crate) fn word(self, start: usize, text: &str) -> Word {
        let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let role = match self.names.first() {
            _ if self.keyword(text).is_some() => Role::Keyword,
            _ if text.starts_with(is_sign) => Role::Operator,
            Some(&role @ (Role::State | Role::Action | Role::Path | Role::Text)) => role,
            _ if is_number => Role::Number,
            role => role.copied().unwrap_or(Role::Text),
        };
        Word { slot: self, ..Word::new(start..start + text.len(), role) }
    }
}

impl Word {
    /// What a counter counts may be an event or an action.
    pub(crate) fn is_event_or_action(&self) -> bool {
        self.slot.names == [Role::Event, Role::Action]
    }

    pub(crate) fn kinds_of_name(&self) -> impl Iterator<Item = Role> {
        self.role
            .kind_of_name()
            .into_iter()
            .chain(self.is_event_or_action().then_some(Role::Action))
    }

    pub(crate) fn new(bytes: Range<usize>, role: Role) -> Self {
        Self { bytes, role, is_definition: false, slot: Slot::default(), key: Vec::new() }
    }
}

pub(crate) fn is_sign(c: char) -> bool {
    ";,:<>=!≤≥≠±".contains(c)
}

/// Each line, with the byte at which it starts.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

/// Splits code into signs and words, each with its start. Brackets and quotes hold a word together.
pub(crate) fn split(start: usize, code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = code;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let mut closer = None;
        let ends_word = |c: char| {
            let was_open = closer.is_some();
            closer = match (closer, c) {
                (None, '(') => Some(')'),
                (None, '"') => Some('"'),
                (closer, c) => closer.filter(|&wanted| wanted != c),
            };
            !was_open && (c.is_whitespace() || is_sign(c))
        };
        let length = match rest.chars().next()? {
            '[' => rest.find(']').map(|at| at + 1),
            c if is_sign(c) => rest.find(|c| !is_sign(c)),
            _ => rest.find(ends_word),
        };
        let at = start + code.len() - rest.len();
        let word;
        (word, rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some((at, word))
    })
}
