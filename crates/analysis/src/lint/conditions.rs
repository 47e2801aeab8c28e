//! Conditions that no sensor is known to meet.

use kennel_ir::{EventName, EventWord, Pattern, Span, Standing, Table, Trigger};
use kennel_text::{Diagnostic, did_you_mean};

use super::{LintContext, Report, first_of, hidden, tally, words};

/// One warning for all unbound `system(N)`, since a real dump has hundreds.
pub(super) fn unbound(table: &Table, context: &LintContext, report: &mut Report) {
    let is_bound = |name| context.bindings.iter().any(|binding| binding.condition == name);
    let unbound = tally(
        events(table)
            .filter(|&(name, _)| context.vocabulary.is_undeciphered(name) && !is_bound(name)),
    );
    let Some(&(first, span, _)) = unbound.first() else { return };
    let mut names: Vec<_> = unbound.iter().take(5).map(|(name, ..)| name.name()).collect();
    names.extend((unbound.len() > names.len()).then_some("..."));
    let patterns = match unbound.iter().map(|&(.., count)| count).sum::<usize>() {
        1 => "1 pattern waits".to_owned(),
        count => format!("{count} patterns wait"),
    };
    let message = format!("{patterns} for an unbound condition: {}", names.join(", "));
    let hint = format!(
        "it is undeciphered, so only that very event matches; --bind \"{first}=DONE\" tries a meaning"
    );
    report.warn_of(first.name(), span, || Diagnostic::warning(message).hint(hint));
}

/// One warning for each name outside the vocabulary.
pub(super) fn unknown(table: &Table, context: &LintContext, report: &mut Report) {
    let vocabulary = &context.vocabulary;
    let is_declared = |word: &EventWord| word.standing == Standing::Declared;
    let otherwise = match vocabulary.lists_all_fields || vocabulary.events().iter().any(is_declared)
    {
        true => "declare it under [events]",
        false => "it still matches a log event of that name",
    };
    // Any sound command is in the vocabulary, but a pet that lists its own has no others.
    let is_unlisted = |word: &EventWord| {
        let is_listed = |family: Trigger| {
            let is_open = vocabulary
                .word(family)
                .is_some_and(|family| family.is_family() && family.any_of.is_empty());
            is_open && vocabulary.matched_by(family).iter().any(|&id| is_declared(&vocabulary[id]))
        };
        vocabulary.lists_all_fields && !is_declared(word) && word.triggers().any(is_listed)
    };
    for (name, span, count) in tally(events(table)) {
        if vocabulary.can_meet(name.into()) && !is_unlisted(vocabulary.event(name)) {
            continue;
        }
        report.warn_of(name.name(), span, || {
            let hint = vocabulary.meant(name.name()).filter(|&meant| meant != name.name());
            let hint =
                hint.map_or(otherwise.to_owned(), |meant| format!("did you mean `{meant}`?"));
            Diagnostic::warning(format!("unknown condition `{name}`{}", first_of(count))).hint(hint)
        });
    }
}

/// Any name in a guard that is no gauge is a field, so a slip makes a guard that never holds.
pub(super) fn missing_fields(table: &Table, context: &LintContext, report: &mut Report) {
    let fields = table.patterns().flat_map(|(_, pattern)| {
        let is_unlisted = words::fields_of(pattern, context).is_none();
        words::compared(pattern)
            .filter(move |&(name, _)| is_unlisted && context.vocabulary.is_field(name))
            .map(|(name, span)| ((name, only_timer(pattern, context)), span))
    });
    for ((name, timer), span, count) in tally(fields) {
        let hint =
            did_you_mean(name.name(), context.vocabulary.number_names().map(|known| known.name()));
        if let Some(timer) = timer {
            let message = format!(
                "this guard never holds: `{name}` is no gauge, and {timer} has no fields{}",
                first_of(count)
            );
            let hint = hint.unwrap_or_else(|| "only an event of a log has fields".to_owned());
            report.warn_of(name.name(), span, || Diagnostic::warning(message).hint(hint));
        } else if let Some(hint) = hint {
            let message = format!("`{name}` is read as a field of the event{}", first_of(count));
            report.warn_of(name.name(), span, || Diagnostic::warning(message).hint(hint));
        }
    }
}

/// The timer that a pattern waits for, if it waits for nothing else.
fn only_timer(pattern: &Pattern, context: &LintContext) -> Option<Trigger> {
    let is_timer = |trigger: Trigger| {
        [EventName::DONE, EventName::TIMEOVER].map(Trigger::from).contains(&trigger.base())
            || trigger.is_comparison()
    };
    let known = || {
        hidden::triggers(pattern, &context.bindings).filter(|trigger| trigger.system().is_none())
    };
    known().next().filter(|_| known().all(is_timer))
}

fn events(table: &Table) -> impl Iterator<Item = (EventName, Span)> {
    table.patterns().flat_map(|(_, pattern)| {
        pattern.condition.triggers().filter_map(|trigger| Some((trigger.event()?, pattern.span)))
    })
}
