use kennel_ir::{Action, Arc, StateId, Weight};
use serde::Serialize;

/// An arc as JSON has it, in `kennel table` and in the debugger.
#[derive(Serialize)]
pub struct ArcRecord {
    weight: Weight,
    learned: Option<Weight>,
    action: Option<Action>,
    goto: StateId,
    #[serde(skip_serializing_if = "Option::is_none")]
    goto_name: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stay: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    guard: Option<String>,
    #[serde(rename = "continue", skip_serializing_if = "std::ops::Not::not")]
    continues: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    later_actions: Vec<Action>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<String>,
}

impl ArcRecord {
    /// An arc with the weight that it has learned, if it has.
    pub fn new(arc: &Arc, learned: Option<Weight>) -> Self {
        Self {
            weight: arc.instinct,
            learned,
            action: arc.action,
            goto: arc.target,
            goto_name: arc.target_name.word(),
            stay: arc.stays && !arc.continues,
            continues: arc.continues,
            later_actions: arc.later_actions().to_vec(),
            sets: arc.sets().iter().map(|(name, formula)| format!("{name} = {formula}")).collect(),
            guard: arc.guard_text(),
        }
    }
}
