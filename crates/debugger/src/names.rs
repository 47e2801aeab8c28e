//! The names in a dog's files, for completion and suggestions.

use std::collections::BTreeSet;

use kennel_dog::Repertoire;
use kennel_ir::{Action, FileId, StateName, Symbol, Tables};
use kennel_text::Diagnostic;

pub(crate) fn actions(repertoire: &Repertoire) -> impl Iterator<Item = &'static str> {
    repertoire.actions().into_iter().map(Action::name)
}

/// The actions of patterns with several arcs.
pub(crate) fn choosable_actions(tables: &Tables) -> BTreeSet<&'static str> {
    let choices =
        tables.patterns().map(|id| &tables.pattern(id).arcs).filter(|arcs| arcs.len() > 1);
    choices.flatten().flat_map(|arc| arc.actions()).map(Action::name).collect()
}

pub(crate) fn files(tables: &Tables) -> Vec<&'static str> {
    tables.files().map(|(_, table)| table.name.name()).collect()
}

/// The states of the file with this name, or else of all files.
pub(crate) fn states(tables: &Tables, file: &str) -> BTreeSet<StateName> {
    let named = tables.find(file);
    let files = tables.files().filter(|&(file, _)| named.is_none_or(|named| named == file));
    let names = files.flat_map(|(_, table)| &table.states).map(|state| state.name);
    names.filter(|&name| name != StateName::Any).collect()
}

/// The named file, or else all.
pub(crate) fn chosen_files(
    tables: &Tables,
    name: Option<Symbol>,
) -> Result<Vec<FileId>, Diagnostic> {
    let Some(name) = name else { return Ok(tables.files().map(|(file, _)| file).collect()) };
    tables.find(name.name()).map(|file| vec![file]).ok_or_else(|| {
        Diagnostic::error(format!("no file named `{name}` is loaded"))
            .hint(format!("the files are {}", files(tables).join(", ")))
            .suggest(name.name(), files(tables))
    })
}
