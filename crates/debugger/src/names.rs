//! The names in a dog's files, for completion and suggestions.

use std::collections::BTreeSet;
use std::sync::Arc;

use kennel_dog::{Dog, Reading, Repertoire};
use kennel_ir::{FileId, StateName, Symbol, Tables, Vocabulary};
use kennel_text::Diagnostic;

/// Cheap to make and to clone: a list is worked out only when it is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Names {
    repertoire: Arc<Repertoire>,
}

impl Names {
    pub(crate) fn of(dog: &Dog) -> Self {
        Self { repertoire: Arc::clone(dog.repertoire()) }
    }

    pub(crate) fn tables(&self) -> &Tables {
        self.repertoire.tables()
    }

    pub(crate) fn events(&self) -> &Vocabulary {
        self.repertoire.vocabulary()
    }

    /// The actions of patterns with several arcs.
    pub(crate) fn choosable_actions(&self) -> BTreeSet<&'static str> {
        let tables = self.repertoire.tables();
        let choices =
            tables.patterns().map(|id| &tables.pattern(id).arcs).filter(|arcs| arcs.len() > 1);
        choices.flatten().filter_map(|arc| Some(arc.action?.name())).collect()
    }

    pub(crate) fn actions(&self) -> Vec<&'static str> {
        self.repertoire.actions().into_iter().map(|action| action.name()).collect()
    }

    /// The gauges and the counters.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &'static str> {
        self.events().number_names().map(kennel_ir::Symbol::name)
    }

    /// All that `print` and `break if` can read.
    pub(crate) fn readings(&self) -> impl Iterator<Item = &'static str> {
        self.numbers().chain(Reading::TOTALS.map(Reading::name))
    }

    pub(crate) fn reading(&self, name: &str) -> Result<Reading, Diagnostic> {
        Reading::named(name, &self.repertoire)
    }

    pub(crate) fn files(&self) -> Vec<&'static str> {
        self.repertoire.tables().files().map(|(_, table)| table.name.name()).collect()
    }

    /// The states of the file with this name, or else of all files.
    pub(crate) fn states(&self, file: &str) -> BTreeSet<StateName> {
        let tables = self.repertoire.tables();
        let named = tables.find(file);
        let files = tables.files().filter(|&(file, _)| named.is_none_or(|named| named == file));
        files
            .flat_map(|(_, table)| &table.states)
            .map(|state| state.name)
            .filter(|&name| name != StateName::Any)
            .collect()
    }
}

/// The named file, or else all that are active.
pub(crate) fn chosen_files(dog: &Dog, name: Option<Symbol>) -> Result<Vec<FileId>, Diagnostic> {
    let Some(name) = name else {
        let all = dog.tables().files().map(|(file, _)| file);
        return Ok(all.filter(|&file| dog.engine().is_active(file)).collect());
    };
    dog.tables().find(name.name()).map(|file| vec![file]).ok_or_else(|| {
        let files = Names::of(dog).files();
        Diagnostic::error(format!("no file named `{name}` is loaded"))
            .hint(format!("the files are {}", files.join(", ")))
            .suggest(name.name(), files)
    })
}
