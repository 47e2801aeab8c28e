//! Guards that read what a pack does not declare.

use foldhash::HashMap;
use kennel_ir::{EventWord, NumberWord, Pattern, Standing, Symbol, Table};
use kennel_text::{Diagnostic, did_you_mean};

use super::{LintContext, Report, first_of, hidden, tally};

/// The fields of the events that a pattern waits for, if its pack has said what they are.
pub(super) fn fields_of(pattern: &Pattern, context: &LintContext) -> Option<Vec<Symbol>> {
    let vocabulary = &context.vocabulary;
    let met = hidden::triggers(pattern, &context.bindings)
        .flat_map(|trigger| vocabulary.matched_by(trigger));
    let is_declared = |word: &&EventWord| word.standing == Standing::Declared;
    let mut events = met.map(|&id| &vocabulary[id]).filter(is_declared).peekable();
    let is_known = vocabulary.lists_all_fields || events.peek().is_some();
    is_known.then(|| events.flat_map(|event| event.fields.iter().copied()).collect())
}

/// Each name that a pattern reads as a number, with where it does.
pub(super) fn compared(pattern: &Pattern) -> impl Iterator<Item = (Symbol, kennel_ir::Span)> {
    pattern.all_guards().flat_map(|(guard, span)| guard.compared().map(move |name| (name, span)))
}

pub(super) fn undeclared(table: &Table, context: &LintContext, report: &mut Report) {
    let vocabulary = &context.vocabulary;
    let (mut strays, mut first_fields) = (Vec::new(), HashMap::default());
    // A gauge that a pet of its own only inherits never moves.
    let has = |number: &NumberWord| {
        !(vocabulary.lists_all_fields
            && number.is_gauge()
            && number.standing == Standing::Inherited)
    };
    let numbers =
        || vocabulary.numbers().filter(|(_, number)| has(number)).map(|(_, number)| number.name);
    for (_, pattern) in table.patterns() {
        let compared = compared(pattern).filter(|&(name, _)| vocabulary.value_id(name).is_none());
        let is_missing = |name| vocabulary.number_id(name).is_none_or(|id| !has(&vocabulary[id]));
        let mut read = compared.filter(|&(name, _)| is_missing(name)).peekable();
        let Some(fields) = read.peek().and_then(|_| fields_of(pattern, context)) else { continue };
        let trigger = pattern.condition.trigger;
        for (name, span) in read.filter(|(name, _)| !fields.contains(name)) {
            strays.push(((name, trigger), span));
            first_fields.entry(trigger).or_insert_with(|| fields.clone());
        }
    }
    for ((name, trigger), span, count) in tally(strays.into_iter()) {
        report.warn_of(name.name(), span, || {
            let values = vocabulary.values().iter().map(|value| value.name);
            let known = first_fields[&trigger].iter().copied().chain(numbers()).chain(values);
            let hint = did_you_mean(name.name(), known.map(Symbol::name));
            let owner = vocabulary.events().iter().find(|event| event.fields.contains(&name));
            let (hint, event) = match owner {
                _ if !trigger.is_comparison() => (hint, format!(" and no field of {trigger}")),
                Some(owner) => {
                    (Some(format!("write `if {} and {trigger}`", owner.name)), String::new())
                }
                None => (hint, String::new()),
            };
            let otherwise =
                "declare it under [values], [mood] or [counters], or among an event's `fields`";
            let message =
                format!("`{name}` is no value, gauge or counter{event}{}", first_of(count));
            Diagnostic::warning(message).hint(otherwise).maybe_hint(hint)
        });
    }
}
