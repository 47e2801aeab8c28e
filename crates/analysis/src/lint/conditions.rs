//! Conditions that no sensor is known to meet.

use kennel_ir::{
    EventKind, EventKinds, EventName, Guard, KnownEvents, OwnWords, Pattern, Quantity, Span, Table,
    Trigger,
};
use kennel_text::{Diagnostic, did_you_mean};

use super::{LintContext, Report, first_of, hidden, tally, words};

/// One warning for all unbound `system(N)`, since a real dump has hundreds.
pub(super) fn unbound(table: &Table, context: &LintContext, report: &mut Report) {
    let is_bound = |name| context.bindings.iter().any(|binding| binding.condition == name);
    let unbound = tally(triggers(table, EventKind::System).filter(|&(name, _)| !is_bound(name)));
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
    report.warn(span, || Diagnostic::warning(message).hint(hint));
}

/// One warning for each name outside the vocabulary.
pub(super) fn unknown(table: &Table, context: &LintContext, report: &mut Report) {
    let declared = context.words.events().iter().map(|event| event.name);
    let interrupted = context.words.has_interruptions.then(OwnWords::interrupted);
    let known = declared.chain(interrupted).chain(context.known_events.iter().copied());
    let known = KnownEvents::from_iter(known.map(Trigger::Event));
    let otherwise = match context.words.has_interruptions {
        true => "declare it under [events]",
        false => "it still matches a log event of that name",
    };
    // Any sound command is in the vocabulary, but a pack that lists its own has no others.
    let lists_commands =
        context.words.events().iter().any(|it| it.name.kind() == EventKind::SoundCommand);
    let commands = triggers(table, EventKind::SoundCommand)
        .filter(|_| lists_commands && context.words.is_complete);
    for (name, span, count) in tally(triggers(table, EventKind::Other).chain(commands)) {
        if known.expects(name)
            || (name.kind() == EventKind::Other && known.can_meet(Trigger::Event(name)))
        {
            continue;
        }
        report.warn(span, || {
            let hint = known.hint(name.name()).unwrap_or_else(|| otherwise.to_owned());
            Diagnostic::warning(format!("unknown condition `{name}`{}", first_of(count))).hint(hint)
        });
    }
}

/// Any name in a guard that is no gauge is a field, so a slip makes a guard that never holds.
pub(super) fn missing_fields(table: &Table, context: &LintContext, report: &mut Report) {
    let fields = table.patterns().flat_map(|(_, pattern)| {
        pattern.all_guards().filter_map(|(guard, span)| match guard {
            Guard::Compare { quantity: Quantity::Field(name), .. }
                if context.words.slot(name).is_none()
                    && words::fields_of(pattern, context).is_none() =>
            {
                Some(((name, only_timer(pattern, context)), span))
            }
            _ => None,
        })
    });
    for ((name, timer), span, count) in tally(fields) {
        let hint = did_you_mean(name.name(), context.words.numbers().map(|known| known.name()));
        if let Some(timer) = timer {
            let message = format!(
                "this guard never holds: `{name}` is no gauge, and {timer} has no fields{}",
                first_of(count)
            );
            let hint = hint.unwrap_or_else(|| "only an event of a log has fields".to_owned());
            report.warn(span, || Diagnostic::warning(message).hint(hint));
        } else if let Some(hint) = hint {
            let message = format!("`{name}` is read as a field of the event{}", first_of(count));
            report.warn(span, || Diagnostic::warning(message).hint(hint));
        }
    }
}

/// The timer that a pattern waits for, if it waits for nothing else.
fn only_timer(pattern: &Pattern, context: &LintContext) -> Option<Trigger> {
    const TIMERS: EventKinds = EventKinds::of(&[EventKind::Done, EventKind::Timeover]);
    let all = || hidden::triggers(pattern, &context.bindings);
    let known = || all().filter(|trigger| !trigger.kinds().contains(EventKind::System));
    known().next().filter(|_| known().all(|it| it.kinds().intersection(TIMERS) == it.kinds()))
}

fn triggers(table: &Table, kind: EventKind) -> impl Iterator<Item = (EventName, Span)> {
    table.patterns().filter_map(move |(_, pattern)| match pattern.condition.trigger {
        Trigger::Event(name) if name.kind() == kind => Some((name, pattern.span)),
        _ => None,
    })
}
