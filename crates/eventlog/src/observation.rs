use kennel_ir::Tick;

/// A line of a log that says what the dog played: `42 play WAG`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Observation {
    /// When it was noted.
    pub tick: Tick,
    /// As it was written. It is meant as a [`NamePattern`](kennel_ir::NamePattern).
    pub action: String,
    /// The name of its input.
    pub file: String,
    /// Its line, or in a recording its number.
    pub line: u32,
    /// How many events of the log come before it.
    pub events_before: u64,
}
