//! Timers that never run out, because a self-loop sets them again first.

use std::iter;

use foldhash::HashMap;
use kennel_ir::{Arc, EventName, Pattern, State, StateId, StateName, Table, Tick, Weight};
use kennel_text::{Diagnostic, Severity};

use super::hidden::triggers;
use super::{LintContext, Report};

pub(super) fn reset_for_ever(table: &Table, context: &LintContext, report: &mut Report) {
    let shared = table.shared();
    let heard = |state, timer| {
        let first = iter::once(state).chain(shared).filter_map(|it| waiting(it, timer, context));
        first.min_by_key(|pattern| !pattern.condition.guards.is_empty())
    };
    // A timer that only `State *` waits for may be meant for other states.
    let both = |state| {
        let (done, timeover) = (EventName::DONE, EventName::TIMEOVER);
        waiting(state, done, context).or_else(|| waiting(state, timeover, context))?;
        Some((state, heard(state, done)?, heard(state, timeover)?))
    };
    let states = table.states.iter().filter(|state| state.name != StateName::Any);
    let mut states = states.filter_map(both).peekable();
    if states.peek().is_none() {
        return;
    }
    let busy = busy_on_entry(table, context);
    for (state, done, timeover) in states {
        let Some(&(shortest, longest)) = busy.get(&state.id) else { continue };
        // A `stay` of `State *` enters every state.
        let (shortest, longest) = match shared.and_then(|shared| busy.get(&shared.id)) {
            Some(&(least, most)) => (shortest.min(least), longest.max(most)),
            None => (shortest, longest),
        };
        let timed = shared.filter(|_| state.timeout.is_none()).unwrap_or(state);
        let timeout = timed.timeout.unwrap_or(context.timers.timeout_ticks.ticks());
        let latest = timed.longest_timeout.map_or(timeout, |(latest, _)| latest);
        // In one tick, DONE comes first.
        let (culprit, victim) = match () {
            () if longest <= timeout => (done, timeover),
            () if latest < shortest => (timeover, done),
            () => continue,
        };
        let loops =
            drawn(culprit).all(|arc| (arc.stays || arc.target == state.id) && !arc.continues);
        if !loops
            || !culprit.always_draws()
            || !culprit.condition.guards.is_empty()
            || std::ptr::eq(culprit, victim)
        {
            continue;
        }
        report.diagnostics.push_with(Severity::Warning, || {
            let (timer, id) = (victim.condition.trigger, state.name);
            Diagnostic::warning(format!("a self-loop resets the timer for ever, so it never fires {timer} in state {id}"))
                .at(report.source, victim.span)
                .at(report.source, culprit.span)
                .label("this always comes first, and enters the state again")
                .hint("every arc sets both timers again; give the loop an arc that leaves, or change the `timeout`")
        });
    }
}

/// The first pattern of a state that takes a timer's event whatever the guards, or else the first
/// that may.
fn waiting<'a>(state: &'a State, timer: EventName, context: &LintContext) -> Option<&'a Pattern> {
    let takes = |trigger| trigger == timer.into();
    let patterns = state.patterns.iter().filter(|pattern| {
        triggers(pattern, &context.bindings).any(takes) && drawn(pattern).next().is_some()
    });
    patterns.min_by_key(|pattern| !pattern.condition.guards.is_empty())
}

/// The arcs that can be drawn. A learned weight of 0 can drift back to instinct.
pub(super) fn drawn(pattern: &Pattern) -> impl Iterator<Item = &Arc> {
    pattern.arcs.iter().filter(|arc| arc.weight().max(arc.instinct) != Weight::ZERO)
}

/// For each state that can be entered, the least and the most time from then until `DONE`.
fn busy_on_entry(table: &Table, context: &LintContext) -> HashMap<StateId, (Tick, Tick)> {
    let (idle, plain) =
        (context.timers.no_action_ticks.ticks(), context.timers.action_ticks.ticks());
    let mut busy = HashMap::from_iter([(table.start(), (idle, idle))]);
    for arc in table.patterns().flat_map(|(_, pattern)| drawn(pattern)).filter(|arc| !arc.continues)
    {
        let listed = |action| context.action_ticks.get(&action).copied().unwrap_or([plain; 2]);
        let lengths = arc.actions().map(listed);
        let [least, most] =
            lengths.reduce(|sum, next| [sum[0] + next[0], sum[1] + next[1]]).unwrap_or([idle; 2]);
        let (shortest, longest) = busy.entry(arc.target).or_insert((least, most));
        (*shortest, *longest) = (least.min(*shortest), most.max(*longest));
    }
    busy
}
