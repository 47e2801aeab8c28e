//! The keys of an owner file, and what they mean.

use std::collections::BTreeMap;

use kennel_behaviors::aibo;
use kennel_dog::Repertoire;
use kennel_ir::{Action, EventName, Guard, NamePattern, Tick};
use kennel_text::{Diagnostic, did_you_mean};
use serde::Deserialize;

use crate::gestures::{HIT, PAT, PLAIN_WORDS};
use crate::routine::{Drill, Routine};
use crate::timing::WrittenTiming;

/// The longest list or table. Each word of a reaction is matched against every action of the dog.
const MAX_ENTRIES: usize = 100;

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
    /// Events, each with when the owner brings it about: `FED = "hunger >= 60"`.
    pub(crate) when: BTreeMap<String, String>,
    pub(crate) room: Room,
    pub(crate) reactions: Reactions,
    pub(crate) timing: WrittenTiming,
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

impl Reactions {
    /// Each list of words, with its key.
    pub(crate) fn lists(&self) -> [(&'static str, &[String]); 2] {
        [("praise", &self.praise), ("scold", &self.scold)]
            .map(|(key, words)| (key, words.as_deref().unwrap_or_default()))
    }
}

impl Habits {
    /// The keys that name an event, each after its section.
    pub(crate) fn gestures(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let hourly = self.per_hour.keys().map(|word| ("per_hour", word));
        hourly.chain(self.when.keys().map(|word| ("when", word)))
    }

    /// What is wrong in this layer by itself, each with the keys that lead to it.
    pub(crate) fn faults(&self, is_stage: bool) -> Vec<(Vec<&str>, Diagnostic)> {
        let mut faults = Vec::new();
        for (word, text) in self.when.iter().take(MAX_ENTRIES) {
            faults.extend(drill(word, text).err().map(|fault| (vec!["when", word], fault)));
        }
        let tables = [
            (vec!["per_hour"], self.per_hour.len()),
            (vec!["when"], self.when.len()),
            (vec!["stages"], self.stages.len()),
        ];
        let lists =
            self.reactions.lists().map(|(key, words)| (vec!["reactions", key], words.len()));
        for (keys, length) in tables.into_iter().chain(lists) {
            let fault = || Diagnostic::error(format!("this has more than {MAX_ENTRIES} entries"));
            faults.extend((length > MAX_ENTRIES).then(|| (keys, fault())));
        }
        if is_stage && !self.stages.is_empty() {
            faults.push((vec!["stages"], Diagnostic::error("a stage has no stages of its own")));
        }
        let mut numbers = vec![
            (vec!["hours_on"], self.hours_on, 0.01..=24.0),
            (vec!["hours_of_play"], self.hours_of_play, 0.0..=24.0),
            (vec!["room", "blue"], self.room.blue, 0.0..=100.0),
            (vec!["room", "orange"], self.room.orange, 0.0..=100.0),
            (vec!["reactions", "percent"], self.reactions.percent, 0.0..=100.0),
        ];
        for (word, &rate) in self.per_hour.iter().take(MAX_ENTRIES) {
            numbers.push((vec!["per_hour", word], Some(rate), 0.0..=Tick::HOUR.0 as f64));
            faults.extend(gesture(word).err().map(|fault| (vec!["per_hour", word], fault)));
        }
        for (keys, number, range) in numbers {
            if number.is_some_and(|number| !range.contains(&number)) {
                let message =
                    format!("expected a number from {} to {}", range.start(), range.end());
                faults.push((keys, Diagnostic::error(message)));
            }
        }
        faults
    }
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
    routine.timing =
        layers.iter().fold(routine.timing, |all, layer| all.with(&layer.habits.timing));

    let (mut rates, mut drills) = (BTreeMap::new(), BTreeMap::new());
    for Habits { per_hour, when, .. } in layers.iter().map(|layer| layer.habits) {
        let rate =
            |(word, &rate): (&String, _)| Some((gesture(word).ok()?, whole(Some(rate), 1000)));
        rates.extend(per_hour.iter().filter_map(rate));
        drills
            .extend(when.iter().flat_map(|(word, text)| drill(word, text)).map(|it| (it.cue, it)));
    }
    routine.habits = rates.into_iter().filter(|&(_, rate)| rate > 0).collect();
    routine.drills = drills.into_values().collect();
    // An action's own name outranks a tag or a pattern, so `scold = ["trick"]` can spare one trick.
    let scold = latest_first().find_map(|habits| habits.reactions.scold.as_ref());
    let praise = latest_first().find_map(|habits| habits.reactions.praise.as_ref());
    for by_name in [false, true] {
        for (words, touch) in [(scold, *HIT), (praise, *PAT)] {
            for word in words.into_iter().flatten() {
                let is_due = |action: &Action| action.name().eq_ignore_ascii_case(word) == by_name;
                for action in actions_named(word, repertoire).into_iter().filter(is_due) {
                    routine.answers.insert(action.0, touch);
                }
            }
        }
    }
    routine
}

/// The actions that have `word` as a tag, or whose names it matches.
pub(crate) fn actions_named(word: &str, repertoire: &Repertoire) -> Vec<Action> {
    let (pattern, mut actions) = (NamePattern::new(word), repertoire.actions());
    actions.retain(|&action| {
        let mut tags =
            repertoire.catalog().into_iter().flat_map(|catalog| &catalog.get(action).tags);
        pattern.matches(action.name()) || tags.any(|tag| tag.name().eq_ignore_ascii_case(word))
    });
    actions
}

/// One line of `[when]`. Whether the dog has the number that it reads is checked later.
pub(crate) fn drill(word: &str, text: &str) -> Result<Drill, Diagnostic> {
    let Ok(Guard::Compare { name, comparison, value }) = text.parse() else {
        return Err(Diagnostic::error(format!("`{text}` is not a comparison"))
            .hint("write it like \"hunger >= 60\""));
    };
    Ok(Drill { cue: gesture(word)?, reading: name.name().parse()?, comparison, value })
}

/// The event that a key of `[per_hour]` stands for. Only capitals can name an event that kennel
/// does not know, so that a misspelt word is caught.
pub(crate) fn gesture(word: &str) -> Result<EventName, Diagnostic> {
    let plain = PLAIN_WORDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(word));
    let base = word.split('(').next().unwrap_or(word);
    let is_meant = |&event: &EventName| aibo().knows(event) || base == base.to_uppercase();
    plain.map_or(word, |(_, event)| event).parse().ok().filter(is_meant).ok_or_else(|| {
        let words = PLAIN_WORDS.map(|(known, _)| known);
        let guess = did_you_mean(word, words).map(|hint| hint + " ").unwrap_or_default();
        Diagnostic::error(format!("`{word}` is not something that an owner does"))
            .hint(format!("{guess}use {}, or an event in capitals", words.join(", ")))
    })
}
