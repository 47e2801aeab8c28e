use kennel_ir::{NamePattern, Tick};

/// The row by which a sheet says that nobody watched from there to the next row.
pub(crate) const UNSEEN: &str = "[unseen]";

/// A row of a log that says what the dog played: `42 play WAG`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    /// When it was noted.
    pub tick: Tick,
    /// As it was written: one or more [patterns](Self::patterns), parted by `|`.
    pub action: String,
    /// The name of its input.
    pub file: String,
    /// Its line, or in a recording its number.
    pub line: u32,
    /// How many events of the log come before it.
    pub events_before: u64,
}

impl Observation {
    /// The action that was played matches one of these.
    pub fn patterns(&self) -> Vec<NamePattern> {
        self.action.split('|').map(|pattern| NamePattern::new(pattern.trim())).collect()
    }

    /// Whether this is the row `[unseen]`. A [`Session`](crate::Session) lists those apart.
    pub fn is_unseen(&self) -> bool {
        self.action == UNSEEN
    }
}
