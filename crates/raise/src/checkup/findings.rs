//! A checkup's sums as shares, and what in them looks wrong.

use std::collections::BTreeMap;

use kennel_ir::{Action, Symbol, Tick};
use kennel_text::counted;
use serde::Serialize;

use super::Checkup;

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
#[derive(Clone, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
    pub(crate) fn findings(&self) -> Findings {
        let mut file_ticks = BTreeMap::<_, u64>::new();
        self.ticks
            .iter()
            .for_each(|((file, _), ticks)| *file_ticks.entry(file).or_default() += ticks);
        let mut time_in_states = BTreeMap::<_, BTreeMap<_, _>>::new();
        for ((file, state), &ticks) in self.ticks.iter().filter(|&(_, &ticks)| ticks > 0) {
            let states = time_in_states.entry(file.name()).or_default();
            states.insert(state.to_string(), share(ticks, file_ticks[file]));
        }
        let (mut pinned, mut pinned_at) = (BTreeMap::new(), BTreeMap::new());
        for &(gauge, _) in self.pinned.keys() {
            let [low, high] = [0, 100].map(|end| *self.pinned.get(&(gauge, end)).unwrap_or(&0));
            if share(low + high, self.running_samples) >= PINNED {
                pinned.insert(gauge.name(), share(low + high, self.running_samples));
                pinned_at.insert(gauge.name(), if high >= low { 100 } else { 0 });
            }
        }
        let plays = BTreeMap::from_iter(self.plays.iter().map(|(action, &n)| (action.name(), n)));
        let all_plays = plays.values().sum();
        let (played, never_played): (Vec<_>, Vec<_>) = plays.into_iter().partition(|&(_, n)| n > 0);
        let with_dogs =
            |(choice, &dogs): (&CollapsedChoice, _)| CollapsedChoice { dogs, ..choice.clone() };
        let longest_ticks = file_ticks.into_values().max().unwrap_or(0);
        let times = self.action_ticks.iter();
        let mut findings = Findings {
            dogs: self.dogs,
            concerns: Vec::new(),
            neglect: Vec::new(),
            time_in_actions: times
                .map(|(action, &ticks)| (action.name(), share(ticks, longest_ticks)))
                .collect(),
            running: share(self.running_samples, self.samples),
            time_in_states,
            actions: played.into_iter().map(|(action, n)| (action, share(n, all_plays))).collect(),
            never_played: never_played.into_iter().map(|(action, _)| action).collect(),
            pinned,
            pinned_at,
            collapsed: self.collapsed.iter().map(with_dogs).collect(),
            longest_without_action_ticks: self.longest_without_action,
        };
        (findings.concerns, findings.neglect) = self.judge(&findings, longest_ticks);
        findings
    }

    /// The concerns, and the neglect. `longest_ticks` is the time of the file that was active longest.
    fn judge(&self, findings: &Findings, longest_ticks: u64) -> (Vec<String>, Vec<String>) {
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let (mut concerns, mut neglect) = (Vec::new(), Vec::new());
        // A file that is active only now and then, as on a dock, is stuck in none of its states.
        for ((file, state), &ticks) in &self.ticks {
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
        for (&gauge, &share) in findings.pinned.iter().filter(|&(_, &share)| share > MOST) {
            let (name, end) = (Symbol::new(gauge), findings.pinned_at[gauge]);
            let pinned = format!("{gauge} is pinned at {end} for {} of the time", percent(share));
            match end {
                0 if self.battery == Some(name) => neglect.push(format!(
                    "{pinned}, as nobody charges it. An owner with `recharges = true` does."
                )),
                // A feeling such as fear rightly rests at 0.
                0 if self.first_values.get(&name) == Some(&0) => {}
                _ if self.relief.get(&(name, end)) == Some(&false) => {
                    neglect.push(format!("{pinned}, as nothing came that relieves it."));
                }
                _ => concerns.push(format!("{pinned}.")),
            }
        }
        for CollapsedChoice { file, line, condition, action, dogs, .. } in &findings.collapsed {
            let (action, all) = (action.unwrap_or("one arc"), counted(self.dogs as usize, "dog"));
            concerns.push(format!(
                "The choice `if {condition}` has collapsed to {action} ({file}:{line}) in {dogs} of {all}."
            ));
        }
        let unplayed = findings.never_played.iter().copied();
        let (missed, uncalled): (Vec<_>, Vec<_>) =
            unplayed.partition(|&action| self.called_for.contains(&Action::new(action)));
        concerns.extend(some_of(&missed).map(|actions| format!("It never plays {actions}.")));
        neglect.extend(
            some_of(&uncalled).map(|actions| format!("No event came that calls for {actions}.")),
        );
        (concerns, neglect)
    }
}

fn some_of(actions: &[&str]) -> Option<String> {
    let (named, others) = actions.split_at(actions.len().min(NAMED));
    let others = match others.len() {
        0 => String::new(),
        more => format!(" and {}", counted(more, "other action")),
    };
    (!named.is_empty()).then(|| format!("{}{others}", named.join(", ")))
}
