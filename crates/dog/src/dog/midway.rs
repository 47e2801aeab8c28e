//! A run that is cut off in one process, and goes on in another. Unlike a dog file, this keeps the
//! run's ticks, and holds only for one release.

use jiff::Timestamp;
use kennel_ir::Tick;
use kennel_learning::{SavedTraining, Trainer};
use kennel_pack::{BareFile, LoadError};
use kennel_runtime::{Engine, Snapshot};
use serde::{Deserialize, Serialize};

use crate::{Dog, SavedDog};

/// All that has changed in a dog since its run began.
#[derive(Debug, Serialize, Deserialize)]
pub struct Midway {
    dog_file: Option<String>,
    runtime: Snapshot,
    training: SavedTraining,
    origin: Tick,
    date: Option<Timestamp>,
    events: u64,
    spare_nanos: u32,
    has_host: bool,
}

impl Dog {
    /// How far its run has come; `None` before it has begun.
    pub fn midway(&self) -> Option<Midway> {
        self.has_begun.then(|| Midway {
            dog_file: SavedDog::new(self).map(|saved| saved.to_text()),
            runtime: self.snapshot(),
            training: self.trainer.save(self.tables(), self.clock()),
            origin: self.origin,
            date: self.date,
            events: self.events,
            spare_nanos: self.spare_nanos,
            has_host: self.engine.has_host(),
        })
    }

    /// Takes a dog that was made in the same way to that point. `file` is its file, if it runs bare.
    pub fn go_on_from(&mut self, midway: Midway, file: Option<&BareFile>) -> Result<(), LoadError> {
        let is_hosted = self.is_hosted;
        if let Some((pack, text)) = self.pack().cloned().zip(midway.dog_file) {
            (*self, _) = text.parse::<SavedDog>()?.revive(&pack)?;
        } else if let Some(file) = file {
            self.trainer = Trainer::restore(
                self.tables(),
                file.learning,
                Trainer::ADULT_PERCENT,
                &midway.training,
            );
        }
        // Reviving has set the gauges that the options name once more.
        (self.engine, _) = Engine::restore(self.repertoire.setup().clone(), &midway.runtime, None);
        self.restore_lengths(&midway.runtime);
        self.engine.set_has_host(midway.has_host);
        (self.origin, self.date, self.has_begun) = (midway.origin, midway.date, true);
        (self.events, self.spare_nanos) = (midway.events, midway.spare_nanos);
        self.is_hosted = is_hosted;
        Ok(())
    }
}
