use kennel_ir::Tick;
use kennel_parser::Strictness;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Refusal, Result};
use kennel_pack::Options;

/// What a dog is made with: the command's flags, as the JSON that both packages send.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DogOptions(Map<String, Value>);

const KEYS: [&str; 10] = [
    "model",
    "personality",
    "seed",
    "after",
    "record",
    "settings",
    "bindings",
    "levels",
    "learning",
    "lenient",
];

impl DogOptions {
    /// Reads a JSON object. A key whose value is null counts as absent.
    pub fn parse(json: &str) -> Result<Self> {
        let Ok(Value::Object(mut given)) = json.parse() else {
            return Err(Refusal::new(
                "the options hold a value that is neither text nor a finite number",
            ));
        };
        given.retain(|_, value| !value.is_null());
        match given.keys().find(|key| !KEYS.contains(&key.as_str())) {
            Some(key) => Err(Refusal::with_hint(
                format!("there is no option `{key}`"),
                &kennel_pack::choices(key, &KEYS),
            )),
            None => Ok(Self(given)),
        }
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).map(text)
    }

    pub(super) fn switch(&self, key: &str, default: bool) -> Result<bool> {
        let read =
            |value: &Value| value.as_bool().ok_or_else(|| wrong(key, value, "true or false"));
        self.0.get(key).map_or(Ok(default), read)
    }

    pub(super) fn seed(&self) -> Result<Option<u64>> {
        let expected = "a whole number from 0 to 2^64 - 1";
        let read = |value| text(value).parse().map_err(|_| wrong("seed", value, expected));
        self.0.get("seed").map(read).transpose()
    }

    pub(super) fn after(&self) -> Result<Option<Tick>> {
        let read = |value| {
            text(value).parse().map_err(|_| wrong("after", value, "ticks, or a time such as 8h"))
        };
        self.0.get("after").map(read).transpose()
    }

    /// Those that apply to the pack or the file.
    pub(super) fn for_loading(&self) -> Result<Options> {
        let refuse =
            |what: &str, error: &dyn std::fmt::Display| Refusal::new(format!("`{what}`: {error}"));
        let mut options = Options::default();
        for pair in self.pairs("settings")? {
            options.settings.push(pair.parse().map_err(|error| refuse(&pair, &error))?);
        }
        for pair in self.pairs("bindings")? {
            options.bindings.push(pair.parse().map_err(|error| refuse(&pair, &error))?);
        }
        if let Some(levels) = self.text("levels") {
            options.levels = Some(levels.parse().map_err(|error| refuse("levels", &error))?);
        }
        if !self.switch("learning", true)? {
            options.freeze_weights();
        }
        if self.switch("lenient", false)? {
            options.strictness = Strictness::Lenient;
        }
        Ok(options)
    }

    /// An object's entries, as `KEY=VALUE`.
    fn pairs(&self, key: &str) -> Result<Vec<String>> {
        match self.0.get(key) {
            None => Ok(Vec::new()),
            Some(Value::Object(all)) => {
                Ok(all.iter().map(|(key, it)| format!("{key}={}", text(it))).collect())
            }
            Some(other) => Err(wrong(key, other, "a mapping from names to values")),
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn wrong(key: &str, value: &Value, expected: &str) -> Refusal {
    Refusal::new(format!("`{key}` is {value}, and must be {expected}"))
}
