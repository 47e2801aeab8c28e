//! The keys of an owner file, and what they mean.

use std::collections::BTreeMap;

use kennel_dog::Repertoire;
use kennel_ir::{Action, EventKind, EventName, Tick};
use kennel_text::{Diagnostic, suggest};
use serde::Deserialize;
use wildmatch::WildMatch;

use crate::routine::{Routine, is_in_owners_hands};

/// The plain words of `[per_hour]`.
const GESTURES: [(&str, EventKind); 8] = [
    ("pat", EventKind::Pat),
    ("long_pat", EventKind::LongPat),
    ("scold", EventKind::Hit),
    ("ball", EventKind::Ball),
    ("lift", EventKind::Lift),
    ("tip_over", EventKind::FalldownLeft),
    ("pause", EventKind::KeyswOn),
    ("dock", EventKind::OnStation),
];

/// The whole file, or its changes for one stage.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Habits {
    pub(crate) format: Option<u32>,
    pub(crate) description: String,
    pub(crate) hours_on: Option<f64>,
    pub(crate) hours_of_play: Option<f64>,
    pub(crate) recharges: Option<bool>,
    pub(crate) per_hour: BTreeMap<String, f64>,
    pub(crate) room: Room,
    pub(crate) reactions: Reactions,
    pub(crate) stages: BTreeMap<String, Habits>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Room {
    pub(crate) blue: Option<f64>,
    pub(crate) orange: Option<f64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Reactions {
    pub(crate) praise: Option<Vec<String>>,
    pub(crate) scold: Option<Vec<String>>,
    pub(crate) percent: Option<f64>,
}

/// A part of the file, with the keys that lead to it.
pub(crate) struct Layer<'a> {
    pub(crate) path: Vec<&'a str>,
    pub(crate) habits: &'a Habits,
}

/// Of the layers that set a key, the last counts.
pub(crate) fn merged(layers: &[Layer], repertoire: &Repertoire) -> Routine {
    let latest_first = || layers.iter().rev().map(|layer| layer.habits);
    let number = |pick: fn(&Habits) -> Option<f64>| latest_first().find_map(pick);
    let whole =
        |number: Option<f64>, scale: u64| (number.unwrap_or(0.0) * scale as f64).round() as u64;
    let play = number(|habits| habits.hours_of_play);
    let on = number(|habits| habits.hours_on).or(play);
    let mut routine = Routine::new(Tick(whole(on, Tick::HOUR.0)), Tick(whole(play, Tick::HOUR.0)));
    routine.blue_percent = whole(number(|habits| habits.room.blue), 1);
    routine.orange_percent = whole(number(|habits| habits.room.orange), 1);
    routine.notice_percent = whole(number(|habits| habits.reactions.percent).or(Some(100.0)), 1);
    routine.recharges = latest_first().find_map(|habits| habits.recharges).unwrap_or(false);

    let rates = layers.iter().flat_map(|layer| &layer.habits.per_hour);
    let rates =
        rates.filter_map(|(word, &rate)| Some((gesture(word).ok()?, whole(Some(rate), 1000))));
    routine.habits = BTreeMap::from_iter(rates).into_iter().filter(|&(_, rate)| rate > 0).collect();

    // An action's own name outranks a tag or a pattern, so `scold = ["trick"]` can spare one trick.
    let scold = latest_first().find_map(|habits| habits.reactions.scold.as_ref());
    let praise = latest_first().find_map(|habits| habits.reactions.praise.as_ref());
    for by_name in [false, true] {
        for (words, touch) in [(scold, EventKind::Hit), (praise, EventKind::Pat)] {
            for word in words.into_iter().flatten() {
                let is_due = |action: &Action| action.name().eq_ignore_ascii_case(word) == by_name;
                for action in picked(word, repertoire).into_iter().filter(is_due) {
                    routine.answer_with(action, touch);
                }
            }
        }
    }
    routine
}

/// The actions that have `word` as a tag, or whose names it matches.
pub(crate) fn picked(word: &str, repertoire: &Repertoire) -> Vec<Action> {
    let (pattern, mut actions) = (WildMatch::new_case_insensitive(word), repertoire.actions());
    actions.retain(|&action| {
        let mut tags =
            repertoire.catalog().into_iter().flat_map(|catalog| &catalog.get(action).tags);
        pattern.matches(action.name()) || tags.any(|tag| tag.name().eq_ignore_ascii_case(word))
    });
    actions
}

/// The event that a key of `[per_hour]` stands for. Only capitals can name an event that kennel
/// does not know, so that a misspelt word is caught.
pub(crate) fn gesture(word: &str) -> Result<EventName, Diagnostic> {
    if let Some((_, kind)) =
        GESTURES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(word))
    {
        return Ok(EventName::of(kind));
    }
    let is_meant =
        |event: &EventName| event.kind() != EventKind::Other || word == word.to_uppercase();
    match word.parse().ok().filter(is_meant) {
        Some(event) if is_in_owners_hands(event.kind()) => Ok(event),
        Some(event) => {
            Err(Diagnostic::error(format!("`{event}` is not something that an owner does in play")))
        }
        None => {
            let words = GESTURES.map(|(known, _)| known);
            let guess = suggest(word, words).map(|guess| format!("did you mean `{guess}`? "));
            let hint = format!(
                "{}use {}, or an event in capitals",
                guess.unwrap_or_default(),
                words.join(", ")
            );
            Err(Diagnostic::error(format!("`{word}` is not something that an owner does"))
                .hint(hint))
        }
    }
}
