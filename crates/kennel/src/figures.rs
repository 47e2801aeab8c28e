//! Shares, times and assumptions, as people read them.

use std::cmp::Ordering;

use kennel_ir::Tick;
use kennel_learning::{Basis, Remaining};

/// Marks a figure or a piece of advice that is our guess.
pub(crate) fn star(basis: Basis) -> &'static str {
    if basis == Basis::Assumed { " *" } else { "" }
}

/// Explains [`star`].
pub(crate) const STAR_NOTE: &str = "* assumed: this is kennel's guess, and a real dog may differ";

/// A bar 20 cells wide. Only nothing looks empty, and only everything looks full.
pub(crate) fn bar(fraction: f64) -> String {
    const WIDTH: usize = 20;
    let filled = match fraction {
        ..=0.0 => 0,
        1.0.. => WIDTH,
        _ => ((fraction * WIDTH as f64).round() as usize).clamp(1, WIDTH - 1),
    };
    "█".repeat(filled) + &"░".repeat(WIDTH - filled)
}

/// `PAT, HIT, and 3 more`
pub(crate) fn first_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    kennel_text::joined(items.take(most).chain(more))
}

pub(crate) fn percent(fraction: f64) -> String {
    format!("{:.1}%", fraction * 100.0)
}

/// The order in which named figures are shown.
pub(crate) fn largest_first((_, one): &(String, f64), (_, other): &(String, f64)) -> Ordering {
    other.total_cmp(one)
}

/// A time in hours, for JSON.
pub(crate) fn hours(time: Tick) -> f64 {
    time.0 as f64 / Tick::HOUR.0 as f64
}

/// `25 minutes`, `8.3 hours`.
pub(crate) fn duration(time: Tick) -> String {
    if time < Tick::HOUR {
        return kennel_text::counted(time.0.div_ceil(Tick::MINUTE.0) as usize, "minute");
    }
    match (hours(time) * 10.0).round() / 10.0 {
        1.0 => "1 hour".to_owned(),
        hours => format!("{hours} hours"),
    }
}

/// What it takes to end a stage.
pub(crate) fn remaining(left: Remaining) -> String {
    let (on, play) = (duration(left.on), duration(left.play));
    match left.days.map(|days| kennel_text::counted(days as usize, "more day")) {
        None => format!("{play} of play"),
        Some(days) => format!("{on} switched on, with {play} of play; or some play on {days}"),
    }
}

/// The day, from 1, in which a time falls.
pub(crate) fn day(time: Tick) -> u64 {
    time.0 / Tick::DAY.0 + 1
}
