//! Patterns that no draw can take.

use kennel_ir::{Table, Weight};
use kennel_text::Diagnostic;

use super::Report;

pub(super) fn all_zero(table: &Table, report: &mut Report) {
    for (_, pattern) in table.patterns().filter(|(_, pattern)| pattern.total() == Weight::ZERO) {
        report.warn(pattern.span, || {
            Diagnostic::warning("all weights of this pattern are zero, so it never matches")
                .hint("give an arc some weight, or remove the pattern")
        });
    }
}
