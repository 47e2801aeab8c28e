//! How long each file has waited for conditions that nobody has given a meaning.

use std::collections::BTreeSet;
use std::sync::Arc;

use kennel_ir::{EventName, Power, Symbol, Tick};
use serde::{Serialize, Serializer};

use super::Dog;

/// The time that one file has spent where an unbound `system(N)` might have moved it.
#[derive(Clone, Debug, Serialize)]
pub struct UnboundWait {
    /// The file.
    pub file: Symbol,
    /// The time, in this run.
    pub ticks: Tick,
    /// The conditions. They are shared, since searches copy a dog often and seldom meet a new one.
    #[serde(serialize_with = "as_list")]
    pub conditions: Arc<BTreeSet<EventName>>,
}

fn as_list<S: Serializer>(names: &BTreeSet<EventName>, serializer: S) -> Result<S::Ok, S::Error> {
    names.serialize(serializer)
}

impl Dog {
    /// Each file that has waited so, in the order in which they began to.
    pub fn unbound_waits(&self) -> &[UnboundWait] {
        &self.unbound_waits
    }

    /// Moves the clock on to `tick`, but not past the engine's next deadline.
    pub(super) fn enter(&mut self, tick: Tick) {
        let before = self.engine.now();
        self.engine.enter(tick);
        if !self.repertoire.unbound.is_empty() {
            self.count_wait(self.engine.now() - before.max(self.origin));
        }
    }

    #[cold]
    fn count_wait(&mut self, ticks: Tick) {
        let Self { engine, repertoire, unbound_waits: waits, .. } = self;
        if ticks == Tick::ZERO || engine.power() != Power::Running {
            return;
        }
        for (file, table) in engine.tables().files().filter(|&(file, _)| engine.is_active(file)) {
            let Some(conditions) = repertoire.unbound.get(&engine.node(file)) else { continue };
            match waits.iter_mut().find(|wait| wait.file == table.name) {
                Some(wait) => {
                    wait.ticks += ticks;
                    if !conditions.is_subset(&wait.conditions) {
                        Arc::make_mut(&mut wait.conditions).extend(conditions.iter());
                    }
                }
                None => waits.push(UnboundWait {
                    file: table.name,
                    ticks,
                    conditions: conditions.clone(),
                }),
            }
        }
    }
}
