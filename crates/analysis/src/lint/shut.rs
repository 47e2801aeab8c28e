//! Guards that never hold, and states that guards can shut a pet into.

use kennel_ir::{EventName, Guard, Pattern, State, StateName, Symbol, Table, Trigger, Vocabulary};
use kennel_text::{Diagnostic, joined};

use super::hidden::triggers;
use super::timers::drawn;
use super::{LintContext, Report};

/// Past this many guards or patterns nothing is said, so that a huge state takes no quadratic time.
const MOST_COMPARED: usize = 32;
/// The most combinations of guards that are tried for one state.
const MOST_TRIED: usize = 4096;

pub(super) fn impossible_guards(table: &Table, context: &LintContext, report: &mut Report) {
    let vocabulary = &context.vocabulary;
    for (_, pattern) in table.patterns() {
        let condition = &pattern.condition;
        let mut given = condition.guards.clone();
        let awaited = condition.trigger.comparison().filter(|_| condition.others.is_empty());
        given.extend(awaited.and_then(|(_, comparison)| comparison.name().parse::<Guard>().ok()));
        let guarded = pattern.arcs.iter().filter(|arc| !arc.guards.is_empty());
        let of_arcs = guarded.map(|arc| ([&given[..], &arc.guards].concat(), arc.span));
        let mut all = std::iter::once((given.clone(), pattern.span)).chain(of_arcs);
        if let Some((reason, span)) =
            all.find_map(|(guards, span)| Some((contradiction(&guards, vocabulary)?, span)))
        {
            report.warn(span, || Diagnostic::warning("this guard can never hold").hint(reason));
        }
    }
}

/// Why these cannot all hold at once, if that is sure. A formula is taken to be possible.
fn contradiction(guards: &[Guard], vocabulary: &Vocabulary) -> Option<String> {
    let guards = &guards[..guards.len().min(MOST_COMPARED)];
    guards.iter().find_map(|&guard| match guard {
        Guard::Level { level, .. } => {
            let group = vocabulary.level_of(level)?;
            let allows = |member: &kennel_ir::EventWord, guard: &Guard| match *guard {
                Guard::Level { level, negated } if vocabulary.level_of(level) == Some(group) => {
                    member.is_matched_by(level) != negated
                }
                _ => true,
            };
            let members = || vocabulary.members(group);
            let is_possible = members().any(|member| guards.iter().all(|it| allows(member, it)));
            let names = members().map(|member| member.name);
            (!is_possible).then(|| format!("just one of {} holds at a time", joined(names)))
        }
        Guard::Compare { name, .. } => number_contradiction(name, guards, vocabulary),
        Guard::Formula(_) => None,
    })
}

fn number_contradiction(name: Symbol, guards: &[Guard], vocabulary: &Vocabulary) -> Option<String> {
    let bounds = Vec::from_iter(guards.iter().filter_map(|&guard| match guard {
        Guard::Compare { name: other, comparison, value } if other == name => {
            Some((comparison, value))
        }
        _ => None,
    }));
    let number = vocabulary.number_id(name).map(|id| &vocabulary[id]);
    let number = number.filter(|number| number.hides_a_field());
    let (most, range) = match number {
        Some(number) if number.is_gauge() => (100.0, "whole number from 0 to 100"),
        Some(_) => (f64::MAX, "count"),
        None => (f64::MAX, "number"),
    };
    // A comparison can only change its answer at its own number.
    let mut points = bounds.iter().flat_map(|&(_, at)| match number {
        Some(_) => [at.ceil() - 1.0, at.round(), at.floor() + 1.0].map(|at| at.clamp(0.0, most)),
        None => [at.next_down(), at, at.next_up()],
    });
    let is_possible =
        points.any(|at| bounds.iter().all(|&(comparison, value)| comparison.holds(at, value)));
    (!is_possible).then(|| format!("no {range} meets all that it asks of `{name}`"))
}

/// A `DONE` comes once. So a state that waits for nothing else rests for ever if its guards fail then.
pub(super) fn dead_ends(table: &Table, context: &LintContext, report: &mut Report) {
    let shared = table.shared();
    for state in table.states.iter().filter(|state| state.name != StateName::Any) {
        let patterns =
            || [Some(state), shared].into_iter().flatten().flat_map(|state| &state.patterns);
        let is_done = |trigger: Trigger| trigger == EventName::DONE.into();
        let on_done = |pattern: &&Pattern| triggers(pattern, &context.bindings).all(is_done);
        if patterns().filter(|pattern| !on_done(pattern)).any(|pattern| leaves(pattern, state)) {
            continue;
        }
        let ways = patterns().filter(|pattern| triggers(pattern, &context.bindings).any(is_done));
        let ways = Vec::from_iter(ways.flat_map(|pattern| {
            drawn(pattern).map(|arc| [&pattern.condition.guards[..], &arc.guards].concat())
        }));
        let is_guarded =
            patterns().any(|pattern| leaves(pattern, state)) && ways.len() <= MOST_COMPARED;
        if is_guarded && can_all_fail(&ways, &mut Vec::new(), &mut 0, &context.vocabulary) {
            report.warn(state.span, || {
                Diagnostic::warning(format!("every way out of state {} may be shut", state.name))
                    .hint("DONE comes once; add an `if DONE` without guards, or wait for TIMEOVER, which comes again")
            });
        }
    }
}

fn leaves(pattern: &Pattern, state: &State) -> bool {
    drawn(pattern).any(|arc| !arc.stays && arc.target != state.id)
}

/// Whether one guard of each way can fail at the same time as all of `assumed` hold.
fn can_all_fail(
    ways: &[Vec<Guard>],
    assumed: &mut Vec<Guard>,
    tried: &mut usize,
    vocabulary: &Vocabulary,
) -> bool {
    let Some((way, later)) = ways.split_first() else { return true };
    way.iter().filter_map(|&guard| opposite(guard)).any(|failure| {
        *tried += 1;
        assumed.push(failure);
        let can = *tried < MOST_TRIED
            && contradiction(assumed, vocabulary).is_none()
            && can_all_fail(later, assumed, tried, vocabulary);
        assumed.pop();
        can
    })
}

/// Nothing is known of when a formula fails, so it has none.
fn opposite(guard: Guard) -> Option<Guard> {
    Some(match guard {
        Guard::Level { level, negated } => Guard::Level { level, negated: !negated },
        Guard::Compare { name, comparison, value } => {
            Guard::Compare { name, comparison: comparison.opposite(), value }
        }
        Guard::Formula(_) => return None,
    })
}
