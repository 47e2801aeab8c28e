//! What a new pack starts from: an example, or a first manifest for a folder of dumps.

use foldhash::HashSet;
use kennel_ir::{Action, Binding, Tick};
use kennel_parser::{Dialect, Strictness};
use toml::{Table, Value};

use super::{Contents, MANIFEST, Pack};
use crate::repertoire::{actions_of, alphabetical};
use crate::{LevelMode, Options, overlay};

const BINDINGS_HELP: &str = r#"# What each undeciphered condition also matches: an event, such as "DONE", or a list of them."#;

const ACTIONS_HELP: &str = r#"# What each action does. Every key is optional, and `*` and `?` match many actions:
#   WAG = { ticks = 15, mood = { joy = 2 }, counters = ["S_Skill"] }
#   "*_SIT" = { posture = "SIT" }
# The counters that actions feed are S_Skill, L_Skill, S_sound, L_sound, Walking and Special."#;

const GUESSES_HELP: &str = r#"# Whether kennel's own files play the parts that this folder has no file for.
# stand_ins = true

# With this line, kennel's guess at a battery raises ENERGY_LOW, READY_CHARGE and ENERGY_FULL.
# [battery]"#;

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}

impl Pack {
    /// The pets that a new pack can start from: `starter`, and the fuller `cat`.
    pub fn example_names() -> impl Iterator<Item = &'static str> {
        kennel_behaviors::example_names()
    }

    /// The files of one of those, each with its path, as a pack called `name`.
    pub fn example_files(example: &str, name: &str) -> Option<Vec<(&'static str, String)>> {
        let example = example.to_lowercase();
        let [old, new] =
            [example.as_str(), name].map(|name| format!("\nname = {}\n", quoted(name)));
        let files = kennel_behaviors::example(&example)?;
        let renamed =
            |(path, text): (_, &str)| (path, text.replacen(&old, &new, (path == MANIFEST).into()));
        Some(files.map(renamed).collect())
    }

    /// The name of a pack's manifest.
    pub const MANIFEST: &str = MANIFEST;

    /// The manifest of `pack` and its includes as one file, with these bindings and times added.
    /// Without a pack it is one for a folder, whose dumps then run as `options` have a bare file run.
    pub fn manifest_text(
        pack: Option<&Self>,
        options: &Options,
        bindings: &[Binding],
        lengths: &[(Action, Tick)],
        timeout: Option<Tick>,
    ) -> String {
        let mut tree = Table::new();
        if pack.is_none_or(|pack| !pack.0.has_manifest) {
            tree.insert("format".into(), 1.into());
        }
        pack.iter().for_each(|pack| pack.0.overlay.lay_own_over(&mut tree));
        tree.remove("include");
        if let Some(levels) = options.levels.or(pack.is_none().then_some(LevelMode::Events)) {
            tree.insert("levels".into(), levels.to_string().into());
        }
        if options.strictness == Strictness::Lenient {
            tree.insert("lenient".into(), true.into());
        }
        let (mut bound, mut actions) = (Table::new(), Table::new());
        let all = [&pack.map(Self::bindings).unwrap_or_default(), bindings].concat();
        for Binding { condition, .. } in bindings {
            let same = all.iter().filter(|binding| binding.condition == *condition);
            let targets = alphabetical(same.map(|binding| binding.to.to_string()));
            let value =
                if let [only] = &targets[..] { only.as_str().into() } else { targets.into() };
            bound.insert(condition.to_string(), value);
        }
        for (action, ticks) in lengths {
            let entry = Table::from_iter([("ticks".to_owned(), Value::from(ticks.0 as i64))]);
            actions.insert(action.to_string(), entry.into());
        }
        let timers = timeout.map(|ticks| ("timeout_ticks".to_owned(), Value::from(ticks.0 as i64)));
        let added =
            [("timers", Table::from_iter(timers)), ("bindings", bound), ("actions", actions)];
        let added = added.into_iter().filter(|(_, table)| !table.is_empty());
        let added = added.map(|(key, table)| (key.to_owned(), table.into()));
        overlay::merge(&mut tree, added.collect());
        tree.to_string()
    }

    /// What a trained copy of one personality needs to run as this pack does, each with its name: the
    /// manifest as one file, if it has or needs one, and the behavior files that it lists.
    pub fn supporting_files(&self) -> Vec<(&str, String)> {
        let Contents { manifest, own, has_manifest, .. } = &*self.0;
        let listed =
            manifest.personalities.iter().filter(|&(&name, _)| self.0.is_listed_by_user(name));
        let names = listed.flat_map(|(_, listed)| &listed.files).map(|file| file.to_lowercase());
        let names = HashSet::from_iter(names);
        let dumps = own.iter().filter(|&(name, _)| names.contains(name));
        let (mut options, strict) = (
            Options::default(),
            Dialect { strictness: Strictness::Strict, ..self.0.dialect.clone() },
        );
        let is_refused = |source| kennel_parser::parse(source, &strict).1.has_errors();
        let needs_leniency = self.options().strictness == Strictness::Lenient
            && own.values().any(|dump| is_refused(&dump.source));
        if needs_leniency {
            options.strictness = Strictness::Lenient;
        }
        let manifest = (*has_manifest || needs_leniency)
            .then(|| Self::manifest_text(Some(self), &options, &[], &[], None));
        (dumps.map(|(name, dump)| (name.as_str(), dump.source.text().to_owned())))
            .chain(manifest.map(|text| (MANIFEST, text)))
            .collect()
    }

    /// A manifest that lists every action and `system(N)` of the folder's dumps, ready to be tagged
    /// and bound. As it stands, it changes nothing about how they run.
    pub fn draft_manifest(&self) -> String {
        let tables = || self.dumps().map(|(_, table)| table);
        let conditions =
            tables().flat_map(|table| table.triggers()).filter_map(|trigger| trigger.system());
        let mut conditions = Vec::from_iter(HashSet::from_iter(conditions.map(|name| name.name())));
        conditions.sort_unstable_by_key(|&name| (name.len(), name));
        let line = |key: &str, value: &str| format!("{} = {value}\n", quoted(key));
        let bindings = String::from_iter(conditions.iter().map(|name| line(name, "[]")));
        let actions =
            String::from_iter(actions_of(tables()).iter().map(|it| line(it.name(), "{}")));
        let (name, lenient) =
            (quoted(&self.id().name), self.0.dialect.strictness == Strictness::Lenient);
        format!(
            "# This is laid over kennel's built-in manifest, which `kennel pack export` shows.\n\
             format = 1\nname = {name}\nversion = \"1\"\n\n\
             # \"held\": a level that already holds fires too. \"events\": only a report of it does.\n\
             levels = \"held\"\n\
             # Whether lines that are not understood are skipped.\nlenient = {lenient}\n\
             {GUESSES_HELP}\n\n\
             {BINDINGS_HELP}\n[bindings]\n{bindings}\n{ACTIONS_HELP}\n[actions]\n{actions}"
        )
    }
}
