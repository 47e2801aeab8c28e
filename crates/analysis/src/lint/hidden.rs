//! Patterns that never fire, because one above takes all their events.

use foldhash::{HashMap, HashSet};
use kennel_ir::{
    Binding, EventKind, EventKinds, Guard, Pattern, Span, State, Table, Trigger, Weight,
};
use kennel_text::{Diagnostic, Severity};

use super::Report;

/// How many guarded patterns of one trigger are tried as the culprit, and how many guards are
/// compared. Without a bound, one huge state would take quadratic time.
const MOST_COMPARED: usize = 32;

/// Reports the hidden patterns, and returns their places.
pub(super) fn patterns(table: &Table, bindings: &[Binding], report: &mut Report) -> HashSet<Span> {
    let mut hidden = HashSet::default();
    for state in table.states.iter().filter(|state| has_overlap(state, bindings)) {
        let mut above = Above::default();
        for pattern in state.patterns.iter().filter(|pattern| pattern.total() != Weight::ZERO) {
            let Some(culprit) = above.hiding(pattern) else {
                let taken = triggers(pattern, bindings).filter(|_| pattern.always_draws());
                taken.for_each(|trigger| above.add(trigger, pattern));
                continue;
            };
            hidden.insert(pattern.span);
            report.diagnostics.push_with(Severity::Warning, || {
                let line = culprit.span.line;
                Diagnostic::warning(format!("this pattern is hidden by the one on line {line}"))
                    .at(report.source, pattern.span)
                    .at(report.source, culprit.span)
                    .label("this one matches first")
                    .hint("patterns are tried from the top, so put the narrower one first")
            });
        }
    }
    hidden
}

/// A pattern's own trigger, and those that are bound to it.
pub(super) fn triggers(pattern: &Pattern, bindings: &[Binding]) -> impl Iterator<Item = Trigger> {
    let own = pattern.condition.trigger;
    let bound = bindings.iter().filter(move |binding| Trigger::Event(binding.condition) == own);
    // One with guards leaves some events to the patterns below.
    bound.map(|binding| binding.to).filter(|to| !matches!(to, Trigger::Guarded(_))).chain([own])
}

/// Whether two patterns wait for the same kind of event. In most states none do.
fn has_overlap(state: &State, bindings: &[Binding]) -> bool {
    let mut seen = EventKinds::NONE;
    state.patterns.iter().flat_map(|pattern| triggers(pattern, bindings)).any(|trigger| {
        let overlap = seen.intersection(trigger.kinds());
        seen = seen | trigger.kinds();
        overlap != EventKinds::NONE
    })
}

/// The patterns so far, by the name of each event or kind that they take whole.
#[derive(Default)]
struct Above<'a>(HashMap<&'static str, Vec<&'a Pattern>>);

impl<'a> Above<'a> {
    fn add(&mut self, trigger: Trigger, pattern: &'a Pattern) {
        for name in members(trigger) {
            let patterns = self.0.entry(name).or_default();
            if patterns.len() < MOST_COMPARED || pattern.condition.guards.is_empty() {
                patterns.push(pattern);
            }
        }
    }

    /// The last of the patterns that between them take all that `pattern` waits for.
    fn hiding(&self, pattern: &Pattern) -> Option<&'a Pattern> {
        let trigger = pattern.condition.trigger;
        let wider = match trigger {
            Trigger::Event(name) if name.kind() == EventKind::SoundCommand => {
                vec![name.base(), EventKind::SoundCommand.name()]
            }
            Trigger::Event(name) => vec![name.base()],
            _ => Vec::new(),
        };
        let taking = |member| {
            let names = wider.iter().chain([&member]);
            let mut candidates = names.filter_map(|name| self.0.get(name)).flatten().copied();
            candidates.find(|above| implies(&pattern.condition.guards, &above.condition.guards))
        };
        let culprits: Option<Vec<_>> = members(trigger).into_iter().map(taking).collect();
        culprits?.into_iter().max_by_key(|culprit| culprit.span)
    }
}

/// `TOUCH` is its four touches; a plain name is itself.
fn members(trigger: Trigger) -> Vec<&'static str> {
    match trigger {
        Trigger::Event(name) => vec![name.name()],
        family => family.kinds().iter().map(EventKind::name).collect(),
    }
}

/// Whether all of `needed` hold whenever all of `given` do.
fn implies(given: &[Guard], needed: &[Guard]) -> bool {
    let given = &given[..given.len().min(MOST_COMPARED)];
    needed.len() <= MOST_COMPARED
        && needed.iter().all(|&needed| given.iter().any(|&given| guard_implies(given, needed)))
}

fn guard_implies(given: Guard, needed: Guard) -> bool {
    let (
        Guard::Compare { quantity, comparison, value },
        Guard::Compare { quantity: other, comparison: needed_comparison, value: bound },
    ) = (given, needed)
    else {
        return given == needed;
    };
    // A comparison can only change its answer at its own number.
    let mut points = [value, bound].into_iter().flat_map(|at| [at.next_down(), at, at.next_up()]);
    quantity == other
        && points.all(|at| !comparison.holds(at, value) || needed_comparison.holds(at, bound))
}
