//! Warnings about events that a host or a person most likely mistyped.

use kennel_ir::{Event, EventName, EventWord, Standing, Symbol, Vocabulary};
use kennel_text::{Diagnostic, did_you_mean};

/// Warns once of each unknown event and of each field that its event does not declare.
#[derive(Clone, Debug, Default)]
pub struct Slips {
    warned: foldhash::HashSet<(EventName, Option<Symbol>)>,
}

impl Slips {
    /// The warnings for an event's name and fields that have not been given yet.
    pub fn of(&mut self, event: &Event, known: &Vocabulary) -> Vec<Diagnostic> {
        match self.of_name(event.name, known) {
            Some(warning) => vec![warning],
            None => [self.of_hidden(event, known), self.of_fields(event, known)].concat(),
        }
    }

    /// A log's reader warns of these itself.
    fn of_hidden(&mut self, event: &Event, known: &Vocabulary) -> Vec<Diagnostic> {
        let is_new = |&field: &Symbol| {
            known.hides_field(event.name.into(), field)
                && self.warned.insert((event.name.base(), Some(field)))
        };
        let warn = |field: Symbol| {
            Diagnostic::warning(kennel_eventlog::hidden_field(field.name()))
                .hint("give the field another name, or set that number")
        };
        event.fields.iter().map(|field| field.name).filter(is_new).map(warn).collect()
    }

    fn of_name(&mut self, name: EventName, known: &Vocabulary) -> Option<Diagnostic> {
        if known.knows(name) || !self.warned.insert((name.base(), None)) {
            return None;
        }
        let warning = Diagnostic::warning(format!("unknown event `{}`", name.base()));
        Some(match known.meant(name.name()) {
            Some(meant) => warning.hint(format!("did you mean {meant}?")),
            None => warning,
        })
    }

    /// The warnings for the fields of an event that a pack declares. Any other may have any fields.
    pub fn of_fields(&mut self, event: &Event, known: &Vocabulary) -> Vec<Diagnostic> {
        let is_declared =
            |name| known.knows(name) && known.event(name).standing == Standing::Declared;
        if event.fields.is_empty() || !is_declared(event.name) {
            return Vec::new();
        }
        let (word, name) = (known.event(event.name), event.name.base());
        let families = word.triggers().filter_map(|trigger| known.word(trigger));
        let words = [word].into_iter().chain(families);
        let declared = Vec::from_iter(words.flat_map(|word: &EventWord| &word.fields).copied());
        let fields = event.fields.iter().map(|field| field.name);
        let strays = fields
            .filter(|field| !declared.contains(field) && self.warned.insert((name, Some(*field))));
        let warn = |field: Symbol| {
            let hint = did_you_mean(field.name(), declared.iter().map(|field| field.name()));
            Diagnostic::warning(format!("{name} has no field `{field}`"))
                .hint(hint.unwrap_or_else(|| "declare it among the event's `fields`".into()))
        };
        strays.map(warn).collect()
    }
}
