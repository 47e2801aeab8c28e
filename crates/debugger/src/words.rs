//! The words that several commands take.

use kennel_ir::{StateName, Symbol};
use kennel_text::Diagnostic;

/// A file, a state, both or neither.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) file: Option<Symbol>,
    pub(crate) state: Option<StateName>,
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
/// word is a file if one of `files` is called so, or if it looks like one.
pub(crate) fn place(text: &str, files: &[&str]) -> Result<Place, Diagnostic> {
    let mut place = Place::default();
    let words = Vec::from_iter(
        text.split(|c: char| c == ':' || c.is_whitespace()).filter(|it| !it.is_empty()),
    );
    let is_filler = |at: usize| matches!(words[at], "in" | "of") && at + 1 < words.len();
    for word in (0..words.len()).filter(|&at| !is_filler(at)).map(|at| words[at]) {
        let file = file_name(word);
        let is_file =
            place.file.is_none() && (files.contains(&file.name()) || file.name().starts_with("b_"));
        match word.parse() {
            Ok(state @ StateName::Number(_)) if place.state.is_none() => place.state = Some(state),
            Ok(state) if place.state.is_none() && !is_file => place.state = Some(state),
            Ok(StateName::Word(_)) | Err(_) if place.file.is_none() => place.file = Some(file),
            _ => return Err(Diagnostic::error(format!("`{text}` is not a file and a state"))),
        }
    }
    Ok(place)
}
