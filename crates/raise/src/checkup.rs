//! What dogs did with their time, for a designer who wants to know whether a pet is dull. It holds
//! only counts and sums, so the order in which lives are added makes no difference.

mod findings;
mod monitor;
mod occasions;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use kennel_ir::{Action, StateName, Symbol, Tick};

pub use self::findings::{CollapsedChoice, Findings};
pub(crate) use self::monitor::Monitor;

/// The sums of any number of lives.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checkup {
    dogs: u64,
    /// By file and state.
    ticks: BTreeMap<(Symbol, StateName), u64>,
    /// The state that each file starts in, where one that only reacts rightly spends its time.
    first_states: BTreeMap<Symbol, StateName>,
    /// Every action of the files that ran, with how often it was played.
    plays: BTreeMap<Action, u64>,
    /// How long each had the body.
    action_ticks: BTreeMap<Action, u64>,
    /// Those that the events of some life could have led to.
    called_for: BTreeSet<Action>,
    /// By gauge and end, if anything moves the gauge away from there: whether that had an occasion.
    relief: BTreeMap<(Symbol, u64), bool>,
    battery: Option<Symbol>,
    /// How often the gauges were read, and how often the dog was running then.
    samples: u64,
    running_samples: u64,
    /// By gauge and end: the samples in which it stood there.
    pinned: BTreeMap<(Symbol, u64), u64>,
    /// The value that each gauge began with.
    first_values: BTreeMap<Symbol, u64>,
    /// With how many dogs each ended so.
    collapsed: BTreeMap<CollapsedChoice, u64>,
    longest_without_action: Tick,
}

impl Checkup {
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.dogs += other.dogs;
        self.samples += other.samples;
        self.running_samples += other.running_samples;
        self.longest_without_action = self.longest_without_action.max(other.longest_without_action);
        self.first_states.extend(other.first_states);
        self.first_values.extend(other.first_values);
        add_each(&mut self.ticks, other.ticks);
        add_each(&mut self.plays, other.plays);
        add_each(&mut self.action_ticks, other.action_ticks);
        self.battery = self.battery.or(other.battery);
        self.called_for.extend(other.called_for);
        for (end, had_occasion) in other.relief {
            *self.relief.entry(end).or_default() |= had_occasion;
        }
        add_each(&mut self.pinned, other.pinned);
        add_each(&mut self.collapsed, other.collapsed);
        self
    }
}

fn add_each<K: Ord>(sums: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    more.into_iter().for_each(|(key, count)| sums.entry(key).or_default().add_assign(count));
}
