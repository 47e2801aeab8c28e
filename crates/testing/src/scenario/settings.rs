//! The lines that say what runs.

use kennel_eventlog::{Flag, Options};
use kennel_parser::Strictness;
use kennel_text::did_you_mean;

use super::Case;
use super::words::{LineError, Result, Words};
use crate::limits;

type Apply = fn(&mut Words, &mut Case) -> Result<()>;

/// Each keyword, and what its line does.
pub(super) const SETTINGS: &[(&str, Apply)] = &[
    ("behavior", |words, case| {
        set(&mut case.spec.behavior, Some(words.text("a behavior file")?.into()))
    }),
    ("dog", |words, case| set(&mut case.spec.dog, Some(words.text("a dog file")?.into()))),
    ("pack", |words, case| set(&mut case.spec.pack, Some(words.text("a folder")?.into()))),
    ("model", |words, case| set(&mut case.spec.model, Some(words.text("a model")?))),
    ("personality", |words, case| {
        case.every_personality = false;
        set(&mut case.spec.personality, Some(words.text("a personality")?))
    }),
    ("every", |words, case| {
        case.every_personality = true;
        if words.keyword("personality") {
            Ok(())
        } else {
            Err(words.missing("`every personality`"))
        }
    }),
    ("seed", |words, case| set(&mut case.spec.seed, Some(words.parsed("a whole number")?))),
    ("seeds", |words, case| set(&mut case.seeds, words.count("seeds", limits::SEEDS)?)),
    ("off", |words, case| set(&mut case.spec.after, Some(words.value("a time")?))),
    ("bind", |words, case| {
        words.value("a binding").map(|new| case.spec.options.bindings.push(new))
    }),
    ("set", |words, case| words.value("KEY=VALUE").map(|new| case.spec.options.settings.push(new))),
    ("levels", |words, case| {
        set(&mut case.spec.options.levels, Some(words.value("`held` or `events`")?))
    }),
    ("lenient", |_, case| set(&mut case.spec.options.strictness, Strictness::Lenient)),
    ("no-learning", |_, case| {
        case.spec.options.freeze_weights();
        Ok(())
    }),
    ("log", |words, case| {
        case.spec.logs.push(words.until_flag().text("a log file")?.into());
        while words.symbol("--") {
            let mut option = words.until_flag();
            let name = option.take_while(|c| c != '=' && !c.is_whitespace());
            let flag = Flag::named(name).ok_or_else(|| {
                let hint = did_you_mean(name, Options::FLAGS.iter().map(|flag| flag.name));
                hint.into_iter()
                    .fold(option.wrong("this is not an option for logs"), LineError::hint)
            })?;
            option.symbol("=");
            log_option(flag, &mut option, case)?;
            option.end()?;
        }
        Ok(())
    }),
];

/// The option for logs that a line of its own gives, as in `time-unit s`. A bare `START`, or one
/// with fields, is an event.
pub(super) fn log_flag(keyword: &str, words: &Words) -> Option<&'static Flag> {
    let is_event = matches!(keyword, "start" | "topic" | "where" | "layout" | "sheet" | "rows")
        && kennel_eventlog::parse_event(&format!("PAT {}", words.rest())).is_ok()
        && !words.begins_with(keyword);
    Flag::named(keyword).filter(|_| !is_event)
}

pub(super) fn log_option(flag: &Flag, words: &mut Words, case: &mut Case) -> Result<()> {
    let value = flag.value_name.map(|what| words.text(what)).transpose()?.unwrap_or_default();
    let value = value.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(&value);
    case.spec.reading.set(flag.name, value).map_err(|error| words.wrong(error.message()))
}

/// Pairs of lines that one test cannot both have.
pub(super) const CONFLICTS: &[(&str, &[&str])] = &[
    ("behavior", &["dog", "pack", "model", "personality", "every"]),
    ("dog", &["model", "personality", "every"]),
];

fn set<T>(field: &mut T, value: T) -> Result<()> {
    *field = value;
    Ok(())
}
