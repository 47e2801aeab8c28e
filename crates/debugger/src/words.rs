//! The words that several commands take.

use kennel_ir::{StateName, Symbol, Tables};
use kennel_text::Diagnostic;

use crate::names;

/// A number from 1 up.
pub(crate) fn count<T: std::str::FromStr + Default + PartialEq>(
    text: &str,
) -> Result<T, Diagnostic> {
    text.parse().ok().filter(|count| *count != T::default()).ok_or_else(|| match text {
        "" => Diagnostic::error("the number is missing"),
        _ => Diagnostic::error(format!("`{text}` is not a number from 1 up")),
    })
}

pub(crate) fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim())
}

/// As a table is named: by its file's stem, in lower case.
pub(crate) fn file_name(text: &str) -> Symbol {
    let stem = std::path::Path::new(text).file_stem().and_then(|stem| stem.to_str());
    Symbol::new(&stem.unwrap_or(text).to_lowercase())
}

/// `11`, `b_demo`, `b_demo:11`, `b_demo 11` or `11 in b_demo`, with a name in place of 11 too. A
/// word is a file if one of the `tables` is called so, or if it looks like one.
pub(crate) fn file_and_state(
    text: &str,
    tables: &Tables,
) -> Result<(Option<Symbol>, Option<StateName>), Diagnostic> {
    let (files, mut found_file, mut found_state) = (names::files(tables), None, None);
    let words = Vec::from_iter(
        text.split(|c: char| c == ':' || c.is_whitespace()).filter(|word| !word.is_empty()),
    );
    let is_filler = |at: usize| matches!(words[at], "in" | "of") && at + 1 < words.len();
    for word in (0..words.len()).filter(|&at| !is_filler(at)).map(|at| words[at]) {
        let file = file_name(word);
        let is_file =
            found_file.is_none() && (files.contains(&file.name()) || file.name().starts_with("b_"));
        match word.parse() {
            Ok(state @ StateName::Number(_)) if found_state.is_none() => found_state = Some(state),
            Ok(state) if found_state.is_none() && !is_file => found_state = Some(state),
            Ok(StateName::Word(_)) | Err(_) if found_file.is_none() => found_file = Some(file),
            _ => return Err(Diagnostic::error(format!("`{text}` is not a file and a state"))),
        }
    }
    Ok((found_file, found_state))
}
