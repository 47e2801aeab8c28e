//! A [`RunSpec`] as JSON, for a page to hold and to store.

use std::path::PathBuf;

use kennel_ir::Tick;
use serde::{Deserialize, Serialize};

use super::RunSpec;

/// What runs. Each key is the `kennel` flag of the same name.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "RunSpec"))]
#[serde(default, deny_unknown_fields)]
pub(super) struct RunSpecJson {
    behavior: Option<PathBuf>,
    dog: Option<PathBuf>,
    pack: Option<PathBuf>,
    model: Option<String>,
    personality: Option<String>,
    seed: Option<u64>,
    after: Option<u64>,
    logs: Vec<PathBuf>,
    /// Every other flag: its name, and its value unless it is a switch.
    flags: Vec<(String, Option<String>)>,
}

impl From<RunSpec> for RunSpecJson {
    fn from(mut spec: RunSpec) -> Self {
        Self {
            behavior: spec.behavior.take(),
            dog: spec.dog.take(),
            pack: spec.pack.take(),
            model: spec.model.take(),
            personality: spec.personality.take(),
            seed: spec.seed.take(),
            after: spec.after.take().map(|time| time.0),
            flags: (spec.flags(kennel_pack::file_name::portable).into_iter())
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
            logs: spec.logs,
        }
    }
}

impl TryFrom<RunSpecJson> for RunSpec {
    type Error = kennel_text::Diagnostic;

    fn try_from(json: RunSpecJson) -> Result<Self, Self::Error> {
        let RunSpecJson { behavior, dog, pack, model, personality, seed, after, logs, flags } =
            json;
        let after = after.map(Tick);
        let mut spec =
            Self { behavior, dog, pack, model, personality, seed, after, logs, ..Self::default() };
        for (name, value) in flags {
            spec.set(&name, &value.unwrap_or_default())?;
        }
        Ok(spec)
    }
}
