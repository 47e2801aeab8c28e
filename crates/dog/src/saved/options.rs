//! The bindings and settings that a dog was made with, which stay with it.

use kennel_ir::Binding;
use kennel_pack::{LevelMode, Options, Setting};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedOptions {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bindings: Vec<Binding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    levels: Option<LevelMode>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    settings: Vec<Setting>,
}

impl SavedOptions {
    /// The value of a gauge or a counter is only where it starts, so that is left out.
    pub(crate) fn of(options: &Options) -> Self {
        let keys = options.settings.iter().filter(|setting| !setting.is_number());
        let settings = keys.cloned().collect();
        Self { bindings: options.bindings.clone(), levels: options.levels, settings }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Opens a pack with these options under those of a run. A saved setting that the pack has come
    /// to refuse is passed over, since it would lock the dog out.
    pub(super) fn open<P, E>(
        &self,
        run: &Options,
        open: impl Fn(&Options) -> Result<P, E>,
    ) -> Result<P, E> {
        let mut options = run.clone();
        options.bindings.splice(..0, self.bindings_under(run));
        options.levels = run.levels.or(self.levels);
        let open_with = |settings: &[Setting]| {
            open(&Options { settings: [settings, &run.settings].concat(), ..options.clone() })
        };
        open_with(&self.settings).or_else(|_| {
            let (mut pack, mut accepted) = (open_with(&[])?, Vec::new());
            for setting in &self.settings {
                accepted.push(setting.clone());
                match open_with(&accepted) {
                    Ok(opened) => pack = opened,
                    Err(_) => drop(accepted.pop()),
                }
            }
            Ok(pack)
        })
    }

    /// Those whose condition the run does not bind.
    fn bindings_under(&self, run: &Options) -> impl Iterator<Item = Binding> {
        let is_free =
            |saved: &&Binding| run.bindings.iter().all(|given| given.condition != saved.condition);
        self.bindings.iter().filter(is_free).cloned()
    }

    /// Those that a pack which was opened with `options` does not have.
    pub(super) fn missing_from(&self, options: &Options) -> impl Iterator<Item = String> {
        let settings = self.settings.iter().filter(|setting| !options.settings.contains(setting));
        let levels = self.levels.filter(|_| options.levels.is_none());
        (self.bindings_under(options).map(|binding| binding.to_string()))
            .chain(levels.map(|levels| format!("levels={levels}")))
            .chain(settings.map(Setting::to_string))
    }
}
