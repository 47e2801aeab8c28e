use std::fmt;

use kennel_ir::{Action, StateId, StateName, Tick, Weight};
use serde::Serialize;

/// One difference in meaning between two tables. It displays as one line that names its place:
/// ``state 0, if PAT, `play WAG; goto 11`: instinct 50% -> 49%``.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The state.
    pub state: StateId,
    /// Its name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_name: Option<&'static str>,
    /// The pattern's condition, unless the change is to the whole state.
    pub condition: Option<String>,
    /// The arc without its weight, if the change is to one arc.
    pub arc: Option<String>,
    /// What changed.
    #[serde(flatten)]
    pub kind: ChangeKind,
    /// The line in the old file, unless this is new.
    pub old_line: Option<u32>,
    /// The line in the new file, unless this is gone.
    pub new_line: Option<u32>,
}

/// What became of a state, a pattern or an arc.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
#[expect(missing_docs, reason = "`old` and `new` speak for themselves")]
pub enum ChangeKind {
    /// It is new. `new` says what it holds.
    Added { new: String },
    /// It is gone. `old` says what it held.
    Removed { old: String },
    /// A pattern or an arc has another place among its fellows, counted from 1.
    Moved { old: usize, new: usize },
    /// A state's timeout.
    Timeout { old: Option<Tick>, new: Option<Tick> },
    /// A pattern has the same arcs under another condition.
    Condition { old: String, new: String },
    /// An arc's action.
    Action { old: Option<Action>, new: Option<Action> },
    /// An arc's target.
    Target { old: StateName, new: StateName },
    /// An arc's instinctive weight.
    Instinct { old: Weight, new: Weight },
    /// An arc's learned weight. One that equals instinct counts as none.
    Learned { old: Option<Weight>, new: Option<Weight> },
    /// A state's timeout, where either is a range: `2s..6s`.
    #[serde(rename = "timeout")]
    Range { old: Option<String>, new: Option<String> },
    /// A run of states, from the first to the last, whose numbers all moved by the same amount.
    /// Every other change speaks of them by their new numbers.
    Renumbered { old: StateId, new: StateId, old_last: StateId, new_last: StateId, states: usize },
    /// An arc's guards.
    Guard { old: Option<String>, new: Option<String> },
    /// What an arc sets, what it plays after its first action, and whether it continues.
    Extras { old: Option<String>, new: Option<String> },
    /// The state that a run starts in.
    Start { old: StateName, new: StateName },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.state_name {
            Some(name) => write!(f, "state {name}")?,
            None => write!(f, "state {}", self.state)?,
        }
        self.condition.iter().try_for_each(|condition| write!(f, ", if {condition}"))?;
        self.arc.iter().try_for_each(|arc| write!(f, ", `{arc}`"))?;
        write!(f, ": {}", self.kind)
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = |time: &Option<Tick>| or_none(&time.map(|time| time.0));
        let percent = |weight: &Option<Weight>| or_none(&weight.map(|weight| format!("{weight}%")));
        match self {
            Self::Range { old, new } => write!(f, "timeout {} -> {}", or_none(old), or_none(new)),
            Self::Guard { old, new } => write!(f, "guard {} -> {}", or_none(old), or_none(new)),
            Self::Extras { old, new } => {
                write!(f, "besides its action, {} -> {}", or_none(old), or_none(new))
            }
            Self::Start { old, new } => write!(f, "start {old} -> {new}"),
            Self::Renumbered { old, new, states: 1, .. } => write!(f, "renumbered {old} -> {new}"),
            Self::Renumbered { old, new, old_last, new_last, states } => {
                write!(f, "{states} states renumbered, {old} to {old_last} -> {new} to {new_last}")
            }
            Self::Added { new } => write!(f, "added ({new})"),
            Self::Removed { old } => write!(f, "removed ({old})"),
            Self::Moved { old, new } => write!(f, "order changed, place {old} -> {new}"),
            Self::Timeout { old, new } => write!(f, "timeout {} -> {}", ticks(old), ticks(new)),
            Self::Condition { old, new } => write!(f, "condition {old} -> {new}"),
            Self::Action { old, new } => write!(f, "action {} -> {}", or_none(old), or_none(new)),
            Self::Target { old, new } => write!(f, "target {old} -> {new}"),
            Self::Instinct { old, new } => write!(f, "instinct {old}% -> {new}%"),
            Self::Learned { old, new } => write!(f, "learned {} -> {}", percent(old), percent(new)),
        }
    }
}

fn or_none(value: &Option<impl fmt::Display>) -> String {
    value.as_ref().map_or("none".to_owned(), ToString::to_string)
}
