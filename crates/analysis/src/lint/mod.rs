//! Warnings about a table that runs, but may not do what its author thinks.

mod conditions;
mod flow;
mod hidden;
mod shut;
mod timers;
mod words;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;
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
    Report::of(source, |report| {
        let hidden = report.patterns(table, context);
        flow::check(table, &hidden, report);
        shut::dead_ends(table, context, report);
        timers::reset_for_ever(table, context, report);
    })
}

/// The warnings about a table that was parsed with errors, less those that a missing line could cause.
pub fn lint_partial(table: &Table, source: &Source, context: &LintContext) -> Diagnostics {
    Report::of(source, |report| drop(report.patterns(table, context)))
}

/// Only the warnings about events, gauges and fields that the pet does not have.
pub fn lint_names(table: &Table, source: &Source, context: &LintContext) -> Diagnostics {
    Report::of(source, |report| report.names(table, context))
}

struct Report<'a> {
    source: &'a Source,
    diagnostics: Diagnostics,
}

impl Report<'_> {
    fn of(source: &Source, check: impl FnOnce(&mut Report)) -> Diagnostics {
        let mut report = Report { source, diagnostics: Diagnostics::default() };
        check(&mut report);
        report.diagnostics.sort();
        report.diagnostics
    }

    /// Checks each pattern, and returns the places of the hidden ones.
    fn patterns(&mut self, table: &Table, context: &LintContext) -> HashSet<Span> {
        // Only the first warnings are kept, so those that speak for the whole file go first.
        conditions::unbound(table, context, self);
        self.names(table, context);
        shut::impossible_guards(table, context, self);
        hidden::all_zero(table, self);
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

    /// The same, at one word within `span`.
    fn warn_of(&mut self, word: &str, span: Span, build: impl FnOnce() -> Diagnostic) {
        let at_word = || build().at(self.source, self.source.word_in(span, word));
        self.diagnostics.push_with(Severity::Warning, at_word);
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
    let mut tally = IndexMap::<_, _, RandomState>::default();
    for (key, span) in items {
        tally.entry(key).or_insert((key, span, 0)).2 += 1;
    }
    tally.into_values().collect()
}
