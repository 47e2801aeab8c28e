//! The options of `Dog(...)`, which both packages send as JSON. Most are the flags of a [`RunSpec`].

use kennel_dog::Record;
use kennel_ir::Tick;
use kennel_pack::{Setting, choices};
use kennel_parser::Strictness;
use serde_json::Value;

use super::steps::{Reporting, bit_of};
use super::{Refusal, Result, Time};
use crate::RunSpec;
use crate::run_spec::read_value;

const KEYS: [&str; 11] = [
    "model",
    "personality",
    "seed",
    "after",
    "record",
    "steps",
    "settings",
    "bindings",
    "levels",
    "learning",
    "lenient",
];

/// Adds the options to `spec`, and returns the rest. A key whose value is null counts as absent.
///
/// [`RunSpec::set`] also reads the flags of logs, and would bring every time zone into a web page.
pub(super) fn read(json: &str, spec: &mut RunSpec) -> Result<Reporting> {
    let Ok(Value::Object(given)) = json.parse() else {
        let message = "the options hold a value that is neither text nor a finite number";
        return Err(Refusal::new(message));
    };
    let (mut reporting, mut learning) = (Reporting::default(), None);
    for (key, value) in given.iter().filter(|(_, value)| !value.is_null()) {
        let wrong = |expected| Refusal::new(format!("`{key}` is {value}, and must be {expected}"));
        let switch = || value.as_bool().ok_or_else(|| wrong("true or false"));
        match key.as_str() {
            "model" => spec.model = Some(text(value)),
            "personality" => spec.personality = Some(text(value)),
            "levels" => spec.options.levels = Some(read_value(&text(value))?),
            "seed" => {
                let seed =
                    text(value).parse().map_err(|_| wrong("a whole number from 0 to 2^64 - 1"));
                spec.seed = Some(seed?);
            }
            "after" => spec.after = Some(ticks(value)?),
            "settings" | "bindings" => {
                let pairs =
                    value.as_object().ok_or_else(|| wrong("a mapping from names to values"));
                for (name, value) in pairs? {
                    let pair = format!("{name}={}", text(value));
                    match key.as_str() {
                        "settings" => spec.options.settings.push(read_value(&pair)?),
                        _ => spec.options.bindings.push(read_value(&pair)?),
                    }
                }
            }
            "lenient" if switch()? => spec.options.strictness = Strictness::Lenient,
            "lenient" => {}
            "learning" => learning = Some(switch()?),
            "record" => reporting.log = switch()?.then(String::new),
            "steps" => {
                let types = value.as_array().ok_or_else(|| wrong("a list of types of step"))?;
                reporting.wanted =
                    types.iter().try_fold(0, |all, name| bit(name).map(|bit| all | bit))?;
            }
            _ => {
                let message = format!("there is no option `{key}`");
                return Err(Refusal::with_hint(message, &choices(key, &KEYS)));
            }
        }
    }
    // Only a saved dog can have been made with learning off.
    if let Some(learns) = learning.filter(|&learns| !learns || spec.dog.is_some()) {
        let path = vec!["learning".into(), "enabled".into()];
        spec.options.settings.push(Setting { path, value: learns.into() });
    }
    Ok(reporting)
}

fn bit(name: &Value) -> Result<u64> {
    let (name, types) = (text(name), Vec::from_iter(Record::TYPES.iter().map(|(name, _)| *name)));
    let unknown =
        || Refusal::with_hint(format!("there is no step `{name}`"), &choices(&name, &types));
    bit_of(&name).ok_or_else(unknown)
}

fn ticks(value: &Value) -> Result<Tick> {
    let text = text(value);
    value.as_f64().map_or(Time::Text(&text), Time::Ticks).whole_ticks()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
