//! Names and numbers as a page spells them.

use std::fmt::Display;

use kennel_text::printable;

const MOST_CHARACTERS: usize = 300;

/// A user's text, of a bounded length and without characters that could reorder a line.
pub(super) fn safe(text: impl Display) -> String {
    let mut text = printable(&text.to_string()).into_owned();
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}

/// `1,234,567`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// A figure at the top of a page.
pub(super) struct Figure {
    pub(super) value: String,
    pub(super) label: String,
}

impl Figure {
    pub(super) fn new(value: String, label: &str) -> Self {
        Self { value, label: label.to_owned() }
    }

    pub(super) fn count(count: u64, noun: &str) -> Self {
        Self::new(grouped(count), &format!("{noun}{}", if count == 1 { "" } else { "s" }))
    }
}
