use std::path::PathBuf;

use kennel_dog::Options;
use kennel_ir::{Tick, TimeUnit};
use kennel_session::RunSpec;

/// A [`RunSpec`] with only three of the options for reading logs. Each field is the `kennel` flag of the same name.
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

/// A line of `map` that is no renaming is left out.
impl From<&Subject> for RunSpec {
    fn from(subject: &Subject) -> Self {
        let (it, mut spec) = (subject.clone(), Self::default());
        (spec.behavior, spec.dog, spec.pack) = (it.behavior, it.dog, it.pack);
        (spec.model, spec.personality, spec.seed) = (it.model, it.personality, it.seed);
        (spec.after, spec.options, spec.logs) = (it.after, it.options, it.logs);
        let unit = it.time_unit.map(|unit| ("time-unit", unit.to_string()));
        let rules = it.map.into_iter().filter(|rule| rule.contains('=')).map(|rule| ("map", rule));
        let flags = unit.into_iter().chain(it.sort.then(|| ("sort", String::new()))).chain(rules);
        flags.for_each(|(flag, value)| drop(spec.reading.set(flag, &value)));
        spec
    }
}
