//! The words that several commands take.

use kennel_ir::{StateId, Symbol};
use kennel_text::Diagnostic;

/// A file, a state, both or neither.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) file: Option<Symbol>,
    pub(crate) state: Option<StateId>,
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

/// `11`, `b_demo`, `b_demo:11`, `b_demo 11` or `11 in b_demo`.
pub(crate) fn place(text: &str) -> Result<Place, Diagnostic> {
    let mut place = Place::default();
    let words = text.split(|c: char| c == ':' || c.is_whitespace());
    for word in words.filter(|word| !matches!(*word, "" | "in" | "of")) {
        match word.parse() {
            Ok(state) if place.state.is_none() => place.state = Some(StateId(state)),
            Err(_) if place.file.is_none() => place.file = Some(file_name(word)),
            _ => return Err(Diagnostic::error(format!("`{text}` is not a file and a state"))),
        }
    }
    Ok(place)
}
