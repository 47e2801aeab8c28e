//! Warnings about events that a host or a person most likely mistyped.

use kennel_ir::{Event, EventName, EventWord, Standing, Symbol};
use kennel_pack::Repertoire;
use kennel_text::{Diagnostic, did_you_mean};

/// Warns once of each unknown event, and of each field that no file can read as it was meant.
#[derive(Clone, Debug, Default)]
pub struct Slips {
    seen: foldhash::HashSet<(EventName, Option<Symbol>)>,
}

impl Slips {
    /// The warnings for an event's name and fields that have not been given yet.
    pub fn of(&mut self, event: &Event, files: &Repertoire) -> Vec<Diagnostic> {
        let (name, known) = (event.name, files.vocabulary());
        if known.knows(name) || !self.seen.insert((name.base(), None)) {
            return self.of_fields(event, files);
        }
        let hint = known.meant(name.name()).map(|meant| format!("did you mean {meant}?"));
        vec![Diagnostic::warning(format!("unknown event `{}`", name.base())).maybe_hint(hint)]
    }

    /// Those for its fields alone.
    pub fn of_fields(&mut self, event: &Event, files: &Repertoire) -> Vec<Diagnostic> {
        let fields = event.fields.iter().map(|field| field.name);
        let new = fields.filter(|&field| self.seen.insert((event.name.base(), Some(field))));
        new.filter_map(|field| of_field(event, field, files)).collect()
    }
}

fn of_field(event: &Event, field: Symbol, files: &Repertoire) -> Option<Diagnostic> {
    let (known, name) = (files.vocabulary(), event.name.base());
    if known.hides_field(event.name.into(), field) {
        let warning = Diagnostic::warning(kennel_eventlog::hidden_field(field.name()));
        return Some(warning.hint("give the field another name, or set that number"));
    }
    let word = known.event(event.name);
    if !known.knows(event.name) || word.standing != Standing::Declared {
        // It may have any fields, so only one that is nearly what a guard misses is a slip.
        let read = files.reading(Default::default()).lexicon.guarded_fields;
        let is_missed = |name: &&str| name.len() > 2 && event.field(Symbol::new(name)).is_none();
        let hint = did_you_mean(field.name(), read.iter().copied().filter(is_missed))?;
        let warning = Diagnostic::warning(format!("no file reads a field `{field}`"));
        return (!read.contains(&field.name())).then(|| warning.hint(hint));
    }
    let families = word.triggers().filter_map(|trigger| known.word(trigger));
    let words = [word].into_iter().chain(families);
    let declared = Vec::from_iter(words.flat_map(|word: &EventWord| &word.fields).copied());
    let hint = did_you_mean(field.name(), declared.iter().map(|field| field.name()));
    (!declared.contains(&field)).then(|| {
        Diagnostic::warning(format!("{name} has no field `{field}`"))
            .hint(hint.unwrap_or_else(|| "declare it among the event's `fields`".into()))
    })
}
