//! Patterns that never fire, because they have no weight or one above takes all their events.

use foldhash::{HashMap, HashSet};
use kennel_ir::{Binding, Guard, Pattern, Span, State, Table, Trigger, Vocabulary, Weight};
use kennel_text::{Diagnostic, Severity};

use super::{LintContext, Report};

/// How many guarded patterns of one trigger are tried as the culprit, and how many guards are
/// compared. Without a bound, one huge state would take quadratic time.
const MOST_COMPARED: usize = 32;

pub(super) fn all_zero(table: &Table, report: &mut Report) {
    for (_, pattern) in table.patterns().filter(|(_, pattern)| pattern.total() == Weight::ZERO) {
        report.warn(pattern.span, || {
            Diagnostic::warning("all weights of this pattern are zero, so it never matches")
                .hint("give an arc some weight, or remove the pattern")
        });
    }
}

/// Reports the hidden patterns, and returns their places.
pub(super) fn patterns(table: &Table, context: &LintContext, report: &mut Report) -> HashSet<Span> {
    let (bindings, vocabulary) = (&context.bindings, &*context.vocabulary);
    let (mut hidden, mut roots) = (HashSet::default(), HashMap::default());
    for state in table.states.iter().filter(|state| has_overlap(state, context, &mut roots)) {
        let mut above = Above { patterns: HashMap::default(), vocabulary };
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
    let own = || pattern.condition.triggers();
    let bound =
        bindings.iter().filter(move |binding| own().any(|own| own == binding.condition.into()));
    // One with guards leaves some events to the patterns below.
    bound
        .filter(|binding| binding.to.guards.is_empty())
        .flat_map(|binding| binding.to.triggers())
        .chain(own())
}

/// Whether two patterns wait for events of the same name or family. In most states none do.
fn has_overlap(
    state: &State,
    context: &LintContext,
    widest: &mut HashMap<Trigger, Trigger>,
) -> bool {
    let mut widest_of = |trigger| {
        *widest.entry(trigger).or_insert_with(|| context.vocabulary.triggers_over(trigger)[0])
    };
    let all = state.patterns.iter().flat_map(|pattern| triggers(pattern, &context.bindings));
    let mut seen = Vec::from_iter(all.map(|trigger| widest_of(trigger).symbol().index()));
    seen.sort_unstable();
    seen.windows(2).any(|pair| pair[0] == pair[1])
}

/// The patterns so far, by each trigger that they take whole.
struct Above<'a> {
    patterns: HashMap<Trigger, Vec<&'a Pattern>>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Above<'a> {
    fn add(&mut self, trigger: Trigger, pattern: &'a Pattern) {
        for member in self.members(trigger) {
            let patterns = self.patterns.entry(member).or_default();
            if patterns.len() < MOST_COMPARED || pattern.condition.guards.is_empty() {
                patterns.push(pattern);
            }
        }
    }

    /// The last of the patterns that between them take all that `pattern` waits for.
    fn hiding(&self, pattern: &Pattern) -> Option<&'a Pattern> {
        let taking = |member| {
            let wider = self.vocabulary.triggers_over(member).into_iter();
            let mut candidates =
                wider.filter_map(|trigger| self.patterns.get(&trigger)).flatten().copied();
            candidates.find(|above| implies(&pattern.condition.guards, &above.condition.guards))
        };
        let members = pattern.condition.triggers().flat_map(|trigger| self.members(trigger));
        let culprits: Option<Vec<_>> = members.map(taking).collect();
        culprits?.into_iter().max_by_key(|culprit| culprit.span)
    }

    /// A family that lists its members is those; any other trigger is itself.
    fn members(&self, trigger: Trigger) -> Vec<Trigger> {
        match self.vocabulary.word(trigger).filter(|family| !family.any_of.is_empty()) {
            Some(family) => family.any_of.iter().map(|&member| member.into()).collect(),
            None => vec![trigger],
        }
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
        Guard::Compare { name, comparison, value },
        Guard::Compare { name: other, comparison: needed_comparison, value: bound },
    ) = (given, needed)
    else {
        return given == needed;
    };
    // A comparison can only change its answer at its own number.
    let mut points = [value, bound].into_iter().flat_map(|at| [at.next_down(), at, at.next_up()]);
    name == other
        && points.all(|at| !comparison.holds(at, value) || needed_comparison.holds(at, bound))
}
