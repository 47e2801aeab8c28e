use std::{fmt, str};

use kennel_ir::{Binding, NumberId, ValueId, Vocabulary};
use kennel_parser::Strictness;
use kennel_runtime::Engine;
use kennel_text::{Diagnostic, joined};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::LoadError;

/// What a caller can change about a run, whether of a bare file or of a whole dog.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// What becomes of lines of a dump that are not understood.
    pub strictness: Strictness,
    /// What `system(N)` also matches, besides what a pack says.
    pub bindings: Vec<Binding>,
    /// How level triggers fire. `None` leaves it to the pack.
    pub levels: Option<LevelMode>,
    /// Assumed numbers to replace. Of two for one key, the later counts.
    pub settings: Vec<Setting>,
}

/// When a pattern such as `if BALL` fires.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = OptionError, parse_err_fn = no_level_mode)]
pub enum LevelMode {
    /// When the ball is reported.
    #[default]
    Events,
    /// Also once after entering the state, if the ball is in view already.
    Held,
}

/// `KEY=VALUE`: a key of the manifest, such as `timers.timeout_ticks=50`, or a gauge, as in `joy=80`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Setting {
    /// The parts of its key.
    pub path: Vec<String>,
    /// Its value.
    pub value: toml::Value,
}

/// Text that is no [`Setting`], or no [`LevelMode`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionError(String);

impl Options {
    /// Freezes the weights: neither touch nor time moves them.
    pub fn freeze_weights(&mut self) {
        let path = vec!["learning".to_owned(), "enabled".to_owned()];
        self.settings.push(Setting { path, value: false.into() });
    }
}

/// Whether each of these settings gives one of the pet's gauges or counters a value that it can have.
pub(crate) fn check_numbers(
    settings: &[Setting],
    vocabulary: &Vocabulary,
) -> Result<(), LoadError> {
    for setting in settings {
        number_to_set(vocabulary, &setting.key(), &setting.value_text())
            .map_err(|error| LoadError::Request(setting.blame(error)))?;
    }
    Ok(())
}

/// One of a pet's numbers, and what it is to become.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NewNumber {
    /// A gauge or a counter.
    Whole(NumberId, u64),
    /// A value.
    Value(ValueId, f64),
}

impl NewNumber {
    /// Sets it.
    pub fn apply(self, engine: &mut Engine) {
        match self {
            Self::Whole(id, number) => engine.set_number(id, number),
            Self::Value(id, number) => engine.set_value(id, number),
        }
    }
}

/// The gauge, the counter or the value that `name` means in a pet with these words, set to `value`.
pub fn number_to_set(
    vocabulary: &Vocabulary,
    name: &str,
    value: &str,
) -> Result<NewNumber, Diagnostic> {
    if let Some(id) = vocabulary.find_value(name) {
        let number = value.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let refuse = || Diagnostic::error(format!("`{name}` takes a finite number, not `{value}`"));
        return Ok(NewNumber::Value(id, number.ok_or_else(refuse)?));
    }
    let id = vocabulary.find_number(name).ok_or_else(|| {
        let names = || vocabulary.number_names().map(kennel_ir::Symbol::name);
        let all = if names().next().is_some() { joined(names()) } else { "none".to_owned() };
        let error = Diagnostic::error(format!("this pet has no gauge or counter `{name}`"));
        error.hint(format!("it has {all}")).suggest(name, names())
    })?;
    let (name, most) =
        (vocabulary[id].name, if vocabulary[id].is_gauge() { 100 } else { Engine::MAX_COUNT });
    match value.trim().parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && (0.0..=most as f64).contains(&number) => {
            Ok(NewNumber::Whole(id, number as u64))
        }
        _ => Err(Diagnostic::error(format!(
            "`{name}` takes a whole number from 0 to {most}, not `{value}`"
        ))),
    }
}

impl Setting {
    /// The personality that these changes give a dog, if they name one.
    pub fn personality(changes: &[Self]) -> Option<String> {
        changes.iter().rfind(|change| change.is_personality()).map(Self::value_text)
    }

    /// Whether it gives a dog a personality.
    pub fn is_personality(&self) -> bool {
        self.key().eq_ignore_ascii_case("personality")
    }

    /// Whether it can only be meant for a gauge or a counter: no key at the top of a manifest is a number.
    pub fn is_number(&self) -> bool {
        self.path.len() == 1 && (self.value.is_integer() || self.value.is_float())
    }

    /// Names it as the place of a message.
    pub(crate) fn blame(&self, message: Diagnostic) -> Diagnostic {
        message.in_file(format!("--set {self}"))
    }

    /// The key, with dots between its parts.
    pub fn key(&self) -> String {
        self.path.join(".")
    }

    /// The value, without the quotes of a string.
    pub fn value_text(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), str::to_owned)
    }
}

impl str::FromStr for Setting {
    type Err = OptionError;

    fn from_str(text: &str) -> Result<Self, OptionError> {
        /// Deeper than any key of a manifest.
        const MAX_DEPTH: usize = 16;
        let refuse = || OptionError("expected KEY=VALUE, such as joy=80".to_owned());
        let (key, value) = text.split_once('=').ok_or_else(refuse)?;
        let path: Vec<_> = key.split('.').map(|part| part.trim().to_owned()).collect();
        if path.iter().any(String::is_empty) || path.len() > MAX_DEPTH {
            return Err(refuse());
        }
        Ok(Self { path, value: value_of(value) })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.value_text();
        // Text that would read back as a number, or without its spaces, keeps its quotes.
        match value_of(&text) == self.value {
            true => write!(f, "{}={text}", self.key()),
            false => write!(f, "{}={}", self.key(), self.value),
        }
    }
}

impl TryFrom<String> for Setting {
    type Error = OptionError;

    fn try_from(text: String) -> Result<Self, OptionError> {
        text.parse()
    }
}

impl From<Setting> for String {
    fn from(setting: Setting) -> Self {
        setting.to_string()
    }
}

/// A shell eats quotes, so what is no TOML value is taken as text.
fn value_of(text: &str) -> toml::Value {
    text.trim().parse().unwrap_or_else(|_| text.trim().into())
}

impl TryFrom<String> for LevelMode {
    type Error = OptionError;

    fn try_from(text: String) -> Result<Self, OptionError> {
        text.parse()
    }
}

fn no_level_mode(_: &str) -> OptionError {
    OptionError("expected `events` or `held`".to_owned())
}
