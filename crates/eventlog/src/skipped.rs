//! Counts what is passed over, so that one warning can say so.

use std::collections::BTreeMap;

use kennel_text::{Diagnostic, Diagnostics, counted};

use crate::fault::{listed, quoted};
use crate::options::Options;

/// How many distinct values, and places of bad rows, a warning names.
const NAMED: usize = 8;

pub(crate) struct Skipped {
    values: BTreeMap<String, usize>,
    value_rows: usize,
    pub(crate) allows_bad_rows: bool,
    bad_rows: usize,
    bad_places: Vec<String>,
    first_bad_row: Option<Diagnostic>,
    /// For each `--where`: its text, whether a row has met it, and some values that did not.
    filters: Vec<(String, bool, Vec<String>)>,
}

impl Skipped {
    pub(crate) fn new(options: &Options) -> Self {
        let filter =
            |(column, value): &(String, String)| (format!("{column}={value}"), false, Vec::new());
        Self {
            values: BTreeMap::new(),
            value_rows: 0,
            allows_bad_rows: options.skip_bad,
            bad_rows: 0,
            bad_places: Vec::new(),
            first_bad_row: None,
            filters: options.filters.iter().map(filter).collect(),
        }
    }

    /// Counts a row whose value is neither on nor off.
    pub(crate) fn value(&mut self, value: &str) {
        self.value_rows += 1;
        let is_number = value.parse::<f64>().is_ok();
        // A thermometer has a new value each time, and must leave room for the words.
        let room = if is_number { NAMED / 2 } else { NAMED };
        if let Some(count) = self.values.get_mut(value) {
            *count += 1;
        } else if self.values.len() < room {
            self.values.insert(value.to_owned(), 1);
        }
    }

    /// Counts a row that cannot be read, or refuses it.
    pub(crate) fn bad_row(&mut self, error: Diagnostic) -> Result<(), Diagnostic> {
        if !self.allows_bad_rows {
            let skip = "--skip-bad skips the rows that cannot be read";
            let hint = error.hint_text().map_or(skip.to_owned(), |hint| format!("{hint}; {skip}"));
            return Err(error.hint(hint));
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
        let (_, was_met, others) = &mut self.filters[index];
        *was_met |= is_met;
        if !*was_met && others.len() <= NAMED && !others.iter().any(|other| other == cell) {
            others.push(cell.to_owned());
        }
    }

    /// The counts so far.
    pub(crate) fn warnings(&self) -> Diagnostics {
        let mut warnings = Diagnostics::default();
        if self.value_rows > 0 {
            let mut values: Vec<_> = self
                .values
                .iter()
                .map(|(value, count)| format!("{} ({count})", quoted(value)))
                .collect();
            let others = self.value_rows - self.values.values().sum::<usize>();
            values.extend((others > 0).then(|| format!("others ({others})")));
            let (rows, values) = (counted(self.value_rows, "row"), values.join(", "));
            let message = format!("skipped {rows} whose value is neither on nor off: {values}");
            let hint =
                "--map \"NAME VALUE=PAT\" gives a value an event, and --map NAME= drops a name";
            warnings.push(Diagnostic::warning(message).hint(hint));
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

    /// A warning for each `--where` that no row has met.
    pub(crate) fn unmet_filters(&self) -> impl Iterator<Item = Diagnostic> {
        self.filters.iter().filter(|(_, was_met, _)| !was_met).map(|(filter, _, others)| {
            Diagnostic::warning(format!("--where {} never matched", quoted(filter))).hint(
                match others[..] {
                    [] => "no row of a table or of JSON has this column".to_owned(),
                    _ => format!("the column has {}", listed(others)),
                },
            )
        })
    }
}
