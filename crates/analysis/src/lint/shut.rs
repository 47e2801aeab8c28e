//! Guards that never hold, and states that guards can shut a pet into.

use kennel_ir::{
    EventName, Guard, Operand, Pattern, State, StateName, Symbol, Table, Trigger, Vocabulary,
};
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
    for (_, pattern) in table.patterns().filter(|(_, it)| it.all_guards().next().is_some()) {
        let condition = &pattern.condition;
        // What holds as a trigger comes: its comparison, or the level that it has just begun.
        let implied = |trigger: Trigger| match trigger.comparison() {
            Some((_, comparison)) => Some(Guard::Formula(comparison)),
            None => (vocabulary.level_of(trigger.base()))
                .map(|_| Guard::Level { level: trigger.base(), negated: false }),
        };
        let reason = |of_arc: &[Guard]| {
            let mut reasons = condition.triggers().map(|trigger| {
                let all = implied(trigger).into_iter().chain(condition.guards.iter().copied());
                let all = all.chain(of_arc.iter().copied()).take(MOST_COMPARED);
                contradiction(&Vec::from_iter(all), vocabulary)
            });
            let first = reasons.next()??;
            (condition.others.len() < MOST_COMPARED && reasons.all(|it| it.is_some()))
                .then_some(first)
        };
        let guarded = pattern.arcs.iter().filter(|arc| !arc.guards.is_empty());
        let of_arcs = guarded.map(|arc| (&arc.guards[..], arc.span));
        let mut all = std::iter::once((&[][..], pattern.span)).chain(of_arcs);
        if let Some((reason, span)) = all.find_map(|(guards, span)| Some((reason(guards)?, span))) {
            report.warn(span, || Diagnostic::warning("this guard can never hold").hint(reason));
        }
    }
}

/// Why these cannot all hold at once, if that is sure. Each word is tried with all that it can
/// stand for, while the others are left open.
fn contradiction(guards: &[Guard], vocabulary: &Vocabulary) -> Option<String> {
    let is_small = |guard: &Guard| guard.operands().count() <= MOST_COMPARED;
    let guards = Vec::from_iter(guards.iter().copied().take(MOST_COMPARED).filter(is_small));
    if !may_hold(&guards, &|_| None) {
        return Some("its numbers make it false".to_owned());
    }
    let mut words = guards.iter().flat_map(|guard| guard.operands()).take(MOST_COMPARED);
    words.find_map(|word| match word {
        Operand::Level(level) => {
            let group = vocabulary.level_of(level)?;
            let is_possible = vocabulary.members(group).any(|member| {
                may_hold(&guards, &|word| match word {
                    Operand::Level(level) if vocabulary.level_of(level) == Some(group) => {
                        Some(member.is_matched_by(level).into())
                    }
                    _ => None,
                })
            });
            let names = vocabulary.members(group).map(|member| member.name);
            (!is_possible).then(|| format!("just one of {} holds at a time", joined(names)))
        }
        Operand::Number(name) => number_contradiction(name, &guards, vocabulary),
    })
}

fn number_contradiction(name: Symbol, guards: &[Guard], vocabulary: &Vocabulary) -> Option<String> {
    let number = vocabulary.number_id(name).map(|id| &vocabulary[id]);
    let number = number.filter(|number| number.hides_a_field());
    let is_gauge = number.is_some_and(|number| number.is_gauge());
    // Without arithmetic, a comparison can only change its answer at its own number.
    let is_plain = |guard: &Guard| guard.formula().is_none_or(|it| !it.has_arithmetic());
    let guards = Vec::from_iter(guards.iter().copied().filter(|it| is_gauge || is_plain(it)));
    let edges = guards.iter().flat_map(|guard| guard.constants()).chain([0.0]);
    let (points, range): (Vec<_>, _) = match number {
        _ if is_gauge => ((0..=100).map(f64::from).collect(), "whole number from 0 to 100"),
        Some(_) => {
            let whole = edges.flat_map(|at| [at.ceil() - 1.0, at.round(), at.floor() + 1.0]);
            (whole.map(|at| at.max(0.0)).collect(), "count")
        }
        None => {
            let lacking = vocabulary.is_field(name).then_some(f64::NAN);
            (
                edges.flat_map(|at| [at.next_down(), at, at.next_up()]).chain(lacking).collect(),
                "number",
            )
        }
    };
    let is_possible =
        |at: f64| may_hold(&guards, &|word| (word == Operand::Number(name)).then_some(at));
    (!points.into_iter().any(is_possible))
        .then(|| format!("no {range} meets all that it asks of `{name}`"))
}

/// Whether none is sure to fail. See [`kennel_ir::Formula::verdict`].
fn may_hold(guards: &[Guard], read: &dyn Fn(Operand) -> Option<f64>) -> bool {
    guards.iter().all(|&guard| match guard {
        Guard::Level { level, negated } => {
            read(Operand::Level(level)).is_none_or(|holds| (holds != 0.0) != negated)
        }
        Guard::Compare { name, comparison, value } => {
            read(Operand::Number(name)).is_none_or(|at| !at.is_nan() && comparison.holds(at, value))
        }
        Guard::Formula(formula) => formula.verdict(read) != Some(false),
    })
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
