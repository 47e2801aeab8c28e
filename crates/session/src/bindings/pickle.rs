//! A dog or its source as text, for another process of the same release. Unlike a dog file, it holds
//! the behavior files and the options, and goes on within the same tick of the same run.

use kennel_ir::Tick;
use kennel_learning::{Learner, SavedTraining, Trainer};
use kennel_runtime::{Engine, Snapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::source::{Compiled, Text};
use super::{DogOptions, DogSource, HostedDog, Refusal, Result};
use kennel_dog::SavedDog;
use kennel_pack::MemoryFiles;

#[derive(Serialize, Deserialize)]
struct Pickle {
    options: DogOptions,
    saved: Option<String>,
    /// A dog that has yet to begin is simply made again.
    progress: Option<Progress>,
}

#[derive(Serialize, Deserialize)]
struct Progress {
    dog_file: Option<String>,
    runtime: Snapshot,
    training: SavedTraining,
    origin: Tick,
    date: Option<jiff::Timestamp>,
    events: u64,
    spare_nanos: u32,
    has_host: bool,
    log: Option<String>,
}

impl DogSource {
    /// All its text.
    pub fn pickle(&self) -> Result<String> {
        write(self.text())
    }

    /// Reads what [`pickle`](Self::pickle) wrote.
    pub fn unpickle(text: &str) -> Result<Self> {
        let text: Text = read(text)?;
        Ok(if text.is_builtin() { Self::builtin() } else { text.into() })
    }
}

impl HostedDog {
    /// What it is made from.
    pub fn source(&self) -> DogSource {
        self.recipe.source.clone()
    }

    /// All of it but its [`source`](Self::source).
    pub fn pickle(&self) -> Result<String> {
        let dog = &self.dog;
        let progress = dog.has_begun.then(|| Progress {
            dog_file: self.save().ok(),
            runtime: dog.snapshot(),
            training: dog.trainer.save(dog.tables(), dog.clock()),
            origin: dog.origin,
            date: dog.date,
            events: dog.events,
            spare_nanos: dog.spare_nanos,
            has_host: dog.engine.has_host(),
            log: self.log.clone(),
        });
        write(&Pickle {
            options: self.recipe.options.clone(),
            saved: self.recipe.saved.clone(),
            progress,
        })
    }

    /// Reads what [`pickle`](Self::pickle) wrote.
    pub fn unpickle(source: DogSource, text: &str) -> Result<Self> {
        let Pickle { options, saved, progress } = read(text)?;
        let mut hosted = match saved {
            Some(saved) => Self::load(&MemoryFiles::default(), &saved, Some(source), options)?,
            None => Self::new(source, options)?,
        };
        let (Some(progress), dog) = (progress, &mut hosted.dog) else { return Ok(hosted) };
        let compiled = match dog.pack() {
            Some(pack) => Compiled::Pack(pack.clone()),
            None => hosted.recipe.source.compile(hosted.recipe.options.for_loading()?)?,
        };
        match compiled {
            Compiled::Pack(pack) => {
                (*dog, _) =
                    progress.dog_file.unwrap_or_default().parse::<SavedDog>()?.revive(&pack)?;
            }
            Compiled::Bare(file) => {
                dog.trainer = Trainer::restore(
                    dog.tables(),
                    file.learning,
                    Learner::BareFile,
                    &progress.training,
                );
            }
        }
        // Reviving has set the gauges that the options name once more.
        (dog.engine, _) = Engine::restore(dog.repertoire.setup.clone(), &progress.runtime, None);
        dog.restore_lengths(&progress.runtime);
        dog.engine.set_has_host(progress.has_host);
        (dog.origin, dog.date, dog.has_begun) = (progress.origin, progress.date, true);
        (dog.events, dog.spare_nanos, dog.is_hosted) =
            (progress.events, progress.spare_nanos, true);
        hosted.log = progress.log;
        Ok(hosted)
    }
}

fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| Refusal::new(format!("cannot pickle this: {error}")))
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let hint = "a pickle is for one release; to keep a dog, store what `save` gives";
        Refusal::with_hint(format!("this pickle cannot be read: {error}"), hint)
    })
}
