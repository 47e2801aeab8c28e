//! The lines that say what runs.

use kennel_parser::Strictness;

use super::Case;
use super::words::{Result, Words};
use crate::limits;

type Apply = fn(&mut Words, &mut Case) -> Result<()>;

/// Each keyword, and what its line does.
pub(super) const SETTINGS: &[(&str, Apply)] = &[
    ("behavior", |words, case| {
        set(&mut case.subject.behavior, Some(words.text("a behavior file")?.into()))
    }),
    ("dog", |words, case| set(&mut case.subject.dog, Some(words.text("a dog file")?.into()))),
    ("pack", |words, case| set(&mut case.subject.pack, Some(words.text("a folder")?.into()))),
    ("model", |words, case| set(&mut case.subject.model, Some(words.text("a model")?))),
    ("personality", |words, case| {
        case.every_personality = false;
        set(&mut case.subject.personality, Some(words.text("a personality")?))
    }),
    ("every", |words, case| {
        case.every_personality = true;
        words
            .keyword("personality")
            .then_some(())
            .ok_or_else(|| words.missing("`every personality`"))
    }),
    ("seed", |words, case| set(&mut case.subject.seed, Some(words.parsed("a whole number")?))),
    ("seeds", |words, case| set(&mut case.seeds, words.count("seeds", limits::SEEDS)?)),
    ("off", |words, case| set(&mut case.subject.after, Some(words.value("a time")?))),
    ("bind", |words, case| add(&mut case.subject.options.bindings, words.value("a binding")?)),
    ("set", |words, case| add(&mut case.subject.options.settings, words.value("KEY=VALUE")?)),
    ("levels", |words, case| {
        set(&mut case.subject.options.levels, Some(words.value("`held` or `events`")?))
    }),
    ("lenient", |_, case| set(&mut case.subject.options.strictness, Strictness::Lenient)),
    ("no-learning", |_, case| {
        case.subject.options.freeze_weights();
        Ok(())
    }),
    ("log", |words, case| add(&mut case.subject.logs, words.text("a log file")?.into())),
    ("time-unit", |words, case| {
        set(&mut case.subject.reading.time_unit, Some(words.value("a time unit")?))
    }),
    ("sort", |_, case| set(&mut case.subject.reading.sort, true)),
    ("map", |words, case| {
        let rule = words.text("OLD=NEW")?;
        case.subject.reading.renames.add(&rule).map_err(|error| words.wrong(error.message()))
    }),
];

/// Pairs of lines that one test cannot both have.
pub(super) const CONFLICTS: &[(&str, &[&str])] = &[
    ("behavior", &["dog", "pack", "model", "personality", "every"]),
    ("dog", &["model", "personality", "every"]),
];

fn set<T>(field: &mut T, value: T) -> Result<()> {
    *field = value;
    Ok(())
}

fn add<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    list.push(value);
    Ok(())
}
