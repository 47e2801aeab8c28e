//! Weights that do not add up to 100.

use kennel_ir::{Pattern, Table, Weight};
use kennel_text::Diagnostic;

use super::Report;

/// One warning for all of them, since a real dump has hundreds.
pub(super) fn odd_totals(table: &Table, report: &mut Report) {
    let mut odd = table.patterns().filter_map(|(_, pattern)| Some((pattern, odd_total(pattern)?)));
    let Some((first, total)) = odd.next() else { return };
    let message = match 1 + odd.count() {
        1 => format!("the weights of 1 pattern add up to {total}%, not to 100%"),
        count => format!(
            "the weights of {count} patterns do not add up to 100%; the first makes {total}%"
        ),
    };
    let hint = "real dumps have this too; arcs are drawn in proportion to their weights";
    report.warn(first.span, || Diagnostic::warning(message).hint(hint));
}

fn odd_total(pattern: &Pattern) -> Option<Weight> {
    let (drawn, instinct) = (pattern.total(), pattern.arcs.iter().map(|arc| arc.instinct).sum());
    // With guarded arcs, the total differs from draw to draw.
    let is_fixed = drawn != Weight::ZERO && pattern.arc_guards.is_empty();
    [drawn, instinct].into_iter().find(|&total| total != Weight::FULL && is_fixed)
}

pub(super) fn all_zero(table: &Table, report: &mut Report) {
    for (_, pattern) in table.patterns().filter(|(_, pattern)| pattern.total() == Weight::ZERO) {
        report.warn(pattern.span, || {
            Diagnostic::warning("all weights of this pattern are zero, so it never matches")
                .hint("give an arc some weight, or remove the pattern")
        });
    }
}
