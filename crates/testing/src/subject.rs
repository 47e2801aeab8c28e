use std::path::{Path, PathBuf};

use kennel_dog::{LevelMode, Options};
use kennel_ir::{Tick, TimeUnit};
use kennel_parser::Strictness;

use crate::paths;

/// What a scenario runs. Each field is the `kennel` flag of the same name.
///
/// Paths are as the process would open them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Subject {
    /// One file, run bare.
    pub behavior: Option<PathBuf>,
    /// A saved dog.
    pub dog: Option<PathBuf>,
    /// A pack, in place of the built-in one.
    pub pack: Option<PathBuf>,
    /// A fresh dog's model.
    pub model: Option<String>,
    /// A fresh dog's personality.
    pub personality: Option<String>,
    /// Without one, the seed is 0, and a saved dog's generator goes on.
    pub seed: Option<u64>,
    /// How long the saved dog was off.
    pub after: Option<Tick>,
    /// Bindings, levels, settings and strictness.
    pub options: Options,
    /// Logs, whose events are delivered as time passes.
    pub logs: Vec<PathBuf>,
    /// The unit of the logs' bare numbers.
    pub time_unit: Option<TimeUnit>,
    /// Whether the logs are put in order first.
    pub sort: bool,
    /// Renames of the logs' events, each as `OLD=NEW`.
    pub map: Vec<String>,
}

/// A flag's name, and its value unless it is a switch.
pub(crate) type Flag = (&'static str, Option<String>);

impl Subject {
    /// The same, for paths that were written in a file in `folder`.
    pub(crate) fn seen_from(mut self, folder: &Path) -> Self {
        let single = [&mut self.behavior, &mut self.dog, &mut self.pack].into_iter().flatten();
        for path in single.chain(&mut self.logs) {
            *path = paths::follow(folder, path);
        }
        self
    }

    /// The flags that say all this, but for the logs, with paths as `spell` writes them.
    pub(crate) fn flags(&self, spell: impl Fn(&Path) -> String) -> Vec<Flag> {
        let levels = |mode| if mode == LevelMode::Held { "held" } else { "events" }.to_owned();
        let single = [
            ("behavior", self.behavior.as_deref().map(&spell)),
            ("dog", self.dog.as_deref().map(&spell)),
            ("pack", self.pack.as_deref().map(&spell)),
            ("model", self.model.clone()),
            ("personality", self.personality.clone()),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("after", self.after.map(|time| time.to_string())),
            ("levels", self.options.levels.map(levels)),
            ("time-unit", self.time_unit.map(|unit| unit.to_string())),
        ];
        let switches =
            [("lenient", self.options.strictness == Strictness::Lenient), ("sort", self.sort)];
        let mut flags = Vec::from_iter(single.into_iter().filter(|(_, value)| value.is_some()));
        flags.extend(self.options.bindings.iter().map(|it| ("bind", Some(it.to_string()))));
        flags.extend(self.options.settings.iter().map(|it| ("set", Some(it.to_string()))));
        flags.extend(self.map.iter().map(|rule| ("map", Some(rule.clone()))));
        flags.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|it| (it.0, None)));
        flags
    }
}
