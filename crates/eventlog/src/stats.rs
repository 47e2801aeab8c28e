use std::collections::{BTreeMap, BTreeSet};

use kennel_ir::{EventName, Symbol, Tick, TimedEvent};
use serde::Serialize;

/// What a log holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Stats {
    /// How many events there are.
    pub events: u64,
    /// The tick of the first.
    pub first_tick: Option<Tick>,
    /// The tick of the last.
    pub last_tick: Option<Tick>,
    /// The longest time between two of them.
    pub longest_gap: Tick,
    #[serde(serialize_with = "alphabetical")]
    names: foldhash::HashMap<EventName, EventStats>,
}

/// What a log holds of one event.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct EventStats {
    /// How often it comes.
    pub count: u64,
    /// The fields that it has at least once.
    pub fields: BTreeSet<Symbol>,
}

impl Stats {
    /// Counts the next event.
    pub fn add(&mut self, TimedEvent { tick, event }: &TimedEvent) {
        self.events += 1;
        self.first_tick.get_or_insert(*tick);
        if let Some(last) = self.last_tick.replace(*tick) {
            self.longest_gap = self.longest_gap.max(*tick - last);
        }
        let stats = self.names.entry(event.name).or_default();
        stats.count += 1;
        for field in &*event.fields {
            stats.fields.insert(field.name);
        }
    }

    /// Each event, the most frequent first.
    pub fn by_count(&self) -> Vec<(EventName, &EventStats)> {
        let mut names: Vec<_> = self.names.iter().map(|(&name, stats)| (name, stats)).collect();
        names.sort_unstable_by_key(|&(name, stats)| (std::cmp::Reverse(stats.count), name));
        names
    }
}

fn alphabetical<S: serde::Serializer>(
    names: &foldhash::HashMap<EventName, EventStats>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    names.iter().collect::<BTreeMap<_, _>>().serialize(serializer)
}
