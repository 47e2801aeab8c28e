//! Bindings that can never work.

use std::collections::BTreeSet;

use kennel_ir::{Binding, EventName, Standing, Table, Trigger, Vocabulary};
use kennel_text::{Diagnostic, Diagnostics, did_you_mean, joined};

/// The events and `system(N)` conditions that these tables wait for.
pub fn conditions<'a>(tables: impl Iterator<Item = &'a Table>) -> BTreeSet<EventName> {
    tables.flat_map(Table::triggers).filter_map(Trigger::event).collect()
}

/// What is wrong with a caller's bindings, for files that wait for the conditions in `used`.
pub fn binding_warnings(
    bindings: &[Binding],
    used: &BTreeSet<EventName>,
    vocabulary: &Vocabulary,
) -> Diagnostics {
    let name = |binding| format!("`--bind {binding}`");
    bindings.iter().flat_map(|binding| faults(binding, used, vocabulary, &name(binding))).collect()
}

/// What is wrong with one binding, which messages call `name`.
pub(crate) fn faults(
    binding: &Binding,
    used: &BTreeSet<EventName>,
    vocabulary: &Vocabulary,
    name: &str,
) -> impl Iterator<Item = Diagnostic> + use<> {
    let to = binding.to.trigger.name();
    // The vocabulary has a word for it by now, if only because of this binding.
    let is_declared = |trigger| {
        vocabulary.word(trigger).is_some_and(|word| word.standing != Standing::Undeclared)
    };
    let is_known = |trigger: Trigger| {
        trigger.is_comparison()
            || is_declared(trigger)
            || trigger.event().is_some_and(|event| used.contains(&event))
    };
    let right = if vocabulary.triggers_over(binding.to.trigger).into_iter().any(is_known) {
        None
    } else if vocabulary.find_number(to).is_some() {
        let hint = "compare a gauge with a number, as in `system(3)=joy > 60`";
        Some(Diagnostic::warning(format!("{name} can never match: `{to}` is no event")).hint(hint))
    } else {
        // A binding may name any event of a log, so an unknown one is not wrong in itself.
        let hint = did_you_mean(to, vocabulary.names().filter(|&name| name != to));
        hint.map(|hint| Diagnostic::warning(format!("{name} names an unknown event")).hint(hint))
    };
    let left = (!used.contains(&binding.condition)).then(|| {
        let used = Vec::from_iter(used.iter().filter(|condition| condition.is_system()));
        let names = used.iter().map(|condition| condition.name());
        let warning =
            Diagnostic::warning(format!("{name} does nothing: no file uses {}", binding.condition));
        match used.len() {
            0 => warning.hint("the files have no system(N) at all"),
            1..=10 => warning.hint(format!("the files use {}", joined(names))),
            _ => warning
                .hint("`kennel check` lists the unbound conditions")
                .suggest(binding.condition.name(), names),
        }
    });
    let slip = binding.to.tests().find_map(|guard| {
        if let Some(level) = guard.levels().find(|&level| vocabulary.level_of(level).is_none()) {
            let message = format!("{name} asks about `{level}`, which is no level");
            let levels = vocabulary.level_names().map(Trigger::name);
            return Some(Diagnostic::warning(message).suggest(level.name(), levels));
        }
        // A binding is read before its pet is known, so a `-` within a word is part of a name.
        let has_minus = |word: &&str| {
            let mut heads = word.match_indices('-').map(|(at, _)| &word[..at]);
            !vocabulary.declares(word) && heads.any(|head| vocabulary.declares(head))
        };
        if let Some(word) = guard.compared().map(|word| word.name()).find(has_minus) {
            let warning = Diagnostic::warning(format!("{name} reads `{word}` as one name"));
            return Some(warning.hint("put blanks around a minus, as in `x - 1`"));
        }
        let field = guard.compared().find(|&name| vocabulary.is_field(name))?;
        let hint =
            did_you_mean(field.name(), vocabulary.gauges().map(|(_, gauge)| gauge.name.name()))?;
        Some(Diagnostic::warning(format!("{name} reads `{field}`, which is no gauge")).hint(hint))
    });
    left.into_iter().chain(right).chain(slip)
}
