//! Bringing the tree of an earlier dog file to the present format.

use toml::{Table, Value};

use super::FORMAT;

/// What is not as format 1 had it is left for the reader to refuse.
pub(super) fn upgrade(tree: &mut Table) {
    if tree.get("format") != Some(&1.into()) {
        return;
    }
    tree.insert("format".into(), FORMAT.into());
    // Format 1 kept the AIBO's counters with growth, and a second copy of the levels.
    let counters = table(tree, &["growth", "stage"]).and_then(|stage| {
        stage.remove("levels");
        stage.remove("counters")
    });
    if let Some(runtime) = table(tree, &["runtime"]) {
        runtime.insert("spent_unknown".into(), true.into());
        let own_levels = runtime.remove("own_levels");
        join(runtime, "levels", own_levels);
        join(runtime, "counters", counters);
    }
    if let Some(training) = table(tree, &["training"]) {
        let dormant = training.remove("set_aside");
        join(training, "dormant", dormant);
    }
}

fn table<'a>(tree: &'a mut Table, path: &[&str]) -> Option<&'a mut Table> {
    path.iter().try_fold(tree, |table, key| table.get_mut(*key)?.as_table_mut())
}

fn join(table: &mut Table, key: &str, more: Option<Value>) {
    match (table.get_mut(key), more) {
        (Some(Value::Array(items)), Some(Value::Array(more))) => items.extend(more),
        (Some(Value::Table(entries)), Some(Value::Table(more))) => entries.extend(more),
        (_, more) => table.extend(more.map(|value| (key.to_owned(), value))),
    }
}
