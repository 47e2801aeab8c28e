//! Warnings about a table that runs, but may not do what its author thinks.

mod conditions;
mod flow;
mod hidden;
mod shut;
mod timers;
mod weights;
mod words;

use foldhash::{HashMap, HashSet};
use kennel_ir::{Action, Binding, Span, Table, Tick, Vocabulary};
use kennel_runtime::Timers;
use kennel_text::{Diagnostic, Diagnostics, Severity, Source};

/// What is known about a table from outside its file.
#[derive(Clone, Debug, Default)]
pub struct LintContext {
    /// What `system(N)` conditions stand for.
    pub bindings: Vec<Binding>,
    /// How long the timers run.
    pub timers: Timers,
    /// The least and the most length of each action that a pack gives one.
    pub action_ticks: std::collections::HashMap<Action, [Tick; 2]>,
    /// The pet's words.
    pub vocabulary: std::sync::Arc<Vocabulary>,
}

/// Every warning about a table that was parsed from `source` without errors.
pub fn lint(table: &Table, source: &Source, context: &LintContext) -> Diagnostics {
    let mut report = Report { source, diagnostics: Diagnostics::default() };
    let hidden = report.patterns(table, context);
    flow::check(table, &hidden, &mut report);
    shut::dead_ends(table, context, &mut report);
    timers::reset_for_ever(table, context, &mut report);
    report.diagnostics.sort();
    report.diagnostics
}

/// The warnings about a table that was parsed with errors, less those that a missing line could cause.
pub fn lint_partial(table: &Table, source: &Source, context: &LintContext) -> Diagnostics {
    let mut report = Report { source, diagnostics: Diagnostics::default() };
    report.patterns(table, context);
    report.diagnostics.sort();
    report.diagnostics
}

/// Only the warnings about events, gauges and fields that the pet does not have.
pub fn lint_names(table: &Table, source: &Source, context: &LintContext) -> Diagnostics {
    let mut report = Report { source, diagnostics: Diagnostics::default() };
    report.names(table, context);
    report.diagnostics.sort();
    report.diagnostics
}

struct Report<'a> {
    source: &'a Source,
    diagnostics: Diagnostics,
}

impl Report<'_> {
    /// Checks each pattern, and returns the places of the hidden ones.
    fn patterns(&mut self, table: &Table, context: &LintContext) -> HashSet<Span> {
        // Only the first warnings are kept, so those that speak for the whole file go first.
        conditions::unbound(table, context, self);
        self.names(table, context);
        shut::impossible_guards(table, context, self);
        weights::all_zero(table, self);
        hidden::patterns(table, context, self)
    }

    fn names(&mut self, table: &Table, context: &LintContext) {
        conditions::unknown(table, context, self);
        conditions::missing_fields(table, context, self);
        words::undeclared(table, context, self);
    }

    /// Adds a warning at `span`. It is only built if it will be shown.
    fn warn(&mut self, span: Span, build: impl FnOnce() -> Diagnostic) {
        self.diagnostics.push_with(Severity::Warning, || build().at(self.source, span));
    }
}

/// A fault that is reported once, where it first occurs, with the number of times.
fn first_of(count: usize) -> String {
    if count == 1 { String::new() } else { format!(" (the first of {count} uses)") }
}

/// The first item of each key and how many have that key, in the order of `items`.
fn tally<K: Copy + Eq + std::hash::Hash>(
    items: impl Iterator<Item = (K, Span)>,
) -> Vec<(K, Span, usize)> {
    let (mut places, mut tally) = (HashMap::default(), Vec::new());
    for (key, span) in items {
        let place = *places.entry(key).or_insert_with(|| {
            tally.push((key, span, 0));
            tally.len() - 1
        });
        tally[place].2 += 1;
    }
    tally
}
