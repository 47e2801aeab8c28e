//! What ends a stage, and how we know.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What ends a model's stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum GrowsBy {
    /// As on the ERS-110 and ERS-111.
    QualityTime,
    /// As on the ERS-210.
    Experience,
}

/// What ends one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Limit {
    /// Enough quality time.
    QualityTime {
        /// How much.
        quality_ticks: u64,
    },
    /// Enough experience and real time, or else enough days.
    Experience {
        /// In points.
        experience: u64,
        /// Time switched on.
        real_seconds: u64,
        /// Days with any play.
        days: u64,
    },
}

/// How we know something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// It was read from a real dog, and published.
    Documented,
    /// It is our guess.
    Assumed,
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Documented { "documented" } else { "assumed" })
    }
}
