//! The names in a dog's files, for completion and suggestions.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use kennel_dog::{Dog, Repertoire};
use kennel_ir::{EventKind, EventName, FileId, StateId, Symbol, Trigger};
use kennel_text::{Diagnostic, did_you_mean};

/// Cheap to make and to clone: a list is worked out only when it is asked for.
#[derive(Clone)]
pub(super) struct Names {
    repertoire: Arc<Repertoire>,
    triggers: Arc<OnceLock<Vec<Trigger>>>,
}

impl Names {
    pub(super) fn of(dog: &Dog) -> Self {
        Self { repertoire: Arc::clone(dog.repertoire()), triggers: Arc::default() }
    }

    /// Keeps up with a dog that may have changed its files.
    pub(super) fn follow(&mut self, dog: &Dog) {
        if !Arc::ptr_eq(&self.repertoire, dog.repertoire()) {
            *self = Self::of(dog);
        }
    }

    /// Whether an event is in the vocabulary, or a file waits for it.
    pub(super) fn knows(&self, event: EventName) -> bool {
        event.kind() != EventKind::Other || self.triggers().iter().any(|it| it.matches(event))
    }

    /// The vocabulary, and the events that the files name.
    pub(super) fn events(&self) -> BTreeSet<&'static str> {
        let named = self.triggers().iter().filter(|it| matches!(it, Trigger::Event(_)));
        let vocabulary = EventKind::NAMED.iter().map(|kind| kind.name());
        vocabulary.chain(named.map(|trigger| trigger.name())).collect()
    }

    pub(super) fn actions(&self) -> Vec<&'static str> {
        self.repertoire.actions().into_iter().map(|action| action.name()).collect()
    }

    pub(super) fn files(&self) -> Vec<&'static str> {
        self.repertoire.tables().files().map(|(_, table)| table.name.name()).collect()
    }

    /// The states of the file with this name, or else of all files.
    pub(super) fn states(&self, file: &str) -> BTreeSet<StateId> {
        let tables = self.repertoire.tables();
        let named = tables.find(file);
        let files = tables.files().filter(|&(file, _)| named.is_none_or(|named| named == file));
        files.flat_map(|(_, table)| &table.states).map(|state| state.id).collect()
    }

    fn triggers(&self) -> &[Trigger] {
        self.triggers.get_or_init(|| self.repertoire.triggers())
    }
}

/// The named file, or else all that are active.
pub(super) fn chosen_files(dog: &Dog, name: Option<Symbol>) -> Result<Vec<FileId>, Diagnostic> {
    let Some(name) = name else {
        let all = dog.tables().files().map(|(file, _)| file);
        return Ok(all.filter(|&file| dog.engine().is_active(file)).collect());
    };
    dog.tables().find(name.name()).map(|file| vec![file]).ok_or_else(|| {
        let files = Names::of(dog).files();
        let hint = did_you_mean(name.name(), files.iter().copied());
        Diagnostic::error(format!("no file named `{name}` is loaded"))
            .hint(hint.unwrap_or_else(|| format!("the files are {}", files.join(", "))))
    })
}
