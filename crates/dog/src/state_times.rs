//! How long each file has spent in each state.

use std::collections::BTreeMap;

use kennel_ir::{Power, StateName, Symbol, Tick};

use crate::Dog;

/// The time in each state, by file. Only time in which the dog ran and the file was active counts.
#[derive(Clone, Debug, Default)]
pub struct StateTimes {
    ended: BTreeMap<Symbol, BTreeMap<StateName, Tick>>,
    /// By [`FileId`](kennel_ir::FileId): the stay that goes on, and when it began.
    stays: Vec<(Option<(Symbol, StateName)>, Tick)>,
    now: Tick,
}

impl StateTimes {
    /// Must be shown the dog at the start, after each transition and each input, and at the end.
    pub fn look(&mut self, dog: &Dog) {
        let (engine, now, mut files) = (dog.engine(), dog.now(), dog.tables().files());
        self.now = now;
        self.stays.resize(self.stays.len().max(files.len()), (None, now));
        for stay in &mut self.stays {
            let runs = |&(file, _): &_| engine.power() == Power::Running && engine.is_active(file);
            let present = files
                .next()
                .filter(runs)
                .map(|(file, table)| (table.name, engine.state_name(file)));
            if stay.0 != present
                && let (Some((file, state)), since) = std::mem::replace(stay, (present, now))
            {
                *self.ended.entry(file).or_default().entry(state).or_default() += now - since;
            }
        }
    }

    /// By file and state, up to the last look.
    pub fn ticks(&self) -> BTreeMap<Symbol, BTreeMap<StateName, Tick>> {
        let mut ticks = self.ended.clone();
        for &(stay, since) in &self.stays {
            if let Some((file, state)) = stay {
                *ticks.entry(file).or_default().entry(state).or_default() += self.now - since;
            }
        }
        ticks
    }
}
