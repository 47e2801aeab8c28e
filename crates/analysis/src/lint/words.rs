//! Guards that read what a pack does not declare.

use kennel_ir::{Guard, Pattern, Quantity, Symbol, Table};
use kennel_text::{Diagnostic, did_you_mean};

use super::{LintContext, Report, first_of, hidden, tally};

/// The fields of the events that a pattern waits for, if its pack has said what they are.
pub(super) fn fields_of(pattern: &Pattern, context: &LintContext) -> Option<Vec<Symbol>> {
    let meets = |event| hidden::triggers(pattern, &context.bindings).any(|it| it.matches(event));
    let mut events = context.words.events().iter().filter(|it| meets(it.name)).peekable();
    let is_known = context.words.is_complete || events.peek().is_some();
    is_known.then(|| events.flat_map(|event| event.fields.iter().copied()).collect())
}

pub(super) fn undeclared(table: &Table, context: &LintContext, report: &mut Report) {
    let (words, mut strays, mut first_fields) = (&context.words, Vec::new(), Vec::new());
    for (_, pattern) in table.patterns() {
        let mut read = pattern
            .all_guards()
            .filter_map(|(guard, span)| match guard {
                Guard::Compare { quantity: Quantity::Field(name), .. }
                    if words.slot(name).is_none() =>
                {
                    Some((name, span))
                }
                Guard::Compare { quantity: Quantity::Gauge(gauge), .. } if !words.has(gauge) => {
                    Some((Symbol::new(gauge.name()), span))
                }
                _ => None,
            })
            .peekable();
        let Some(fields) = read.peek().and_then(|_| fields_of(pattern, context)) else { continue };
        let trigger = pattern.condition.trigger;
        let before = strays.len();
        strays.extend(
            read.filter(|it| !fields.contains(&it.0)).map(|(name, span)| ((name, trigger), span)),
        );
        first_fields.extend((strays.len() > before).then_some((trigger, fields)));
    }
    for ((name, trigger), span, count) in tally(strays.into_iter()) {
        report.warn(span, || {
            let fields =
                first_fields.iter().find(|it| it.0 == trigger).into_iter().flat_map(|it| &it.1);
            let hint =
                did_you_mean(name.name(), fields.copied().chain(words.numbers()).map(Symbol::name));
            let hint = hint.unwrap_or(
                "declare it under [mood] or [counters], or among the event's `fields`".into(),
            );
            let message = format!(
                "`{name}` is no gauge, no counter and no field of {trigger}{}",
                first_of(count)
            );
            Diagnostic::warning(message).hint(hint)
        });
    }
}
