//! A first manifest for a folder of dumps.

use std::collections::BTreeSet;

use kennel_ir::{EventKind, Trigger};
use kennel_parser::Strictness;

use super::{MANIFEST, Pack};
use crate::repertoire::actions_of;

const BINDINGS_HELP: &str = r#"# What each undeciphered condition also matches: an event, such as "DONE", or a list of them."#;

const ACTIONS_HELP: &str = r#"# What each action does. Every key is optional, and `*` and `?` match many actions:
#   WAG = { ticks = 15, mood = { joy = 2 }, counters = ["S_Skill"] }
#   "*_SIT" = { posture = "SIT" }
# The counters that actions feed are S_Skill, L_Skill, S_sound, L_sound, Walking and Special."#;

impl Pack {
    /// The name of a pack's manifest.
    pub const MANIFEST: &str = MANIFEST;

    /// A manifest that lists every action and `system(N)` of the folder's dumps, ready to be tagged
    /// and bound. As it stands, it changes nothing about how they run.
    pub fn draft_manifest(&self) -> String {
        let quoted =
            |text: &str| serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f");
        let tables = || self.dumps().map(|(_, table)| table);
        let conditions = tables().flat_map(|table| table.patterns()).filter_map(|(_, it)| match it
            .condition
            .trigger
        {
            Trigger::Event(name) if name.kind() == EventKind::System => {
                Some((name.name().len(), name.name()))
            }
            _ => None,
        });
        let bindings: String = BTreeSet::from_iter(conditions)
            .iter()
            .map(|(_, name)| format!("{} = []\n", quoted(name)))
            .collect();
        let actions: String = actions_of(tables())
            .iter()
            .map(|action| format!("{} = {{}}\n", quoted(action.name())))
            .collect();
        let (name, lenient) =
            (quoted(&self.id().name), self.0.dialect.strictness == Strictness::Lenient);
        format!(
            "# This is laid over kennel's built-in manifest, which `kennel pack export` shows.\n\
             format = 1\nname = {name}\nversion = \"1\"\n\n\
             # \"held\": a level that already holds fires too. \"events\": only a report of it does.\n\
             levels = \"held\"\n\
             # Whether lines that are not understood are skipped.\nlenient = {lenient}\n\n\
             {BINDINGS_HELP}\n[bindings]\n{bindings}\n{ACTIONS_HELP}\n[actions]\n{actions}"
        )
    }
}
