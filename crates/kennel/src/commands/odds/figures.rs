//! Probabilities and expected counts, for people and for scripts.

use std::collections::BTreeMap;
use std::fmt::Display;

use indexmap::IndexMap;

use crate::failure::Result;
use crate::figures::largest_first;
use crate::grid;
use crate::output::Output;

const MOST_ROWS: usize = 30;
const BAR_WIDTH: f64 = 20.0;

/// To 14 digits, so that 0.6 does not print as 0.6000000000000001.
pub(super) fn rounded(value: f64) -> f64 {
    kennel_text::rounded(value, 14)
}

/// Rounded figures by name.
pub(super) type Figures = IndexMap<String, f64>;

pub(super) fn of(figures: &BTreeMap<impl Display, f64>) -> Figures {
    figures.iter().map(|(key, &value)| (key.to_string(), rounded(value))).collect()
}

/// To six digits.
pub(super) fn significant(value: f64) -> String {
    let value = kennel_text::rounded(value, 6);
    if value == 0.0 || (1e-4..1e6).contains(&value) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

pub(super) fn percent(chance: f64) -> String {
    match significant(100.0 * chance) {
        all if all == "100" && rounded(chance) < 1.0 => ">99.9999%".to_owned(),
        figure => figure + "%",
    }
}

/// [`significant`] or [`percent`].
type Show = fn(f64) -> String;

/// The largest figures, with bars.
pub(super) fn write(
    heading: [&str; 2],
    figures: &Figures,
    show: Show,
    output: &mut Output,
) -> Result {
    let mut rows = Vec::from_iter(figures.clone());
    rows.sort_by(largest_first);
    let (shown, rest) = rows.split_at(rows.len().min(MOST_ROWS));
    let bar = |value: f64| "#".repeat((BAR_WIDTH * value / shown[0].1).round() as usize);
    let row = |&(ref key, value): &(String, f64)| [key.clone(), show(value), bar(value)];
    grid::write([heading[0], heading[1], ""], shown.iter().map(row), output)?;
    if !rest.is_empty() {
        let (count, sum) = (rest.len(), show(rest.iter().map(|(_, value)| value).sum()));
        writeln!(output, "... and {count} more, {sum} together; --format json has them all")?;
    }
    Ok(())
}

/// A table of actions below that of the states, unless it would be empty.
pub(super) fn write_actions(
    heading: &str,
    actions: &Figures,
    show: Show,
    output: &mut Output,
) -> Result {
    if actions.is_empty() {
        return Ok(());
    }
    writeln!(output)?;
    write(["action", heading], actions, show, output)
}
