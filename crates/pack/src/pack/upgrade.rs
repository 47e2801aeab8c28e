//! Brings a manifest of an earlier format up to the present one, a step at a time. No other code asks which it was.

use kennel_behaviors::aibo;
use kennel_text::did_you_mean;
use toml::{Table, Value, toml};

use super::check::KeyErrors;
use super::defaults::{fill, fill_each};
use super::words::TeacherLists;
use crate::overlay::Overlay;

/// What a standalone manifest of format 1 must have, since that format has no defaults.
pub(super) const SECTIONS_OF_FORMAT_1: [&str; 10] = [
    "version", "modes", "roles", "mood", "body", "battery", "learning", "growth", "models",
    "stages",
];

/// The errors are of what a kennel that reads only format 1 would refuse.
pub(super) fn from_format_1(tree: &mut Table, errors: &mut KeyErrors) {
    fill_each(tree.get_mut("mood"), |_| toml! { while_off = "resets" });
    if let Some(learning) = tree.get_mut("learning") {
        fill(learning, toml! { reaction_ticks = 5 credit_without_choice = true });
    }

    let section = |key: &str| crate::document::section(tree, key);
    let is_range =
        |ticks: &Value| ticks.is_array() || ticks.as_str().is_some_and(|text| text.contains(".."));
    let range = section("actions").find(|(_, action)| action.get("ticks").is_some_and(is_range));
    let gauge = section("mood").find(|(name, _)| aibo().find_number(name).is_none());
    let teachers = section("learning").find(|(key, _)| TeacherLists::KEYS.contains(&key.as_str()));
    let newer = [
        section("events").next().map(|_| (vec!["events"], "[events]".to_owned())),
        section("counters").next().map(|_| (vec!["counters"], "[counters]".to_owned())),
        teachers.map(|_| (vec!["learning"], "a list of events that teach".to_owned())),
        range.map(|(key, _)| (vec!["actions", key, "ticks"], "a range".to_owned())),
        gauge.map(|(name, _)| (vec!["mood", name], format!("the gauge `{name}`"))),
    ];
    let mut newer = Vec::from_iter(newer.into_iter().flatten());
    let missing = SECTIONS_OF_FORMAT_1
        .into_iter()
        .find(|&key| !tree.contains_key(key))
        .filter(|_| newer.is_empty());
    newer.extend(missing.map(|key| (vec!["format"], format!("a standalone pack without `{key}`"))));
    for (path, what) in newer {
        let gauges = aibo().gauges().map(|(_, gauge)| gauge.name.name());
        let hint = did_you_mean(path[path.len() - 1], gauges)
            .unwrap_or("write `format = 2` at the top of pack.toml".into());
        let path = Vec::from_iter(path.iter().map(|key| key as &dyn ToString));
        errors.add(&path, format!("{what} needs format 2"), hint);
    }
}

/// The error is of what a kennel that reads only format 2 would refuse.
pub(super) fn from_format_2(tree: &Table, errors: &mut KeyErrors) {
    if tree.contains_key("values") {
        let hint = "write `format = 3` at the top of pack.toml";
        errors.add(&[&"values"], "[values] needs format 3", hint);
    }
}

/// Gives a pack from before format 3 the learning that it had, wherever it does not ask for other.
pub(super) fn keep_earlier_learning(overlay: &mut Overlay) {
    let earlier = toml! {
        repeat_percent = 100
        unanswered_percent = 0
        other_praised_percent = 0
        spares_guarded_arcs = false
        lure_ticks = 0
        most_words = 100
        explains = false
    };
    let unasked = earlier.into_iter().filter(|(key, _)| !overlay.is_own(&["learning", key]));
    let unasked = Table::from_iter(unasked);
    if let Value::Table(learning) = overlay.tree.entry("learning").or_insert(Table::new().into()) {
        learning.extend(unasked);
    }
}
