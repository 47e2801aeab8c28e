//! Where the parts of a written event begin and end.

use crate::observation::UNSEEN;
use crate::switch::Switch;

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

/// Whether `text` has the shape of an event, perhaps with an on- or off-word, or of an
/// observation. It interns nothing.
pub(crate) fn resembles_event(text: &str) -> bool {
    let (name, rest) = split_name(text);
    let base = name.split('(').next().unwrap_or(name).trim_end();
    let is_name = base.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '/'))
        && !base.contains([',', ';', '=', '"']);
    (is_name && (rest.is_empty() || split_field(rest).is_some() || has_switch(text)))
        || observed_action(text).is_some()
}

/// Whether an on- or off-word follows the name.
pub(crate) fn has_switch(text: &str) -> bool {
    Switch::of(split_name(split_name(text).1).0).is_some()
}

/// What follows `play`, or the row `[unseen]`.
pub(crate) fn observed_action(text: &str) -> Option<&str> {
    if text.eq_ignore_ascii_case(UNSEEN) {
        return Some(UNSEEN);
    }
    let (name, rest) = split_name(text);
    (name.eq_ignore_ascii_case("play") && !rest.is_empty()).then_some(rest)
}

/// A coder's label, such as `look at owner`, as the name of an event.
pub(crate) fn as_name(label: &str) -> String {
    let splits_a_line = |c: char| c.is_whitespace() || c.is_control() || "()[]=;#*,\"".contains(c);
    label.split(splits_a_line).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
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

pub(crate) fn is_in_field_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '-')
}
