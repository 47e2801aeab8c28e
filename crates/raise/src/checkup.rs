//! What dogs did with their time, for a designer who wants to know whether a pet is dull. It holds
//! only counts and sums, so the order in which lives are added makes no difference.

mod findings;
mod monitor;
mod occasions;

use foldhash::{HashMap, HashSet};
use kennel_ir::{Action, StateName, Symbol, Tick};

pub use self::findings::{CollapsedChoice, Findings};
pub(crate) use self::monitor::Monitor;
use self::occasions::Occasion;
use crate::counts::Counts;

/// The sums of any number of lives.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checkup {
    dogs: u64,
    /// By file and state.
    ticks: Counts<(Symbol, StateName)>,
    /// The state that each file starts in, where one that only reacts rightly spends its time.
    first_states: HashMap<Symbol, StateName>,
    /// Every action of the files that ran, with how often it was played.
    plays: Counts<Action>,
    /// How long each had the body.
    action_ticks: Counts<Action>,
    /// Those that the events of some life could have led to.
    occasions: HashMap<Action, Occasion>,
    /// Those that an owner has praised or scolded on purpose.
    answered: HashSet<Action>,
    /// By gauge and end, if anything moves the gauge away from there: whether that had an occasion.
    relief: HashMap<(Symbol, u64), bool>,
    /// How often the gauges were read, and how often the dog was running then.
    samples: u64,
    running_samples: u64,
    /// By gauge and end: the samples in which it stood there.
    pinned: Counts<(Symbol, u64)>,
    /// With how many dogs each ended so.
    collapsed: Counts<CollapsedChoice>,
    longest_without_action: Tick,
}

impl Checkup {
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.dogs += other.dogs;
        self.samples += other.samples;
        self.running_samples += other.running_samples;
        self.longest_without_action = self.longest_without_action.max(other.longest_without_action);
        self.first_states.extend(other.first_states);
        self.ticks.merge(other.ticks);
        self.plays.merge(other.plays);
        self.action_ticks.merge(other.action_ticks);
        self.answered.extend(other.answered);
        for (action, occasion) in other.occasions {
            let nearest = self.occasions.entry(action).or_insert(occasion);
            *nearest = occasion.max(*nearest);
        }
        for (end, had_occasion) in other.relief {
            *self.relief.entry(end).or_default() |= had_occasion;
        }
        self.pinned.merge(other.pinned);
        self.collapsed.merge(other.collapsed);
        self
    }
}
