//! The pieces that messages are made of.

use std::fmt::Display;

/// A count with its noun, which takes an `s` unless there is one: `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The hint that names what [`suggest`](crate::suggest) finds.
pub fn did_you_mean<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    kennel_ir::suggest(typed, candidates).map(|meant| format!("did you mean `{meant}`?"))
}

/// The items, with commas between them.
pub fn joined(items: impl IntoIterator<Item: Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// The first dozen items, and dots if there are more.
pub fn some_of(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    joined(items.by_ref().take(12)) + items.next().map_or("", |_| ", ...")
}

/// A number to so many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    // Only the formatter rounds exactly in decimal. Scaling by a power of ten is a bit off past 1e22.
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}
