//! States that are used but not defined, or defined but never entered.

use foldhash::{HashMap, HashSet};
use kennel_ir::{Span, StateId, Table};
use kennel_text::Diagnostic;

use super::timers::drawn;
use super::{Report, first_of, tally};

/// More unreachable states than this are one list.
const MOST_APART: usize = 3;
const MOST_LISTED: usize = 200;

/// `hidden` are the places of the patterns that never fire.
pub(super) fn check(table: &Table, hidden: &HashSet<Span>, report: &mut Report) {
    let places: HashMap<_, _> = table.states.iter().map(|state| state.id).zip(0..).collect();
    let undefined = table.arcs().filter(|arc| !places.contains_key(&arc.target));
    for (target, span, count) in tally(undefined.map(|arc| (arc.target, arc.span))) {
        report.warn(span, || {
            Diagnostic::warning(format!("`goto` to undefined state {target}{}", first_of(count)))
                .hint(format!("the machine rests there; add `State {target}:` if that is meant"))
        });
    }
    let reached = reached(table, &places, hidden);
    let lost = table.states.iter().zip(reached).filter(|(_, reached)| !reached);
    let lost = Vec::from_iter(lost.map(|(state, _)| state));
    let start = table.name_of(table.start());
    if lost.len() > MOST_APART {
        let mut list = Vec::from_iter(lost.iter().take(MOST_LISTED).map(|it| it.name.to_string()));
        let more = lost.len() - list.len();
        list.extend((more > 0).then(|| format!("and {more} more")));
        let message = format!("{} states are unreachable: {}", lost.len(), list.join(", "));
        let hint = format!("no arc that can be drawn leads to them from state {start}");
        return report.warn(lost[0].span, || Diagnostic::warning(message).hint(hint));
    }
    for state in lost {
        report.warn(state.span, || {
            Diagnostic::warning(format!("state {} is unreachable", state.name))
                .hint(format!("no arc that can be drawn leads here from state {start}"))
        });
    }
}

/// For each state in file order, whether a run can enter it.
fn reached(table: &Table, places: &HashMap<StateId, usize>, hidden: &HashSet<Span>) -> Vec<bool> {
    let mut reached = vec![false; table.states.len()];
    let mut enter =
        |id| places.get(&id).copied().filter(|&at| !std::mem::replace(&mut reached[at], true));
    let mut waiting = Vec::from_iter(enter(table.start()));
    waiting.extend(table.shared().and_then(|shared| enter(shared.id)));
    while let Some(place) = waiting.pop() {
        let patterns = table.states[place].patterns.iter();
        let arcs = patterns.filter(|pattern| !hidden.contains(&pattern.span)).flat_map(drawn);
        waiting.extend(arcs.filter_map(|arc| enter(arc.target)));
    }
    reached
}
