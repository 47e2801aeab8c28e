//! A checkup's sums as shares, and what in them looks wrong.

use std::collections::BTreeMap;

use kennel_dog::Dog;
use kennel_ir::{Action, Symbol, Tick};
use kennel_text::counted;
use serde::Serialize;

use super::{Checkup, Occasion};
use crate::counts::Counts;

/// A gauge that is at an end for less of the time than this only touches it.
const PINNED: f64 = 0.05;
/// More than this share, of the time or of the actions, is most of a life.
const MOST: f64 = 0.5;
/// A pet that spends this much of the time in one action, or in a later state than its first, may be stuck there.
const STUCK: f64 = 0.8;
const LONG_WITHOUT_ACTION: Tick = Tick(Tick::HOUR.0 / 6);
/// How many actions a sentence names.
const NAMED: usize = 8;

/// What some dogs did with their time. Shares run from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Findings {
    /// How many dogs.
    pub dogs: u64,
    /// What looks wrong, in sentences.
    pub concerns: Vec<String>,
    /// What only comes of how they were kept, in sentences.
    pub neglect: Vec<String>,
    /// The share of the time in which they were neither off nor paused. The rest is about that time.
    pub running: f64,
    /// By file and state, the share of the time in which the file was active.
    pub time_in_states: BTreeMap<&'static str, BTreeMap<String, f64>>,
    /// Each action's share of all that were played.
    pub actions: BTreeMap<&'static str, f64>,
    /// The share of the time in which each action had the body.
    pub time_in_actions: BTreeMap<&'static str, f64>,
    /// The actions of their files that no dog played.
    pub never_played: Vec<&'static str>,
    /// The gauges that stood at 0 or 100, with the share of the time.
    pub pinned: BTreeMap<&'static str, f64>,
    /// Where each of those stood more often.
    pub pinned_at: BTreeMap<&'static str, u64>,
    /// The choices that learning has given to one arc.
    pub collapsed: Vec<CollapsedChoice>,
    /// The longest that any dog ran without an action.
    pub longest_without_action_ticks: Tick,
}

/// An arc that ended with over half of the weight that its file gives the others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct CollapsedChoice {
    /// Its file.
    pub file: &'static str,
    /// Its line there.
    pub line: u32,
    /// Its state.
    pub state: String,
    /// Its pattern's condition, or the word whose weights these are.
    pub condition: String,
    /// What it plays.
    pub action: Option<&'static str>,
    /// In how many dogs.
    pub dogs: u64,
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Checkup {
    /// `dog` is the one that every life began with.
    pub(crate) fn findings(&self, dog: &Dog) -> Findings {
        let mut findings = Findings {
            dogs: self.dogs,
            running: share(self.running_samples, self.samples),
            longest_without_action_ticks: self.longest_without_action,
            ..Findings::default()
        };

        let (ticks, mut file_ticks) = (self.ticks.by_key(), Counts::default());
        ticks.iter().for_each(|&(&(file, _), ticks)| file_ticks.add(file, ticks));
        let longest_ticks = file_ticks.commonest_first().first().map_or(0, |&(_, ticks)| ticks);
        for ((file, state), ticks) in ticks.into_iter().filter(|&(_, ticks)| ticks > 0) {
            let states = findings.time_in_states.entry(file.name()).or_default();
            states.insert(state.to_string(), share(ticks, file_ticks.get(file)));
        }
        for (&(gauge, _), _) in self.pinned.by_key() {
            let [low, high] = [0, 100].map(|end| self.pinned.get(&(gauge, end)));
            if share(low + high, self.running_samples) >= PINNED {
                findings.pinned.insert(gauge.name(), share(low + high, self.running_samples));
                findings.pinned_at.insert(gauge.name(), if high >= low { 100 } else { 0 });
            }
        }
        let plays = self.plays.by_key();
        let all_plays = plays.iter().map(|(_, count)| count).sum();
        for (action, count) in plays {
            match count {
                0 => findings.never_played.push(action.name()),
                _ => _ = findings.actions.insert(action.name(), share(count, all_plays)),
            }
        }
        for (action, ticks) in self.action_ticks.by_key() {
            findings.time_in_actions.insert(action.name(), share(ticks, longest_ticks));
        }
        for (choice, dogs) in self.collapsed.by_key() {
            findings.collapsed.push(CollapsedChoice { dogs, ..choice.clone() });
        }
        self.judge(&mut findings, longest_ticks, dog);
        findings
    }

    /// Adds the concerns, and the neglect. `longest_ticks` is the time of the file that was active longest.
    fn judge(&self, findings: &mut Findings, longest_ticks: u64, dog: &Dog) {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let (concerns, neglect) = (&mut findings.concerns, &mut findings.neglect);
        // A file that is active only now and then, as on a dock, is stuck in none of its states.
        for ((file, state), ticks) in self.ticks.by_key() {
            let share = share(ticks, longest_ticks);
            if share > STUCK && self.first_states.get(file) != Some(state) {
                let share = percent(share);
                concerns.push(format!("{file} spends {share} of its time in state {state}."));
            }
        }
        if self.longest_without_action >= LONG_WITHOUT_ACTION {
            concerns.push(format!("It went {} without an action.", self.longest_without_action));
        }
        for (action, &share) in &findings.actions {
            let time = findings.time_in_actions.get(action).copied().unwrap_or(0.0);
            // Of two actions, one is always most.
            if share > if findings.actions.len() > 2 { MOST } else { STUCK } {
                concerns.push(format!("{action} is {} of all that it plays.", percent(share)));
            } else if time > STUCK {
                concerns.push(format!("{action} takes {} of its time.", percent(time)));
            }
        }
        let runs_dumps = !dog.vocabulary().lists_all_fields
            && dog.pack().is_some_and(|pack| pack.dumps().len() > 0);
        let battery = dog.vocabulary().battery().map(|gauge| dog.vocabulary()[gauge].name);
        for (&gauge, &share) in findings.pinned.iter().filter(|&(_, &share)| share > MOST) {
            let (name, end) = (Symbol::new(gauge), findings.pinned_at[gauge]);
            let began_at_zero =
                dog.engine().numbers().any(|(word, at)| (word.name, at) == (name, 0));
            let pinned = format!("{gauge} is pinned at {end} for {} of the time", percent(share));
            let is_read = dog.program().all_guards().any(|it| it.compared().any(|it| it == name));
            match end {
                0 if battery == Some(name) => neglect.push(format!(
                    "{pinned}, as nobody charges it. An owner with `recharges = true` does."
                )),
                // The gauges of an owner's dumps are our guess, and may move nothing.
                _ if !is_read && runs_dumps => {}
                // A feeling such as fear rightly rests at 0.
                0 if began_at_zero => {}
                _ if self.relief.get(&(name, end)) == Some(&false) => {
                    neglect.push(format!("{pinned}, as nothing came that relieves it."));
                }
                _ => concerns.push(format!("{pinned}.")),
            }
        }
        for CollapsedChoice { file, line, condition, action, dogs, .. } in &findings.collapsed {
            let is_taught = action.is_some_and(|it| self.answered.contains(&Action::new(it)));
            let (action, all) = (action.unwrap_or("one arc"), counted(self.dogs as usize, "dog"));
            let collapsed = format!(
                "The choice `if {condition}` has collapsed to {action} ({file}:{line}) in {dogs} of {all}"
            );
            match is_taught {
                true => neglect.push(format!("{collapsed}, as its owner trains that.")),
                false => concerns.push(format!("{collapsed}.")),
            }
        }
        let unplayed = |occasion: Option<Occasion>| {
            let mut actions = findings.never_played.clone();
            actions.retain(|action| self.occasions.get(&Action::new(action)) == occasion.as_ref());
            first_few(&actions)
        };
        concerns.extend(unplayed(Some(Occasion::Ample)).map(|it| format!("It never plays {it}.")));
        for (occasion, cause) in [
            (None, "No event came that calls for"),
            (
                Some(Occasion::NoReading),
                "A simulated owner sends no fields, so no reading came for",
            ),
            (Some(Occasion::Scant), "This life gave too little occasion for"),
        ] {
            neglect.extend(unplayed(occasion).map(|actions| format!("{cause} {actions}.")));
        }
    }
}

fn first_few(actions: &[&str]) -> Option<String> {
    let (named, others) = actions.split_at(actions.len().min(NAMED));
    let others = match others.len() {
        0 => String::new(),
        more => format!(" and {}", counted(more, "other action")),
    };
    (!named.is_empty()).then(|| format!("{}{others}", named.join(", ")))
}
