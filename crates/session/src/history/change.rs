//! What can be done by hand to a run.

use std::fmt;

use kennel_dog::Input;
use kennel_ir::{ArcId, NamePattern, PatternId, StateName, Tables, Tick};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Something that is done to a run, and starts a new future.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// The dog takes an input.
    #[serde(serialize_with = "write_input", deserialize_with = "read_input")]
    Input(Input),
    /// This arc is taken when its pattern next fires with the arc open. Other choices draw meanwhile.
    ForceArc(ArcName),
    /// Whatever is forced is forced no longer.
    Unforce,
    /// The log's events up to the end of this tick never come.
    SkipLog(Tick),
}

/// One arc, named so that it outlives an evolution, or an edit of other states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArcName {
    file: String,
    state: String,
    /// Among those of the state, from 0.
    pattern: usize,
    /// Among those of the pattern, from 0.
    pub(super) arc: usize,
}

impl Change {
    /// Whether it takes effect at once, even between two transitions of a tick.
    pub(super) fn is_immediate(&self) -> bool {
        !matches!(self, Self::Input(input) if !input.is_immediate())
    }
}

impl From<Input> for Change {
    fn from(input: Input) -> Self {
        Self::Input(input)
    }
}

impl ArcName {
    /// The name of one of these tables' arcs.
    pub fn of(tables: &Tables, arc: ArcId) -> Self {
        let pattern = tables.pattern_of(arc);
        let (file, state) = (tables.file_of(pattern), tables.state_of(pattern).name);
        let siblings =
            tables.patterns_of(file).filter(|&sibling| tables.state_of(sibling).name == state);
        Self {
            file: tables.file(file).name.to_string(),
            state: state.to_string(),
            pattern: siblings.take_while(|&sibling| sibling != pattern).count(),
            arc: arc.index() - tables.arc_range(pattern).start,
        }
    }

    /// The arc, if these tables have it.
    pub fn find(&self, tables: &Tables) -> Option<ArcId> {
        let state: StateName = self.state.parse().ok()?;
        let is_in_state = |&pattern: &PatternId| tables.state_of(pattern).name == state;
        let mut patterns = tables.patterns_of(tables.find(&self.file)?).filter(is_in_state);
        Some(tables.arcs_of(patterns.nth(self.pattern)?).nth(self.arc)?.0)
    }
}

impl fmt::Display for ArcName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "arc {} of a choice in {} state {}", self.arc + 1, self.file, self.state)
    }
}

/// An input as it is stored: in the words of a log, where a log has any.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredInput {
    Event(String),
    Order(String),
    Force(usize),
    ForceAction { name: String, is_exact: bool },
}

fn write_input<S: Serializer>(input: &Input, serializer: S) -> Result<S::Ok, S::Error> {
    let stored = match input {
        Input::Event(event) => StoredInput::Event(event.to_string()),
        Input::Force { arc, .. } => StoredInput::Force(*arc),
        Input::ForceAction(action) => {
            let is_exact = *action == NamePattern::exact(action.text());
            StoredInput::ForceAction { name: action.to_string(), is_exact }
        }
        order => StoredInput::Order(order.to_string()),
    };
    stored.serialize(serializer)
}

fn read_input<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Input, D::Error> {
    let input = match StoredInput::deserialize(deserializer)? {
        StoredInput::Event(text) => kennel_eventlog::parse_event(&text).ok().map(Input::Event),
        StoredInput::Order(text) => Input::parse_order(&text).and_then(Result::ok),
        StoredInput::Force(arc) => Some(Input::force(arc)),
        StoredInput::ForceAction { name, is_exact } => {
            let pattern = if is_exact { NamePattern::exact } else { NamePattern::new };
            Some(Input::ForceAction(pattern(&name)))
        }
    };
    input.ok_or_else(|| serde::de::Error::custom("this is no input of a dog"))
}
