//! What a manifest may leave out.

use toml::{Table, Value, toml};

use crate::document::section;

/// Fills in the keys that the entries of a manifest lack.
pub(super) fn fill_entries(tree: &mut Table) {
    fill_each(tree.get_mut("mood"), |_| toml! { start = 0 toward = 0 per_hour = 0 });
    fill_each(tree.get_mut("personalities"), |name| toml! { title = name });
    fill_each(tree.get_mut("stages"), |name| {
        toml! { title = name letter = "" personalities = [name] learning_percent = 100 }
    });
    fill_each(tree.get_mut("models"), |name| toml! { title = name grows_by = "quality-time" });
    let assumed = |_: &str| toml! { basis = "assumed" };
    fill_each(tree.get_mut("rules"), assumed);
    for (_, stage) in entries(tree.get_mut("stages")) {
        stage.get_mut("limit").into_iter().for_each(|limit| fill(limit, assumed("")));
    }
    for (_, model) in entries(tree.get_mut("models")) {
        fill_each(model.get_mut("limits"), assumed);
    }
    fill_each(tree.get_mut("growth").and_then(|growth| growth.get_mut("measures")), |name| {
        let (more, less) = (format!("raise {name}"), format!("keep {name} low"));
        toml! { basis = "assumed" meaning = name more = more less = less }
    });
}

/// What a folder has in place of the built-in pack's values, with a manifest of its own or without.
pub(super) fn fill_folder(tree: &mut Table) {
    tree.insert("levels".into(), "held".into());
}

/// Fills in the sections that a standalone manifest lacks. Every dog has a model and a stage, so a
/// pet that does not grow gets one of each, named after its pack.
pub(super) fn fill_standalone(tree: &mut Table) {
    let name = tree.get("name").and_then(Value::as_str).unwrap_or_default().to_owned();
    let keys = |tree: &Table, key| Vec::from_iter(section(tree, key).map(|(key, _)| key.clone()));
    let (key, personalities) = (name.to_lowercase(), keys(tree, "personalities"));
    let only = |entry: Table| Table::from_iter([(key.clone(), entry.into())]).into();
    let title = name.as_str();
    tree.entry("stages")
        .or_insert_with(|| only(toml! { title = title personalities = personalities }));
    tree.entry("models").or_insert_with(|| only(toml! { title = title }));
    let stages = keys(tree, "stages");
    fill_each(tree.get_mut("models"), |_| toml! { stages = (stages.clone()) });

    let first_model = keys(tree, "models").into_iter().next().unwrap_or_default();
    let growth = tree.entry("growth").or_insert(Table::new().into());
    fill(growth, toml! { default_model = first_model });
    if growth.get("interactions").is_none() {
        fill(growth, toml! { ignored_percent = 100 });
    }
    let mut defaults: Table = include_str!("defaults.toml").parse().expect("the defaults are TOML");
    defaults.retain(|key, _| key != "battery" || tree.contains_key(key));
    fill_table(tree, defaults);
}

fn entries(section: Option<&mut Value>) -> impl Iterator<Item = (&String, &mut Value)> {
    section.and_then(Value::as_table_mut).into_iter().flatten()
}

pub(super) fn fill_each(section: Option<&mut Value>, defaults: impl Fn(&str) -> Table) {
    entries(section).for_each(|(name, entry)| fill(entry, defaults(name)));
}

/// What is no table is left for the manifest's reader to refuse.
pub(super) fn fill(value: &mut Value, defaults: Table) {
    if let Value::Table(table) = value {
        fill_table(table, defaults);
    }
}

fn fill_table(table: &mut Table, defaults: Table) {
    for (key, default) in defaults {
        match (table.get_mut(&key), default) {
            (None, default) => drop(table.insert(key, default)),
            (Some(value), Value::Table(defaults)) => fill(value, defaults),
            _ => {}
        }
    }
}
