//! What a command may not write over, whatever a slip of the hand has named as its output.

use std::path::Path;

use kennel_dog::disk;
use same_file::is_same_file;

use crate::failure::{Failure, Result};
use crate::files;

/// The kinds of file that people make by hand, or cannot make again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precious {
    Dog,
    Behavior,
    Scenario,
    Settings,
}

impl Precious {
    /// What the file at `path` is, if there is one.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            _ if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) => None,
            "dog" => Some(Self::Dog),
            _ if files::begins_with(path, "# A dog, saved by kennel") => Some(Self::Dog),
            "scenario" => Some(Self::Scenario),
            "toml" => Some(Self::Settings),
            // With another extension, as in `b_demo.xml`, it may be named after a dump.
            "" | "txt" | "bas" if disk::is_dump(path) => Some(Self::Behavior),
            _ => None,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Dog => "a dog",
            Self::Behavior => "a behavior file",
            Self::Scenario => "a scenario",
            Self::Settings => "a manifest or an owner",
        }
    }
}

/// Fails if writing `target` would replace one of `inputs`, or a precious file.
pub(crate) fn check(target: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result {
    check_but(None, target, inputs)
}

/// As [`check`], for output that may replace an earlier file of its `own` kind.
pub(crate) fn check_but(
    own: Option<Precious>,
    target: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result {
    let what = match Precious::of(target) {
        _ if is_one_of(target, inputs) => "an input",
        Some(kind) if Some(kind) != own => kind.name(),
        _ => return Ok(()),
    };
    let message = format!("{} is {what}, and would be overwritten", target.display());
    Err(Failure::call(message, "name another file to write"))
}

/// Whether `target` is an existing file that one of `others` names too, by whatever path.
fn is_one_of(target: &Path, others: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
    // Comparing opens both, which for a pipe would wait or take its reader's place.
    let is_target = |other: &Path| other.is_file() && is_same_file(target, other).unwrap_or(false);
    target.is_file() && others.into_iter().any(|other| is_target(other.as_ref()))
}
