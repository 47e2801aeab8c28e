//! An event as text: a name, perhaps with an argument, and then its fields.

use std::sync::{LazyLock, Mutex, PoisonError};

use kennel_ir::{Event, Field, Symbol};
use kennel_text::Diagnostic;

use crate::Lexicon;
use crate::limits;
use crate::lines::narrow;
use crate::names::Names;
use crate::number::{Numbers, is_in_number};
use crate::record_error::{RecordError, RecordResult, argument, quoted};
use crate::rules::Target;
use crate::spelling::{split_field, split_name, without_comment};

/// Reads one event without a time, such as `BALL size=320`. A raw `TOUCH` stays raw.
///
/// All calls in a process share one [limit](crate::limits::NAMES) on distinct names, so that a
/// long-running program can hand it whatever arrives. The error has no place.
///
/// ```
/// let event = kennel_eventlog::parse_event("ball Size=320")?;
/// assert_eq!(event.to_string(), "BALL size=320");
/// # Ok::<(), kennel_text::Diagnostic>(())
/// ```
pub fn parse_event(text: &str) -> Result<Event, Diagnostic> {
    static NAMES: LazyLock<Mutex<Names>> = LazyLock::new(|| {
        // Only the pet that hears an event knows its other spellings.
        let mut names = Names::default();
        names.lexicon = Lexicon { vocabulary: Default::default(), ..Lexicon::default() }.into();
        names.into()
    });
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let text: String = text.chars().map(narrow).collect();
    let event = parse(without_comment(&text), &mut names);
    names.warnings.clear();
    event.map_err(|fault| fault.diagnostic)
}

fn parse(text: &str, names: &mut Names) -> RecordResult<Event> {
    let ((name, rest), mut fields) = (split(text.trim(), names)?, Vec::new());
    parse_fields(rest, &mut fields, names, &mut Numbers::default())?;
    match names.target(name)? {
        Target::Event(name) => Ok(Event::with_fields(name, fields)),
        _ => Err(RecordError::error(format!("{} is no event", quoted(name)), name)),
    }
}

/// Parts the name from what follows it. Only a rule can make it several words, or a number.
pub(crate) fn split<'a>(text: &'a str, names: &Names) -> RecordResult<(&'a str, &'a str)> {
    if let Some(name) = names.renamed_start(text) {
        return Ok((name, text[name.len()..].trim_start()));
    }
    let (name, rest) = split_name(text);
    if name.is_empty() {
        return Err(RecordError::error("the event is missing", "").hint("write one such as PAT"));
    }
    if name.chars().all(|c| is_in_number(c) || c == ':') && !names.is_in_a_rule(name) {
        let rule = argument(&format!("{name}=PAT"));
        let hint = format!(
            "if it is a code for an event, say which: --map {rule}; if the event is further on in a table, give its column with --event-column"
        );
        let message = format!("{} stands where the event should", quoted(name));
        return Err(RecordError::error(message, name).hint(hint));
    }
    Ok((name, rest))
}

/// Adds the fields of `size=320 x=1`.
pub(crate) fn parse_fields(
    mut rest: &str,
    fields: &mut Vec<Field>,
    names: &mut Names,
    numbers: &mut Numbers,
) -> RecordResult {
    while !rest.is_empty() {
        let (key, value, after) = split_field(rest).ok_or_else(|| not_a_field(rest))?;
        let value = numbers.value(value)?.or_else(|| truth(value)).ok_or_else(|| {
            RecordError::error(format!("the field {} is not a number", quoted(key)), value)
        })?;
        add_field(fields, names.field(key)?, value)?;
        rest = after;
    }
    Ok(())
}

fn not_a_field(rest: &str) -> RecordError {
    let word = rest.split_whitespace().next().unwrap_or(rest);
    let hint = "a field is written as size=320, and a comment begins with #; \
                a name of several words needs --map \"head touch=PAT\"";
    RecordError::error(format!("{} is not a field", quoted(word)), word).hint(hint)
}

pub(crate) fn add_field(fields: &mut Vec<Field>, name: Symbol, value: f64) -> RecordResult {
    let message = if fields.iter().any(|field| field.name == name) {
        format!("the field {} is given twice", quoted(name.name()))
    } else if fields.len() == limits::FIELDS {
        format!("this event has more than the limit of {} fields", limits::FIELDS)
    } else {
        fields.push(Field { name, value });
        return Ok(());
    };
    Err(RecordError::error(message, ""))
}

/// 1 for `true` and 0 for `false`.
pub(crate) fn truth(text: &str) -> Option<f64> {
    ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text)).map(|at| at as f64)
}
