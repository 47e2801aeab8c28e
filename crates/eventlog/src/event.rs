//! An event as text: a name, perhaps with an argument, and then its fields.

use std::sync::{LazyLock, Mutex, PoisonError};

use kennel_ir::{Event, EventName, Field, Symbol};
use kennel_text::Diagnostic;

use crate::fault::{Fault, quoted};
use crate::names::{Names, is_in_field_name};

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
    static NAMES: LazyLock<Mutex<Names>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let event = parse(without_comment(text), &mut names);
    names.warnings.clear();
    let (name, fields) = event.map_err(|fault| fault.diagnostic)?;
    Ok(Event::with_fields(name, fields))
}

pub(crate) fn parse(text: &str, names: &mut Names) -> Result<(EventName, Vec<Field>), Fault> {
    let text = text.trim();
    let (name, mut rest) = if names.is_renamed(text) { (text, "") } else { split_name(text) };
    if name.is_empty() {
        return Err(Fault::error("the event is missing", "").hint("write one such as PAT"));
    }
    let (name, mut fields) = (names.event(name)?, Vec::new());
    while !rest.is_empty() {
        let (key, value, after) = split_field(rest).ok_or_else(|| not_a_field(text, rest))?;
        let value = number(value).or_else(|| number(&with_point(value)?)).ok_or_else(|| {
            Fault::error(format!("the field {} is not a number", quoted(key)), value)
        })?;
        add_field(&mut fields, names.field(key)?, value)?;
        rest = after;
    }
    Ok((name, fields))
}

/// Parts `TRACKING (BALL) size=3` after its closing parenthesis, and any other at white space.
pub(crate) fn split_name(text: &str) -> (&str, &str) {
    let mut end = text.find(|c: char| c.is_whitespace() || c == '(').unwrap_or(text.len());
    if text[end..].trim_start().starts_with('(') {
        end = text.find(')').map_or(text.len(), |at| end.max(at + 1));
    }
    (&text[..end], text[end..].trim_start())
}

/// The name and value of the first field, and what follows it.
pub(crate) fn split_field(text: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = text.split_once('=')?;
    let (key, rest) = (key.trim_end(), rest.trim_start());
    let (value, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let is_name = !key.is_empty() && key.chars().all(is_in_field_name);
    is_name.then(|| (key, value.trim_end_matches([',', ';']), rest.trim_start()))
}

fn not_a_field(event: &str, rest: &str) -> Fault {
    let word = rest.split_whitespace().next().unwrap_or(rest);
    let hint = format!(
        "a field is written as size=320, and a comment begins with #; \
         if {} is one name, rename it with --map",
        quoted(event)
    );
    Fault::error(format!("{} is not a field", quoted(word)), word).hint(hint)
}

pub(crate) fn add_field(fields: &mut Vec<Field>, name: Symbol, value: f64) -> Result<(), Fault> {
    if fields.iter().any(|field| field.name == name) {
        return Err(Fault::error(format!("the field {} is given twice", quoted(name.name())), ""));
    }
    fields.push(Field { name, value });
    Ok(())
}

/// A finite number.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// `0,5` as `0.5`, unless its comma may as well separate thousands.
fn with_point(text: &str) -> Option<String> {
    let (whole, decimals) = text.split_once(',')?;
    (decimals.len() != 3 || whole == "0").then(|| format!("{whole}.{decimals}"))
}

/// Cuts a line at `#`, or at a `//` that begins a word. Neither counts within parentheses.
pub(crate) fn without_comment(line: &str) -> &str {
    let mut in_argument = false;
    for (at, byte) in line.bytes().enumerate() {
        let begins_word = || at == 0 || line[..at].ends_with(char::is_whitespace);
        match byte {
            b'(' | b')' => in_argument = byte == b'(',
            b'#' if !in_argument => return &line[..at],
            b'/' if !in_argument && line[at..].starts_with("//") && begins_word() => {
                return &line[..at];
            }
            _ => {}
        }
    }
    line
}
