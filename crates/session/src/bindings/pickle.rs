//! A dog or its files as text, for another process of the same release. Unlike a dog file, it holds
//! the behavior files and the options, and goes on within the same tick of the same run.

use kennel_dog::Midway;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::steps::Reporting;
use super::{HostedDog, Refusal, Result, RunFiles};
use crate::RunSpec;

#[derive(Serialize, Deserialize)]
struct Pickle {
    spec: RunSpec,
    saved: Option<String>,
    reporting: Reporting,
    /// A dog that has yet to begin is simply made again.
    midway: Option<Midway>,
}

impl RunFiles {
    /// All its text.
    pub fn pickle(&self) -> Result<String> {
        write(self.copies())
    }

    /// Reads what [`pickle`](Self::pickle) wrote.
    pub fn unpickle(text: &str) -> Result<Self> {
        let files = Self::new(read(text)?, None);
        Ok(if files.spec().has_default_pack() { Self::builtin() } else { files })
    }
}

impl HostedDog {
    /// What it is made from.
    pub fn files(&self) -> RunFiles {
        self.recipe.files.clone()
    }

    /// All of it but its [`files`](Self::files).
    pub fn pickle(&self) -> Result<String> {
        write(&Pickle {
            spec: self.recipe.spec.clone(),
            saved: self.recipe.saved.clone(),
            reporting: self.reporting.clone(),
            midway: self.dog.midway(),
        })
    }

    /// Reads what [`pickle`](Self::pickle) wrote.
    pub fn unpickle(files: RunFiles, text: &str) -> Result<Self> {
        let Pickle { spec, saved, reporting, midway } = read(text)?;
        let file = files.bare_file(&spec.options)?;
        let mut hosted = Self::start(spec, files, saved, reporting)?;
        if let Some(midway) = midway {
            hosted.dog.go_on_from(midway, file.as_ref())?;
        }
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
