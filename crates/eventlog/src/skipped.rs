//! Counts what is passed over, so that one warning can say so.

use std::collections::BTreeMap;

use foldhash::HashMap;
use kennel_text::{Diagnostic, Diagnostics, counted, joined};

use crate::record_error::{listed, quoted, with_advice};

/// How many distinct values, names and places a message lists.
const NAMED: usize = 8;

#[derive(Default)]
pub(crate) struct Skipped {
    values: BTreeMap<String, usize>,
    value_rows: usize,
    value_names: Vec<String>,
    allows_bad_rows: bool,
    bad_rows: usize,
    bad_places: Vec<String>,
    first_bad_row: Option<Diagnostic>,
    /// Rows that have something in them, but no name.
    pub(crate) nameless_rows: usize,
    pub(crate) has_observations: bool,
    dropped: Vec<String>,
    /// For each `--where`, by its place among them: whether a row has met it, and some values that did not.
    pub(crate) filters: HashMap<usize, (bool, Vec<String>)>,
}

impl Skipped {
    pub(crate) fn new(allows_bad_rows: bool) -> Self {
        Self { allows_bad_rows, ..Self::default() }
    }

    /// Counts a row whose value is neither on nor off, and changes nothing.
    pub(crate) fn value(&mut self, name: &str, value: &str) {
        note(&mut self.value_names, name);
        self.value_rows += 1;
        // A thermometer has a new value each time, and must leave room for the words.
        let is_number = value.starts_with(|c: char| c.is_ascii_digit());
        if let Some(count) = self.values.get_mut(value) {
            *count += 1;
        } else if self.values.len() < if is_number { NAMED / 2 } else { NAMED } {
            self.values.insert(value.to_owned(), 1);
        }
    }

    /// How many such rows there have been since the last call.
    pub(crate) fn take_value_rows(&mut self) -> usize {
        self.values.clear();
        std::mem::take(&mut self.value_rows)
    }

    pub(crate) fn dropped(&mut self, name: &str) {
        note(&mut self.dropped, name);
    }

    /// Counts a row that cannot be read, or refuses it.
    pub(crate) fn bad_row(&mut self, error: Diagnostic) -> Result<(), Diagnostic> {
        if !self.allows_bad_rows {
            return Err(with_advice(error, "--skip-bad skips the rows that cannot be read"));
        }
        self.bad_rows += 1;
        if self.bad_places.len() < NAMED {
            let line = error.span().map(|span| format!(":{}", span.line)).unwrap_or_default();
            self.bad_places.push(format!("{}{line}", error.file().unwrap_or_default()));
        }
        self.first_bad_row.get_or_insert(error);
        Ok(())
    }

    /// Notes how a row's cell fared with the `--where` of this index.
    pub(crate) fn filtered(&mut self, index: usize, cell: &str, is_met: bool) {
        let (was_met, others) = self.filters.entry(index).or_default();
        *was_met |= is_met;
        if !*was_met {
            note(others, cell);
        }
    }

    /// The counts so far.
    pub(crate) fn warnings(&self, file: &str) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        if self.value_rows > 0 {
            let named =
                self.values.iter().map(|(value, count)| format!("{} ({count})", quoted(value)));
            let others = self.value_rows - self.values.values().sum::<usize>();
            let values = joined(named.chain((others > 0).then(|| format!("others ({others})"))));
            let rows = counted(self.value_rows, "row");
            let message = format!(
                "skipped {rows} of {} whose value is neither on nor off: {values}",
                listed(&self.value_names)
            );
            let hint =
                "--map \"NAME VALUE=PAT\" gives a value an event, and --map NAME= drops a name";
            warnings.push(Diagnostic::warning(message).hint(hint).in_file(file));
        }
        if self.nameless_rows > 0 {
            let message = format!("skipped {} with no event", counted(self.nameless_rows, "row"));
            warnings.push(Diagnostic::warning(message).in_file(file));
        }
        if let Some(first) = &self.first_bad_row {
            let more = if self.bad_rows > NAMED { ", ..." } else { "" };
            let (rows, places) = (counted(self.bad_rows, "row"), self.bad_places.join(", "));
            let message = format!("skipped {rows} that cannot be read: {places}{more}");
            warnings
                .push(Diagnostic::warning(message).hint(format!("the first: {}", first.message())));
        }
        warnings
    }

    /// The error for an input that had rows, and gave nothing.
    pub(crate) fn nothing_left(&self) -> Diagnostic {
        let values = format!(
            "some have the values {}: name the events with --map, or leave their column out with --ignore-column",
            listed(self.values.keys())
        );
        let dropped = format!("--map or --only-mapped drops {}", listed(&self.dropped));
        let observed = "some say what the dog played, which only `match` and `fit` read";
        let causes = [
            (!self.dropped.is_empty(), dropped.as_str()),
            (self.value_rows > 0, &values),
            (self.has_observations, observed),
            (self.nameless_rows > 0, "some have no event: name its column with --event-column"),
            (self.bad_rows > 0, "--skip-bad skips some"),
            (!self.filters.is_empty(), "--where chooses among them"),
        ];
        let mut causes =
            Vec::from_iter(causes.iter().filter_map(|&(applies, cause)| applies.then_some(cause)));
        if causes.is_empty() {
            causes.push("its rows are blank, or only say that something is off");
        }
        Diagnostic::error("nothing is left of this log: none of its rows gives an event")
            .hint(causes.join("; "))
    }
}

fn note(texts: &mut Vec<String>, text: &str) {
    if texts.len() <= 2 * NAMED && !texts.iter().any(|other| other == text) {
        texts.push(text.to_owned());
    }
}
